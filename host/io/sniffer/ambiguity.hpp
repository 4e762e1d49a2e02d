// Warnings about a header or a delimiter that was chosen although the first rows allow another choice.
#pragma once

#include "host/io/sniffer/csv_sniffer.hpp"
#include "host/io/sniffer/sniff_sample.hpp"

namespace tenon::io {

/// For a table whose header was decided by content alone. `table` starts with its first row.
std::optional<Message> check_first_row(SampleRows table, const SniffResult& sniff_result);

/// Returns a delimiter, in --delimiter syntax, that the sniffer does not try and that splits every row of a one-column
/// table into the same number of fields.
std::optional<std::string> find_even_delimiter(SampleRows table);

Message suggest_delimiter(const std::string& delimiter, const SampleRow& first_row, const SniffResult& sniff_result);

/// For a table that was split on spaces although it holds nothing but words, and so may be a list of names.
std::optional<Message> check_split_words(SampleRows table, const SniffResult& sniff_result);

}  // namespace tenon::io
