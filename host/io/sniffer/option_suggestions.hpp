// Tries an option on sampled rows before a message suggests it.
#pragma once

#include "host/io/read/text_source.hpp"

namespace tenon::io {

struct SniffResult;

/// Sets each file's `suggestions`, except for `option`, from a sample of the table.
void evaluate_option_suggestions(Table& table);

/// Returns an option, as command-line text, with which the sniffer finds no ragged rows, or "" if there is none.
std::string suggest_column_count_option(const TextSource& text, const SniffResult& sniff_result,
                                        const OpenContext& context);

/// Returns whether --escape '\' parses both the table's sample and the invalid `rows`.
bool can_parse_with_escape(const TableFile& file, std::string_view rows);

/// The same for --quote none.
bool can_parse_without_quotes(const TableFile& file, std::string_view rows);

/// Returns the --where argument that excludes the rows with `field` in `column`.
std::string make_exclusion_filter(const std::vector<std::string>& columns, bool has_header, std::size_t column,
                                  std::string_view field);

enum class QuoteError : std::uint8_t { NeverCloses, ExceedsRowLimit, TextAfterLongQuote };

/// Describes a quoting error in `rows`, and suggests an option that parses them if there is one.
Message describe_quote_error(QuoteError quote_error, const TableFile& file, std::string_view rows);

/// Returns the message for rows that satisfy can_parse_with_escape.
Message suggest_escape();

}  // namespace tenon::io
