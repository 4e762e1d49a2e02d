#include "host/engine/execution/operators/match_marker.hpp"

#include "host/engine/plan/kernel_specs.hpp"
#include "host/engine/plan/output_format.hpp"

namespace tenon {
namespace {

/// Calls `callback` with the job input and the number of each entry of one row that the rules of `tracking` select.
template <class Callback>
void for_each_tracked_number(const MatchTracking& tracking, std::span<const std::uint64_t> numbers,
                             Callback&& callback) {
  const std::size_t joined_begin = numbers.size() - tracking.joined_count;
  for (std::size_t i = 0; i < joined_begin; ++i) {
    if (numbers[i] != 0) callback(tracking.inputs[i], numbers[i]);
  }
  std::size_t present_count = 0;
  for (std::size_t i = joined_begin; i < numbers.size(); ++i) {
    if (numbers[i] != 0 && present_count++ > 0 && tracking.marks_later_inputs) callback(tracking.inputs[i], numbers[i]);
  }
  if (tracking.marks_first_input && present_count == tracking.joined_count) callback(0, numbers[joined_begin]);
}

}  // namespace

MatchMarker::MatchMarker(const StageContext& stage, std::span<const MatchTracking> trackings) : stage_(stage) {
  for (const MatchTracking& tracking : trackings) {
    trackings_.push_back({&tracking,
                          tracking.reads_output_rows
                              ? compile_reduce_spec(stage.plan)
                              : compile_match_spec(stage.plan, stage.plan.strategy == StageStrategy::BroadcastJoin),
                          compile_numbers(tracking.numbers)});
  }
}

ConstPtr<OutputProgram> MatchMarker::compile_numbers(std::span<const OutputColumn> numbers) const {
  return compile_output_program(stage_.plan, numbers, make_stored_format(stage_.plan.layout.get_delimiter(), ""));
}

void MatchMarker::mark_rows(const SortedPartition& partition) const {
  for (const auto& [tracking, spec, program] : trackings_) read_numbers(*tracking, *partition.reduce(spec), program);
}

void MatchMarker::mark_build_rows(const SortedPartition& build_side) const {
  for (const CompiledTracking& compiled : trackings_) {
    if (compiled.tracking->reads_output_rows) continue;
    // The runs of the first input only stand for the rows that probed, and must not be read.
    std::vector<OutputColumn> numbers = compiled.tracking->numbers;
    for (OutputColumn& number : numbers) {
      if (number.refs[0].input == 0) number.refs = {};
    }
    read_numbers(*compiled.tracking, *build_side.reduce(compile_match_spec(stage_.plan, false)),
                 compile_numbers(numbers));
  }
}

void MatchMarker::read_numbers(const MatchTracking& tracking, const PartitionResult& result,
                               const ConstPtr<OutputProgram>& program) const {
  Buffer<char> text;
  std::vector<std::uint64_t> numbers(tracking.numbers.size());
  std::vector<std::uint64_t> match_ids;
  const auto apply_number = [&](std::size_t input, std::uint64_t number) {
    if (tracking.are_row_counts) return stage_.stats.add_matched(input, number);
    stage_.worker != nullptr ? match_ids.push_back(make_match_id(input, number)) : stage_.stats.mark_row(input, number);
  };
  for (std::uint64_t row = 0, row_count = result.get_stats().output_row_count; row < row_count;) {
    stage_.execution.get_cancellation().throw_if_cancelled();
    text.reset(0);
    row += result.write(program, row, row_count, stage_.get_resources().sizes.output_batch_bytes, text).row_count;
    for (const char* cursor = text.begin(); cursor != text.end();) {
      for (std::uint64_t& number : numbers) {
        for (number = 0; is_digit(*cursor); ++cursor) number = number * 10 + static_cast<std::uint64_t>(*cursor - '0');
        ++cursor;
      }
      for_each_tracked_number(tracking, numbers, apply_number);
    }
    if (!match_ids.empty()) stage_.worker->log_matches(std::exchange(match_ids, {}));
  }
}

}  // namespace tenon
