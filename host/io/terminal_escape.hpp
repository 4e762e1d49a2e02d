// Escapes field values and file names for display on a terminal.
#pragma once

#include <string>
#include <string_view>

#include "kernels/core/types/string_utils.hpp"

namespace tenon {

/// Returns true for control characters, line and paragraph separators, and bidirectional overrides.
inline bool is_control_code_point(std::uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Escapes control code points as `\t`, `\x1b`, `\u202e` and the like, and invalid UTF-8 bytes as `\xff`.
inline std::string escape_for_terminal(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const CodePoint point = decode_code_point(make_span(text));
    const std::uint32_t code = point.size == 0 ? to_byte(text[0]) : point.value;
    if (point.size != 0 && !is_control_code_point(code)) {
      escaped += text.substr(0, point.size);
    } else if (code == '\t' || code == '\n' || code == '\r') {
      escaped += code == '\t' ? "\\t" : code == '\n' ? "\\n" : "\\r";
    } else {
      escaped += point.size > 1 ? "\\u" : "\\x";
      for (int shift = point.size > 1 ? 12 : 4; shift >= 0; shift -= 4)
        escaped += "0123456789abcdef"[code >> shift & 15];
    }
    text.remove_prefix(point.size == 0 ? 1 : point.size);
  }
  return escaped;
}

}  // namespace tenon
