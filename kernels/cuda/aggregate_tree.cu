#include "kernels/core/aggregate/accumulator.hpp"
#include "kernels/cuda/aggregate_tree.hpp"
#include "kernels/cuda/runtime/launch.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

constexpr std::uint32_t kLevelBits = 5;

/// Returns the number of rows under a node of `level`. Level 0 is the rows themselves.
TENON_INLINE std::uint64_t get_node_rows(std::uint32_t level) { return std::uint64_t{1} << (kLevelBits * level); }

TENON_INLINE bool is_sum(const OutputInstruction& instruction) {
  return instruction.opcode >= OutputOpcode::ValueCount && instruction.opcode <= OutputOpcode::Mean;
}
TENON_INLINE bool is_min_max(const OutputInstruction& instruction) {
  return instruction.opcode == OutputOpcode::Min || instruction.opcode == OutputOpcode::Max;
}

/// One thread per instruction and run. Tree nodes and output rows share this kernel, so that the value parser, which is
/// large, is compiled once.
struct AggregateRuns {
  OutputProgram program;
  KeyGroupTable groups;
  bool has_accumulators;
  AggregateStateTable nodes;
  std::uint32_t level_count;  // of the levels that are complete
  SourceRowTable sources;     // without rows, the runs are those of the next level's nodes
  AggregateStateTable out;
  std::uint64_t run_count;

  TENON_HOST_DEVICE void operator()(std::uint64_t thread) const {
    const std::uint64_t index = thread / run_count;
    const OutputInstruction& instruction = program.instructions[index];
    if (!is_sum(instruction) && !is_min_max(instruction)) return;
    const std::uint32_t input = program.operands[instruction.operands.begin].input;
    std::uint64_t target = thread % run_count;
    KeyRun run{};
    if (sources.rows != 0) {
      run = sources[target].of(input);
    } else {
      const std::uint64_t size = get_node_rows(level_count + 1);
      const std::uint64_t first = target * size;
      const KeyRun& enclosing = groups.get_run(first);
      if (&enclosing != &groups.get_run(first + size - 1) || enclosing.input != input) return;
      run = {&groups.encoded_rows[first], size, input, enclosing.is_null};
      target = get_node_index(level_count + 1, first);
    }

    if (is_sum(instruction)) {
      SumState sum;
      for_each_range(run, [&](const EncodedRow* row, std::uint64_t node) {
        sum = sum.merge(row != nullptr ? get_row_sum(instruction, *row) : nodes.get_sum(index, node));
      });
      out.get_sum(index, target) = sum;
    } else {
      MinMaxState best;
      for_each_range(run, [&](const EncodedRow* row, std::uint64_t node) {
        best =
            best.merge(row != nullptr ? make_min_max_state(program, instruction, *row) : nodes.get_min_max(index, node),
                       instruction.opcode == OutputOpcode::Max);
      });
      out.get_min_max(index, target) = best;
    }
  }

  TENON_INLINE SumState get_row_sum(const OutputInstruction& instruction, EncodedRow row) const {
    if (instruction.opcode == OutputOpcode::ValueCount) {
      return has_value(program, instruction, row) ? SumState::from_value({}) : SumState{};
    }
    if (has_accumulators) {
      const SumAccumulator sum = AccumulatorHeader::from_row(row).get_sum(instruction.accumulator_index);
      if (sum.scale != SumAccumulator::kOverflowScale) return sum.to_state();
    }
    return make_sum_state(program, instruction, row);
  }

  /// Returns the index of the node at `level`, from 1, whose range starts at `row_index`.
  TENON_INLINE std::uint64_t get_node_index(std::uint32_t level, std::uint64_t row_index) const {
    std::uint64_t index = row_index >> (kLevelBits * level);
    for (std::uint32_t lower = 1; lower < level; ++lower) index += groups.encoded_rows.size >> (kLevelBits * lower);
    return index;
  }

  /// Covers `run` in order with the fewest nodes and single rows. Calls `callback` with a row, or with null and a node.
  template <class Callback>
  TENON_INLINE void for_each_range(const KeyRun& run, Callback callback) const {
    const std::uint64_t first = level_count == 0 || run.count == 0 ? 0 : run.rows - groups.encoded_rows.data;
    for (std::uint64_t offset = 0; offset < run.count;) {
      std::uint32_t level = 0;
      while (level < level_count && ((first + offset) & (get_node_rows(level + 1) - 1)) == 0 &&
             offset + get_node_rows(level + 1) <= run.count) {
        ++level;
      }
      callback(level == 0 ? run.rows + offset : nullptr, get_node_index(level, first + offset));
      offset += get_node_rows(level);
    }
  }
};

}  // namespace

TreeAggregator::TreeAggregator(Stream& stream, const KeyGroups& groups, InputRowCounter row_counter,
                               const OutputProgram& program, const OutputProgram& host_program)
    : stream_(&stream),
      program_(program),
      groups_(groups.get_table()),
      row_counter_(row_counter),
      array_indexes_(stream),
      node_arrays_{DeviceArray<SumState>(stream), DeviceArray<MinMaxState>(stream)},
      batch_arrays_{DeviceArray<SumState>(stream), DeviceArray<MinMaxState>(stream)} {
  std::vector<std::uint32_t> array_indexes;
  for (const OutputInstruction& instruction : host_program.instructions) {
    array_indexes.push_back(is_sum(instruction) ? sum_count_++ : is_min_max(instruction) ? min_max_count_++ : 0);
  }
  if (get_state_bytes() == 0) return;
  array_indexes_.assign(array_indexes);

  const std::uint64_t row_count = groups_.encoded_rows.size;
  std::uint32_t level_count = 0;
  std::uint64_t node_count = 0;
  while (get_node_rows(level_count + 1) <= groups.get_max_sizes().run_rows) {
    node_count += row_count / get_node_rows(++level_count);
  }
  nodes_ = reset_states(node_arrays_, node_count);
  for (; level_count_ < level_count; ++level_count_) {
    aggregate_runs({}, nodes_, row_count / get_node_rows(level_count_ + 1));
  }
}

BatchAggregates TreeAggregator::compute_batch(const SourceRowTable& sources) {
  if (get_state_bytes() == 0) return {{}, row_counter_};
  const AggregateStateTable states = reset_states(batch_arrays_, sources.rows);
  aggregate_runs(sources, states, sources.rows);
  return {states, row_counter_};
}

AggregateStateTable TreeAggregator::reset_states(StateArrays& arrays, std::uint64_t size) const {
  arrays.sums.reset(sum_count_ * size);
  arrays.min_max_states.reset(min_max_count_ * size);
  return {array_indexes_.data(), arrays.sums.data(), arrays.min_max_states.data(), size};
}

void TreeAggregator::aggregate_runs(const SourceRowTable& sources, const AggregateStateTable& out,
                                    std::uint64_t run_count) const {
  launch<kParserRegisters>(
      *stream_, run_count * program_.instructions.size,
      AggregateRuns{program_, groups_, row_counter_.has_accumulators(), nodes_, level_count_, sources, out, run_count});
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
