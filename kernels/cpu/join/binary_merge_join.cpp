#include "kernels/cpu/join/binary_merge_join.hpp"

#include <bit>

#include "kernels/cpu/join/output_counts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/join/binary_merge_join.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/simd/u64_vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE U64Vector broadcast_address(const void* cursor) {
  return broadcast(reinterpret_cast<std::uint64_t>(cursor));
}
HWY_INLINE U64Vector keep_if(std::uint64_t factor, U64Vector counts) { return hn::And(broadcast(-factor), counts); }

/// The row counts and output cardinality of one key group per lane. Lanes past the last group have no rows.
struct GroupLanes {
  U64Vector first, lefts, rights;
  U64Vector present;          // 1 unless the key is null
  U64Vector pairs;            // output rows that have both inputs
  U64Vector unmatched_lefts;  // output rows that have only the left input
  U64Vector unmatched_rights;
  U64Vector total;
  U64Mask shared;

  HWY_INLINE GroupLanes(const CardinalityCoefficients& coefficients, const BinaryKeyGroups& groups,
                        std::size_t position) {
    const U64Tag tag;
    const U64Mask used = hn::FirstN(tag, min_value(groups.size() - position, hn::Lanes(tag)));
    const auto* starts = reinterpret_cast<const std::uint64_t*>(groups.starts.data) + position;
    const U64Vector start = hn::IfThenElseZero(used, hn::LoadU(tag, starts));
    const U64Vector end = hn::IfThenElseZero(used, hn::LoadU(tag, starts + 1));
    first = hn::And(start, broadcast(0xFFFFFFFF));
    rights = hn::Sub(hn::ShiftRight<33>(end), hn::ShiftRight<33>(start));
    lefts = hn::Sub(hn::And(hn::Sub(end, start), broadcast(0xFFFFFFFF)), rights);
    present = hn::AndNot(hn::ShiftRight<32>(start), broadcast(1));
    const U64Mask can_match = is_greater(hn::Or(present, broadcast(coefficients.match_nulls ? 1 : 0)), 0);
    const U64Vector both = multiply_u32(lefts, rights);
    shared = hn::And(is_greater(both, 0), can_match);
    const auto apply_factor = [&](std::uint64_t CardinalityCoefficients::Factors::* factor, U64Vector rows) HWY_ATTR {
      return hn::And(
          hn::IfThenElse(shared, broadcast(-(coefficients.shared.*factor)), broadcast(-(coefficients.alone.*factor))),
          rows);
    };
    pairs = apply_factor(&CardinalityCoefficients::Factors::pairs, both);
    unmatched_lefts = apply_factor(&CardinalityCoefficients::Factors::lefts, lefts);
    unmatched_rights = apply_factor(&CardinalityCoefficients::Factors::rights, rights);
    total = hn::Add(pairs, hn::Add(unmatched_lefts, unmatched_rights));
    if (coefficients.distinct) total = hn::IfThenElse(hn::And(can_match, used), broadcast(1), total);
  }
};

/// Writes `size` pairs of a row of `many` and the row `one`. It writes at least a whole vector, so that the trip count
/// is usually 1 and predictable.
HWY_INLINE void write_pairs(const EncodedRow* many, EncodedRow one, EncodedRow* to_many, EncodedRow* to_one,
                            std::uint64_t size) {
  const U64Tag tag;
  std::uint64_t i = 0;
  do {
    hn::StoreU(hn::LoadU(tag, reinterpret_cast<const std::uint64_t*>(many + i)), tag,
               reinterpret_cast<std::uint64_t*>(to_many + i));
    hn::StoreU(broadcast_address(one.data), tag, reinterpret_cast<std::uint64_t*>(to_one + i));
  } while ((i += hn::Lanes(tag)) < size);
}

void gather_group_rows(const CardinalityCoefficients& coefficients, const BinaryKeyGroups::Rows& rows,
                       std::uint64_t rank, EncodedRow* lefts, EncodedRow* rights, std::uint64_t count) {
  const CardinalityCoefficients::Factors& factors = coefficients.get_factors(rows);
  if (factors.pairs == 0) {
    for (std::uint64_t row = 0, position = rank + (factors.lefts == 0 ? rows.lefts : 0); row < count;
         ++row, ++position) {
      lefts[row].data = position < rows.lefts ? rows.first[position].data : nullptr;
      rights[row].data = position < rows.lefts ? nullptr : rows.first[position].data;
    }
    return;
  }
  const EncodedRow* right = rows.first + rows.lefts;
  const EncodedRow* left = rows.first + rank / rows.rights;
  for (std::uint64_t row = 0, skip = rank % rows.rights; row < count; ++left, skip = 0) {
    const std::uint64_t size = min_value(rows.rights - skip, count - row);
    write_pairs(right + skip, *left, rights + row, lefts + row, size);
    row += size;
  }
}

}  // namespace

