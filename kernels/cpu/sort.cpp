// Rows are sorted as 64-bit entries: the key bits that follow the common prefix, then the row's index, which makes the
// sort stable. Rows that tie on those bits are sorted again on the bits that follow.
#include "kernels/cpu/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include "kernels/common/row_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sort.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/simd/byte_mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

struct Range {
  std::size_t begin;
  std::size_t size;
  std::size_t depth;  // the length of the prefix that its keys are known to share
};

#pragma pack(push, 2)
struct Unsorted {
  EncodedRow encoded_row;
  std::uint16_t header_flags;
};
#pragma pack(pop)

/// The slices are not contiguous, so the hardware prefetcher cannot predict where the next one starts.
HWY_INLINE void prefetch_later_slices(const std::vector<RowBlockSlice>& slices, std::size_t current) {
  constexpr std::size_t kPrefetchDistance = 3;
  if (current + 3 * kPrefetchDistance < slices.size())
    __builtin_prefetch(get_host_rows(slices[current + 3 * kPrefetchDistance]).data);
  const ByteSpan encoded_rows =
      current + kPrefetchDistance < slices.size() ? get_host_rows(slices[current + kPrefetchDistance]) : ByteSpan{};
  for (std::size_t offset = 0; offset < min_value<std::size_t>(encoded_rows.size, 2048); offset += 64)
    __builtin_prefetch(encoded_rows.data + offset);
}

class RowSorter {
 public:
  explicit RowSorter(SortedRows& sorted)
      : sorted_(sorted), rows_(sorted.rows.data()), flags_(sorted.flags.data()), count_(sorted.rows.size()) {
    entries_.reset(count_);
    unsorted_.reset(count_);
  }

  void sort(const std::vector<RowBlockSlice>& slices) {
    for (sort_slices(slices); !pending_.empty();) {
      const Range range = pending_.back();
      pending_.pop_back();
      sort_range(range);
    }
  }

 private:
  static constexpr std::size_t kMaxRankSortRows = 128;

  static std::uint64_t get_index_mask(std::size_t count) {
    return ~std::uint64_t{0} >> count_leading_zeros((count - 1) | 1);
  }

  /// No key is a prefix of another, so a shorter key differs before its end.
  HWY_INLINE static bool has_prefix(ByteSpan prefix, ByteSpan key, std::size_t known) {
    return !has_difference(prefix.data + known, key.data + known, prefix.size - known);
  }

  /// Reads each row once. The common prefix is estimated from a sample; if it proves shorter, the entries are rebuilt.
  void sort_slices(const std::vector<RowBlockSlice>& slices) {
    ByteSpan prefix = EncodedRow{get_host_rows(slices[0]).data}.get_key();
    for (std::size_t i = 0; i < slices.size(); i += slices.size() / 16 + 1) {
      const ByteSpan encoded_rows = get_host_rows(slices[i]);
      EncodedRow encoded_row{encoded_rows.data};
      for (int n = 0; n < 16 && encoded_row.data != encoded_rows.end(); ++n, encoded_row.data += encoded_row.size())
        prefix.size = get_common_prefix_size(prefix, encoded_row.get_key(), 0);
    }
    const std::size_t estimated_prefix_size = prefix.size;
    const std::uint64_t prefix_mask = ~get_index_mask(count_);
    Unsorted* unsorted = unsorted_.data();
    std::uint64_t* entries = entries_.data();
    std::size_t max_key_bytes = 0;
    std::size_t row = 0;
    for (std::size_t i = 0; i < slices.size(); ++i) {
      prefetch_later_slices(slices, i);
      const ByteSpan encoded_rows = get_host_rows(slices[i]);
      for (EncodedRow encoded_row{encoded_rows.data}; encoded_row.data != encoded_rows.end();
           encoded_row.data += encoded_row.size(), ++row) {
        const ByteSpan key = encoded_row.get_key();
        if (prefix.size != 0 && HWY_UNLIKELY(!has_prefix(prefix, key, 0)))
          prefix.size = get_common_prefix_size(prefix, key, 0);
        max_key_bytes = max_value(max_key_bytes, key.size);
        unsorted[row] = {encoded_row, static_cast<std::uint16_t>(encoded_row.get_header_flags())};
        entries[row] = (get_key_prefix(key, estimated_prefix_size) & prefix_mask) | row;
      }
    }
    sorted_.last_input = unsorted[count_ - 1].header_flags & ~EncodedRow::kNullKeyBit;
    sorted_.key_count = 1;
    sort_by_prefix({0, count_, prefix.size}, max_key_bytes, prefix.size == estimated_prefix_size);
  }

