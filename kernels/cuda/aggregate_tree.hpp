// Computes the aggregates of a batch of output rows before it is formatted, with one thread per row and aggregate.
//
// A 32-way segment tree holds the state of each aligned range of 32, 1,024, ... rows within one run, so a thread merges
// a few dozen states however many rows its group has.
// Memory, per aggregate: one state per output row of the batch, and one per 31 rows if any run has 32 rows or more.
#pragma once

#include "kernels/cuda/output_counts.hpp"
#include "kernels/cuda/source_rows.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// An array of `size` states for each aggregate of a program.
struct AggregateStateTable {
  const std::uint32_t* array_indexes;  // per instruction, its index among the sums or among the minima and maxima
  SumState* sums;
  MinMaxState* min_max_states;
  std::uint64_t size;

  TENON_INLINE SumState& get_sum(std::uint64_t instruction, std::uint64_t index) const {
    return sums[array_indexes[instruction] * size + index];
  }
  TENON_INLINE MinMaxState& get_min_max(std::uint64_t instruction, std::uint64_t index) const {
    return min_max_states[array_indexes[instruction] * size + index];
  }
};

/// The computed aggregates of a batch.
struct BatchAggregates {
  /// The aggregator that format_row takes for one output row.
  struct RowAggregator {
    const BatchAggregates* batch;
    std::uint64_t row;

    TENON_INLINE std::uint64_t count_rows(const KeyRun& run) const { return batch->row_counter.count_rows(run); }
    TENON_INLINE std::uint64_t count_values(const OutputProgram& program, const OutputInstruction& instruction,
                                            const KeyRun& run) const {
      return compute_sum(program, instruction, run).count;
    }
    TENON_INLINE const SumState& compute_sum(const OutputProgram& program, const OutputInstruction& instruction,
                                             const KeyRun& /*run*/) const {
      return batch->states.get_sum(&instruction - program.instructions.data, row);
    }
    TENON_INLINE const MinMaxState& compute_min_max(const OutputProgram& program, const OutputInstruction& instruction,
                                                    const KeyRun& /*run*/) const {
      return batch->states.get_min_max(&instruction - program.instructions.data, row);
    }
  };

  AggregateStateTable states;
  InputRowCounter row_counter;

  TENON_INLINE RowAggregator operator[](std::uint64_t row) const { return {this, row}; }
};

/// Queues all of its work on one stream.
class TreeAggregator {
 public:
  /// Builds the trees. `program` points to device memory, and `host_program` is its host copy.
  TreeAggregator(Stream& stream, const KeyGroups& groups, InputRowCounter row_counter, const OutputProgram& program,
                 const OutputProgram& host_program);

  /// Returns the size of the states of one output row.
  std::uint64_t get_state_bytes() const { return sum_count_ * sizeof(SumState) + min_max_count_ * sizeof(MinMaxState); }

  /// The result is valid for the kernels that are queued before the next call.
  BatchAggregates compute_batch(const SourceRowTable& sources);

 private:
  struct StateArrays {
    DeviceArray<SumState> sums;
    DeviceArray<MinMaxState> min_max_states;
  };

  AggregateStateTable reset_states(StateArrays& arrays, std::uint64_t size) const;

  /// Aggregates the runs of `sources` or, if that has no rows, the next level of the trees.
  void aggregate_runs(const SourceRowTable& sources, const AggregateStateTable& out, std::uint64_t run_count) const;

  Stream* stream_;
  OutputProgram program_;
  KeyGroupTable groups_;
  InputRowCounter row_counter_;
  std::uint32_t sum_count_ = 0;
  std::uint32_t min_max_count_ = 0;
  std::uint32_t level_count_ = 0;
  DeviceArray<std::uint32_t> array_indexes_;
  StateArrays node_arrays_;
  StateArrays batch_arrays_;
  AggregateStateTable nodes_{};
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
