// Conversions between option values and a Dialect.
#pragma once

#include <string>

#include "host/io/options.hpp"
#include "kernels/core/csv/state_machine.hpp"

namespace tenon::io {

/// Returns the dialect with `delimiter`, in --delimiter syntax, and the given or implied quote and escape characters.
/// Throws a usage error if they are malformed or conflict.
Dialect make_dialect(const std::string& delimiter, const ReadOptions& options);

/// Returns the value for --delimiter.
std::string format_delimiter_option(const Dialect& dialect);

/// Returns the value for --quote.
std::string format_quote_option(const Dialect& dialect);

/// Returns a name for messages: "comma", "tab", "byte 1".
std::string get_delimiter_name(const Dialect& dialect);

/// Returns whether the first row of `text` has delimiters and a space after each. That decides which quotes open a
/// field, and so where the row ends: `text` must not be truncated at a row end that was found without it.
bool has_space_after_delimiters(Dialect dialect, std::string_view text);

}  // namespace tenon::io
