#include "gui/model/job_edits.hpp"

#include <algorithm>
#include <utility>

#include "gui/model/option_text.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/io/output.hpp"

namespace tenon::gui {

bool is_asof(const Job& job) {
  return std::ranges::any_of(job.inputs, [](const Input& input) { return !input.asof.empty(); });
}

bool needs_keys(const Job& job) { return job.command == Command::Join && job.kind != JoinKind::Cross && !is_asof(job); }

bool can_be_chain(const Job& job) { return job.command == Command::Join && job.inputs.size() > 2; }

JoinKind get_join_kind(const Job& job) { return job.inputs.empty() ? JoinKind{} : resolve_join_kind(job, 0); }

std::vector<JoinKind> get_allowed_kinds(const Job& job) {
  using enum JoinKind;
  if (job.command == Command::Union) return {};
  if (job.command == Command::Group) return {Full, Left, Inner};
  if (is_asof(job)) return {Left, Inner};
  if (job.is_chain()) return {Inner, Left, Right, Full, Semi, Anti};
  if (job.inputs.size() > 2) return {Inner, Left, Right, Full, Semi, Anti, Cross};
  return {Inner, Left, Right, Full, Semi, Anti, Cross, Diff};
}

void reset_invalid_kind(Job& job) {
  if (std::ranges::count(get_allowed_kinds(job), get_join_kind(job)) == 0) job.kind.reset();
}

std::size_t get_key_column_count(const Job& job) {
  std::size_t parts = 0;
  for (const Input& input : job.inputs) parts = std::max(parts, input.keys.size());
  return parts;
}

void clear_keys(Job& job) {
  for (Input& input : job.inputs) {
    input.keys.clear();
    input.chain_keys.clear();
  }
}

void set_kind(Job& job, JoinKind kind) {
  if (kind == get_join_kind(job)) return;
  job.kind = kind;
  if (kind == JoinKind::Cross || kind == JoinKind::Diff) job.multiple = DuplicateMatchPolicy::All;
  if (kind != JoinKind::Cross) return;
  clear_keys(job);
  job.validate.reset();
}

void set_command(Job& job, Command command) {
  if (command == job.command) return;
  // Keys would reorder a union's rows, which a user who has just selected it rarely expects.
  if (job.is_chain() || command == Command::Union) clear_keys(job);
  job.command = command;
  for (const JobOption* option : get_job_options()) {
    if (option->applies_to(command) || !option->is_set(job)) continue;
    for (const OptionMember& member : option->members) {
      for (std::size_t i = 0; i < member.count_instances(job); ++i)
        member.visit(job, i, []<class T>(T& value) { value = T{}; });
    }
  }
  // These name result columns, which the new command does not have.
  job.select.clear();
  job.sort.clear();
  job.output.type_requests.clear();
  job.output.row_template.reset();
  if (command == Command::Union && job.order != Order::Input) job.order.reset();
}

void set_chain(Job& job, bool chain) {
  if (chain == job.is_chain()) return;
  if (!chain) return clear_keys(job);
  const std::string first = get_input_names(job).front() + ".";
  const std::vector<std::string> first_keys = std::exchange(job.inputs.front().keys, {});
  for (std::size_t i = 1; i < job.inputs.size(); ++i) {
    Input& input = job.inputs[i];
    for (const std::string& key : first_keys) input.chain_keys.push_back(key.empty() ? key : first + key);
    input.chain_keys.resize(std::max<std::size_t>(1, first_keys.size()));
    input.keys.resize(input.chain_keys.size());
  }
  job.order.reset();
  reset_invalid_kind(job);
}

void set_asof(Job& job, std::size_t input, const std::string& column) {
  job.inputs.at(input).asof = column;
  if (column.empty()) {
    for (Input& each : job.inputs) each.asof.clear();
    job.tolerance.reset();
  } else {
    job.multiple = DuplicateMatchPolicy::All;
    reset_invalid_kind(job);
  }
}

void use_key_candidate(Job& job, const KeyCandidate& candidate) {
  apply_key_candidate(job, candidate);
  if (job.is_chain()) job.order.reset();
  reset_invalid_kind(job);
}

void apply_match_suggestion(Job& job, const MatchSuggestion& suggestion) {
  for (const QString& name : to_qstring(suggestion.option).split(u' ')) {
    const JobOption* option = find_job_option(name.toStdString());
    if (option != nullptr && option->is_flag()) apply_option(job, *option, {});
  }
  for (std::size_t i = 0; i < std::min(suggestion.dates.size(), job.inputs.size()); ++i) {
    job.inputs[i].dates = parse_enum<DateOrder>(suggestion.dates[i]).value_or(DateOrder::None);
  }
}

bool has_typed_columns(const OutputOptions& output) {
  if (output.row_template) return false;
  const Format format = get_output_format(output);
  return format == Format::Xlsx || format == Format::Parquet;
}

Job make_runnable_job(Job job) {
  const auto is_incomplete = [](const auto& item) { return item.column.empty(); };
  std::erase_if(job.where, is_incomplete);
  std::erase_if(job.sort, is_incomplete);
  std::erase_if(job.select, is_incomplete);
  std::erase_if(job.aggregates,
                [&](const Aggregate& a) { return a.kind != AggregateKind::RowCount && is_incomplete(a); });
  for (Input& input : job.inputs) {
    std::erase_if(input.where, is_incomplete);
    if (!job.is_chain()) input.kind.reset();
  }
  std::erase_if(job.ignore_columns,
                [&](const std::string& name) { return name.empty() || job.kind != JoinKind::Diff; });
  if (!has_typed_columns(job.output)) job.output.type_requests.clear();
  return job;
}

void rename_input(Job& job, std::size_t input, const std::string& name) {
  const std::string before = get_input_names(job).at(input) + ".";
  job.inputs[input].name = name;
  const std::string after = get_input_names(job)[input] + ".";
  const auto update_prefix = [&](std::string& column) {
    if (column.starts_with(before)) column.replace(0, before.size(), after);
  };
  for (Selection& selection : job.select) update_prefix(selection.column);
  for (SortColumn& sort : job.sort) update_prefix(sort.column);
  for (Input& each : job.inputs) std::ranges::for_each(each.chain_keys, update_prefix);
}

void remove_input(Job& job, std::size_t input) {
  const std::string prefix = get_input_names(job).at(input) + ".";
  const auto has_prefix = [&](const auto& item) { return item.column.starts_with(prefix); };
  std::erase_if(job.select, has_prefix);
  std::erase_if(job.sort, has_prefix);
  std::erase_if(job.aggregates, [&](const Aggregate& aggregate) { return aggregate.input == input; });
  for (Aggregate& aggregate : job.aggregates) {
    if (aggregate.input > input) --*aggregate.input;
  }
  if (job.is_chain() && (input == 0 || job.inputs.size() <= 3)) clear_keys(job);
  job.inputs.erase(job.inputs.begin() + static_cast<std::ptrdiff_t>(input));
  if (job.inputs.empty()) {
    job = {.resources = job.resources};
  } else {
    job.inputs[0].kind.reset();
  }
}

void swap_inputs(Job& job, std::size_t first, std::size_t second) {
  if (job.is_chain()) clear_keys(job);
  std::swap(job.inputs.at(first), job.inputs.at(second));
  job.inputs[0].kind.reset();  // no step joins the first input
  for (Aggregate& aggregate : job.aggregates) {
    if (aggregate.input == first || aggregate.input == second) aggregate.input = first + second - *aggregate.input;
  }
}

}  // namespace tenon::gui
