// Localized formatting of engine messages and numbers.
#pragma once

#include <QCoreApplication>
#include <QString>
#include <string>
#include <string_view>

#include "host/io/error.hpp"

namespace tenon::gui {

inline QString to_qstring(std::string_view text) { return QString::fromUtf8(text.data(), std::ssize(text)); }

/// Formats a cell for one line: truncates it and replaces control characters with visible symbols.
QString format_cell(std::string_view cell);

/// Escapes `text`, since Qt renders a tooltip as HTML if it resembles HTML.
QString escape_tooltip(const QString& text);

/// Escapes &, which marks a mnemonic in a button, tab or menu.
QString escape_mnemonics(QString text);

/// Throws an Error whose message is the already translated `sentence`.
[[noreturn]] void throw_app_error(const QString& sentence, const std::string& file = {});

class Localization {
  Q_DECLARE_TR_FUNCTIONS(Localization)

 public:
  static QString format_number(std::uint64_t value);
  static QString format_row_count(std::uint64_t count);
  static QString format_byte_size(std::uint64_t bytes);

  /// Returns the translated message, prefixed with its file name and line.
  static QString format_message(const Message& message);

  /// Returns `text` unchanged if it has no translation.
  static QString translate_engine_text(const std::string& text);
};

}  // namespace tenon::gui
