// Parsers for option values: lists of names, integers and byte sizes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/error.hpp"

namespace tenon::cli {

template <class... Arguments>
[[noreturn]] void throw_usage_error(std::string_view pattern, const Arguments&... values) {
  throw Error(Status::Usage, Message(pattern, values...));
}

/// Returns the offset of the first `separator` outside a quoted name, or npos. As in CSV, a quote opens only at the
/// start of a name.
std::size_t find_unquoted(std::string_view text, char separator);

/// Splits `text` at each such separator. The items keep their quotes.
std::vector<std::string_view> split_unquoted(std::string_view text, char separator);

/// Returns `item` without its quotes and surrounding white space. Throws a usage error that names `option` if a quote
/// is not closed or the name is empty.
std::string parse_name(std::string_view item, std::string_view option);

/// Parses `a,"b,c",d`.
std::vector<std::string> parse_name_list(std::string_view list, std::string_view option);

std::string to_lower_case(std::string_view text);

/// Returns nullopt unless `text` is all digits and the value fits in 64 bits.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// Parses `512M`, `1.5G`, `8GiB` or `67108864` as a byte count. Units are powers of 1,024.
std::optional<std::uint64_t> parse_byte_size(std::string_view text);

}  // namespace tenon::cli
