#include "host/engine/plan/row_layout.hpp"

#include <algorithm>

#include "host/engine/plan/stage_plan.hpp"

namespace tenon {
namespace {

bool is_sum(const OutputColumn& output) {
  return output.kind == OutputOpcode::Sum || output.kind == OutputOpcode::Mean;
}

}  // namespace

RowLayout::RowLayout(const StagePlan& stage, char delimiter)
    : delimiter_(delimiter), job_input_count_(stage.reduce.input_count) {
  inputs_.reserve(stage.inputs.size());
  for (const StageInput& input : stage.inputs) {
    const bool has_key_field = input.is_key_addressable && input.key.size() == 1 && input.asof == AsofRole::None;
    inputs_.push_back({.group_starts = {true},
                       .field_group_count = input.asof == AsofRole::Left ? 1U : 0U,
                       .key_column = has_key_field ? input.key[0].part.column : kNoColumn});
  }
}

void RowLayout::store_column(ColumnRef ref) {
  if (ref.column == kNoColumn) return;
  InputLayout& input = inputs_[ref.input];
  const std::uint32_t slot = get_slot(ref.column);
  if (slot >= input.index_by_slot.size()) input.index_by_slot.resize(slot + 1, kNoColumn);
  if (input.index_by_slot[slot] != kNoColumn) return;
  input.index_by_slot[slot] = static_cast<std::uint32_t>(input.columns.size());
  input.columns.push_back(ref.column);
  input.group_starts.push_back(false);
}

void RowLayout::delimit_group(ColumnRef first, std::size_t field_count) {
  if (first.column == kNoColumn) return;
  std::vector<bool>& starts = inputs_[first.input].group_starts;
  starts[get_index(first)] = true;
  starts[get_index(first) + field_count] = true;
}

void RowLayout::add_outputs(std::span<const OutputColumn> outputs, bool is_addressable) {
  for (const OutputColumn& output : outputs) {
    for (const ColumnRef ref : output.refs) store_column(ref);
    supports_accumulators_ = supports_accumulators_ && (output.kind <= OutputOpcode::RowCount || is_sum(output) ||
                                                        output.refs[0].input >= job_input_count_);
    if (!supports_accumulators_ || !is_sum(output)) continue;
    std::vector<OutputColumn>& sums = inputs_[output.refs[0].input].sums;
    if (find_accumulator(output) == sums.size()) sums.push_back(output);
    supports_accumulators_ = sums.size() <= kMaxPartialSums;
  }
  for (std::size_t field_count = 0; !outputs.empty(); outputs = outputs.subspan(field_count)) {
    field_count = is_addressable ? 1 : count_adjacent_columns(outputs);
    for (const ColumnRef ref : outputs[0].refs) delimit_group(ref, field_count);
  }
}

std::uint32_t RowLayout::find_accumulator(const OutputColumn& output) const {
  if (!is_sum(output)) return 0;
  const std::vector<OutputColumn>& sums = inputs_[output.refs[0].input].sums;
  const auto is_same_sum = [&](const OutputColumn& sum) {
    return sum.refs == output.refs && sum.details->value_format == output.details->value_format;
  };
  return static_cast<std::uint32_t>(std::ranges::find_if(sums, is_same_sum) - sums.begin());
}

void RowLayout::finish(const StagePlan& stage) {
  const auto add_addressable = [&](ColumnRef ref) {
    store_column(ref);
    delimit_group(ref, 1);
  };
  for (const DiffColumn& column : stage.compared) {
    add_addressable(column.before);
    add_addressable(column.after);
  }
  for (std::uint32_t i = 0; stage.validate && i < stage.reduce.input_count; ++i)
    add_addressable({i, stage.inputs[i].row_id_column});
  for (const JoinStepPlan& step : stage.join_steps) {
    for (const ProbeKey& key : step.key) add_addressable(key.field);
  }
  for (const MatchTracking& tracking : stage.match_tracking) add_outputs(tracking.numbers, false);
  for (InputLayout& input : inputs_) {
    for (std::size_t index = 0; index < input.columns.size(); ++index) {
      input.field_group_count += input.group_starts[index] ? 1 : 0;
      input.group_by_index.push_back(input.field_group_count - 1);
    }
  }
}

std::size_t RowLayout::count_adjacent_columns(std::span<const OutputColumn> outputs) const {
  const auto is_adjacent = [&](ColumnRef previous, ColumnRef ref) {
    if (ref.input != previous.input || ref.column == kNoColumn || previous.column == kNoColumn) return ref == previous;
    const std::uint32_t key_column = inputs_[ref.input].key_column;
    return ref.column != key_column && previous.column != key_column && get_index(ref) == get_index(previous) + 1;
  };
  std::size_t count = 1;
  for (; outputs[0].kind <= OutputOpcode::UnionColumn && count < outputs.size(); ++count) {
    const OutputColumn& previous = outputs[count - 1];
    const OutputColumn& output = outputs[count];
    if (output.kind != previous.kind || !std::ranges::equal(previous.refs, output.refs, is_adjacent)) break;
  }
  return count;
}

FieldGroupRange RowLayout::get_range(ColumnRef first, std::size_t field_count) const {
  if (first.column == kNoColumn) return {};
  const InputLayout& input = inputs_[first.input];
  const std::uint32_t index = get_index(first);
  TENON_ASSERT(index != kNoColumn && input.group_starts[index] && input.group_starts[index + field_count]);
  const bool has_accumulators = partial_aggregate_ && first.input < job_input_count_;
  return {input.group_by_index[index], input.group_by_index[index + field_count - 1],
          input.field_group_count + (has_accumulators ? 1 : 0), is_key_field(first)};
}

}  // namespace tenon
