// Turns the statistics of a stage's partitions into the job's counts, its hot keys, its warnings about keys, and the
// checks of --validate and --fail-above-rows.
#pragma once

#include "host/engine/diagnostics/job_stats.hpp"
#include "host/engine/plan/stage_plan.hpp"

namespace tenon {

/// What a stage's warnings need to know about all of its keys.
struct KeyStats {
  bool has_match = false;
  std::uint64_t many_to_many_count = 0;
  HotKey worst;  // the first of the many-to-many keys with the most output rows
  std::uint64_t matched_left_rows = 0;

  /// Merges the statistics of later keys.
  void add(const KeyStats& later) {
    has_match |= later.has_match;
    many_to_many_count += later.many_to_many_count;
    matched_left_rows += later.matched_left_rows;
    if (later.worst.rows_out > worst.rows_out) worst = later.worst;
  }
};

class StatsCollector {
 public:
  /// `sees_all_keys` is false, and `has_match` may be true, if rows were dropped before the shuffle.
  StatsCollector(const StagePlan& stage, JobStats& stats, bool sees_all_keys = true, bool has_match = false)
      : stage_(stage), stats_(stats), sees_all_keys_(sees_all_keys), key_stats_{has_match} {}

  /// Must be called in key order. Throws if a key is repeated in an input where it must be unique.
  void add_partition(const PartitionResult& result);

  /// A broadcast join counts its first input by chunk, and everything else from its build side.
  void add_probe_chunk(const PartitionResult& result);
  void add_build_side(const PartitionResult& result) { add_inputs(result, 1); }

  void add_key_stats(const KeyStats& key_stats) { key_stats_.add(key_stats); }
  const KeyStats& get_key_stats() const { return key_stats_; }

  /// Checks the stage's row count, and adds its warnings.
  void finish(std::uint64_t row_count, bool all_inputs_have_rows) const;

 private:
  void add_inputs(const PartitionResult& result, std::uint32_t first);
  void validate_cardinality(const PartitionResult& result) const;

  const StagePlan& stage_;
  JobStats& stats_;
  bool sees_all_keys_;
  KeyStats key_stats_;
};

/// Throws if `row_count` exceeds the stage's maximum.
void require_max_row_count(const StagePlan& stage, std::uint64_t row_count);

/// Adds the counts, hot keys and warnings of the join pipeline's step that joins `input`.
void add_join_step_stats(const JoinStepStats& step, std::size_t input, JoinKind kind, bool input_has_rows,
                         JobStats& stats);

}  // namespace tenon
