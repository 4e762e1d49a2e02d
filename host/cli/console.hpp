// Console output. Control characters in text that came from a file or a file name are escaped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::cli {

/// Throws Error if the write fails with anything but EPIPE.
void print_to_stdout(std::string_view text);

/// Ignores a write error, which could not be reported.
void print_to_stderr(std::string_view text);

/// Writes "warning: ..." or "error: ..." to standard error, as one line.
void print_to_stderr(std::string_view label, std::string_view message);

/// "1 row", "2 rows".
std::string pluralize(std::uint64_t count, std::string_view noun);

/// Formats `rows` as indented, aligned columns. `alignments` has an `l` or an `r` for each column.
std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignments);

}  // namespace tenon::cli
