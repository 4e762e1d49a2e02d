// Which fields a stage's encoded rows store, in which order, and how they are divided into field groups.
//
// Fields are stored in output order, and adjacent fields that are only ever copied together form one group. Most output
// rows are then one copy per input.
#pragma once

#include <optional>
#include <span>

#include "host/engine/plan/output_column.hpp"
#include "kernels/backend.hpp"

namespace tenon {

struct StagePlan;

/// The planner's estimates for a stage whose rows are aggregated in a hash table before the shuffle.
struct PartialAggregatePlan {
  std::uint64_t key_count = 0;   // of the largest input
  double retained_fraction = 1;  // the bytes that reach the shuffle, divided by those of all encoded rows

  bool operator==(const PartialAggregatePlan&) const = default;
};

class RowLayout {
 public:
  RowLayout() = default;

  /// A layout with keys only. `delimiter` separates the stored fields.
  RowLayout(const StagePlan& stage, char delimiter);

  /// Stores the fields that `outputs` read. With `is_addressable`, each is a field group of its own.
  void add_outputs(std::span<const OutputColumn> outputs, bool is_addressable);

  /// Stores the fields that the stage itself reads, and fixes the layout.
  void finish(const StagePlan& stage);

  /// Whether all outputs can be computed from accumulators: counts, sums and means.
  bool supports_accumulators() const { return supports_accumulators_; }
  std::span<const OutputColumn> get_sums(std::uint32_t input) const { return inputs_[input].sums; }
  std::uint32_t find_accumulator(const OutputColumn& output) const;

  /// Appends a field group with accumulators to the rows of the job's inputs.
  void set_partial_aggregate(std::optional<PartialAggregatePlan> plan) { partial_aggregate_ = plan; }
  const std::optional<PartialAggregatePlan>& get_partial_aggregate() const { return partial_aggregate_; }

  char get_delimiter() const { return delimiter_; }
  const std::vector<std::uint32_t>& get_stored_columns(std::uint32_t input) const { return inputs_[input].columns; }
  bool starts_field_group(std::uint32_t input, std::size_t index) const { return inputs_[input].group_starts[index]; }

  /// Whether the stored field may be omitted because the key holds the same text.
  bool is_key_field(ColumnRef ref) const {
    return ref.column != kNoColumn && ref.column == inputs_[ref.input].key_column;
  }

  /// Without the group of the accumulators.
  std::uint32_t get_field_group_count(std::uint32_t input) const { return inputs_[input].field_group_count; }

  /// How many outputs, from the first on, read adjacent fields and so can be copied by one instruction.
  std::size_t count_adjacent_columns(std::span<const OutputColumn> outputs) const;

  /// The field groups that hold `field_count` stored fields, starting with `first`.
  FieldGroupRange get_range(ColumnRef first, std::size_t field_count = 1) const;

  bool operator==(const RowLayout&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(delimiter_, job_input_count_, inputs_, supports_accumulators_, partial_aggregate_);
  }

 private:
  struct InputLayout {
    std::vector<std::uint32_t> columns;
    std::vector<std::uint32_t> index_by_slot;  // by get_slot; kNoColumn for a column that is not stored
    std::vector<bool> group_starts;            // per stored field, and one after the last
    std::vector<std::uint32_t> group_by_index;
    std::vector<OutputColumn> sums;
    std::uint32_t field_group_count = 0;
    std::uint32_t key_column = kNoColumn;  // of a one-column key that is addressable

    bool operator==(const InputLayout&) const = default;
  };

  void store_column(ColumnRef ref);
  void delimit_group(ColumnRef first, std::size_t field_count);
  static std::uint32_t get_slot(std::uint32_t column) { return column == kRowIdColumn ? 0 : column + 1; }
  std::uint32_t get_index(ColumnRef ref) const { return inputs_[ref.input].index_by_slot.at(get_slot(ref.column)); }

  char delimiter_ = ',';
  std::uint32_t job_input_count_ = 0;  // later inputs only feed distinct aggregates
  std::vector<InputLayout> inputs_;
  bool supports_accumulators_ = true;
  std::optional<PartialAggregatePlan> partial_aggregate_;
};

}  // namespace tenon
