// The rule of --ignore-punctuation.
#pragma once

#include "kernels/common/buffer.hpp"
#include "kernels/core/types/decimal.hpp"

namespace tenon {

/// Replaces `output` by the letters, marks and digits of `text`, which must be valid UTF-8. A number also keeps its
/// sign, written as a leading `-`, and its decimal point, written as `output_point`. A text of only punctuation is
/// copied whole, so that `?` and `-` stay different keys.
void remove_punctuation(ByteSpan text, const NumberFormat& format, char output_point, Buffer<char>& output);

}  // namespace tenon
