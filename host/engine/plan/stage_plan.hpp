// One stage of a physical plan: its inputs, how their rows are encoded, and how rows of equal key are reduced.
//
// A stage is immutable once planned, and holds no files, buffers or callbacks, so it can be serialized. The columns
// that it outputs are chosen by its consumer: StageInput::outputs or OutputPlan::outputs.
#pragma once

#include <optional>

#include "host/engine/job.hpp"
#include "host/engine/plan/output_column.hpp"
#include "host/engine/plan/row_layout.hpp"
#include "host/io/table.hpp"

namespace tenon {

/// The opened inputs of a job, by index.
using Tables = std::vector<std::shared_ptr<const Table>>;

struct StagePlan;

struct KeyColumn {
  KeyColumnSpec part;  // reads `constant` if its column is kNoColumn; its parse options come from `value_format`
  CopyOnWrite<ValueFormat> value_format;
  CopyOnWrite<std::string> constant;
  CopyOnWrite<std::string> prefix;  // removed by prefix compression; the same for every input of the stage
};

struct ScanFilter {
  KeyColumn key;                   // the column, and how Equal and Unequal compare it
  std::vector<std::string> texts;  // Equal passes if the field equals any, Unequal if none; Contains has one
  std::uint32_t column_count = 1;  // several only for Contains, and then adjacent
  Filter::Test test = Filter::Test::Equal;
};

/// A column whose fields must parse as values.
struct ScanTypeCheck {
  std::uint32_t column = 0;
  ValueFormat value_format;
  TypeCheckRules rules;
};

enum class SourceKind : std::uint8_t {
  Table,     // an input of the job
  Upstream,  // the output of another stage
  EmptyRow,  // one row without columns
  Rejects,   // the rows that the job's scans have rejected: file, line, reason and text
};

struct StageInput {
  SourceKind source = SourceKind::Table;
  std::optional<std::size_t> input;  // for SourceKind::Table
  bool is_counted = false;           // this scan adds the table's rows to the job's statistics; one scan per input does
  Ragged ragged = Ragged::Pad;
  bool skip_invalid = false;  // as in ScanSpec
  bool skips_matched_rows = false;

  // For SourceKind::Upstream.
  ConstPtr<StagePlan> upstream;
  std::vector<OutputColumn> outputs;  // expressions over the inputs of `upstream`; they are this input's columns
  std::string fill;                   // written where an input of `upstream` has no match; may be kNullPaddingText
  std::uint64_t max_upstream_rows = kNoLimit;

  std::vector<KeyColumn> key;
  bool is_key_addressable = false;  // a one-column key's field is a field group of its own, which the key can replace
  bool row_ids_include_input = true;
  std::vector<KeyColumn> normalized_columns;  // additional columns, after the table's, that hold normalized keys
  std::vector<ScanFilter> filters;
  std::vector<ScanTypeCheck> checks;  // with an as-of role, the first is the time column
  AsofRole asof = AsofRole::None;

  // For error messages: the column that holds row ids, and the job input whose rows they identify.
  std::uint32_t row_id_column = kRowIdColumn;
  std::size_t row_id_input = 0;
};

/// One column in both inputs of a diff.
struct DiffColumn {
  ColumnRef before;
  ColumnRef after;
  std::string name;
};

/// Numbers that are read from each matched row, to find matches that a partition's statistics cannot attribute.
struct MatchTracking {
  std::vector<OutputColumn> numbers;  // an empty field is 0, and stands for no row
  std::vector<std::size_t> inputs;    // per number, the job input that it refers to
  bool are_row_counts = false;        // they count pre-aggregated rows; otherwise they are row ids to mark
  bool reads_output_rows = false;     // instead of the matched rows

  // In a chain, the last `joined_count` numbers identify a row of the earlier steps, and are marked by these rules.
  std::size_t joined_count = 0;
  bool marks_later_inputs = false;  // every input in the row but the first one present
  bool marks_first_input = false;   // the first input, if all inputs are in the row
};

enum class StageStrategy : std::uint8_t {
  SortMerge,      // shuffle by key range, and sort each partition
  Streaming,      // each chunk is a partition
  BroadcastJoin,  // chunks of the first input probe a hash table of the others
  JoinPipeline,   // the same with one hash table per step of a chain
};

/// A key column that a step of a JoinPipeline reads from an earlier input.
struct ProbeKey {
  ColumnRef field;
  KeyColumn key;
};

struct JoinStepPlan {
  JoinKind kind = JoinKind::Inner;
  std::vector<ProbeKey> key;  // empty in the first step, which uses the key of the first input
};

struct StagePlan {
  std::vector<StageInput> inputs;
  ReduceSpec reduce;
  std::vector<DiffColumn> compared;
  std::vector<JoinStepPlan> join_steps;  // for StageStrategy::JoinPipeline
  RowLayout layout;

  StageStrategy strategy = StageStrategy::SortMerge;
  std::uint64_t rows_per_chunk = kNoLimit;  // Top-N: only the first rows of each sorted chunk are output
  bool uses_runtime_filter = false;         // the second input's keys filter the first input before the shuffle
  bool is_core = false;      // it computes the job's join, aggregate or union; later stages only order rows
  bool is_retained = false;  // it stays materialized, and each stored field is addressable

  std::optional<Cardinality> validate;
  std::optional<std::uint64_t> max_row_count;

  std::vector<std::optional<std::size_t>> reported_inputs;  // per input, the job input that its statistics describe
  bool reports_matches = true;                              // otherwise only distinct keys are reported
  bool has_user_keys = false;                               // so it reports and warns about its keys
  bool counts_every_match = false;                          // a hash join must count the probes of each key
  bool suggests_from_inputs = false;  // match suggestions come from its pre-aggregated inputs, not from the tables
  std::vector<MatchTracking> match_tracking;

  /// Whether all rows must be counted and checked before the first is output.
  bool has_checks() const { return validate || max_row_count; }

  /// The prefix that is removed from the first key column.
  std::string_view get_key_prefix() const {
    return inputs[0].key.empty() ? std::string_view() : *inputs[0].key[0].prefix;
  }

  /// The size of the key's tail, which orders rows within a key group and is not compared for equality.
  std::uint32_t get_key_suffix_bytes() const { return reduce.asof ? sizeof(AsofValue) : 0; }
};

/// Stands in an intermediate result for a field whose input has no match.
inline constexpr std::string_view kNullPaddingText{&kNullPaddingByte, 1};

}  // namespace tenon
