#include "kernels/cuda/broadcast_join.hpp"
#include "kernels/cuda/hash_table.cuh"
#include "kernels/cuda/key_groups.hpp"
#include "kernels/cuda/runtime/launch.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct InsertBuildGroups {
  KeyGroupTable build_side;
  RowHashTable table;

  TENON_HOST_DEVICE void operator()(std::uint64_t group) const {
    table.insert(build_side[group][0].rows - build_side.encoded_rows.data);
  }
};

/// A key group of the join, before its runs are concatenated.
struct JoinedGroup {
  KeyRun probe_run;           // omitted if it has no rows
  std::uint32_t build_group;  // or RowHashTable::kNotFound
};

struct ProbeRows {
  KeyGroupTable build_side;
  RowHashTable table;
  const EncodedRow* probe_rows;
  bool counts_every_match;
  std::uint64_t* match_counts;
  JoinedGroup* groups;
  std::uint64_t* run_counts;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const std::uint32_t build_row = table.find(probe_rows[row].get_key());
    const bool has_match = build_row != RowHashTable::kNotFound;
    const std::uint32_t group = has_match ? build_side.get_group_index(build_row) : build_row;
    groups[row] = {{probe_rows + row, 1, 0, probe_rows[row].has_null_key()}, group};
    run_counts[row] = 1 + (has_match ? build_side[group].size : 0);
    if (!has_match) return;

    // Where a flag suffices, a frequent key is written once instead of serializing its threads.
    bool needs_count = counts_every_match;
    for (const KeyRun& run : build_side[group]) needs_count |= run.count > 1;
    needs_count ? atomic_add(match_counts[group], 1) : atomic_or(match_counts[group], 1);
  }
};

/// Reads each count once, since other streams may still be probing.
struct ListBuildMatches {
  KeyGroupTable build_side;
  const std::uint64_t* match_counts;
  bool once;
  JoinedGroup* groups;
  std::uint64_t* run_counts;

  TENON_HOST_DEVICE void operator()(std::uint64_t group) const {
    const std::uint64_t count = load_relaxed(match_counts[group]);
    const KeyRun& first = build_side[group][0];
    groups[group] = {{once ? first.rows : nullptr, once && count != 0 ? 1 : count, 0, first.is_null},
                     static_cast<std::uint32_t>(group)};
    run_counts[group] = (count != 0 ? 1 : 0) + build_side[group].size;
  }
};

struct ConcatenateRuns {
  KeyGroupTable build_side;
  const JoinedGroup* groups;
  const std::uint64_t* run_ends;
  KeyRun* runs;
  std::uint32_t* first_runs;

  TENON_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (index == 0) first_runs[0] = 0;
    first_runs[index + 1] = static_cast<std::uint32_t>(run_ends[index]);
    KeyRun* next = runs + get_start_offset(run_ends, index);
    const JoinedGroup& group = groups[index];
    if (group.probe_run.count != 0) *next++ = group.probe_run;
    if (group.build_group == RowHashTable::kNotFound) return;
    for (const KeyRun& run : build_side[group.build_group]) *next++ = run;
  }
};

class GpuBroadcastJoin final : public BroadcastJoin {
 public:
  GpuBroadcastJoin(const std::shared_ptr<DeviceContext>& context, Stream& stream, const BuildRows& rows,
                   bool counts_every_match)
      : context_(context),
        build_side_(std::make_shared<KeyGroups>(context, stream, rows.slices, rows.row_count, 0)),
        build_groups_(build_side_->get_table()),
        counts_every_match_(counts_every_match),
        slots_(stream),
        table_(slots_, build_groups_.encoded_rows.data, build_groups_.size),
        match_counts_(stream) {
    match_counts_.reset_filled(0, build_groups_.size);
    launch(stream, build_groups_.size, InsertBuildGroups{build_groups_, table_});
    stream.wait();
  }

  std::shared_ptr<const SortedPartition> probe(RowBlockSlice slice, std::uint64_t row_count) override {
    const ProfileRange range("probe");
    ScopedStreamLease lease(*context_);
    Stream& stream = lease.get_stream();
    stream.get_counters().probed_rows += row_count;
    DeviceRows rows(context_, stream, {slice}, row_count);
    const DeviceArray<JoinedGroup> groups(stream, row_count);
    const DeviceArray<std::uint64_t> run_counts(stream, row_count);
    launch(stream, row_count,
           ProbeRows{build_groups_, table_, rows.pointers.data(), counts_every_match_, match_counts_.data(),
                     groups.data(), run_counts.data()});
    return make_key_groups(stream, std::move(rows), groups.data(), run_counts.span());
  }

  std::shared_ptr<const SortedPartition> get_build_side_matches(bool once) const override {
    const ProfileRange range("probe");
    ScopedStreamLease lease(*context_);
    Stream& stream = lease.get_stream();
    const DeviceArray<JoinedGroup> groups(stream, build_groups_.size);
    const DeviceArray<std::uint64_t> run_counts(stream, build_groups_.size);
    launch(stream, build_groups_.size,
           ListBuildMatches{build_groups_, match_counts_.data(), once, groups.data(), run_counts.data()});
    return make_key_groups(stream, DeviceRows(context_, stream, {}, 0), groups.data(), run_counts.span());
  }

 private:
  /// Concatenates the runs of `groups`, and overwrites `run_counts`. Waits for the stream.
  std::shared_ptr<const KeyGroups> make_key_groups(Stream& stream, DeviceRows probe_rows, const JoinedGroup* groups,
                                                   Span<std::uint64_t> run_counts) const {
    inclusive_scan(stream, run_counts);
    // With one build input, the upper bound is close enough to save a wait.
    const bool uses_upper_bound = run_counts.empty() || build_side_->get_max_sizes().group_runs <= 1;
    const std::uint64_t run_count = uses_upper_bound ? 2 * run_counts.size : copy_to_host(stream, run_counts.end() - 1);
    check_item_count(run_count);
    DeviceArray<KeyRun> runs(stream, run_count);
    DeviceArray<std::uint32_t> first_runs(stream, run_counts.size + 1);
    launch(stream, run_counts.size,
           ConcatenateRuns{build_groups_, groups, run_counts.data, runs.data(), first_runs.data()});
    stream.wait();
    return std::make_shared<KeyGroups>(build_side_, stream, std::move(probe_rows), std::move(runs),
                                       std::move(first_runs));
  }

  std::shared_ptr<DeviceContext> context_;
  std::shared_ptr<const KeyGroups> build_side_;
  KeyGroupTable build_groups_;
  bool counts_every_match_;
  DeviceArray<std::uint64_t> slots_;
  RowHashTable table_;
  DeviceArray<std::uint64_t> match_counts_;  // per build group, the probe rows that have its key
};

}  // namespace

std::unique_ptr<BroadcastJoin> make_gpu_broadcast_join(const std::shared_ptr<DeviceContext>& context,
                                                       const BuildRows& rows, bool counts_every_match) {
  const ProfileRange range("build");
  ScopedStreamLease lease(*context);
  return std::make_unique<GpuBroadcastJoin>(context, lease.get_stream(), rows, counts_every_match);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