/// A partition has fewer than 2^31 rows, so no count overflows.
void count_join_rows_simd(const ReduceSpec& spec, const CardinalityCoefficients& input, const BinaryKeyGroups& groups,
                          std::uint64_t* ranks, PartitionStats& stats) {
  const U64Tag tag;
  const CardinalityCoefficients coefficients = input;
  U64Vector output_row_count = broadcast(0);
  U64Vector matched_lefts = broadcast(0), matched_rights = broadcast(0);
  U64Vector left_keys = broadcast(0), right_keys = broadcast(0);
  U64Vector many_to_many = broadcast(0);
  // A key group that exceeds one of these is recorded by the scalar code.
  std::uint64_t max_lefts = 1, max_rights = 1, max_joined = 1, max_pairs = 0;
  for (std::size_t position = 0; position < groups.size(); position += hn::Lanes(tag)) {
    if (position % kRankStride == 0) ranks[position / kRankStride] = sum_lanes(output_row_count);
    const GroupLanes lanes(coefficients, groups, position);
    output_row_count = hn::Add(output_row_count, lanes.total);
    matched_lefts = hn::Add(matched_lefts, hn::IfThenElseZero(lanes.shared, lanes.lefts));
    matched_rights = hn::Add(matched_rights, hn::IfThenElseZero(lanes.shared, lanes.rights));
    left_keys = hn::Add(left_keys, hn::Min(lanes.lefts, lanes.present));
    right_keys = hn::Add(right_keys, hn::Min(lanes.rights, lanes.present));
    const U64Vector joined = hn::IfThenElseZero(lanes.shared, keep_if(coefficients.joins ? 1 : 0, lanes.total));
    const U64Vector multiplied = hn::IfThenElseZero(is_greater(hn::Min(lanes.lefts, lanes.rights), 1), lanes.pairs);
    const U64Mask needs_generic_path =
        hn::Or(hn::Or(is_greater(lanes.lefts, max_lefts), is_greater(lanes.rights, max_rights)),
               hn::Or(is_greater(joined, max_joined), is_greater(multiplied, max_pairs)));
    many_to_many = hn::Add(many_to_many, hn::IfThenZeroElse(needs_generic_path, hn::Min(multiplied, broadcast(1))));
    if (HWY_LIKELY(hn::AllFalse(tag, needs_generic_path))) continue;
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(tag, needs_generic_path, bits);
    for (unsigned rest = bits[0]; rest != 0; rest &= rest - 1) {
      const std::size_t index = position + static_cast<std::size_t>(__builtin_ctz(rest));
      std::array<KeyRun, 2> runs;
      const KeyGroup group = groups[index].to_key_group(runs);
      for (const KeyRun& run : group) record_duplicate_key(spec, run, index, stats.inputs[run.input]);
      max_joined = record_hot_key(spec, group, index, stats);
    }
    max_lefts = stats.inputs[0].repeated ? kCountSaturated : 1;
    max_rights = stats.inputs[1].repeated ? kCountSaturated : 1;
    max_pairs = stats.worst_many_to_many ? stats.worst_many_to_many->output_row_count : 0;
  }
  stats.output_row_count = sum_lanes(output_row_count);
  stats.many_to_many_keys += sum_lanes(many_to_many);
  stats.inputs[0] = {coefficients.counts_matches ? sum_lanes(matched_lefts) : 0, sum_lanes(left_keys),
                     stats.inputs[0].repeated};
  stats.inputs[1] = {coefficients.counts_matches ? sum_lanes(matched_rights) : 0, sum_lanes(right_keys),
                     stats.inputs[1].repeated};
}

