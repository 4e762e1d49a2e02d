// The semantics of each join kind on one key group. compute_cardinality gives the group's output row count from its row
// count per input, and for_each_source_row maps an output index to its source rows. So output rows are addressable
// without being materialized, and a group needs constant memory.
#pragma once

#include "kernels/core/job_enums.hpp"
#include "kernels/core/row/row_encoder.hpp"

namespace tenon {

/// The rows of one input that share one key, in file order.
struct KeyRun {
  const EncodedRow* rows;
  std::uint64_t count;
  std::uint32_t input;
  bool is_null;  // a key column is null
};

/// The runs of one key, in ascending input order. None is empty.
using KeyGroup = Span<const KeyRun>;

/// A column that a diff compares between the two versions of a table.
struct ComparedColumn {
  FieldGroupRange before;
  FieldGroupRange after;
  OffsetRange name;  // in OutputProgram::text

  TENON_INLINE bool is_changed(EncodedRow old_row, EncodedRow new_row) const {
    const auto value = [](EncodedRow row, const FieldGroupRange& range) {
      return range.field_group_count == 0 ? ByteSpan{} : row.get_fields(range);
    };
    return !is_equal_key(value(old_row, before), value(new_row, after));
  }
};

enum class ReduceKind : std::uint8_t {
  Join,
  Aggregate,
  UnionAll,  // one output row per input row
  Distinct,  // the first row of each key
};

struct ReduceSpec {
  ReduceKind reduce_kind = ReduceKind::UnionAll;
  JoinKind join_kind = JoinKind::Inner;
  DuplicateMatchPolicy multiple = DuplicateMatchPolicy::All;
  std::uint32_t input_count = 1;  // runs of later inputs only feed aggregates
  bool match_nulls = false;
  bool matched_only = false;      // output each matched row on its own, instead of the result
  bool asof = false;              // key groups are split by find_asof_match before they are counted
  bool has_accumulators = false;  // each encoded row holds the partial aggregates of several rows
  std::uint32_t left_field_group_count =
      0;  // of an as-of join, whose left rows have their AsofValue in the first group
  std::uint64_t max_rows_per_key = kCountSaturated;  // limit on a key's output rows; statistics count all
  AsofValue tolerance = ~AsofValue{0};
  Span<const ComparedColumn> compared;

  template <class Visitor>
  void visit_spans(Visitor&& visit) {
    visit(compared);
  }