  void sort_range(const Range& range) {
    const EncodedRow* rows = rows_ + range.begin;
    ByteSpan prefix = rows[0].get_key();
    std::size_t max_key_bytes = prefix.size;
    for (std::size_t i = 0; i < range.size; ++i) {
      const ByteSpan key = rows[i].get_key();
      unsorted_[i] = {rows[i], flags_[range.begin + i].header_flags};
      if (HWY_UNLIKELY(!has_prefix(prefix, key, range.depth)))
        prefix.size = get_common_prefix_size(prefix, key, range.depth);
      max_key_bytes = max_value(max_key_bytes, key.size);
    }
    sort_by_prefix({range.begin, range.size, prefix.size}, max_key_bytes, false);
  }

  /// Sorts `unsorted_` into `range` by the key bits at its depth. `have_entries` is true if `entries_` is already
  /// filled.
  void sort_by_prefix(const Range& range, std::size_t max_key_bytes, bool have_entries) {
    EncodedRow* rows = rows_ + range.begin;
    SortedRowFlags* flags = flags_ + range.begin;
    const std::uint64_t mask = get_index_mask(range.size);
    const Unsorted* unsorted = unsorted_.data();
    std::uint64_t* entries = entries_.data();
    for (std::size_t i = 0; !have_entries && i < range.size; ++i)
      entries[i] = (get_key_prefix(EncodedRow{unsorted[i].encoded_row}.get_key(), range.depth) & ~mask) | i;
    sort_entries(range.size);
    std::uint64_t before = ~entries[0];
    std::size_t ties = 0;  // their indexes overwrite the entries that have been read
    for (std::size_t i = 0; i < range.size; ++i) {
      const std::uint64_t entry = entries[i];
      const Unsorted row = unsorted[entry & mask];
      const std::uint16_t is_group_start = (entry ^ before) > mask ? 1 : 0;
      rows[i] = row.encoded_row;
      flags[i] = {row.header_flags, is_group_start};
      entries[ties] = range.begin + i;
      ties += 1 - is_group_start;
      before = entry;
    }
    sorted_.key_count += static_cast<std::uint32_t>(range.size - ties - 1);
    const std::size_t depth = range.depth + count_leading_zeros(mask) / 8;
    if (depth < max_key_bytes) find_unresolved_ties({entries, ties}, range.begin + range.size, depth);
  }

  /// A small input uses a rank sort, which makes more comparisons but has no branches.
  void sort_entries(std::size_t count) {
    std::uint64_t* entries = entries_.data();
    if (count > kMaxRankSortRows) {
      if (!std::is_sorted(entries, entries + count)) vector_sorter_(entries, count, hwy::SortAscending());
      return;
    }
    const hn::CappedTag<std::uint64_t, 8> tag;
    std::array<std::uint64_t, kMaxRankSortRows + 8> copy;
    std::array<std::uint64_t, kMaxRankSortRows + 8> ranks;
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
      const auto own = hn::LoadU(tag, entries + i);
      auto rank = hn::Zero(tag);
      for (std::size_t j = 0; j < count; ++j)
        rank = hn::Sub(rank, hn::VecFromMask(tag, hn::Lt(hn::Set(tag, entries[j]), own)));
      hn::StoreU(own, tag, copy.data() + i);
      hn::StoreU(rank, tag, ranks.data() + i);
    }
    for (std::size_t i = 0; i < count; ++i) entries[ranks[i]] = copy[i];
  }

  /// Most ties are rows with equal keys. One pass, with no branch on group length, queues the ranges whose keys differ.
  void find_unresolved_ties(Span<const std::uint64_t> ties, std::size_t end, std::size_t depth) {
    const EncodedRow* rows = rows_;
    const SortedRowFlags* flags = flags_;
    for (std::size_t i = 0; i < ties.size; ++i) {
      const ByteSpan key = rows[ties[i]].get_key();
      const ByteSpan before = rows[ties[i] - 1].get_key();
      const std::size_t size = min_value(key.size, before.size);
      const std::size_t known = min_value(depth, size);
      if (HWY_LIKELY(!has_difference(before.data + known, key.data + known, size - known))) continue;
      std::size_t first = ties[i];
      std::size_t after = first + 1;
      while (flags[first].is_group_start == 0) --first;
      for (; after < end && flags[after].is_group_start == 0; ++after) ++i;
      pending_.push_back({first, after - first, depth});
    }
  }

  SortedRows& sorted_;
  EncodedRow* rows_;
  SortedRowFlags* flags_;
  std::size_t count_;
  Buffer<std::uint64_t> entries_;
  Buffer<Unsorted> unsorted_;
  std::vector<Range> pending_;
  hwy::Sorter vector_sorter_;
};

}  // namespace

void sort_rows(SortedRows& sorted) { RowSorter(sorted).sort(sorted.slices); }

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(sort_rows);

SortedRows sort_encoded_rows(std::vector<RowBlockSlice> slices, std::uint64_t count) {
  SortedRows sorted{ensure_host_resident(std::move(slices))};
  sorted.rows.reset(count);
  sorted.flags.reset(count);
  if (count != 0) HWY_DYNAMIC_DISPATCH(sort_rows)(sorted);
  return sorted;
}

}  // namespace tenon::cpu
#endif
