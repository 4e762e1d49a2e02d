// Each step runs over a batch of rows, which keeps its loop short and lets the rows' cache misses overlap.
#include "kernels/cpu/aggregate/aggregate_rows.hpp"

#include "kernels/common/hash.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/aggregate/aggregate_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/aggregate/input_batch-inl.hpp"
#include "kernels/cpu/hash_table-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using RowList = AggregateInputBatch::List;

HWY_INLINE SumAccumulator to_accumulator(PackedDecimal value) {
  SumAccumulator sum{{0, 0}, value.get_value_count(), value.get_scale()};
  sum.magnitudes[value.get_sign_bit()] = value.get_magnitude();
  return sum;
}

/// Adds the rows of a batch to the accumulators of groups that are already in the group table.
class AccumulatorUpdater {
 public:
  AccumulatorUpdater(const PartialAggregateSpec& spec, AggregateInputBatch& rows, std::uint32_t chunk)
      : rows_(rows), chunk_(chunk) {
    for (const std::uint32_t check : spec.checks) values_[sum_count_++] = rows.get_values(check);
  }

  /// Sets kNewGroup on each row that no existing accumulator accepts.
  HWY_NOINLINE void update_accumulators(ShardedGroupTable& keys) {
    const ByteVector shard_mask = broadcast_byte(static_cast<int>(keys.get_shard_count() - 1));
    keys.for_each_shard([&](std::size_t shard, const PointerHashTable& table) HWY_ATTR {
      RowList list;
      const std::size_t count = rows_.select_rows(list, [&](std::size_t at) HWY_ATTR {
        const auto is_in_shard = [&](ByteVector bits) HWY_ATTR {
          return hn::Eq(hn::And(bits, shard_mask), broadcast_byte(static_cast<int>(shard)));
        };
        return find_bytes_if(&rows_.shard_bits[at], is_in_shard) & find_bytes_equal(rows_.get_flags_from(at), 0);
      });
      const std::size_t step = count / (count / kMaxProbeRows + 1) + 1;
      for (std::size_t at = 0; at < count; at += step) {
        const Span<const std::uint32_t> row_indexes{&list[at], min_value(step, count - at)};
        find_candidates(table.get_view(), row_indexes);
        sum_count_ == 1 ? add_rows<true>(table, row_indexes) : add_rows<false>(table, row_indexes);
      }
    });
  }

  const SumAccumulator* get_row_sums(std::size_t row) {
    for (std::size_t i = 0; i < sum_count_; ++i) row_sums_[i] = to_accumulator(values_[i][row]);
    return row_sums_.data();
  }

