#include "gui/model/job_inference.hpp"

#include <algorithm>
#include <unordered_map>

#include "gui/model/job_edits.hpp"
#include "host/io/table.hpp"

namespace tenon::gui {
namespace {

Job make_keyless_job(const std::vector<Input>& inputs) {
  Job job;
  for (const Input& input : inputs) {
    job.inputs.push_back({.path = input.path,
                          .name = input.name,
                          .read = input.read,
                          .dates = input.dates,
                          .thousands = input.thousands,
                          .decimal_comma = input.decimal_comma});
  }
  return job;
}

bool has_columns(const Preview& preview, const std::vector<std::string>& columns) {
  const auto references = get_column_references(preview);
  return !columns.empty() && std::ranges::all_of(columns, [&](const auto& column) {
    return find_column_index(references, column).has_value();
  });
}

/// Keeps the keys that still resolve, and takes the others from the best candidate that agrees with them.
void infer_missing_keys(Job& job, const Inspection& inspected) {
  std::vector<std::size_t> keyless;
  for (std::size_t i = job.is_chain() ? 1 : 0; i < job.inputs.size(); ++i) {
    if (!has_columns(inspected.inputs[i], job.inputs[i].keys)) keyless.push_back(i);
  }
  if (keyless.empty()) return;
  const auto is_usable = [&](const KeyCandidate& candidate) {
    if (candidate.overlap == 0) return false;
    if (job.is_chain() ? candidate.chain_keys.empty() : !candidate.chain_keys.empty() && !can_be_chain(job))
      return false;
    for (std::size_t i = candidate.chain_keys.empty() ? 0 : 1; i < job.inputs.size(); ++i) {
      if (!std::ranges::binary_search(keyless, i) && job.inputs[i].keys != candidate.keys[i]) return false;
    }
    return true;
  };
  if (const auto found = std::ranges::find_if(inspected.keys, is_usable); found != inspected.keys.end()) {
    if (!job.is_chain()) return use_key_candidate(job, *found);
    for (const std::size_t i : keyless) {
      job.inputs[i].keys = found->keys[i];
      job.inputs[i].chain_keys = found->chain_keys[i];
    }
    return;
  }
  for (const std::size_t i : keyless) {
    Input& input = job.inputs[i];
    input.keys = has_columns(inspected.inputs[i], job.inputs[0].keys) ? job.inputs[0].keys : std::vector<std::string>{};
    if (job.is_chain()) input.chain_keys = {""};
    input.keys.resize(job.is_chain() ? 1 : get_key_column_count(job));
  }
}

/// Sums the last numeric column, or counts rows, grouped by the text column with the fewest distinct values.
void infer_aggregates(Job& job, const Inspection& inspected) {
  const auto& columns = inspected.inputs[0].columns;
  const auto references = get_column_references(inspected.inputs[0]);
  std::optional<std::size_t> label;
  std::optional<std::size_t> amount;
  for (std::size_t c = 0; c < columns.size() && c < 100; ++c) {
    const auto has_column = [&](const Preview& preview) { return has_columns(preview, {references[c]}); };
    if (!std::ranges::all_of(inspected.inputs, has_column)) continue;
    if (columns[c].kind == "text" && (!label || columns[c].distinct < columns[*label].distinct)) label = c;
    if (columns[c].kind.ends_with("number") && std::ranges::count(job.inputs[0].keys, references[c]) == 0) amount = c;
  }
  if (label && get_key_column_count(job) == 0) {
    for (Input& input : job.inputs) input.keys = {references[*label]};
  }
  job.aggregates = {amount ? Aggregate{AggregateKind::Sum, references[*amount]} : Aggregate{}};
}

}  // namespace

std::vector<std::string> get_column_references(const Preview& preview) {
  std::unordered_map<std::string_view, int> uses;
  for (const ColumnProfile& column : preview.columns) ++uses[column.name];
  std::vector<std::string> references;
  references.reserve(preview.columns.size());
  for (const ColumnProfile& column : preview.columns) {
    const bool by_name = preview.has_header && uses[column.name] == 1;
    references.push_back(by_name ? column.name : std::to_string(references.size() + 1));
  }
  return references;
}

std::optional<std::size_t> find_column_index(const std::vector<std::string>& references, const std::string& column) {
  try {
    return column.empty() ? std::nullopt : find_column(references, true, column, "");
  } catch (const Error&) {
    return std::nullopt;  // ambiguous, which the run reports
  }
}

Inspection inspect_inputs(const Job& job, const Control& control) {
  Job plain = job;
  plain.inputs = make_keyless_job(job.inputs).inputs;
  Inspection inspected = inspect(plain, control);
  Job keyed = make_keyless_job(job.inputs);
  for (std::size_t i = 0; i < job.inputs.size(); ++i) {
    keyed.inputs[i].keys = job.inputs[i].keys;
    std::erase(keyed.inputs[i].keys, "");
  }
  const auto changes = [&](const Input& input) { return !input.keys.empty() && keys_affect_sniffing(input, control); };
  if (std::ranges::none_of(keyed.inputs, changes)) return inspected;
  // Keeps header_assumed from the keyless pass, so that the hint is still shown.
  auto previews = inspect(keyed, control).inputs;
  for (std::size_t i = 0; i < previews.size(); ++i) {
    if (previews[i].columns.empty()) continue;
    previews[i].header_assumed = inspected.inputs[i].header_assumed;
    inspected.inputs[i] = std::move(previews[i]);
  }
  return inspected;
}

Job infer_job(const Job& job, const Control& control) {
  Job plain = make_keyless_job(job.inputs);
  plain.resources = job.resources;
  if (job.inputs.empty()) return plain;
  const Inspection inspected = propose(plain, control);
  if (inspected.job.command == Command::Join) return inspected.job;
  if (job.inputs.size() == 1) plain.inputs = inspected.job.inputs;
  // Tables of different widths are more likely meant for a join than a union, even if no key was found.
  const auto has_same_width = [&](const Preview& preview) {
    return preview.columns.size() == inspected.inputs[0].columns.size();
  };
  return job.inputs.size() > 1 && std::ranges::all_of(inspected.inputs, has_same_width) ? inspected.job : plain;
}

Job complete_job(Job job, const Control& control) {
  const Inspection inspected = inspect_inputs(job, control);
  if (job.inputs.empty() || std::ranges::any_of(inspected.inputs, [](const Preview& p) { return p.columns.empty(); })) {
    return job;
  }
  reset_invalid_kind(job);
  if (job.command == Command::Group && job.aggregates.empty()) infer_aggregates(job, inspected);
  if (get_key_column_count(job) > 0 || (needs_keys(job) && job.inputs.size() > 1)) infer_missing_keys(job, inspected);
  return job;
}

}  // namespace tenon::gui
