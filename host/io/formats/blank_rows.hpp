// Keeps a row of empty fields from being read back as a blank line.
#pragma once

#include <span>
#include <string_view>

#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// Quotes the first field of each row that consists of white space and delimiters only. `rows` is well-formed CSV with
/// the given `delimiter`, and each row ends in LF or CRLF. Text without such rows is scanned once and not copied.
void quote_blank_rows(Buffer<char>& rows, std::string_view delimiter);

/// Appends `fields` as one CSV line. The first field is quoted if the line would be blank.
void write_csv_row(Writer& out, std::span<const std::string_view> fields);

/// Quotes the first field of the CSV line from position `begin` to the end of `out`, if that line is blank.
void quote_if_blank(Writer& out, std::uint64_t begin);

}  // namespace tenon::io
