// What a job computes, with every name and default resolved, and nothing about how it is executed.
//
// The binder builds Project(Limit(Sort(core))), where Sort and Limit are optional and the core is a Join, an Aggregate
// or a Union of filtered scans. A chain is a left-deep tree with one Join per step. In all expressions of a logical
// plan, ColumnRef::input is the index of a job input and ColumnRef::column that of a column of its table.
#pragma once

#include <optional>
#include <variant>

#include "host/engine/plan/schema.hpp"
#include "host/engine/plan/stage_plan.hpp"
#include "host/engine/report.hpp"

namespace tenon {

/// How the caller consumes a result.
enum class ResultMode : std::uint8_t {
  Stream,        // written once, in order
  CountOnly,     // counted and checked, but not written
  RandomAccess,  // retained, so that any range of rows can be fetched, sorted or saved later
};

/// One column of a join, grouping or sort key.
struct KeyExpression {
  OutputColumn source;
  KeyColumn key;  // the planner sets the column that it reads

  // For a sort column whose inputs have different formats: its name, and a format per job input in place of the key's.
  std::string name;
  std::vector<ValueFormat> input_formats;
};

using KeyExpressions = std::vector<KeyExpression>;

struct LogicalScan {
  SourceKind source = SourceKind::Table;
  std::size_t input = 0;
  Ragged ragged = Ragged::Pad;
  std::vector<ScanTypeCheck> checks;
  bool skips_matched_rows = false;
  bool skip_invalid = false;  // as in ScanSpec
};

/// Keeps the rows of a scan that satisfy all conditions.
struct LogicalFilter {
  std::vector<ScanFilter> conditions;
};

struct LogicalJoin {
  JoinKind kind = JoinKind::Inner;
  DuplicateMatchPolicy multiple = DuplicateMatchPolicy::All;
  bool match_nulls = false;
  bool is_chain_step = false;
  std::vector<KeyExpressions> keys;         // per child
  std::optional<AsofValue> asof_tolerance;  // set for an as-of join, whose time is each scan's first check
  std::optional<Cardinality> validate;
  std::vector<DiffColumn> compared;

  /// Per child of a diff that compares values, one for each of `compared`. Empty if it compares the fields' bytes.
  std::vector<KeyExpressions> compared_values;
};

/// Groups its children by key. The aggregate functions are the expressions that the nodes above it use.
struct LogicalAggregate {
  JoinKind kind = JoinKind::Full;    // which children a key must occur in
  std::vector<KeyExpressions> keys;  // per child; without key columns the result has exactly one row
  KeyColumnSpec distinct_key;        // how the distinct aggregates compare values
};

struct LogicalUnion {
  std::vector<KeyExpressions> keys;  // per child
  bool match_nulls = false;
  bool is_distinct = false;
  KeyExpressions distinct_columns;  // what makes rows equal if there are no keys
};

struct LogicalSort {
  KeyExpressions keys;
};

struct LogicalLimit {
  std::uint64_t row_count = 0;
};

struct LogicalProject {
  Schema schema;
};

struct LogicalNode {
  std::variant<LogicalScan, LogicalFilter, LogicalJoin, LogicalAggregate, LogicalUnion, LogicalSort, LogicalLimit,
               LogicalProject>
      operation;
  std::vector<LogicalNode> children;

  /// The operation, or null if it is of another type.
  template <class Operation>
  const Operation* get_if() const {
    return std::get_if<Operation>(&operation);
  }
};

template <class Operation>
LogicalNode make_parent_node(Operation operation, LogicalNode child) {
  LogicalNode node{std::move(operation)};
  node.children.push_back(std::move(child));
  return node;
}

/// Returns the scan of `node`, which is a scan or a filter above one.
inline LogicalScan& get_scan(LogicalNode& node) {
  return std::get<LogicalScan>(node.children.empty() ? node.operation : node.children[0].operation);
}

/// Appends the nodes under `node` that get_scan accepts, each filter in place of its scan. They come in input order.
inline void collect_scan_nodes(LogicalNode& node, std::vector<LogicalNode*>& nodes) {
  if (node.children.empty() || node.get_if<LogicalFilter>() != nullptr) return nodes.push_back(&node);
  for (LogicalNode& child : node.children) collect_scan_nodes(child, nodes);
}

struct LogicalPlan {
  LogicalNode root;
  Order order = Order::Input;  // of the core's rows, which a Sort keeps among equal keys
  bool has_header = false;
  std::string fill;                            // the text of a column whose input has no match
  std::optional<std::uint64_t> max_row_count;  // the job fails if the core has more rows
  std::vector<Message> warnings;
  std::vector<std::vector<ColumnFormat>> formats;  // per input, for the report

  const Schema& get_schema() const { return root.get_if<LogicalProject>()->schema; }
};

/// Whether a result row may lack the first input.
inline bool is_left_nullable(JoinKind kind) {
  return kind == JoinKind::Right || kind == JoinKind::Full || kind == JoinKind::Diff;
}

inline bool is_outer_join(JoinKind kind) { return kind == JoinKind::Left || is_left_nullable(kind); }

inline bool has_right_columns(JoinKind kind) { return kind != JoinKind::Semi && kind != JoinKind::Anti; }

}  // namespace tenon
