#include "host/engine/diagnostics/row_errors.hpp"

#include "host/engine/diagnostics/value_errors.hpp"
#include "host/io/column_names.hpp"
#include "host/io/sniffer/option_suggestions.hpp"

namespace tenon {
namespace {

std::string get_trimmed_value(const Dialect& dialect, const Field& field) {
  const std::string value = io::decode_field(dialect, field);
  return std::string(to_string_view(trim_whitespace(make_span(value))));
}

std::uint64_t get_line_at(const RowErrorContext& error_context, const char* at) {
  return error_context.line +
         count_lines(error_context.row.first(static_cast<std::size_t>(at - error_context.row.data)));
}

Message describe_quotes(RowIssue issue, const RowErrorContext& error_context) {
  ScalarFieldReader fields(error_context.plan.dialect, error_context.row);
  std::uint32_t column = 0;
  for (bool open = false; column + 1 < fields.get_field_count(); ++column) {
    if (validate_field_quotes(error_context.plan.dialect, fields.get_raw_field(column), open) == to_issue_mask(issue))
      break;
  }
  const ByteSpan raw = fields.get_raw_field(column);
  const TableFile& file = error_context.file;
  const std::uint64_t line = get_line_at(error_context, raw.data);
  if (issue == kTextAfterMultilineQuote)
    return io::describe_quote_error(io::QuoteError::TextAfterLongQuote, file, to_string_view(error_context.row))
        .with_location(file.path, line);
  const bool no_quote_works = io::can_parse_without_quotes(file, to_string_view(error_context.row));
  const std::string_view sentence =
      issue == kTextAfterQuote
          ? (no_quote_works ? "the cell {} has text after its closing quote and is taken as typed; --quote none reads "
                              "every quote as text"
                            : "the cell {} has text after its closing quote and is taken as typed")
          : (no_quote_works ? "a quote inside one cell seems to close in a later one, {}; they are read as separate "
                              "cells, which --quote none confirms"
                            : "a quote inside one cell seems to close in a later one, {}; they are read as separate "
                              "cells, since the --quote character counts only at the start of a cell");
  return Message(sentence, quote_value(to_string_view(raw)))
      .with_location(file.path, line)
      .with_suggested_option("--quote");
}

/// Formats the issue of a row with the wrong field count, and suggests only options that work on the table's sample.
Message describe_width(RowIssue issue, const RowErrorContext& error_context) {
  const OptionSuggestions& remedies = error_context.file.suggestions;
  const auto format = [&](std::string_view sentence) {
    return Message(sentence, ScalarFieldReader(error_context.plan.dialect, error_context.row).get_field_count(),
                   error_context.plan.column_count)
        .with_suggested_option("--ragged");
  };
  Message message = issue == kRagged ? format("the row has {} cells where the table has {}, and is rejected")
                    : issue == kPadded
                        ? format(remedies.skip_ragged_works
                                     ? "the row has {} cells where the table has {}, and is padded with empty ones; "
                                       "--ragged skip rejects such rows"
                                     : "the row has {} cells where the table has {}, and is padded with empty ones")
                        : format(remedies.skip_ragged_works
                                     ? "the row has {} cells where the table has {}; --ragged skip rejects such rows, "
                                       "and --rejects lists them"
                                     : "the row has {} cells where the table has {}, and most sampled rows have the "
                                       "wrong width too");
  if (remedies.option.empty() || error_context.line > remedies.last_line) return message;
  message.pattern += "; with {} all sampled rows have the table's width";
  message.arguments.push_back(remedies.option);
  return std::move(message).with_suggested_option(remedies.option.substr(0, remedies.option.find(' ')));
}

Message describe_damage(const RowErrorContext& error_context) {
  ScalarFieldReader fields(error_context.plan.dialect, error_context.row);
  std::string quoted;
  for (const KeyColumnSpec& part : error_context.plan.key) {
    const std::string value =
        get_trimmed_value(error_context.plan.dialect, get_column_field(error_context.plan, fields, part.column));
    if (quoted.empty() || is_scientific_notation_id(make_span(value))) quoted = value;
  }
  return Message("the key {} looks like a long number that a spreadsheet has rounded; export its column as text",
                 quote_value(quoted));
}

Message format_row_too_long(const ScanSpec& plan) {
  return Message("the row is longer than the limit of {} (64 MiB, or a sixteenth of --memory-limit)",
                 format_byte_size(plan.max_row_bytes));
}

Message describe_row(RowIssue issue, const RowErrorContext& error_context) {
  const ScanSpec& plan = error_context.plan;
  switch (issue) {
    case kRepeatedHeader: return Message("the row repeats the header and is rejected");
    case kEqualsHeader: return Message("the cell equals the header of its one-column table, and is read as a row");
    case kRagged:
    case kPadded:
    case kWrongFieldCount: return describe_width(issue, error_context);
    case kRowsInField:
      if (!io::can_parse_without_quotes(error_context.file, to_string_view(error_context.row)))
        return Message("a quoted cell spans lines that look like rows");
      return Message(
                 "a quoted cell spans lines that look like rows; if quotes are ordinary text in this file, use --quote "
                 "none")
          .with_suggested_option("--quote");
    case kRowTooLong: return format_row_too_long(plan);
    case kScientificNotationKey: return describe_damage(error_context);
    case kNullWordValue: return {};
    default:
      return issue - kNullWordKey < kNullKeyWordCount ? format_null_word_key(issue)
                                                      : format_value_issue(issue, error_context);
  }
}

/// Returns the opening quote that is still unclosed at the end of `row`, or null.
const char* find_open_quote(const Dialect& dialect, ByteSpan row) {
  CsvState state = CsvState::Outside;
  const char* opened = nullptr;
  for (std::size_t at = 0; at < row.size; ++at) {
    const CsvState next = advance_state(dialect, state, row, at);
    if (state == CsvState::Outside && next == CsvState::Inside) opened = row.data + at;
    state = next;
  }
  return is_inside_quotes(state) ? opened : nullptr;
}

std::string format_key_decimal(std::string_view& key, bool negative) {
  const auto take = [&] {
    const unsigned byte = to_byte(key[0]) ^ (negative ? 0xFFU : 0U);
    key.remove_prefix(1);
    return byte;
  };
  const unsigned biased = take();
  int exponent = static_cast<int>(biased) - kExponentBias;
  if (biased == 0 || biased == 0xFF) {
    std::uint32_t wide = 0;
    for (int i = 0; i < 4; ++i) wide = wide << 8 | take();
    exponent = static_cast<int>(wide ^ 0x80000000U);
  }
  std::string digits;
  for (unsigned pair = take(); pair != 0; pair = take()) digits += std::to_string(99 + pair).substr(1);
  if (digits.back() == '0') digits.pop_back();
  const auto size = static_cast<int>(digits.size());
  if (exponent > size + 20 || exponent < -20) return digits + "e" + std::to_string(exponent - size);
  if (exponent >= size) return digits + std::string(static_cast<std::size_t>(exponent - size), '0');
  if (exponent > 0) return digits.insert(static_cast<std::size_t>(exponent), ".");
  return "0." + std::string(static_cast<std::size_t>(-exponent), '0') + digits;
}

/// Decodes the first part of the normalized key `key`, and removes it from `key`.
std::string format_key_part(std::string_view& key, std::string_view prefix) {
  const unsigned type_code = to_byte(key[0]);
  key.remove_prefix(1);
  if (type_code == kNullTypeCode) return "";
  if (type_code == kZeroDecimalTypeCode) return "0";
  if (type_code <= kPositiveDecimalTypeCode)
    return (type_code == kNegativeDecimalTypeCode ? "-" : "") +
           format_key_decimal(key, type_code == kNegativeDecimalTypeCode);
  if (type_code >= kTextTypeCode) {
    std::string text(type_code == kPrefixedTextTypeCode ? prefix : "");
    std::size_t at = 0;
    for (; key[at] != 0; ++at) text += key[at] == 1 ? static_cast<char>(key[++at] - 1) : key[at];
    key.remove_prefix(at + 1);
    return text;
  }
  const bool negative = type_code < kIntegerTypeCode;
  const std::size_t bytes = negative ? kIntegerTypeCode - type_code : type_code - kIntegerTypeCode;
  std::uint64_t magnitude = 0;
  for (const char c : key.substr(0, bytes)) magnitude = magnitude << 8 | (to_byte(c) ^ (negative ? 0xFFU : 0U));
  key.remove_prefix(bytes);
  return (negative ? "-" : "") + std::to_string(magnitude);
}

}  // namespace

Message format_row_issue(RowIssue issue, const RowErrorContext& error_context) {
  Message message;
  constexpr RowIssueMask kMayLackEscape = to_issue_mask(kRagged) | to_issue_mask(kPadded) |
                                          to_issue_mask(kWrongFieldCount) | to_issue_mask(kTextAfterQuote) |
                                          to_issue_mask(kQuoteAcrossFields) | to_issue_mask(kRowsInField);
  if ((to_issue_mask(issue) & kMayLackEscape) != 0 &&
      io::can_parse_with_escape(error_context.file, to_string_view(error_context.row))) {
    message = io::suggest_escape().with_location(error_context.file.path, error_context.line);
  } else if (issue == kTextAfterQuote || issue == kQuoteAcrossFields || issue == kTextAfterMultilineQuote) {
    message = describe_quotes(issue, error_context);
  } else if (issue == kNotUtf8) {
    message =
        Message(
            "the text is not UTF-8; give its encoding with --encoding, such as gbk or cp1252, or 2:gbk for input 2 "
            "alone")
            .with_location(error_context.file.path,
                           get_line_at(error_context, error_context.row.data + get_valid_utf8_size(error_context.row)))
            .with_suggested_option("--encoding");
  } else {
    message = describe_row(issue, error_context).with_location(error_context.file.path, error_context.line);
  }
  message.input = error_context.stage_input.input;
  return message;
}

std::string format_reject_reason(RowIssueMask issues, const RowErrorContext& error_context) {
  if ((issues & to_issue_mask(kRepeatedHeader)) != 0) return "repeats the header";
  if ((issues & to_issue_mask(kRejectedValue)) != 0)
    return "invalid value in column " + get_issue_column_name(kRejectedValue, error_context);
  const std::uint32_t fields = ScalarFieldReader(error_context.plan.dialect, error_context.row).get_field_count();
  return std::to_string(fields) + (fields == 1 ? " cell" : " cells") + " instead of " +
         std::to_string(error_context.plan.column_count);
}

Message format_unfinished_row(const RowErrorContext& error_context, bool at_end) {
  Message message = format_row_too_long(error_context.plan).with_location(error_context.file.path, error_context.line);
  if (const char* quote = find_open_quote(error_context.plan.dialect, error_context.row)) {
    const auto quote_error = at_end ? io::QuoteError::NeverCloses : io::QuoteError::ExceedsRowLimit;
    message = io::describe_quote_error(quote_error, error_context.file, to_string_view(error_context.row))
                  .with_location(error_context.file.path, get_line_at(error_context, quote));
  }
  message.input = error_context.stage_input.input;
  return message;
}

std::vector<std::string> decode_key(std::string_view key, std::string_view prefix) {
  std::vector<std::string> parts;
  while (!key.empty()) parts.push_back(format_key_part(key, prefix));
  return parts;
}

}  // namespace tenon
