#include "kernels/cpu/join/binary_key_groups.hpp"

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/join/binary_merge_join.hpp"
#include "kernels/cpu/join/output_counts.hpp"
#include "kernels/cpu/output/batch_formatter.hpp"

namespace tenon::cpu {
namespace {

class BinaryJoinResult final : public PartitionResult {
 public:
  BinaryJoinResult(std::shared_ptr<const BinaryKeyGroups> groups, ConstPtr<ReduceSpec> spec)
      : groups_(std::move(groups)),
        spec_(std::move(spec)),
        coefficients_(*spec_),
        stats_(count_join_rows(*spec_, coefficients_, *groups_, ranks_)) {}

  const PartitionStats& get_stats() const override { return stats_; }
  void prefetch_rows() const override { prefetch_slices(groups_->slices); }

  KeyGroupInfo get_key_group_info(std::uint64_t index) const override {
    std::array<KeyRun, 2> runs;
    return make_key_group_info(*spec_, (*groups_)[index].to_key_group(runs), 0);
  }

  WriteResult write(const ConstPtr<OutputProgram>& program, std::uint64_t begin, std::uint64_t end, std::uint64_t bytes,
                    Buffer<char>& out) const override {
    if (begin == end) return {};
    BatchFormatter formatter(*program, spec_->reduce_kind >= ReduceKind::UnionAll, bytes, out);
    OutputCursor cursor = find_cursor(begin);
    for (std::uint64_t rows = 0; begin < end; begin += rows) {
      rows = min_value<std::uint64_t>(end - begin, formatter.get_capacity());
      if (spec_->reduce_kind == ReduceKind::UnionAll) {
        std::copy_n(groups_->rows.data + begin, rows, formatter.get_source_column(0));
      } else if (spec_->reduce_kind == ReduceKind::Distinct) {
        gather_distinct_rows(cursor, formatter.get_source_column(0), rows);
      } else {
        gather_join_rows(coefficients_, *groups_, cursor, formatter.get_source_column(0),
                         formatter.get_source_column(1), rows);
      }
      if (!formatter.format_batch(rows)) break;
    }
    return formatter.get_result();
  }

 private:
  OutputCursor find_cursor(std::uint64_t rank) const {
    const std::size_t stride = find_upper_bound(make_span(ranks_), rank) - 1;
    for (OutputCursor cursor{stride * kRankStride, rank - ranks_[stride]};; ++cursor.group) {
      const std::uint64_t total = coefficients_.count_output_rows((*groups_)[cursor.group]);
      if (cursor.rank < total) return cursor;
      cursor.rank -= total;
    }
  }

  void gather_distinct_rows(OutputCursor& cursor, EncodedRow* source_rows, std::uint64_t count) const {
    for (std::uint64_t row = 0; row < count; ++row) {
      const BinaryKeyGroups::Rows rows = (*groups_)[cursor.group];
      source_rows[row] = rows.first[cursor.rank];
      if (coefficients_.can_match(rows) || ++cursor.rank == rows.lefts + rows.rights) cursor = {cursor.group + 1, 0};
    }
  }

  std::shared_ptr<const BinaryKeyGroups> groups_;
  ConstPtr<ReduceSpec> spec_;
  CardinalityCoefficients coefficients_;
  Buffer<std::uint64_t> ranks_;
  PartitionStats stats_;
};

std::shared_ptr<const KeyGroups> convert_to_key_groups(const std::shared_ptr<const BinaryKeyGroups>& groups) {
  const auto key_groups = std::make_shared<KeyGroups>();
  key_groups->owner = groups;
  key_groups->slices = groups->slices;
  key_groups->first_runs.reset(groups->size() + 1);
  key_groups->runs.reset(min_value(2 * groups->size(), groups->rows.size) + 1);
  KeyRun* const first = key_groups->runs.data();
  KeyRun* run = first;
  for (std::size_t i = 0; i < groups->size(); ++i) {
    const BinaryKeyGroups::Rows rows = (*groups)[i];
    key_groups->first_runs[i] = static_cast<std::uint32_t>(run - first);
    *run = {rows.first, rows.lefts, 0, rows.is_null};
    run += rows.lefts != 0 ? 1 : 0;
    *run = {rows.first + rows.lefts, rows.rights, 1, rows.is_null};
    run += rows.rights != 0 ? 1 : 0;
  }
  key_groups->first_runs[groups->size()] = static_cast<std::uint32_t>(run - first);
  key_groups->runs.resize(static_cast<std::size_t>(run - first));
  return key_groups;
}

}  // namespace

std::shared_ptr<const BinaryKeyGroups> BinaryKeyGroups::from_arrays(std::vector<RowBlockSlice> slices, Arrays arrays) {
  const auto groups = std::make_shared<BinaryKeyGroups>();
  groups->slices = std::move(slices);
  groups->rows = make_span(arrays.rows);
  groups->starts = make_span(arrays.starts);
  groups->owner = std::make_shared<Arrays>(std::move(arrays));
  return groups;
}

std::shared_ptr<const BinaryKeyGroups> BinaryKeyGroups::copy_to(const std::shared_ptr<HostRowBlock>& block) const {
  const auto copy = std::make_shared<BinaryKeyGroups>();
  auto* first_row = reinterpret_cast<EncodedRow*>(block->data());
  auto* first_start = reinterpret_cast<Start*>(std::ranges::copy(rows, first_row).out);
  std::ranges::copy(starts, first_start);
  copy->slices = slices;
  copy->owner = block;
  copy->rows = {first_row, rows.size};
  copy->starts = {first_start, starts.size};
  return copy;
}

std::shared_ptr<const PartitionResult> BinaryKeyGroups::reduce(const ConstPtr<ReduceSpec>& spec) const {
  if (CardinalityCoefficients::is_supported(*spec)) {
    // This result ignores max_rows_per_key, so it is valid only if no key exceeds that limit.
    auto result = std::make_shared<BinaryJoinResult>(shared_from_this(), spec);
    const std::vector<PartitionStats::HotGroup>& hot = result->get_stats().hot_groups;
    if (hot.empty() || hot.front().output_row_count <= spec->max_rows_per_key) return result;
  }
  return convert_to_key_groups(shared_from_this())->reduce(spec);
}

}  // namespace tenon::cpu
