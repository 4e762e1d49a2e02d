#include "kernels/common/word_search.hpp"

#include <algorithm>
#include <bit>

#include "kernels/core/types/string_utils.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/common/word_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void find_word_candidates(const WordSearch::NibbleTables& tables, ByteSpan text, std::vector<std::uint32_t>& offsets) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data);
  const WordSearch::NibbleTables local = tables;  // so that they stay in registers
  // The last positions are all candidates, since their loads would pass the padding.
  std::size_t offset = 0;
  for (; offset + WordSearch::kTestedBytes <= text.size; offset += hn::Lanes(tag)) {
    auto buckets = hn::Set(tag, 0xFF);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < WordSearch::kTestedBytes; ++i) {
      const auto block = hn::LoadU(tag, bytes + offset + i);
      const auto low = hn::TableLookupBytes(hn::LoadDup128(tag, local[2 * i].data()), hn::And(block, hn::Set(tag, 15)));
      const auto high = hn::TableLookupBytes(hn::LoadDup128(tag, local[2 * i + 1].data()), hn::ShiftRight<4>(block));
      buckets = hn::And(buckets, hn::And(low, high));
    }
    std::uint64_t mask = 0;
    hn::StoreMaskBits(tag, hn::Ne(buckets, hn::Zero(tag)), reinterpret_cast<std::uint8_t*>(&mask));
    for (; HWY_UNLIKELY(mask != 0); mask &= mask - 1)
      offsets.push_back(static_cast<std::uint32_t>(offset + __builtin_ctzll(mask)));
  }
  for (; offset < text.size; ++offset) offsets.push_back(static_cast<std::uint32_t>(offset));
}

}  // namespace tenon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon {

namespace {

HWY_EXPORT(find_word_candidates);

/// For each of WordSearch's tables, a bit per nibble that a word or a bucket accepts.
using NibbleSets = std::array<std::uint16_t, 2 * WordSearch::kTestedBytes>;

NibbleSets get_nibble_sets(std::string_view word) {
  NibbleSets sets{};
  for (std::size_t i = 0; i < WordSearch::kTestedBytes; ++i) {
    for (unsigned byte = 0; byte < 256; ++byte) {
      if (i < word.size() && to_ascii_lower(static_cast<char>(byte)) != word[i]) continue;
      sets[2 * i] |= 1U << byte % 16;
      sets[2 * i + 1] |= 1U << byte / 16;
    }
  }
  return sets;
}

std::uint64_t count_accepted_sequences(const NibbleSets& sets) {
  std::uint64_t count = 1;
  for (const std::uint16_t set : sets) count *= std::popcount(set);
  return count;
}

/// An index below 2^16 for the first three bytes, whatever their case.
std::size_t hash_start(const char* bytes) {
  return ((to_byte(bytes[0]) | to_byte(bytes[1]) << 8 | to_byte(bytes[2]) << 16) | 0x202020U) * 0x9E3779B1U >> 16;
}

}  // namespace

WordSearch::WordSearch(std::span<const std::string_view> words) : words_(words) {
  std::array<NibbleSets, 8> buckets{};
  for (const std::string_view word : words) {
    const NibbleSets own = get_nibble_sets(word);
    const auto merge = [&](NibbleSets sets) {
      std::ranges::transform(sets, own, sets.begin(), std::bit_or{});
      return sets;
    };
    const auto count_added = [&](const NibbleSets& sets) {
      return count_accepted_sequences(merge(sets)) - count_accepted_sequences(sets);
    };
    NibbleSets& bucket = *std::ranges::min_element(buckets, {}, count_added);
    bucket = merge(bucket);
    starts_.set(hash_start(word.data()));
  }
  for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      for (unsigned nibble = 0; nibble < 16; ++nibble)
        tables_[i][nibble] |= (buckets[bucket][i] >> nibble & 1) << bucket;
    }
  }
}

void WordSearch::find_all(ByteSpan text, std::vector<std::uint32_t>& offsets) const {
  offsets.clear();
  HWY_DYNAMIC_DISPATCH(find_word_candidates)(tables_, text, offsets);
  std::erase_if(offsets, [&](std::uint32_t offset) {
    if (offset + 3 > text.size || !starts_[hash_start(text.data + offset)]) return true;
    return std::ranges::none_of(words_, [&](std::string_view word) {
      return std::ranges::equal(to_string_view(text).substr(offset, word.size()), word, {}, to_ascii_lower);
    });
  });
}

}  // namespace tenon
#endif
