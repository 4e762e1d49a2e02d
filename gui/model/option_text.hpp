// Converts option values to and from the text of a control. The empty string stands for the default.
#pragma once

#include "gui/common/localization.hpp"
#include "host/engine/job_options.hpp"

namespace tenon::gui {

template <class T>
QString to_text(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return to_qstring(value);
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    return to_qstring(to_string(value));
  } else {
    return QString::number(value);
  }
}

template <class T>
QString to_option_text(const T& value) {
  return value == T{} ? QString() : to_text(value);
}

template <class T>
QString to_option_text(const std::optional<T>& value) {
  return value ? to_text(*value) : QString();
}

template <class T>
void assign_text(T& value, const QString& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    value = text.toStdString();
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    value = parse_enum<T>(text.toStdString()).value_or(T{});
  } else {
    value = static_cast<T>(std::min<qulonglong>(text.toULongLong(), std::numeric_limits<T>::max()));
  }
}

template <class T>
void assign_text(std::optional<T>& value, const QString& text) {
  if (text.isEmpty()) return value.reset();
  assign_text(value.emplace(), text);
}

/// Sets an option as `option value` does on the command line; a flag ignores `value`. A per-input option is set for
/// `input`, or for every input if that is empty.
void apply_option(Job& job, const JobOption& option, const QString& value, std::optional<std::size_t> input = {});

}  // namespace tenon::gui
