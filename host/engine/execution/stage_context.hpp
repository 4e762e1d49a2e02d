// The mutable state of one running stage.
#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "host/engine/diagnostics/job_stats.hpp"
#include "host/engine/diagnostics/stats_collector.hpp"
#include "host/engine/execution/execution_context.hpp"
#include "host/engine/plan/stage_plan.hpp"

namespace tenon {

class ShuffleBuffer;

/// Consecutive encoded rows in a file.
struct EncodedBlock {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t row_count = 0;
};

/// A stage's output, encoded for the stage that reads it. Its blocks are contiguous.
struct EncodedRowFile {
  std::shared_ptr<const RandomAccessSource> source;
  std::vector<EncodedBlock> blocks;

  std::uint64_t get_byte_count() const {
    return blocks.empty() ? 0 : blocks.back().offset + blocks.back().size - blocks[0].offset;
  }
};

/// The data of one stage input: a table of text, or else encoded rows.
struct InputRows {
  std::shared_ptr<const Table> table;
  std::span<const std::uint64_t> skipped_lines;  // a bit per line of `table`, or empty
  std::vector<EncodedRowFile> encoded;
  bool is_empty_upstream = false;

  std::uint64_t get_byte_count() const {
    std::uint64_t bytes = table ? table->get_data_size() : 0;
    for (const EncodedRowFile& file : encoded) bytes += file.get_byte_count();
    return bytes;
  }
};

/// Lets one machine of a cluster run its part of a stage.
struct WorkerContext {
  std::vector<InputRows> inputs;                 // instead of the whole tables and upstream stages
  std::shared_ptr<ShuffleBuffer> shuffled_rows;  // for a sort-merge stage, instead of scanning `inputs`
  KeyStats key_stats;                            // an output: only those of all workers can be judged
  std::function<void(std::span<const std::uint64_t>)> log_matches;  // gets make_match_id values, from any thread
};

/// Identifies a row of a job input across machines.
inline std::uint64_t make_match_id(std::size_t input, std::uint64_t row_id) {
  return std::uint64_t{input} << kRowIdLineBits | (row_id & kRowIdLineMask);
}

struct StageContext {
  const ExecutionContext& execution;
  const StagePlan& plan;
  JobStats& stats;
  std::vector<InputRows> inputs;
  WorkerContext* worker = nullptr;

  // What a runtime filter has hidden from the reduction.
  bool has_filtered_keys = false;
  bool has_filtered_matches = false;

  const ExecutionResources& get_resources() const { return execution.get_resources(); }
  std::uint32_t get_input_count() const { return static_cast<std::uint32_t>(plan.inputs.size()); }
  StatsCollector make_collector() const { return {plan, stats, !has_filtered_keys, has_filtered_matches}; }

  /// Whether the input has rows that pass its filters. It must have been scanned.
  bool has_rows(std::uint32_t index) const {
    if (!plan.inputs[index].is_counted) return !inputs[index].is_empty_upstream;
    const ScanStats& scan = stats.get_scan_stats(*plan.inputs[index].input);
    return scan.rows > scan.filtered + scan.rejected;
  }

  /// Applies the stage's checks and warnings, or leaves them to a cluster's coordinator.
  void finish_stats(const StatsCollector& collector, std::uint64_t row_count) const {
    if (worker != nullptr) return worker->key_stats.add(collector.get_key_stats());
    collector.finish(row_count, std::ranges::all_of(std::views::iota(0U, get_input_count()),
                                                    [this](std::uint32_t i) { return has_rows(i); }));
  }
};

/// Thrown, before a stage outputs any row, if its data does not suit its strategy. The job is then planned again.
struct ReplanRequired {
  bool is_out_of_memory = false;  // otherwise only the join pipeline is unsuitable
};

}  // namespace tenon
