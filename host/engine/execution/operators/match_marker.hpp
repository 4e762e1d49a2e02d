// Applies a stage's MatchTracking: formats its numbers for each matched row, reads them back, and marks those rows in
// the job's bitmaps. Each matched row is visited once, however many output rows it is in. Memory: one output batch.
#pragma once

#include <span>

#include "host/engine/execution/stage_context.hpp"

namespace tenon {

/// Thread-safe. The stage and the trackings must outlive it.
class MatchMarker {
 public:
  MatchMarker(const StageContext& stage, std::span<const MatchTracking> trackings);

  void mark_rows(const SortedPartition& partition) const;

  /// For BroadcastJoin::get_build_side_matches. A probed chunk shows only one build row per key.
  void mark_build_rows(const SortedPartition& build_side) const;

 private:
  struct CompiledTracking {
    const MatchTracking* tracking;
    ConstPtr<ReduceSpec> spec;
    ConstPtr<OutputProgram> program;
  };

  ConstPtr<OutputProgram> compile_numbers(std::span<const OutputColumn> numbers) const;
  void read_numbers(const MatchTracking& tracking, const PartitionResult& result,
                    const ConstPtr<OutputProgram>& program) const;

  const StageContext& stage_;
  std::vector<CompiledTracking> trackings_;
};

}  // namespace tenon
