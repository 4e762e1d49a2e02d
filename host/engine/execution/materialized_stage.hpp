// A stage that has been shuffled and counted, so that any range of its output rows can be formatted.
//
// It stores no output rows. It keeps the shuffled input rows and the index of each partition's first output row. If all
// sorted partitions fit in memory they are kept too; otherwise each is sorted again when its rows are needed.
#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "host/engine/execution/output/result_writer.hpp"
#include "host/engine/execution/shuffle/shuffle.hpp"

namespace tenon {

/// Immutable and thread-safe.
class MaterializedStage {
 public:
  /// Counts the rows, applies the stage's checks, and adds to the job's statistics.
  MaterializedStage(ConstPtr<StagePlan> plan, const StageContext& stage,
                    std::shared_ptr<const ShuffleOutput> shuffle_output);

  const ConstPtr<StagePlan>& get_plan() const { return plan_; }
  const std::shared_ptr<const ShuffleOutput>& get_shuffle_output() const { return shuffle_output_; }
  std::uint64_t get_row_count() const { return output_offsets_.back(); }

  void write(const ExecutionContext& context, const OutputRequest& request) const;

  /// As tenon::estimate_min_bytes, for the first `row_count` rows.
  std::uint64_t estimate_min_bytes(const ConstPtr<OutputProgram>& program, std::uint64_t row_count) const;

  /// Applies `tracking`, whose columns the layout must store, to all rows.
  void track_matches(const ExecutionContext& context, const MatchTracking& tracking, JobStats& stats) const;

 private:
  std::shared_ptr<const PartitionResult> get_result(std::size_t partition) const;

  ConstPtr<StagePlan> plan_;
  std::shared_ptr<const ShuffleOutput> shuffle_output_;
  ConstPtr<ReduceSpec> reduce_spec_;
  std::vector<std::uint64_t> output_offsets_{0};  // per partition, and then the row count
  std::vector<std::shared_ptr<const PartitionResult>> kept_results_;
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<std::size_t, std::shared_ptr<const PartitionResult>>> recent_results_;
};

/// Sorts and counts each partition, adds it to the job's statistics, and passes it to `writer`. `on_result` is called
/// in partition order.
void reduce_partitions(const StageContext& stage, const ShuffleOutput& shuffle_output, ResultWriter& writer,
                       const std::function<void(const std::shared_ptr<const PartitionResult>&)>& on_result = nullptr);

}  // namespace tenon
