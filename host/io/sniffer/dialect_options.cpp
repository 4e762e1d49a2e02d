#include "host/io/sniffer/dialect_options.hpp"

#include "host/io/filesystem/posix.hpp"
#include "kernels/core/csv/field_tokenizer.hpp"

namespace tenon::io {
namespace {

/// A shell passes `\t` and `\001` literally, so these spellings are decoded here.
std::string parse_delimiter_option(const std::string& option) {
  if (option == "tab" || option == "\\t") return "\t";
  if (option == "\\001" || option == "\\x01" || option == "\\u0001") return "\x01";
  if (option.empty() || option.size() > Dialect::kMaxDelimiterBytes ||
      option.find_first_of("\r\n") != std::string::npos || get_valid_utf8_size(make_span(option)) != option.size()) {
    throw_usage_error(Message("--delimiter takes tab, spaces, gaps, or up to {} bytes of text with no line end, not {}",
                              Dialect::kMaxDelimiterBytes, quote_value(option))
                          .with_suggested_option("--delimiter"));
  }
  return option;
}

int parse_character_option(const std::string& value, const std::string& option, const Dialect& dialect) {
  if (value == "none") return Dialect::kNone;
  if (value.size() != 1 || to_byte(value[0]) >= 0x80 || is_newline_byte(value[0]) ||
      get_leading_space_size(make_span(value)) != 0) {
    throw_usage_error(Message("{} takes one ASCII character or none, not {}", option, quote_value(value))
                          .with_suggested_option(option));
  }
  if (to_string_view(dialect.get_delimiter()).find(value[0]) != std::string_view::npos) {
    throw_usage_error(Message("{} cannot be {}, which is part of the delimiter", option, quote_value(value))
                          .with_suggested_option(option));
  }
  return value[0];
}

}  // namespace

Dialect make_dialect(const std::string& delimiter, const ReadOptions& options) {
  Dialect dialect;
  dialect.delimiter_mode = delimiter == "spaces" ? DelimiterMode::Spaces
                           : delimiter == "gaps" ? DelimiterMode::SpaceRuns
                                                 : DelimiterMode::Delimiter;
  const std::string text = dialect.delimiter_mode == DelimiterMode::Delimiter ? parse_delimiter_option(delimiter) : " ";
  dialect.set_delimiter(text);
  if (text == "\x01" || text.find('"') != std::string::npos || dialect.delimiter_mode == DelimiterMode::SpaceRuns) {
    dialect.quote = Dialect::kNone;
  }
  if (options.quote) dialect.quote = parse_character_option(*options.quote, "--quote", dialect);
  if (options.escape) dialect.escape = parse_character_option(*options.escape, "--escape", dialect);
  if (dialect.escape == dialect.quote) dialect.escape = Dialect::kNone;
  return dialect;
}

std::string format_delimiter_option(const Dialect& dialect) {
  if (dialect.delimiter_mode != DelimiterMode::Delimiter)
    return dialect.delimiter_mode == DelimiterMode::Spaces ? "spaces" : "gaps";
  const std::string_view text = to_string_view(dialect.get_delimiter());
  return text == "\t" ? "tab" : std::string(text);
}

std::string format_quote_option(const Dialect& dialect) {
  return dialect.quote == Dialect::kNone ? "none" : std::string(1, static_cast<char>(dialect.quote));
}

std::string get_delimiter_name(const Dialect& dialect) {
  std::string option = format_delimiter_option(dialect);
  if (option == "tab" || dialect.delimiter_mode != DelimiterMode::Delimiter) return option;
  if (option == ",") return "comma";
  if (option == ";") return "semicolon";
  if (option == "|") return "pipe";
  return option == "\x01" ? "byte 1" : "delimiter '" + option + "'";
}

bool has_space_after_delimiters(Dialect dialect, std::string_view text) {
  if (dialect.delimiter_mode != DelimiterMode::Delimiter || dialect.get_delimiter().end()[-1] == ' ') return false;
  dialect.space_follows = true;
  RowExtent first = find_row_extent(dialect, make_span(text), 0);
  while (first.is_terminated && is_blank(dialect, first.row))
    first = find_row_extent(dialect, make_span(text), first.next_offset);
  ScalarFieldReader fields(dialect, first.row);
  std::uint32_t spaced = 0;
  for (std::uint32_t i = 1; i < fields.get_field_count(); ++i) {
    const char* start = fields.get_raw_field(i).data;
    if (start[-1] == ' ') {
      ++spaced;
    } else if (start != first.row.end()) {
      return false;
    }
  }
  return spaced > 0;
}

}  // namespace tenon::io
