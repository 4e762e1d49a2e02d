#include "kernels/cpu/output/format_rows.hpp"

#include "kernels/common/row_block.hpp"
#include "kernels/core/aggregate/accumulator.hpp"
#include "kernels/core/output/row_formatter.hpp"
#include "kernels/cpu/output/batch_formatter.hpp"

namespace tenon::cpu {
namespace {

/// Calls `callback` with the key group, its cardinality and the index within it of each requested row, until it returns
/// false.
template <class Callback>
TENON_INLINE void for_each_output_row(const FormatRequest& request, Callback&& callback) {
  const ReduceSpec& spec = request.spec;
  std::uint64_t skip = request.begin - request.range->first_rank;
  std::uint64_t rows_left = request.end - request.begin;
  bool more = true;
  const auto visit_group = [&](KeyGroup group, std::uint64_t /*right_index*/ = 0) {
    const OutputCardinality cardinality = compute_cardinality(spec, group);
    std::uint64_t rank = skip;
    for (skip -= min_value(skip, cardinality.total); more && rank < cardinality.total; ++rank)
      more = callback(group, cardinality, rank) && --rows_left != 0;
    return more;
  };
  for (const OutputRange* range = request.range;; ++range) {
    const KeyGroup group = request.groups[range->group];
    spec.asof ? for_each_asof_pair(spec, request.groups, group, range->stride, visit_group)
              : static_cast<void>(visit_group(group));
    if (!more) return;
  }
}

WriteResult format_join_rows(const FormatRequest& request, Buffer<char>& out) {
  const bool single_source = request.spec.reduce_kind >= ReduceKind::UnionAll;
  BatchFormatter formatter(request.program, single_source, request.bytes, out);
  const std::size_t capacity = formatter.get_capacity();
  EncodedRow* const source_rows = formatter.get_source_column(0);
  const auto clear = [&] {
    std::fill(source_rows, formatter.get_source_column(single_source ? 1 : request.program.input_count),
              EncodedRow{nullptr});
  };
  std::size_t rows = 0;
  clear();
  for_each_output_row(request, [&](KeyGroup group, const OutputCardinality& cardinality, std::uint64_t rank) {
    for_each_source_row(request.spec, group, cardinality, rank, [&](const KeyRun& run) {
      source_rows[(single_source ? 0 : run.input) * formatter.get_stride() + rows] = *run.rows;
    });
    if (++rows < capacity) return true;
    if (!formatter.format_batch(std::exchange(rows, 0))) return false;
    return clear(), true;
  });
  if (rows != 0) formatter.format_batch(rows);
  return formatter.get_result();
}

/// The source rows of one output row, as format_row takes them: per input, one row or an aggregate's whole key run.
struct GroupSourceRows {
  std::vector<const KeyRun*> runs;  // per input
  const KeyRun* first = nullptr;

  TENON_INLINE KeyRun of(std::uint32_t input) const {
    return runs[input] != nullptr ? *runs[input] : KeyRun{nullptr, 0, input, false};
  }
  TENON_INLINE KeyRun any() const { return *first; }
};

/// Formats one row at a time. With `kWholeRuns`, each output row aggregates a whole key group.
template <class Aggregator, bool kWholeRuns = true>
WriteResult format_single_rows(const FormatRequest& request, Buffer<char>& out) {
  const std::uint64_t last_position = saturating_add(out.size(), request.bytes);
  GroupSourceRows source_rows{std::vector<const KeyRun*>(request.program.input_count)};
  Writer sink(out);
  WriteResult result;
  std::vector<KeyRun> selected_rows;
  for_each_output_row(request, [&](KeyGroup group, const OutputCardinality& cardinality, std::uint64_t rank) {
    if (!kWholeRuns) {
      selected_rows.clear();
      for_each_source_row(request.spec, group, cardinality, rank,
                          [&](const KeyRun& run) { selected_rows.push_back(run); });
      group = make_span(selected_rows);
    }
    source_rows.first = group.data;
    for (const KeyRun& run : group) {
      source_rows.runs[run.input] = &run;
      for (std::uint64_t i = 0; kWholeRuns && i < min_value<std::uint64_t>(run.count, 64); ++i)
        prefetch_later_row(run.rows + i);
    }
    const std::uint64_t begin = sink.position();
    result.error = format_row(request.program, source_rows, Aggregator{}, sink);
    if (result.error.kind != WriteError::Kind::None) return sink.rewind(begin), false;
    for (const KeyRun& run : group) source_rows.runs[run.input] = nullptr;
    ++result.row_count;
    return sink.position() < last_position;
  });
  sink.finish();
  return result;
}

}  // namespace

WriteResult format_output_rows(const FormatRequest& request, Buffer<char>& out) {
  if (request.spec.reduce_kind != ReduceKind::Aggregate || request.spec.matched_only)
    return request.groups.general_path ? format_single_rows<SerialAggregator, false>(request, out)
                                       : format_join_rows(request, out);
  return request.spec.has_accumulators ? format_single_rows<AccumulatorMerger>(request, out)
                                       : format_single_rows<SerialAggregator>(request, out);
}

}  // namespace tenon::cpu
