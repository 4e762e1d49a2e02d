// Finds any of a few dozen words in a text, ignoring ASCII case.
#pragma once

#include <array>
#include <bitset>
#include <span>
#include <vector>

#include "kernels/core/types.hpp"

namespace tenon {

/// The Teddy algorithm: the words are divided among eight buckets, one bit each. For each of a word's first four bytes,
/// two 16-entry tables give the buckets that accept its low and its high nibble, so a vector shuffle tests all words at
/// once. Only positions that pass all eight tables are compared with the words.
class WordSearch {
 public:
  static constexpr std::size_t kTestedBytes = 4;
  using NibbleTables = std::array<std::array<std::uint8_t, 16>, 2 * kTestedBytes>;

  /// `words` have three bytes or more, are in lower case, and must outlive the search. Each goes into the bucket to
  /// which it adds the fewest false matches.
  explicit WordSearch(std::span<const std::string_view> words);

  /// Replaces `offsets` with those at which a word starts, in ascending order. kPadding bytes follow `text`.
  void find_all(ByteSpan text, std::vector<std::uint32_t>& offsets) const;

 private:
  std::span<const std::string_view> words_;
  NibbleTables tables_{};
  std::bitset<1 << 16> starts_;  // by a hash of each word's first three bytes
};

}  // namespace tenon
