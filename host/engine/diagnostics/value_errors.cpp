#include "host/engine/diagnostics/value_errors.hpp"

#include <algorithm>
#include <ranges>

#include "host/engine/enum_names.hpp"
#include "host/engine/plan/constant_pool.hpp"
#include "host/io/column_names.hpp"
#include "kernels/core/row/row_encoder.hpp"

namespace tenon {
namespace {

/// The first field of a row in which a type check finds a given issue.
struct FlaggedValue {
  const TypeCheck& check;
  const std::string& column_name;
  std::string text;  // unescaped and trimmed
};

FlaggedValue find_flagged_value(RowIssue issue, const RowErrorContext& context) {
  const ScanSpec& spec = context.plan;
  ScalarFieldReader fields(spec.dialect, context.row);
  std::size_t index = 0;
  const auto get_field = [&] { return get_column_field(spec, fields, spec.checks[index].column); };
  while (index + 1 < spec.checks.size && validate_value(spec, spec.checks[index], get_field()) != to_issue_mask(issue))
    ++index;
  const std::string text = io::decode_field(spec.dialect, get_field());
  return {spec.checks[index], context.table.columns[context.stage_input.checks[index].column],
          std::string(to_string_view(trim_whitespace(make_span(text))))};
}

/// Returns, for each format in which `text` is a number, the options that select it.
std::vector<std::string> list_number_options(ByteSpan text) {
  std::vector<std::string> options;
  for (const char point : {'.', ','}) {
    NumberText number = scan_amount(text, {point, NumberFormat::kAnyThousands});
    if (!number.valid) number = scan_amount(text, {point, '_'});
    if (!number.valid) continue;
    const char separator = number.separator;
    const std::string argument = separator == 0      ? "none"
                                 : separator == '\'' ? "\"'\""
                                                     : std::string{'\'', separator, '\''};
    options.push_back(point == '.'     ? "--thousands " + argument
                      : separator == 0 ? "--decimal-comma"
                                       : "--thousands " + argument + " --decimal-comma");
    if (!to_string_view(text).contains('.') && !to_string_view(text).contains(',')) break;
  }
  return options;
}

/// Returns the --dates option of each order that reads `text` by itself.
std::vector<std::string> list_date_options(ByteSpan text) {
  ValueCursor cursor(strip_text_guard(text));
  DateFields fields;
  scan_date_fields(cursor, fields);
  std::vector<std::string> options;
  for (const DateOrder order : {DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd}) {
    if (fields.resolve(order).is_valid()) options.push_back("--dates " + std::string(to_string(order)));
  }
  return options;
}

std::string join_alternatives(const std::vector<std::string>& options) {
  return options | std::views::join_with(std::string_view(" or ")) | std::ranges::to<std::string>();
}

std::string get_option_of(const std::string& arguments) { return arguments.substr(0, arguments.find(' ')); }

Message format_invalid_value(const FlaggedValue& value) {
  const std::string shown = quote_value(value.text);
  const std::string column = quote_value(value.column_name);
  const bool is_time = value.check.parse_options.kind == ValueKind::Time;
  if (std::ranges::none_of(value.text, is_digit)) {
    return Message(is_time ? "{} in column {} is not a time; if it means that there is no value, use --null {}"
                           : "{} in column {} is not a number; if it means that there is no value, use --null {}",
                   shown, column, shown)
        .with_suggested_option("--null");
  }
  if (const std::string options = join_alternatives(list_number_options(make_span(value.text)));
      !is_time && !options.empty()) {
    return Message("{} in column {} is not a number; {} would read it", shown, column, options)
        .with_suggested_option(get_option_of(options));
  }
  return Message(is_time
                     ? "{} in column {} is not a date or time such as 2024-03-14 or 2024-03-14T09:30:00Z; --invalid "
                       "skip rejects such rows"
                     : "{} in column {} is not a number; --invalid skip rejects such rows",
                 shown, column)
      .with_suggested_option("--invalid");
}

/// For a `value` that is ambiguous or contradictory under `format`. It names the options that would read it.
Message format_unreadable_value(std::string_view value, const std::string& column_name, const ParseOptions& format) {
  const PaddedString text(value);
  const bool is_number = format.kind != ValueKind::Time && is_amount_in_any_format(text.text());
  const std::vector<std::string> options =
      is_number ? list_number_options(text.text()) : list_date_options(text.text());
  const std::string alternatives = join_alternatives(options);
  Decimal ignored;
  if (parse_value({}, {text.text()}, {{}, format.number, format.kind, format.date_order}, {}, ignored) ==
      ParseStatus::Ambiguous) {
    return Message("{} in column {} has more than one reading, and the column's other values do not decide; use {}",
                   quote_value(value), quote_value(column_name), alternatives)
        .with_suggested_option(get_option_of(alternatives));
  }
  const std::string example = is_number                              ? std::string("1234") + format.number.point + '5'
                              : format.date_order == DateOrder::None ? "ymd"
                                                                     : std::string(to_string(format.date_order));
  return Message("{} in column {} contradicts the column's format ({}); {} would read it", quote_value(value),
                 quote_value(column_name), example, alternatives)
      .with_suggested_option(get_option_of(alternatives));
}

}  // namespace

Message format_currency_mismatch(std::string_view value, const std::string& column_name) {
  return Message("{} in column {} is in another currency than the amounts that it is added to or compared with",
                 quote_value(value), quote_value(column_name));
}

Message format_value_issue(RowIssue issue, const RowErrorContext& context) {
  const FlaggedValue value = find_flagged_value(issue, context);
  const auto format = [&](std::string_view pattern) {
    return Message(pattern, quote_value(value.text), quote_value(value.column_name));
  };
  const bool is_time = value.check.parse_options.kind == ValueKind::Time;
  switch (issue) {
    case kFormatMismatch: return format_unreadable_value(value.text, value.column_name, value.check.parse_options);
    case kCurrencyMismatch: return format_currency_mismatch(value.text, value.column_name);
    case kValueTooLong:
      return format(value.check.rules.is_asof_value
                        ? "{} in column {} has more than 20 digits before its point or 18 after"
                    : value.check.rules.is_min_max && std::ranges::count_if(value.text, is_digit) > kMaxDecimalDigits
                        ? "{} in column {} has more than 38 digits"
                        : "{} in column {} needs more than 76 digits");
    case kRejectedValue:
      return format(is_time ? "{} in column {} is not a date or time, and its row is rejected"
                            : "{} in column {} is not a number, and its row is rejected");
    case kUnreadableKey:
      return format(is_time ? "the key {} in column {} cannot be read as a date, and is compared as text"
                            : "the key {} in column {} cannot be read as a number, and is compared as text");
    default: return format_invalid_value(value);
  }
}

const std::string& get_issue_column_name(RowIssue issue, const RowErrorContext& context) {
  return find_flagged_value(issue, context).column_name;
}

Message format_null_word_key(RowIssue issue) {
  const std::string_view word = to_string_view(get_null_key_word(issue - kNullWordKey));
  return Message(
             "the key {} is text, so the rows that have it match each other; if it means that there is no value, "
             "use --null {}",
             quote_value(word), word)
      .with_suggested_option("--null");
}

}  // namespace tenon
