// The accumulators of a pre-aggregated row. They are stored as its last field group, and hold the partial aggregates of
// all input rows that were merged into it.
#pragma once

#include "kernels/core/output/output_program.hpp"

namespace tenon {

/// The maximum number of sums that a pre-aggregated row can hold.
inline constexpr std::size_t kMaxPartialSums = 16;

#pragma pack(push, 1)
/// A SumState that fits 64 bits.
struct SumAccumulator {
  /// The scale of a value that does not fit, and is read from the row's field instead.
  static constexpr std::uint8_t kOverflowScale = 0xFF;

  std::uint64_t magnitudes[2];  // the positive sum and the negative sum
  std::uint32_t count;
  std::uint8_t scale;

  TENON_INLINE static SumAccumulator from_state(const SumState& sum) {
    return {{sum.positive_sum.limbs[0], sum.negative_sum.limbs[0]},
            static_cast<std::uint32_t>(sum.count),
            sum.is_short() ? static_cast<std::uint8_t>(sum.scale) : std::uint8_t{kOverflowScale}};
  }

  TENON_INLINE SumState to_state() const { return SumState::from_short(magnitudes[0], magnitudes[1], count, scale); }
};

/// The last bytes of a pre-aggregated row. Layout before it: the raw key, then the SumAccumulators in reverse order.
struct AccumulatorHeader {
  static constexpr std::uint32_t kNormalizedKeyFlag = 0x8000;
  static constexpr std::uint32_t kMaxKeyBytes = kNormalizedKeyFlag - 1;

  std::uint32_t row_count;
  std::uint32_t chunk_index;     // of the first merged row, whose fields are stored
  std::uint16_t key_descriptor;  // the raw key's size, plus kNormalizedKeyFlag if it is the normalized key

  TENON_INLINE static AccumulatorHeader& from_address(const char* address) {
    return *reinterpret_cast<AccumulatorHeader*>(const_cast<char*>(address));
  }
  TENON_INLINE static AccumulatorHeader& from_row(EncodedRow row) {
    return from_address(row.data + row.size() - sizeof(AccumulatorHeader));
  }
  TENON_INLINE SumAccumulator& get_sum(std::size_t i) { return *(reinterpret_cast<SumAccumulator*>(this) - 1 - i); }

  TENON_INLINE ByteSpan get_raw_key(std::size_t sums) const {
    const std::size_t size = key_descriptor & kMaxKeyBytes;
    return {reinterpret_cast<const char*>(this) - sums * sizeof(SumAccumulator) - size, size};
  }

  bool has_key(std::uint32_t other_descriptor, const char* bytes, std::size_t sums) const {
    return key_descriptor == other_descriptor &&
           memcmp(get_raw_key(sums).data, bytes, key_descriptor & kMaxKeyBytes) == 0;
  }

  /// Merges `added_row_count` input rows, whose sums are `values`. Returns false, and changes nothing, if a sum would
  /// overflow.
  TENON_HOST_DEVICE bool try_add_rows(Span<const SumAccumulator> values, std::uint32_t added_row_count) {
    SumAccumulator totals[kMaxPartialSums];
    for (std::size_t i = 0; i < values.size; ++i) {
      if (get_sum(i).scale == SumAccumulator::kOverflowScale || values[i].scale == SumAccumulator::kOverflowScale)
        return false;
      SumState total = get_sum(i).to_state();
      total.add(values[i].to_state());
      totals[i] = SumAccumulator::from_state(total);
      if (totals[i].scale == SumAccumulator::kOverflowScale) return false;
    }
    for (std::size_t i = 0; i < values.size; ++i) get_sum(i) = totals[i];
    row_count += added_row_count;
    return true;
  }
};
#pragma pack(pop)

/// Re-encodes a row of `field_group_count` field groups with one more, of `trailer_bytes`, for its accumulators.
class RowWithTrailer {
 public:
  TENON_INLINE RowWithTrailer(EncodedRow row, std::uint32_t field_group_count, std::uint32_t trailer_bytes)
      : row_(row),
        field_group_count_(field_group_count),
        // The new field group also needs an offset and a delimiter.
        is_wide_(row.is_wide() || row.size() + trailer_bytes + 2 > EncodedRow::kMaxNarrowBytes),
        fields_(field_group_count == 0 ? ByteSpan{} : row.get_fields({0, field_group_count - 1, field_group_count})),
        fields_offset_((is_wide_ ? EncodedRow::kWideHeaderBytes : EncodedRow::kNarrowHeaderBytes) +
                       static_cast<std::uint32_t>(row.get_key().size) + field_group_count * get_offset_bytes()),
        size_(fields_offset_ + static_cast<std::uint32_t>(fields_.size) + (field_group_count == 0 ? 0 : 1) +
              trailer_bytes) {}

  /// Includes the trailer.
  TENON_INLINE std::uint32_t size() const { return size_; }

  /// Writes everything before the trailer.
  template <class Sink>
  TENON_INLINE void write(Sink& sink) const {
    const ByteSpan key = row_.get_key();
    const auto key_size = static_cast<std::uint32_t>(key.size);
    sink.put_word(
        EncodedRow::make_header(row_.get_input(), row_.has_null_key(), is_wide_ ? 0 : size_, is_wide_ ? 0 : key_size),
        EncodedRow::kNarrowHeaderBytes);
    if (is_wide_) sink.put_word(std::uint64_t{key_size} << 32 | size_, 8);
    sink.append(key);
    if (field_group_count_ == 0) return;
    for (std::uint32_t group = 1; group <= field_group_count_; ++group) {
      const char* start =
          group == field_group_count_ ? fields_.end() + 1 : row_.get_fields({group, group, field_group_count_}).data;
      sink.put_word(fields_offset_ + static_cast<std::uint64_t>(start - fields_.data), get_offset_bytes());
    }
    sink.append(fields_);
    sink.put(0);
  }

 private:
  TENON_INLINE std::uint32_t get_offset_bytes() const { return is_wide_ ? 4 : 1; }

  EncodedRow row_;
  std::uint32_t field_group_count_;
  bool is_wide_;
  ByteSpan fields_;
  std::uint32_t fields_offset_;  // in the new row
  std::uint32_t size_;
};

inline std::uint64_t count_aggregated_rows(const KeyRun& run) {
  std::uint64_t rows = 0;
  for (std::uint64_t i = 0; i < run.count; ++i) rows += AccumulatorHeader::from_row(run.rows[i]).row_count;
  return rows;
}

/// The aggregator that the row formatter uses for pre-aggregated rows. It supports row counts, sums and means.
struct AccumulatorMerger : SerialAggregator {
  static std::uint64_t count_rows(const KeyRun& run) { return count_aggregated_rows(run); }

  TENON_INLINE static SumState compute_sum(const OutputProgram& program, const OutputInstruction& instruction,
                                           const KeyRun& run) {
    SumState sum;
    for (std::uint64_t i = 0; i < run.count; ++i) {
      const SumAccumulator part = AccumulatorHeader::from_row(run.rows[i]).get_sum(instruction.accumulator_index);
      const SumState own = part.scale == SumAccumulator::kOverflowScale
                               ? make_sum_state(program, instruction, run.rows[i])
                               : part.to_state();
      i == 0 ? static_cast<void>(sum = own) : sum.add(own);
    }
    return sum;
  }
};

}  // namespace tenon
