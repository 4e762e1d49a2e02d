// Carries Parquet strings through the engine without loss. The engine's fields are UTF-8, and an empty field is null,
// so an empty string and arbitrary bytes have no representation of their own. When a job may write Parquet, such a
// value is read as a prefix followed by its bytes in hexadecimal, and the writer decodes it. The prefix is white space,
// so an empty string still compares as it does in any other job.
#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "kernels/common/buffer.hpp"

namespace tenon::io {

inline constexpr std::string_view kStringEscapePrefix = "\u3000\u00A0\u00A0\u3000\u00A0\u3000";

/// Requires valid UTF-8. Other bytes always need the escape.
inline bool needs_string_escape(std::string_view text) { return text.empty() || text.starts_with(kStringEscapePrefix); }

inline void put_escaped_string(Writer& out, std::string_view bytes) {
  kStringEscapePrefix.copy(out.take(kStringEscapePrefix.size()), kStringEscapePrefix.size());
  for (const char c : bytes) {
    for (const unsigned digit : {to_byte(c) >> 4U, to_byte(c) & 15U}) out.put("0123456789abcdef"[digit]);
  }
}

inline bool is_escaped_string(std::string_view text) {
  return text.starts_with(kStringEscapePrefix) && (text.size() - kStringEscapePrefix.size()) % 2 == 0 &&
         text.find_first_not_of("0123456789abcdef", kStringEscapePrefix.size()) == std::string_view::npos;
}

/// Appends `text` for a consumer other than Parquet: an empty string as nothing, and bytes as their hexadecimal digits.
inline void append_without_escapes(std::string_view text, std::string& out) {
  for (std::size_t size = 0; (size = text.find(kStringEscapePrefix)) != std::string_view::npos;) {
    out += text.substr(0, size);
    text.remove_prefix(size + kStringEscapePrefix.size());
  }
  out += text;
}

/// Requires is_escaped_string(text).
inline void put_unescaped_string(Writer& out, std::string_view text) {
  for (const char* digits = text.data() + kStringEscapePrefix.size(); digits < text.end(); digits += 2) {
    unsigned char byte = 0;
    std::from_chars(digits, digits + 2, byte, 16);
    out.put(static_cast<char>(byte));
  }
}

}  // namespace tenon::io
