// Prefix scans and radix sort. Only primitives.cu includes Thrust and CUB, which are slow to compile.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/core/csv/state_machine.hpp"
#include "kernels/cuda/runtime/device_array.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The maximum item count of a scan or a sort.
inline constexpr std::uint64_t kMaxItemCount = 0x7FFFFFFF;

inline void check_item_count(std::uint64_t count) {
  if (count > kMaxItemCount) throw DeviceError("a partition has too many rows for the GPU");
}

/// Replaces `sizes` by its prefix sums, which saturate at kCountSaturated. Item i then ends at sizes[i].
void inclusive_scan(Stream& stream, Span<std::uint64_t> sizes);

/// Returns the start of item `i`, given the result of `inclusive_scan`.
TENON_INLINE std::uint64_t get_start_offset(const std::uint64_t* ends, std::uint64_t i) {
  return i == 0 ? 0 : ends[i - 1];
}

/// Packs two counts, whose sums must not exceed kMaxItemCount, so that one scan sums both.
TENON_INLINE std::uint64_t pack_halves(std::uint64_t high, std::uint64_t low) { return high << 32 | low; }
TENON_INLINE std::uint32_t get_high_half(std::uint64_t packed) { return static_cast<std::uint32_t>(packed >> 32); }
TENON_INLINE std::uint32_t get_low_half(std::uint64_t packed) { return static_cast<std::uint32_t>(packed); }

/// The transition function of the CSV state machine over a range of text, with four bits per start state.
struct StateMap {
  std::uint32_t bits;

  TENON_INLINE CsvState operator()(CsvState state) const {
    return static_cast<CsvState>(bits >> (4 * static_cast<std::uint32_t>(state)) & 7);
  }
};

/// Replaces each range's map by that of all text up to the range's end.
void scan_compose(Stream& stream, Span<StateMap> maps);

/// Summarizes a range of text in which every quote toggles the quoted state, for both start states.
class alignas(8) QuoteSummary {
 public:
  static constexpr std::uint32_t kMaxCount = (1 << 30) - 1;

  QuoteSummary() = default;

  /// A range is irregular if a quote neither starts nor ends a field, nor is doubled inside one.
  TENON_INLINE QuoteSummary(std::uint32_t line_count, std::uint32_t rows_from_outside, bool has_odd_quote_count,
                            bool irregular_from_outside, bool irregular_from_inside)
      : lines_(line_count | (has_odd_quote_count ? kOddQuotes : 0)),
        rows_(rows_from_outside | (irregular_from_outside ? kIrregularFromOutside : 0) |
              (irregular_from_inside ? kIrregularFromInside : 0)) {}

  // These four assume that the range starts outside quotes.
  TENON_INLINE std::uint32_t get_line_count() const { return lines_ & kMaxCount; }
  TENON_INLINE std::uint32_t get_row_count() const { return rows_ & kMaxCount; }
  TENON_INLINE bool ends_inside_quotes() const { return (lines_ & kOddQuotes) != 0; }
  TENON_INLINE bool is_irregular() const { return (rows_ & kIrregularFromOutside) != 0; }

  /// Returns the summary of this range followed by `next`.
  TENON_INLINE QuoteSummary append(QuoteSummary next) const {
    // Starting inside quotes, exactly the other line ends terminate rows, and the two flags are swapped.
    const std::uint32_t swapped_flags =
        (next.rows_ & kIrregularFromOutside) << 1 | (next.rows_ & kIrregularFromInside) >> 1;
    const std::uint32_t row_count =
        ends_inside_quotes() ? next.get_line_count() - next.get_row_count() : next.get_row_count();
    QuoteSummary both;
    both.lines_ = lines_ + next.lines_;  // the top bit adds modulo 2
    both.rows_ = (rows_ + row_count) | (ends_inside_quotes() ? swapped_flags : next.rows_ & ~kMaxCount);
    return both;
  }

 private:
  // Flags share the words of the counts, since bit-fields make the scan's kernel six times as long.
  static constexpr std::uint32_t kOddQuotes = 1U << 31;
  static constexpr std::uint32_t kIrregularFromOutside = 1U << 30;
  static constexpr std::uint32_t kIrregularFromInside = 1U << 31;

  std::uint32_t lines_ = 0;
  std::uint32_t rows_ = 0;
};

/// Replaces each range's summary by that of all text up to the range's end.
void scan_compose(Stream& stream, Span<QuoteSummary> summaries);

/// Sorts pairs of a 64-bit key and an index. Memory: 24 bytes per item.
class RadixSorter {
 public:
  explicit RadixSorter(Stream& stream)
      : stream_(&stream), keys_(stream), order_(stream), spare_keys_(stream), spare_order_(stream) {}

  void reset(std::uint64_t size) {
    keys_.reset(size);
    order_.reset(size);
  }

  /// `sort` invalidates both pointers.
  std::uint64_t* get_keys() const { return keys_.data(); }
  std::uint32_t* get_order() const { return order_.data(); }

  /// Sorts stably on the key bits from the lowest to the highest that is set in `varying_bits`.
  void sort(std::uint64_t varying_bits);

 private:
  Stream* stream_;
  DeviceArray<std::uint64_t> keys_;
  DeviceArray<std::uint32_t> order_;
  DeviceArray<std::uint64_t> spare_keys_;
  DeviceArray<std::uint32_t> spare_order_;
};

/// Returns the argument of RadixSorter::sort for keys from 0 to `max_key`.
inline std::uint64_t get_varying_bits(std::uint64_t max_key) { return max_key == 0 ? 0 : max_key | 1; }

}  // namespace tenon::TENON_CUDA_NAMESPACE