void gather_join_rows_simd(const CardinalityCoefficients& input, const BinaryKeyGroups& groups, OutputCursor& cursor,
                           EncodedRow* lefts, EncodedRow* rights, std::uint64_t count) {
  const U64Tag tag;
  const CardinalityCoefficients coefficients = input;
  static constexpr EncodedRow kNoRows[8] = {};
  auto [position, rank] = cursor;
  for (std::uint64_t row = 0; row < count;) {
    const GroupLanes lanes(coefficients, groups, position);
    std::uint64_t totals[8], found[2][8];
    hn::StoreU(lanes.total, tag, totals);
    const auto find = [&](U64Vector row_indexes, U64Vector unmatched, std::uint64_t* out) HWY_ATTR {
      const U64Vector encoded_rows = hn::Add(broadcast_address(groups.rows.data), hn::ShiftLeft<3>(row_indexes));
      hn::StoreU(
          hn::IfThenElse(is_greater(hn::Add(lanes.pairs, unmatched), 0), encoded_rows, broadcast_address(kNoRows)), tag,
          out);
    };
    find(lanes.first, lanes.unmatched_lefts, found[0]);
    find(hn::Add(lanes.first, lanes.lefts), lanes.unmatched_rights, found[1]);
    const auto get_first_row = [&](int side, std::size_t lane)
                                   HWY_ATTR { return std::bit_cast<const EncodedRow*>(found[side][lane]); };
    if (count - row >= hn::Lanes(tag) && hn::AllFalse(tag, is_greater(lanes.total, 1))) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < hn::Lanes(tag); row += totals[lane++]) {
        lefts[row] = *get_first_row(0, lane);
        rights[row] = *get_first_row(1, lane);
      }
      position += hn::Lanes(tag);
      continue;
    }
    // All other groups give each left row once, with at most one right row.
    const U64Mask is_one_to_many = hn::Or(hn::Gt(lanes.pairs, lanes.lefts), is_greater(lanes.unmatched_rights, 0));
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(tag, is_one_to_many, bits);
    for (std::size_t lane = 0; lane < hn::Lanes(tag) && row < count; ++lane) {
      const std::uint64_t taken = min_value(totals[lane] - rank, count - row);
      (bits[0] >> lane & 1) != 0
          ? gather_group_rows(coefficients, groups[position], rank, lefts + row, rights + row, taken)
          : write_pairs(get_first_row(0, lane) + rank, *get_first_row(1, lane), lefts + row, rights + row, taken);
      row += taken;
      rank += taken;
      if (rank == totals[lane]) ++position, rank = 0;
    }
  }
  cursor = {position, rank};
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(count_join_rows_simd);
HWY_EXPORT(gather_join_rows_simd);

bool CardinalityCoefficients::is_supported(const ReduceSpec& spec) {
  if (spec.reduce_kind >= ReduceKind::UnionAll) return !spec.matched_only;
  return spec.reduce_kind == ReduceKind::Join && spec.input_count == 2 && spec.multiple == DuplicateMatchPolicy::All &&
         spec.join_kind != JoinKind::Diff && !spec.asof;
}

CardinalityCoefficients::CardinalityCoefficients(ReduceSpec spec)
    : match_nulls(spec.match_nulls), distinct(spec.reduce_kind == ReduceKind::Distinct) {
  if (distinct) spec.reduce_kind = ReduceKind::UnionAll;
  spec.max_rows_per_key = kCountSaturated;
  const auto get_cardinality = [&](std::uint64_t lefts, std::uint64_t rights) {
    const KeyRun runs[2] = {{nullptr, lefts, 0, false}, {nullptr, rights, 1, false}};
    return compute_cardinality(spec, {runs + (lefts == 0 ? 1 : 0), lefts != 0 && rights != 0 ? 2U : 1U});
  };
  const OutputCardinality one = get_cardinality(1, 1);
  const std::uint64_t more_lefts = get_cardinality(2, 1).total - one.total;
  const std::uint64_t more_rights = get_cardinality(1, 2).total - one.total;
  const std::uint64_t pairs = more_lefts + more_rights - one.total;
  shared = {pairs, more_lefts - pairs, more_rights - pairs};
  alone = {0, get_cardinality(1, 0).total, get_cardinality(0, 1).total};
  counts_matches = one.has_match;
  joins = one.joined != 0;
}

PartitionStats count_join_rows(const ReduceSpec& spec, const CardinalityCoefficients& coefficients,
                               const BinaryKeyGroups& groups, Buffer<std::uint64_t>& ranks) {
  PartitionStats stats{.inputs = std::vector<PartitionStats::Input>(std::max<std::uint32_t>(spec.input_count, 2))};
  ranks.reset((groups.size() + kRankStride - 1) / kRankStride);
  HWY_DYNAMIC_DISPATCH(count_join_rows_simd)(spec, coefficients, groups, ranks.data(), stats);
  stats.inputs.resize(spec.input_count);
  return stats;
}

void gather_join_rows(const CardinalityCoefficients& coefficients, const BinaryKeyGroups& groups, OutputCursor& cursor,
                      EncodedRow* lefts, EncodedRow* rights, std::uint64_t count) {
  HWY_DYNAMIC_DISPATCH(gather_join_rows_simd)(coefficients, groups, cursor, lefts, rights, count);
}

}  // namespace tenon::cpu
#endif
