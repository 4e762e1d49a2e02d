// Classifies 64 bytes of text at a time, with one bit per byte.
#pragma once

#include "kernels/cuda/parse.hpp"
#include "kernels/cuda/runtime/shared_tile.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The last tile reaches into the padding.
inline constexpr std::uint32_t kTileBytes = 64;
static_assert(kTileBytes <= kPadding);

TENON_INLINE std::uint64_t count_tiles(ByteSpan text) { return (text.size + kTileBytes - 1) / kTileBytes; }

/// Sets the top bit of each byte of `word` that equals `byte`.
TENON_INLINE std::uint64_t match_bytes(std::uint64_t word, int byte) {
  const std::uint64_t low_bits = 0x7F * kByteBroadcast;
  const std::uint64_t difference = word ^ (static_cast<std::uint8_t>(byte) * kByteBroadcast);
  return ~(((difference & low_bits) + low_bits) | difference | low_bits);
}

/// One tile of a text, in registers.
class TextTile {
 public:
  TENON_INLINE TextTile(ByteSpan text, std::uint64_t index) {
    const std::uint64_t begin = index * kTileBytes;
    valid_ = text.size - begin < kTileBytes ? make_low_mask(static_cast<std::uint32_t>(text.size - begin))
                                            : ~std::uint64_t{0};
    for (std::size_t i = 0; i < kVectorCount; ++i) vectors_[i] = load_vector(text.data + begin + i * sizeof(Vector));
  }

  /// The bytes that lie within the text.
  TENON_INLINE std::uint64_t get_valid_mask() const { return valid_; }

  /// `classify` takes a word, and sets the top bit of each byte that belongs in the mask, and no other bit.
  template <class Classify>
  TENON_INLINE std::uint64_t make_mask(Classify classify) const {
    const auto gather = [&](std::uint64_t word) { return (classify(word) >> 7) * 0x0102040810204080 >> 56; };
    std::uint64_t mask = 0;
    for (std::uint32_t i = 0; i < kVectorCount; ++i)
      mask |= (gather(vectors_[i].low) | gather(vectors_[i].high) << 8) << 16 * i;
    return mask & valid_;
  }

  TENON_INLINE std::uint64_t find_byte(int byte) const {
    return make_mask([byte](std::uint64_t word) { return match_bytes(word, byte); });
  }

 private:
  static constexpr std::uint32_t kVectorCount = kTileBytes / sizeof(Vector);

  Vector vectors_[kVectorCount];
  std::uint64_t valid_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
