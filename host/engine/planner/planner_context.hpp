// What the planners of the individual operators share.
//
// Each is given the logical expressions that its parent needs, and returns a Relation: an unfinished stage, with those
// expressions rewritten over the stage's inputs. Columns that no parent needs are therefore never stored.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "host/engine/planner/planner.hpp"

namespace tenon {

struct PlannerContext {
  const LogicalPlan& logical;
  const Tables& tables;
  const PlannerOptions& options;
  BackendCapabilities capabilities;
  PhysicalPlan& plan;  // under construction

  char delimiter = ',';               // of stored fields, chosen so that most are copied to the output unchanged
  bool needs_key_statistics = false;  // distinct keys and hot keys must be exact
  bool counts_first = false;          // the result's row count is needed before its first row
  std::vector<std::size_t> unmatched_inputs;

  bool is_random_access() const { return options.mode == ResultMode::RandomAccess; }
  bool allows_limit_pushdown() const { return options.mode == ResultMode::Stream && !options.tuning.general_path; }
  const Table& get_table(const StageInput& input) const { return *tables[*input.input]; }
};

struct Relation {
  StagePlan stage;
  std::vector<OutputColumn> outputs;
  KeyExpressions order;           // if not empty, the rows must still be sorted by this to be in the job's order
  bool has_null_padding = false;  // an input may be absent from a row
  std::uint64_t limit = kNoLimit;
  std::vector<OutputColumn> retained_outputs;  // stored beside those that are output
};

Relation plan_join(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs);
Relation plan_multi_join(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs);
Relation plan_aggregate(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs);
Relation plan_union(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs);

// Stage inputs: plan_scan.cpp.

/// Pushes a Filter, if `node` is one, into its Scan.
StageInput make_stage_input(const LogicalNode& node);

/// The same with a key, whose sources are columns of the scanned table.
StageInput make_keyed_input(const PlannerContext& context, const LogicalNode& node, const KeyExpressions& key);

KeyColumn bind_key_to_column(const KeyExpression& key, std::uint32_t column);

/// For a stage whose first inputs are the job's: reports its statistics, tracks the matches that --unmatched needs,
/// and sets the order that restores input order.
void add_row_tracking(const PlannerContext& context, Relation& relation);

/// Plans the search for looser key options on the first `reduce.input_count` inputs, which scan tables.
void add_suggestion_stage(const PlannerContext& context, std::span<const StageInput> inputs, const ReduceSpec& reduce);

/// The index of the first of the largest inputs, which all scan tables.
std::uint32_t find_largest_input(const PlannerContext& context, std::span<const StageInput> inputs);

// Stage boundaries: relation.cpp.

/// Numbers distinct expressions in the order in which they are added.
class OutputSet {
 public:
  std::uint32_t add(const OutputColumn& output);
  std::vector<OutputColumn> take() { return std::move(outputs_); }

 private:
  std::vector<OutputColumn> outputs_;
  std::unordered_multimap<std::size_t, std::uint32_t> indexes_by_hash_;
};

/// The layout that lets `stage` write `outputs` in `format`.
RowLayout make_layout(const StagePlan& stage, std::span<const OutputColumn> outputs, const OutputFormat& format,
                      std::span<const OutputColumn> retained_outputs = {});

/// Takes the relation's stage, fixes its layout, and applies the optimizations that depend on that.
ConstPtr<StagePlan> finish_stage(const PlannerContext& context, Relation& relation,
                                 std::span<const OutputColumn> outputs, const OutputFormat& format);

/// Finishes the relation's stage, and returns an input whose columns are `outputs` of that stage.
StageInput make_upstream_input(const PlannerContext& context, Relation& relation, std::vector<OutputColumn> outputs,
                               std::string_view fill);

/// A streaming stage that reads `outputs` from the first `limit` rows of a finished stage.
Relation read_stage(ConstPtr<StagePlan> stage, std::vector<OutputColumn> outputs, std::string_view fill,
                    std::uint64_t limit);

/// Replaces the relation's stage by a streaming stage that reads it, and rewrites its outputs and `keys` accordingly.
/// `fill` stands for an absent input.
void add_stage_boundary(const PlannerContext& context, Relation& relation, std::span<KeyExpression> keys,
                        std::string_view fill);

/// Makes a stage that only concatenates its inputs sort them by `keys`, which are fields. An input without such a field
/// sorts as `fill`.
void set_sort_keys(StagePlan& stage, std::span<const KeyExpression> keys, std::string_view fill);

/// Sorts stably by `keys`, in a new stage if necessary. With `rows_per_chunk`, sorts only within each chunk, and keeps
/// that many of its rows.
void sort_rows(const PlannerContext& context, Relation& relation, std::span<KeyExpression> keys, std::string_view fill,
               std::optional<std::uint64_t> rows_per_chunk = {});

/// A key that sorts by the row id `row_id`.
inline KeyExpression make_row_id_key(OutputColumn row_id) { return {std::move(row_id)}; }

/// `schema` with `outputs` as its expressions, in the order of Schema::for_each_output.
Schema replace_outputs(Schema schema, std::vector<OutputColumn> outputs);

// Joins: plan_join.cpp.

ReduceSpec make_join_spec(const LogicalJoin& join, std::size_t input_count);

/// Whether the first input can stream past a hash table of `build_inputs`, given that rows are needed in its order.
bool can_use_broadcast_join(const PlannerContext& context, const LogicalJoin& join,
                            std::span<const StageInput> build_inputs);

/// The size of a hash table with all rows of `inputs`, each of which takes `row_overhead_bytes` beside its text.
std::uint64_t estimate_build_bytes(const PlannerContext& context, std::span<const StageInput> inputs,
                                   std::uint64_t row_overhead_bytes);

// Optimizations of a stage whose layout is fixed.

/// Removes a long prefix that nearly all sampled keys share from the first key column.
void plan_prefix_compression(const PlannerContext& context, StagePlan& stage, std::span<const OutputColumn> outputs,
                             const OutputFormat& format);

/// Aggregates rows in a hash table before the shuffle, if a sample shows that keys repeat enough.
void plan_hash_preaggregation(const PlannerContext& context, StagePlan& stage);

}  // namespace tenon
