// Binds the parts of a job that concern one input: its columns, filters, key and value formats.
#pragma once

#include <optional>

#include "host/engine/job.hpp"
#include "host/engine/plan/logical_plan.hpp"
#include "host/io/column_names.hpp"

namespace tenon {

inline bool has_keys(const Job& job) { return !job.inputs.back().keys.empty(); }

/// How the options say that an input writes its nulls, numbers and dates.
ValueFormat get_value_format(const Input& input);

/// How the job compares a key column of the given format.
KeyColumn make_key_column(const Job& job, CopyOnWrite<ValueFormat> value_format);

/// The job and the table must outlive it.
class InputBinder {
 public:
  InputBinder(const Job& job, std::size_t index, const Table& table)
      : job_(job), index_(static_cast<std::uint32_t>(index)), table_(table), finder_(table.columns) {}

  const Table& get_table() const { return table_; }
  ValueFormat get_format() const { return get_value_format(job_.inputs[index_]); }

  /// The index of a column given by name or position.
  std::optional<std::uint32_t> find_column(const std::string& column) const;

  /// The same, or a usage error that lists the input's columns.
  std::uint32_t resolve_column(const std::string& column) const;

  std::vector<Column> bind_columns() const;

  /// Returns the scan of this input, below a filter if the job has conditions on it.
  LogicalNode bind_scan() const;

  KeyExpressions bind_key() const;

 private:
  const Job& job_;
  std::uint32_t index_;
  const Table& table_;
  mutable io::ColumnFinder finder_;
};

}  // namespace tenon
