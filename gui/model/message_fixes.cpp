#include "gui/model/message_fixes.hpp"

#include <QRegularExpression>

#include "gui/common/option_labels.hpp"
#include "gui/model/option_text.hpp"

namespace tenon::gui {
namespace {

/// Option names with their values; a flag's is empty.
using OptionValues = std::vector<std::pair<QString, QString>>;

/// Parses text such as `--thousands '.' --decimal-comma`.
OptionValues parse_option_values(const QString& text) {
  static const QRegularExpression pattern(R"re((--[a-z-]+)(?: (?|'([^']*)'|"([^"]*)"|(\w+)))?)re");
  OptionValues values;
  for (const auto& match : pattern.globalMatch(text)) values.emplace_back(match.captured(1), match.captured(2));
  return values;
}

MessageFix make_option_fix(const OptionValues& values, std::optional<std::size_t> input) {
  QStringList labels;
  for (const auto& [option, value] : values) {
    const bool is_separator = option == "--thousands" && value.size() == 1;
    labels += get_setting_label(option, is_separator ? u'1' + value + "000" : value);
  }
  return {labels.join(" + "), [values, input](Job& job) {
            for (const auto& [name, value] : values) {
              if (const JobOption* option = find_job_option(name.toStdString()))
                apply_option(job, *option, value, input);
            }
          }};
}

/// The value that a message offers for --null. Nothing if the message shows only its start.
std::optional<QString> find_null_marker(const Message& message) {
  if (!message.pattern.ends_with("--null {}")) return std::nullopt;
  QString marker = to_qstring(message.arguments.back());
  if (!marker.startsWith(u'"')) return marker;
  return marker.endsWith("...\"") ? std::nullopt : std::optional(marker.mid(1).chopped(1));
}

}  // namespace

std::optional<std::size_t> find_message_input(const Job& job, const Message& message) {
  if (message.input) return message.input;
  for (std::size_t i = 0; i < job.inputs.size(); ++i) {
    if (message.file.starts_with(job.inputs[i].path)) return i;
  }
  return std::nullopt;
}

std::vector<MessageFix> list_message_fixes(const Job& job, const Message& message) {
  const std::optional<std::size_t> input = find_message_input(job, message);
  const QString option = to_qstring(message.option);
  if (option == "--invalid") return {make_option_fix({{option, to_text(InvalidValuePolicy::Skip)}}, input)};
  if (const auto marker = find_null_marker(message)) return {make_option_fix({{"--null", *marker}}, input)};
  if (option == "--where" && message.text().contains("*:")) {
    return {{Localization::tr("In every table that has the column"), [](Job& edited) {
               for (Condition& condition : edited.where) condition.all_inputs = true;
             }}};
  }
  std::vector<MessageFix> fixes;
  if (option != "--thousands" && option != "--decimal-comma" && option != "--dates") return fixes;
  // Field values are quoted in a message, so an argument that starts with the option is the engine's own text.
  for (const std::string& argument : message.arguments) {
    if (!argument.starts_with(message.option)) continue;
    for (const QString& alternative : to_qstring(argument).split(" or ")) {
      fixes.push_back(make_option_fix(parse_option_values(alternative), input));
    }
  }
  return fixes;
}

}  // namespace tenon::gui
