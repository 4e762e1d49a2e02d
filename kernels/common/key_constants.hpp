// Encodes the constants of an equality filter, for kernels/core/scan/row_filter.hpp.
#pragma once

#include <span>
#include <string>

#include "kernels/core/row/normalized_key.hpp"

namespace tenon {

/// Returns the normalized key of each of `texts` under `spec`, each after its 32-bit size. `pool` holds the null
/// spellings of `spec`.
std::string encode_key_constants(const KeyColumnSpec& spec, ByteSpan pool, std::span<const std::string> texts);

}  // namespace tenon
