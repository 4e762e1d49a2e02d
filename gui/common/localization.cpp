#include "gui/common/localization.hpp"

#include <QFileInfo>
#include <QLocale>
#include <QRegularExpression>

#include "gui/common/option_labels.hpp"
#include "host/io/terminal_escape.hpp"

namespace tenon::gui {
namespace {

/// A translation may use {0} and {1} to reorder the arguments.
QString substitute_arguments(const QString& pattern, const std::vector<std::string>& arguments) {
  static const QRegularExpression placeholder(R"(\{(\d?)\})");
  QString text;
  qsizetype copied = 0;
  std::size_t next = 0;
  for (const auto& match : placeholder.globalMatch(pattern)) {
    const std::size_t argument = match.capturedLength(1) > 0 ? match.captured(1).toUInt() : next++;
    if (argument >= arguments.size()) continue;
    text += pattern.mid(copied, match.capturedStart() - copied) + to_qstring(arguments[argument]);
    copied = match.capturedEnd();
  }
  return text + pattern.mid(copied);
}

}  // namespace

QString format_cell(std::string_view cell) {
  constexpr qsizetype kMaxDisplayLength = 300;
  QString text = to_qstring(cell.substr(0, 4 * kMaxDisplayLength));
  if (text.size() > kMaxDisplayLength) text = text.left(kMaxDisplayLength) + u'…';
  for (QChar& c : text) {
    if (is_control_code_point(c.unicode())) c = c == u'\t' ? u'→' : c == u'\n' || c == u'\r' ? u'↵' : u'�';
  }
  return text;
}

QString escape_tooltip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString escape_mnemonics(QString text) { return text.replace(u'&', "&&"); }

void throw_app_error(const QString& sentence, const std::string& file) {
  throw Error(Status::Failed, Message("{}", sentence.toStdString()).with_location(file));
}

QString Localization::format_number(std::uint64_t value) { return QLocale().toString(qulonglong{value}); }

QString Localization::format_row_count(std::uint64_t count) {
  return count == 1 ? tr("1 row") : tr("%1 rows").arg(format_number(count));
}

QString Localization::format_byte_size(std::uint64_t bytes) {
  return QLocale().formattedDataSize(static_cast<qint64>(bytes), 1, QLocale::DataSizeSIFormat);
}

QString Localization::format_message(const Message& message) {
  QString sentence =
      substitute_arguments(replace_options_with_labels(translate_engine_text(message.pattern)), message.arguments);
  if (message.file.empty()) {
    if (!message.pattern.starts_with('{') && !sentence.isEmpty()) sentence[0] = sentence[0].toUpper();
    return sentence;
  }
  const QString path = to_qstring(message.file);
  const QString file = path.endsWith(u'/') ? path : QFileInfo(path).fileName();
  if (message.line == 0) return tr("%1: %2").arg(file, sentence);
  return tr("%1, line %2: %3").arg(file, format_number(message.line), sentence);
}

QString Localization::translate_engine_text(const std::string& text) {
  // The engine appends this suffix to any warning that applies to several rows.
  static const std::string count = " ({} such rows)";
  if (text != count && text.ends_with(count))
    return translate_engine_text(text.substr(0, text.size() - count.size())) + translate_engine_text(count);
  QString translated = QCoreApplication::translate("Engine", text.c_str());
  // The engine appends a verified option as a final clause, which is translated separately.
  const std::size_t clause = text.rfind("; ");
  if (translated != to_qstring(text) || clause == std::string::npos || clause == 0) return translated;
  return translate_engine_text(text.substr(0, clause)) + translate_engine_text(text.substr(clause));
}

}  // namespace tenon::gui
