// Unicode normalization of keys on the host: composition, case folding, and the removal of accents and punctuation.
#pragma once

#include <optional>

#include "kernels/common/buffer.hpp"
#include "kernels/core/row/normalized_key.hpp"

namespace tenon {

class UnicodeNormalizer {
 public:
  /// Replaces `field` by its normalized value, which is valid until the next call. Invalid UTF-8 is left unchanged.
  bool normalize_key(const KeyColumnSpec& spec, const Dialect& dialect, Field& field);

 private:
  /// Normalizes `value_` into `code_points_`, except for punctuation. Returns nullopt if it is not valid UTF-8.
  std::optional<ByteSpan> normalize_value(const KeyColumnSpec& spec);

  Buffer<char> value_;
  Buffer<char> without_punctuation_;
  Buffer<std::int32_t> code_points_;
};

}  // namespace tenon
