// Recognition of a file's format from its first bytes and its name.
#pragma once

#include <string>
#include <string_view>

#include "host/io/options.hpp"

namespace tenon::io {

/// How many of a file's first bytes the functions below need.
inline constexpr std::size_t kContentHeadBytes = 4096;

bool has_parquet_signature(std::string_view head);

/// Xlsx or Parquet if the extension of `name` says so, else Csv.
Format get_format_by_extension(std::string_view name);

/// Returns whether UTF-8 text is JSON lines or a JSON array of objects. Text without a JSON extension is delimited if
/// it is named `.csv` or `.tsv`, or if `options` has a delimiter.
bool is_json(std::string_view head, std::string_view name, const ReadOptions& options);

/// Throws an error about `path` if the content is HTML, an XML spreadsheet or a tar archive, all of which would
/// otherwise be read as lines of text.
void reject_non_table_content(std::string_view head, std::string_view name, const std::string& path);

}  // namespace tenon::io
