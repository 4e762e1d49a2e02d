#include "host/engine/planner/open_inputs.hpp"

#include <algorithm>

#include "host/engine/common/pipeline.hpp"
#include "host/engine/common/resource_limits.hpp"
#include "host/engine/planner/column_pruning.hpp"
#include "host/engine/planner/name_resolution.hpp"
#include "host/engine/planner/output_types.hpp"
#include "host/engine/planner/total_rows.hpp"
#include "host/io/column_names.hpp"

namespace tenon {
namespace {

/// The memory that plans take per input column, without its name. Measured on a join with --sort.
constexpr std::uint64_t kPlanBytesPerColumn = 450;

/// Adds what a result column's name says about one input: INPUT.COLUMN names a column of it, and any other name may.
void add_result_column_hint(const Job& job, const std::string& column, const std::string& name, std::size_t input,
                            SniffHints& hints) {
  for (const std::string& prefix : {name + ".", std::to_string(input + 1) + "."}) {
    if (!column.starts_with(prefix) || column.ends_with(".*")) continue;
    hints.optional_names.push_back(column.substr(prefix.size()));
    hints.is_authoritative |= !io::is_position(hints.optional_names.back()) && job.command != Command::Group;
  }
  hints.optional_names.push_back(column);
}

SniffHints make_sniff_hints(const Job& job, const std::string& name, std::size_t index) {
  const Input& input = job.inputs[index];
  SniffHints hints{.keys = input.keys};
  if (job.is_chain() && index == 0) {
    for (const std::string& key : job.inputs[1].chain_keys) {
      SniffHints key_hints;
      add_result_column_hint(job, key, name, index, key_hints);
      hints.keys.push_back(key_hints.optional_names[0]);
    }
  }
  hints.keys_by_position = !hints.keys.empty() && std::ranges::all_of(hints.keys, io::is_position);
  hints.is_filtered = !input.where.empty() || !job.where.empty();
  if (!input.asof.empty()) hints.names.push_back(input.asof);
  for (const Condition& condition : input.where) hints.names.push_back(condition.column);
  for (const Condition& condition : job.where) hints.optional_names.push_back(condition.column);
  hints.aggregated_columns = list_aggregated_columns(job, index);
  hints.names.append_range(hints.aggregated_columns);
  hints.is_authoritative = job.inputs.size() == 1 && job.command != Command::Group;
  const auto add_hint = [&](const std::string& column) { add_result_column_hint(job, column, name, index, hints); };
  for (std::size_t step = index + 1; job.is_chain() && step < job.inputs.size(); ++step)
    std::ranges::for_each(job.inputs[step].chain_keys, add_hint);
  std::ranges::for_each(get_selections(job), add_hint, &Selection::column);
  std::ranges::for_each(job.sort, add_hint, &SortColumn::column);
  return hints;
}

std::shared_ptr<Table> open_input(const Job& job, const std::vector<std::string>& names, std::size_t index,
                                  const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancel,
                                  ReadScope scope, ResultMode mode) {
  const Input& input = job.inputs[index];
  try {
    SniffHints hints = make_sniff_hints(job, names[index], index);
    hints.escapes_strings = needs_string_escapes(job, mode);
    if (scope != ReadScope::All) hints.used_columns = get_referenced_columns(job, names, index);
    return std::make_shared<Table>(open_table(input.path, input.read, hints, spill_context, cancel, scope));
  } catch (const Error& error) {
    Message message = error.message();
    message.input = index;
    throw Error(error.status(), std::move(message));
  }
}

}  // namespace

Tables open_tables(const Job& job, const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancel,
                   ReadScope scope, ResultMode mode) {
  const std::vector<std::string> names = get_input_names(job);
  std::vector<std::shared_ptr<Table>> tables(job.inputs.size());
  const auto open = [&](WorkItem item) {
    tables[item.index] = open_input(job, names, item.index, spill_context, cancel, scope, mode);
  };
  run_pipeline(tables.size(), std::min<std::uint32_t>(get_thread_count(job.resources), 16), cancel,
               {{PipelineStep::Parallel, open}});
  for (const std::shared_ptr<Table>& table : tables) {
    for (const std::string& name : table->columns) spill_context->column_bytes += kPlanBytesPerColumn + 8 * name.size();
  }
  Tables opened(tables.begin(), tables.end());
  const bool is_small = get_total_bytes(opened) <= kMaxWarningSearchBytes;
  for (std::size_t input = 0; input < tables.size(); ++input) {
    const bool searches_whole = is_small || job.inputs[input].read.total_rows != TotalRows::Keep;
    find_total_rows(job, input, *tables[input], tables[input]->files, searches_whole, *spill_context, cancel);
  }
  return opened;
}

std::shared_ptr<const Table> open_whole_table(const Job& job, std::size_t input,
                                              const std::shared_ptr<SpillContext>& spill_context,
                                              CancellationToken cancel) {
  const std::shared_ptr<Table> table =
      open_input(job, get_input_names(job), input, spill_context, cancel, ReadScope::All, ResultMode::RandomAccess);
  find_total_rows(job, input, *table, table->files, true, *spill_context, cancel);
  return table;
}

std::uint64_t get_total_bytes(const Tables& tables) {
  std::uint64_t bytes = 0;
  for (const std::shared_ptr<const Table>& table : tables) bytes += table->get_data_size();
  return bytes;
}

bool is_column_read(const Table& table, std::size_t column) {
  return std::ranges::none_of(
      table.files, [&](const TableFile& file) { return file.field_index_by_column[column] == kUnreadField; });
}

bool are_all_columns_read(const Table& table) {
  return std::ranges::none_of(table.files, [](const TableFile& file) {
    return std::ranges::contains(file.field_index_by_column, kUnreadField);
  });
}

}  // namespace tenon
