// The structural index of a chunk: the offsets at which its fields and rows end, found 64 bytes at a time. It agrees
// with core/csv/state_machine.hpp.
//
// Memory: 4 bytes per field and per row, and 2 bits per byte of text.
#pragma once

#include "kernels/common/buffer.hpp"
#include "kernels/core/csv/field_tokenizer.hpp"

namespace tenon::cpu {

inline constexpr std::uint32_t kNoOffset = 0xFFFFFFFF;

struct StructuralIndex {
  Buffer<std::uint32_t> separators;               // offsets of unquoted delimiters and line ends, after an initial -1
  Buffer<std::uint32_t> row_ends;                 // per row, the index of its last separator
  Buffer<std::uint32_t> embedded_newlines;        // offsets of line ends inside fields, then kNoOffset
  Buffer<std::uint32_t> irregular_quote_offsets;  // stray quotes, text after quotes and escapes, then kNoOffset
  Buffer<std::uint64_t> special_byte_mask;        // a bit per byte that prevents a verbatim copy of its field
  Buffer<std::uint64_t> special_field_mask;  // a bit at the end of each field with such a byte inside its outer quotes
  bool has_special_bytes = false;
  bool is_simple_ascii = true;  // all ASCII, with no CR and no byte below 2
  bool ends_in_quotes = false;
};

/// Returns true if every delimiter is exactly one byte.
inline bool is_single_byte_delimited(const Dialect& dialect) {
  return dialect.delimiter_mode == DelimiterMode::Delimiter && dialect.delimiter_size == 1 && !dialect.space_follows;
}

/// With `general_path`, every block is classified by the code that handles all dialects.
void build_structural_index(const Dialect& dialect, char stored_delimiter, ByteSpan text, bool general_path,
                            StructuralIndex& index);

}  // namespace tenon::cpu