  /// Returns false if a value does not fit a PackedDecimal.
  bool set_row_sums(std::size_t row, const SumAccumulator* sums) {
    for (std::size_t i = 0; i < sum_count_; ++i) {
      const SumAccumulator sum = sums[i];
      values_[i][row] =
          sum.count == 0
              ? PackedDecimal{}
              : PackedDecimal::from_decimal({sum.magnitudes[0] | sum.magnitudes[1], sum.scale, sum.magnitudes[1] != 0});
      if (sum.scale == SumAccumulator::kOverflowScale || values_[i][row].get_value_count() != sum.count) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t kMaxProbeRows = 160;

  HWY_NOINLINE void find_candidates(PointerHashTable::View table, Span<const std::uint32_t> row_indexes) {
    const RawKey* keys = rows_.keys.data();
    const std::size_t sum_bytes = sum_count_ * sizeof(SumAccumulator);
    for (const std::uint32_t row : row_indexes) __builtin_prefetch(table.get_bucket(keys[row].hash));
    for (std::size_t i = 0; i < row_indexes.size; ++i) {
      const RawKey& key = keys[row_indexes[i]];
      const char* address = candidates_[i] = PointerHashTable::get_pointer(*probe_bucket(table, key.hash));
      prefetch_at_offset(address, sizeof(AccumulatorHeader) - 1);
      prefetch_at_offset(address, -(sum_bytes + key.get_text().size));
    }
  }

  /// The key comparison may read past the key into a row of another shard. It ignores those bytes.
  template <bool kOneSum>
  __attribute__((no_sanitize("thread"))) HWY_NOINLINE void add_rows(const PointerHashTable& table,
                                                                    Span<const std::uint32_t> row_indexes) {
    const std::size_t sums = kOneSum ? 1 : sum_count_;
    const RawKey* keys = rows_.keys.data();
    const std::uint32_t chunk = chunk_;
    const char* const* guess = candidates_.data();
    for (const std::uint32_t row : row_indexes) {
      const char* address = *guess++;
      if (address == nullptr) {
        rows_.fallback_flags[row] = AggregateInputBatch::kNewGroup;
        continue;
      }
      AccumulatorHeader& header = AccumulatorHeader::from_address(address);
      const std::size_t size = keys[row].get_text().size;
      const bool found = header.key_descriptor == keys[row].key_descriptor &&
                         !has_difference<32>(keys[row].bytes, address - sums * sizeof(SumAccumulator) - size, size);
      if (HWY_UNLIKELY(!found || header.chunk_index > chunk || !try_add_packed(row, sums, header)))
        add_row_generic(table, row);
    }
  }

  /// A value may have up to two fewer decimal places than the accumulator.
  HWY_INLINE bool try_add_packed(std::size_t row, std::size_t sums, AccumulatorHeader& header) const {
    static constexpr std::uint64_t kPowers[] = {1, 10, 100};  // products stay below 2^63
    for (std::size_t i = 0; i < sums; ++i) {
      const SumAccumulator& sum = header.get_sum(i);
      const PackedDecimal value = values_[i][row];
      if (static_cast<unsigned>(sum.scale - value.get_scale()) >= std::size(kPowers) ||
          sum.magnitudes[value.get_sign_bit()] >> 62 != 0)
        return false;
    }
    for (std::size_t i = 0; i < sums; ++i) {
      SumAccumulator& sum = header.get_sum(i);
      const PackedDecimal value = values_[i][row];
      sum.magnitudes[value.get_sign_bit()] += value.get_magnitude() * kPowers[sum.scale - value.get_scale()];
      sum.count += value.get_value_count();
    }
    ++header.row_count;
    return true;
  }

  HWY_NOINLINE void add_row_generic(const PointerHashTable& table, std::size_t row) {
    const RawKey& key = rows_.keys[row];
    const auto [slot, found] = table.find(key.hash, [&](const char* address) HWY_ATTR {
      return AccumulatorHeader::from_address(address).has_key(key.key_descriptor, key.bytes, sum_count_);
    });
    AccumulatorHeader* header =
        found ? &AccumulatorHeader::from_address(PointerHashTable::get_pointer(*slot)) : nullptr;
    if (!found || header->chunk_index > chunk_ || !header->try_add_rows({get_row_sums(row), sum_count_}, 1))
      rows_.fallback_flags[row] = AggregateInputBatch::kNewGroup;
  }

  AggregateInputBatch& rows_;
  const std::uint32_t chunk_;
  std::size_t sum_count_ = 0;
  std::array<PackedDecimal*, kMaxPartialSums> values_;
  std::array<SumAccumulator, kMaxPartialSums> row_sums_;
  std::array<const char*, kMaxProbeRows> candidates_;
};

/// Encodes the rows of a batch that have fallback flags, in file order, and passes them to the aggregator.
class NewGroupEncoder {
 public:
  NewGroupEncoder(ChunkAggregator& aggregator, const ScannedChunk& chunk, AggregateInputBatch& rows,
                  AccumulatorUpdater& updater)
      : aggregator_(aggregator), chunk_(chunk), rows_(rows), updater_(updater) {
    chunk.encoded.bytes.reserve(chunk.text.size);
  }

  /// `cursor` is at the batch's first row.
  HWY_NOINLINE void encode_new_groups(RowCursor cursor, ChunkDiagnostics& diagnostics) {
    const std::size_t count = select_rows();
    if (count == 0) return;
    skip_rows(cursor, row_indexes_[0]);
    Buffer<char>& encoded_rows = chunk_.encoded.bytes;
    encoded_rows.reset(0);
    std::size_t encoded_count = 0;
    bool has_generic_rows = false;
    for (std::size_t i = 0, end = 0; i < count; ++i) {
      for (end = max_value(end, i);
           end < count && rows_.fallback_flags[row_indexes_[end]] == AggregateInputBatch::kNewGroup;)
        ++end;
      for (std::size_t plain = end == i ? 0 : encode_selected_rows(chunk_, cursor, {&skip_counts_[i], end - i});
           plain != 0; --plain)
        row_indexes_[encoded_count++] = row_indexes_[i++];
      if (i == count) break;
      const RowIssueMask issues = encode_row_generic(chunk_, cursor, diagnostics);
      skip_rows(cursor, skip_counts_[i]);
      // Every row with a key in scientific notation must be counted, so it cannot be merged by raw key.
      if ((issues & to_issue_mask(kScientificNotationKey)) != 0)
        rows_.fallback_flags[row_indexes_[i]] |= AggregateInputBatch::kNoRawKey;
      if ((issues & kDropIssueMask) != 0) continue;
      has_generic_rows |= rows_.fallback_flags[row_indexes_[i]] != AggregateInputBatch::kNewGroup;
      row_indexes_[encoded_count++] = row_indexes_[i];
    }
    if (has_generic_rows) update_from_encoded_rows(make_span(encoded_rows));
    const std::uint32_t* row = row_indexes_.data();
    for_each_row(make_span(encoded_rows), [&](EncodedRow record) HWY_ATTR { add_row(record, *row++); });
  }

 private:
  HWY_INLINE void skip_rows(RowCursor& cursor, std::size_t rows) const {
    chunk_.is_quote_free() ? cursor.skip<true>(rows) : cursor.skip<false>(rows);
  }

  std::size_t select_rows() {
    const std::size_t count = rows_.select_rows(row_indexes_, [&](std::size_t at) HWY_ATTR {
      return find_bytes_in_range(rows_.get_flags_from(at), 1, AggregateInputBatch::kFilteredOut - 1);
    });
    row_indexes_[count] = static_cast<std::uint32_t>(rows_.count);
    for (std::size_t i = 0; i < count; ++i) {
      skip_counts_[i] = row_indexes_[i + 1] - row_indexes_[i] - 1;
      __builtin_prefetch(aggregator_.get_pending_table().get_bucket(rows_.keys[row_indexes_[i]].hash));
    }
    return count;
  }

  /// Retries the rows that took the generic path. They are validated now, and their keys and values come from
  /// `encoded_rows`.
  void update_from_encoded_rows(ByteSpan encoded_rows) {
    std::ranges::replace(rows_.fallback_flags, 0, AggregateInputBatch::kFilteredOut);
    const std::uint32_t* row_indexes = row_indexes_.data();
    for_each_row(encoded_rows, [&](EncodedRow record) HWY_ATTR {
      const std::uint32_t row = *row_indexes++;
      if (rows_.fallback_flags[row] == AggregateInputBatch::kNewGroup) return;
      if ((rows_.fallback_flags[row] & AggregateInputBatch::kNoRawKey) != 0)
        rows_.set_key(
            row, record.get_key().first(min_value<std::size_t>(record.get_key().size, AccumulatorHeader::kMaxKeyBytes)),
            AccumulatorHeader::kNormalizedKeyFlag);
      rows_.fallback_flags[row] =
          updater_.set_row_sums(row, aggregator_.compute_row_sums(record)) ? 0 : AggregateInputBatch::kGenericPath;
    });
    updater_.update_accumulators(aggregator_.get_group_table());
  }

  HWY_INLINE void add_row(EncodedRow record, std::size_t row) {
    if (rows_.fallback_flags[row] == 0) return;
    const RawKey& key = rows_.keys[row];
    aggregator_.add_row(record, key,
                        rows_.fallback_flags[row] == AggregateInputBatch::kNewGroup
                            ? updater_.get_row_sums(row)
                            : aggregator_.compute_row_sums(record),
                        probe_bucket(aggregator_.get_pending_table(), key.hash));
  }

  ChunkAggregator& aggregator_;
  const ScannedChunk& chunk_;
  AggregateInputBatch& rows_;
  AccumulatorUpdater& updater_;
  RowList row_indexes_;
  RowList skip_counts_;
};

}  // namespace

ChunkDiagnostics aggregate_chunk(ChunkAggregator& aggregator, const PartialAggregateSpec& spec,
                                 const ScannedChunk& chunk, std::uint64_t first_line, std::uint32_t chunk_index) {
  ChunkDiagnostics diagnostics{.row_count = chunk.index.row_ends.size()};
  AggregateInputBatch rows(chunk.spec);
  AccumulatorUpdater updater(spec, rows, chunk_index);
  NewGroupEncoder new_groups(aggregator, chunk, rows, updater);
  for (RowCursor cursor(chunk.spec.dialect, chunk.text, chunk.index, first_line); !cursor.is_done();) {
    const RowCursor first = cursor;
    diagnostics.counts[kFiltered] += !chunk.is_quote_free()        ? rows.read_rows<false, false>(cursor)
                                     : chunk.index.is_simple_ascii ? rows.read_rows<true, true>(cursor)
                                                                   : rows.read_rows<true, false>(cursor);
    updater.update_accumulators(aggregator.get_group_table());
    new_groups.encode_new_groups(first, diagnostics);
  }
  return diagnostics;
}

std::uint64_t compute_raw_key_hash(ByteSpan text) { return hash_text(text); }

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(aggregate_chunk);
HWY_EXPORT(compute_raw_key_hash);

ChunkDiagnostics aggregate_rows(ChunkAggregator& aggregator, const PartialAggregateSpec& spec, const ScannedChunk& rows,
                                std::uint64_t first_line, std::uint32_t chunk) {
  return HWY_DYNAMIC_DISPATCH(aggregate_chunk)(aggregator, spec, rows, first_line, chunk);
}

std::uint64_t hash_raw_key(ByteSpan text) { return HWY_DYNAMIC_DISPATCH(compute_raw_key_hash)(text); }

}  // namespace tenon::cpu
#endif