  /// Returns true if rows of `input` are output even when they have no match.
  TENON_INLINE bool is_preserved_side(std::uint32_t input) const {
    if (reduce_kind != ReduceKind::Join || join_kind == JoinKind::Full || join_kind == JoinKind::Diff) return true;
    return join_kind == JoinKind::Right ? input + 1 == input_count
                                        : input == 0 && (join_kind == JoinKind::Left || join_kind == JoinKind::Anti);
  }
};

/// The output of one key group: `joined` rows, followed by the unmatched rows of each preserved side.
struct OutputCardinality {
  bool has_match = false;
  std::uint64_t pairs = 0;  // under DuplicateMatchPolicy::Pair, the number of ranks that have a match
  std::uint64_t joined = 0;
  std::uint64_t total = 0;
};

/// Returns how many rows of `run` have a match: its first rows, or under DuplicateMatchPolicy::Last its last row.
TENON_INLINE std::uint64_t count_matched_rows(const ReduceSpec& spec, const OutputCardinality& cardinality,
                                              const KeyRun& run) {
  if (!cardinality.has_match) return 0;
  if (spec.multiple == DuplicateMatchPolicy::All) return run.count;
  if (spec.multiple == DuplicateMatchPolicy::Pair) return min_value(run.count, cardinality.pairs);
  return run.input == 0 ? run.count : 1;
}

TENON_INLINE bool is_matched_at_end(const ReduceSpec& spec, const OutputCardinality& cardinality, const KeyRun& run) {
  return spec.multiple == DuplicateMatchPolicy::Last && cardinality.has_match && run.input != 0;
}

/// Returns true if the key occurs in the inputs that the join kind requires.
TENON_INLINE bool satisfies_join_type(const ReduceSpec& spec, KeyGroup group) {
  switch (spec.join_kind) {
    case JoinKind::Left:
    case JoinKind::Anti: return group[0].input == 0;
    case JoinKind::Right: return group.end()[-1].input + 1 == spec.input_count;
    case JoinKind::Full:
    case JoinKind::Diff: return true;
    default: return group.size >= spec.input_count && group[spec.input_count - 1].input + 1 == spec.input_count;
  }
}

TENON_HOST_DEVICE inline std::uint64_t count_pairs(const ReduceSpec& spec, KeyGroup group) {
  std::uint64_t min_count = kCountSaturated;
  std::uint64_t max_count = 0;
  std::uint64_t second = 0;
  for (const KeyRun& run : group) {
    min_count = min_value(min_count, run.count);
    second = max_value(second, min_value(max_count, run.count));
    max_count = max_value(max_count, run.count);
  }
  if (spec.join_kind == JoinKind::Full) return second;
  if (spec.join_kind == JoinKind::Right) return min_value(second, group.end()[-1].count);
  return spec.is_preserved_side(0) ? min_value(second, group[0].count) : min_count;
}

TENON_INLINE std::uint64_t count_joined(const ReduceSpec& spec, KeyGroup group, const OutputCardinality& cardinality) {
  if (spec.join_kind == JoinKind::Anti) return 0;
  if (spec.join_kind == JoinKind::Diff) {
    for (const ComparedColumn& column : spec.compared) {
      if (column.is_changed(group[0].rows[0], group[1].rows[0])) return 1;
    }
    return 0;
  }
  if (spec.multiple == DuplicateMatchPolicy::Pair) return cardinality.pairs;
  std::uint64_t joined = count_matched_rows(spec, cardinality, group[0]);
  if (spec.join_kind == JoinKind::Semi || spec.multiple != DuplicateMatchPolicy::All) return joined;
  for (const KeyRun& run : group.subspan(1)) joined = saturating_multiply(joined, run.count);
  return joined;
}

TENON_INLINE OutputCardinality compute_cardinality(const ReduceSpec& spec, KeyGroup group) {
  OutputCardinality cardinality;
  const bool matchable = !group[0].is_null || spec.match_nulls;
  const bool shared = group.size > 1 && group[1].input < spec.input_count;
  if (spec.reduce_kind == ReduceKind::Join) {
    cardinality.has_match = shared && matchable && satisfies_join_type(spec, group);
    if (cardinality.has_match && spec.multiple == DuplicateMatchPolicy::Pair)
      cardinality.pairs = count_pairs(spec, group);
    if (cardinality.has_match && !spec.matched_only) cardinality.joined = count_joined(spec, group, cardinality);
  } else if (spec.reduce_kind == ReduceKind::Aggregate) {
    const bool is_selected = satisfies_join_type(spec, group);
    cardinality.has_match = is_selected && (shared || spec.input_count == 1);
    if (!spec.matched_only) return {cardinality.has_match, 0, is_selected ? 1U : 0U, is_selected ? 1U : 0U};
  } else if (spec.reduce_kind == ReduceKind::Distinct && matchable) {
    return {false, 0, 0, 1};
  }
  cardinality.total = cardinality.joined;
  for (const KeyRun& run : group) {
    const std::uint64_t matched = count_matched_rows(spec, cardinality, run);
    cardinality.total = saturating_add(cardinality.total, spec.matched_only                   ? matched
                                                          : spec.is_preserved_side(run.input) ? run.count - matched
                                                                                              : 0);
  }
  cardinality.total = min_value(cardinality.total, spec.max_rows_per_key);
  return cardinality;
}

/// Calls `callback` with each input's source rows for output row `rank`: one row, or the whole run for an aggregate.
/// The first input varies slowest. Requires rank < cardinality.total.
template <class Callback>
TENON_INLINE void for_each_source_row(const ReduceSpec& spec, KeyGroup group, const OutputCardinality& cardinality,
                                      std::uint64_t rank, Callback&& callback) {
  const auto use_row = [&](const KeyRun& run, std::uint64_t row) {
    callback(KeyRun{run.rows + row, 1, run.input, run.is_null});
  };
  if (rank >= cardinality.joined) {
    rank -= cardinality.joined;
    for (const KeyRun& run : group) {
      const std::uint64_t matched = count_matched_rows(spec, cardinality, run);
      const bool at_end = is_matched_at_end(spec, cardinality, run);
      const std::uint64_t unmatched_count = spec.matched_only                   ? matched
                                            : spec.is_preserved_side(run.input) ? run.count - matched
                                                                                : 0;
      if (rank < unmatched_count) {
        return use_row(run, rank + (spec.matched_only ? (at_end ? run.count - 1 : 0) : (at_end ? 0 : matched)));
      }
      rank -= unmatched_count;
    }
  } else if (spec.reduce_kind == ReduceKind::Aggregate) {
    for (const KeyRun& run : group) callback(run);
  } else if (spec.join_kind == JoinKind::Semi) {
    use_row(group[0], rank);
  } else if (spec.multiple == DuplicateMatchPolicy::Pair) {
    for (const KeyRun& run : group) {
      if (rank < run.count) use_row(run, rank);
    }
  } else {
    for (std::size_t i = group.size - 1; i > 0; --i) {
      const KeyRun& run = group[i];
      if (run.count == 1 || spec.multiple != DuplicateMatchPolicy::All) {
        use_row(run, spec.multiple == DuplicateMatchPolicy::Last ? run.count - 1 : 0);
      } else {
        use_row(run, rank % run.count);
        rank /= run.count;
      }
    }
    use_row(group[0], is_matched_at_end(spec, cardinality, group[0]) ? group[0].count - 1 : rank);
  }
}

/// Returns true if at least two inputs have several rows in the group's cross product.
TENON_INLINE bool is_many_to_many(const ReduceSpec& spec, KeyGroup group, const OutputCardinality& cardinality) {
  if (cardinality.joined < 4 || spec.reduce_kind != ReduceKind::Join || spec.multiple != DuplicateMatchPolicy::All ||
      spec.join_kind > JoinKind::Full) {
    return false;
  }
  std::uint32_t repeated = 0;
  for (const KeyRun& run : group) repeated += run.count > 1 ? 1 : 0;
  return repeated > 1;
}

/// Returns the latest right row at or before `left`, or null. The group's right rows are sorted by AsofValue.
TENON_INLINE const EncodedRow* find_asof_match(const ReduceSpec& spec, KeyGroup group, EncodedRow left) {
  if (group.size < 2 || (group[0].is_null && !spec.match_nulls)) return nullptr;
  const AsofValue time = load_asof_value(left.get_fields({0, 0, spec.left_field_group_count}).data);
  if (time == get_null_asof_value()) return nullptr;
  const KeyRun& right = group[1];
  const auto time_of = [&](std::uint64_t row) {
    return load_asof_value(right.rows[row].get_key().end() - sizeof(AsofValue));
  };
  std::uint64_t latest = 0;
  for (std::uint64_t size = right.count; size > 1; size -= size / 2)
    latest += time_of(latest + size / 2) <= time ? size / 2 : 0;
  return time_of(latest) <= time && time - time_of(latest) <= spec.tolerance ? right.rows + latest : nullptr;
}

}  // namespace tenon
