#include "gui/common/option_labels.hpp"

#include <QRegularExpression>
#include <algorithm>

#include "gui/common/localization.hpp"
#include "host/engine/job_options.hpp"

namespace tenon::gui {
namespace {

constexpr std::pair<const char*, const char*> kOptionLabels[] = {
    {"--asof", QT_TRANSLATE_NOOP("Localization", "Match the latest time")},
    {"--comment", QT_TRANSLATE_NOOP("Localization", "Comment prefix")},
    {"--dates", QT_TRANSLATE_NOOP("Localization", "Dates")},
    {"--decimal-comma", QT_TRANSLATE_NOOP("Localization", "Decimal comma")},
    {"--delimiter", QT_TRANSLATE_NOOP("Localization", "Delimiter")},
    {"--device", QT_TRANSLATE_NOOP("Localization", "Device")},
    {"--distinct", QT_TRANSLATE_NOOP("Localization", "Drop repeated rows")},
    {"--encoding", QT_TRANSLATE_NOOP("Localization", "Encoding")},
    {"--escape", QT_TRANSLATE_NOOP("Localization", "Escape")},
    {"--fail-above-rows", QT_TRANSLATE_NOOP("Localization", "Stop above (rows)")},
    {"--file-column", QT_TRANSLATE_NOOP("Localization", "Column for the file name")},
    {"--fill", QT_TRANSLATE_NOOP("Localization", "Fill gaps with")},
    {"--format", QT_TRANSLATE_NOOP("Localization", "Format")},
    {"--header", QT_TRANSLATE_NOOP("Localization", "First row")},
    {"--ignore-accents", QT_TRANSLATE_NOOP("Localization", "Ignore accents")},
    {"--ignore-case", QT_TRANSLATE_NOOP("Localization", "Ignore case")},
    {"--ignore-columns", QT_TRANSLATE_NOOP("Localization", "Do not compare")},
    {"--ignore-punctuation", QT_TRANSLATE_NOOP("Localization", "Ignore punctuation")},
    {"--ignore-width", QT_TRANSLATE_NOOP("Localization", "Ignore full and half width")},
    {"--indicator", QT_TRANSLATE_NOOP("Localization", "Add a source column")},
    {"--invalid", QT_TRANSLATE_NOOP("Localization", "Invalid numbers and dates")},
    {"--limit", QT_TRANSLATE_NOOP("Localization", "Keep first (rows)")},
    {"--match-nulls", QT_TRANSLATE_NOOP("Localization", "Match missing keys")},
    {"--memory-limit", QT_TRANSLATE_NOOP("Localization", "Memory limit (MiB)")},
    {"--multiple", QT_TRANSLATE_NOOP("Localization", "Repeated keys")},
    {"--names", QT_TRANSLATE_NOOP("Localization", "Name")},
    {"--null", QT_TRANSLATE_NOOP("Localization", "Missing values")},
    {"--numeric", QT_TRANSLATE_NOOP("Localization", "Compare as numbers")},
    {"--on", QT_TRANSLATE_NOOP("Localization", "Match on")},
    {"--order", QT_TRANSLATE_NOOP("Localization", "Row order")},
    {"--out-delimiter", QT_TRANSLATE_NOOP("Localization", "Output delimiter")},
    {"--out-header", QT_TRANSLATE_NOOP("Localization", "Header row")},
    {"--parts", QT_TRANSLATE_NOOP("Localization", "Part files")},
    {"--quote", QT_TRANSLATE_NOOP("Localization", "Quote")},
    {"--ragged", QT_TRANSLATE_NOOP("Localization", "Uneven rows")},
    {"--rejects", QT_TRANSLATE_NOOP("Localization", "Rejected rows")},
    {"--report", QT_TRANSLATE_NOOP("Localization", "Report")},
    {"--select", QT_TRANSLATE_NOOP("Localization", "Result columns")},
    {"--sheet", QT_TRANSLATE_NOOP("Localization", "Sheet")},
    {"--skip", QT_TRANSLATE_NOOP("Localization", "Skip lines")},
    {"--skip-footer", QT_TRANSLATE_NOOP("Localization", "Skip last lines")},
    {"--sort", QT_TRANSLATE_NOOP("Localization", "Sort by")},
    {"--temp-dir", QT_TRANSLATE_NOOP("Localization", "Temporary folder")},
    {"--template", QT_TRANSLATE_NOOP("Localization", "Template")},
    {"--thousands", QT_TRANSLATE_NOOP("Localization", "Thousands mark")},
    {"--threads", QT_TRANSLATE_NOOP("Localization", "Threads")},
    {"--tolerance", QT_TRANSLATE_NOOP("Localization", "Tolerance")},
    {"--total-rows", QT_TRANSLATE_NOOP("Localization", "Total rows")},
    {"--type", QT_TRANSLATE_NOOP("Localization", "Type of one column")},
    {"--types", QT_TRANSLATE_NOOP("Localization", "Column types")},
    {"--unmatched", QT_TRANSLATE_NOOP("Localization", "Unmatched rows")},
    {"--validate", QT_TRANSLATE_NOOP("Localization", "Check keys")},
    {"--where", QT_TRANSLATE_NOOP("Localization", "Use only rows where")},
};

/// Keyed on an option and one of its choices in the engine's option table.
constexpr std::pair<const char*, const char*> kChoiceLabels[] = {
    {"--dates ymd", QT_TRANSLATE_NOOP("Localization", "Year, month, day")},
    {"--dates dmy", QT_TRANSLATE_NOOP("Localization", "Day, month, year")},
    {"--dates mdy", QT_TRANSLATE_NOOP("Localization", "Month, day, year")},
    {"--device auto", QT_TRANSLATE_NOOP("Localization", "Automatic")},
    {"--device cpu", QT_TRANSLATE_NOOP("Localization", "CPU")},
    {"--device gpu", QT_TRANSLATE_NOOP("Localization", "GPU")},
    {"--format csv", QT_TRANSLATE_NOOP("Localization", "CSV")},
    {"--format tsv", QT_TRANSLATE_NOOP("Localization", "Tab-separated text")},
    {"--format hadoop", QT_TRANSLATE_NOOP("Localization", "Hadoop text")},
    {"--format excel", QT_TRANSLATE_NOOP("Localization", "CSV for Excel (no cell runs as a formula)")},
    {"--format jsonl", QT_TRANSLATE_NOOP("Localization", "JSON lines")},
    {"--format table", QT_TRANSLATE_NOOP("Localization", "Aligned text, for reading")},
    {"--format xlsx", QT_TRANSLATE_NOOP("Localization", "Excel workbook")},
    {"--format parquet", QT_TRANSLATE_NOOP("Localization", "Parquet")},
    {"--header yes", QT_TRANSLATE_NOOP("Localization", "Column names")},
    {"--header no", QT_TRANSLATE_NOOP("Localization", "Data")},
    {"--invalid stop", QT_TRANSLATE_NOOP("Localization", "Stop with an error")},
    {"--invalid skip", QT_TRANSLATE_NOOP("Localization", "Skip and list them")},
    {"--multiple all", QT_TRANSLATE_NOOP("Localization", "Every combination")},
    {"--multiple first", QT_TRANSLATE_NOOP("Localization", "First match only")},
    {"--multiple last", QT_TRANSLATE_NOOP("Localization", "Last match only")},
    {"--multiple pair", QT_TRANSLATE_NOOP("Localization", "Pair off in order")},
    {"--order key", QT_TRANSLATE_NOOP("Localization", "By key")},
    {"--order bytes", QT_TRANSLATE_NOOP("Localization", "By key, as text")},
    {"--order input", QT_TRANSLATE_NOOP("Localization", "As in the files")},
    {"--out-header yes", QT_TRANSLATE_NOOP("Localization", "Yes")},
    {"--out-header no", QT_TRANSLATE_NOOP("Localization", "No")},
    {"--quote none", QT_TRANSLATE_NOOP("Localization", "None")},
    {"--ragged pad", QT_TRANSLATE_NOOP("Localization", "Pad short rows")},
    {"--ragged stop", QT_TRANSLATE_NOOP("Localization", "Stop with an error")},
    {"--ragged skip", QT_TRANSLATE_NOOP("Localization", "Skip and list them")},
    {"--thousands none", QT_TRANSLATE_NOOP("Localization", "None")},
    {"--total-rows reject", QT_TRANSLATE_NOOP("Localization", "Reject and list them")},
    {"--total-rows keep", QT_TRANSLATE_NOOP("Localization", "Read as data")},
    {"--type text", QT_TRANSLATE_NOOP("Localization", "Text")},
    {"--type number", QT_TRANSLATE_NOOP("Localization", "Number")},
    {"--type date", QT_TRANSLATE_NOOP("Localization", "Date")},
    {"--types text", QT_TRANSLATE_NOOP("Localization", "All as text")},
    {"--types auto", QT_TRANSLATE_NOOP("Localization", "Inferred from the values")},
    {"--validate 1:1", QT_TRANSLATE_NOOP("Localization", "One to one")},
    {"--validate 1:m", QT_TRANSLATE_NOOP("Localization", "One to many")},
    {"--validate m:1", QT_TRANSLATE_NOOP("Localization", "Many to one")},
};

QString find_label(std::span<const std::pair<const char*, const char*>> labels, const QString& key) {
  const auto found = std::ranges::find_if(labels, [&](const auto& entry) { return key == QLatin1String(entry.first); });
  return found != labels.end() ? Localization::tr(found->second) : QString();
}

QString quote_label(const QString& label) { return u'“' + label + u'”'; }

}  // namespace

QString get_canonical_option(const QString& option) {
  const JobOption* found = find_job_option(option == "--no-header" ? "--header" : option.toStdString());
  return found != nullptr ? to_qstring(found->get_long_name()) : option;
}

QString get_option_label(const QString& option) { return find_label(kOptionLabels, get_canonical_option(option)); }

QString get_choice_label(const QString& option, const QString& choice) {
  const QString label = find_label(kChoiceLabels, option + u' ' + choice);
  return label.isEmpty() ? choice : label;
}

QString get_setting_label(const QString& option, const QString& value) {
  if (value.isEmpty()) return get_option_label(option);
  return Localization::tr("%1: %2").arg(get_option_label(option), get_choice_label(option, value));
}

ComboItems make_choice_items(const QString& option, NameList choices) {
  ComboItems items;
  for (const std::string_view choice : choices) {
    if (!choice.empty()) items.add(get_choice_label(option, to_qstring(choice)), to_qstring(choice));
  }
  return items;
}

ComboItems make_choice_items(const QString& option) {
  return make_choice_items(option, find_job_option(option.toStdString())->get_choices());
}

QString replace_options_with_labels(QString sentence) {
  sentence.replace("--no-header", "--header no").replace("-d (--delimiter)", "--delimiter");
  sentence.replace("tenon inspect", quote_label(Localization::tr("Likely keys")));
  static const QRegularExpression pattern(R"((?<![\w-])(--[a-z-]+|-d)(?![\w-])(?: ([a-z]+))?)");
  QString text;
  qsizetype copied_size = 0;
  for (const auto& match : pattern.globalMatch(sentence)) {
    const QString option = match.captured(1);
    if (get_option_label(option).isEmpty()) continue;
    const bool has_choice = !find_label(kChoiceLabels, match.captured()).isEmpty();
    text += sentence.mid(copied_size, match.capturedStart() - copied_size) +
            quote_label(get_setting_label(option, has_choice ? match.captured(2) : QString()));
    copied_size = match.capturedEnd(has_choice ? 2 : 1);
  }
  return text + sentence.mid(copied_size);
}

}  // namespace tenon::gui
