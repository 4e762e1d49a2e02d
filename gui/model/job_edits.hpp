// Job edits that keep dependent options consistent.
#pragma once

#include "host/engine/inspect.hpp"

namespace tenon::gui {

bool is_asof(const Job& job);

/// True if the job cannot run without keys.
bool needs_keys(const Job& job);

bool can_be_chain(const Job& job);

/// Returns the kind of the whole job as the binder resolves it; a step of a chain may override it.
JoinKind get_join_kind(const Job& job);

/// Returns the join kinds that the job's command and input count allow.
std::vector<JoinKind> get_allowed_kinds(const Job& job);

void reset_invalid_kind(Job& job);

/// Not meaningful for a chain, where each step has its own key.
std::size_t get_key_column_count(const Job& job);

void set_kind(Job& job, JoinKind kind);

/// Resets only the options that `command` does not accept, and those that name result columns.
void set_command(Job& job, Command command);
void set_chain(Job& job, bool chain);

/// An empty `column` turns the as-of join off.
void set_asof(Job& job, std::size_t input, const std::string& column);
void use_key_candidate(Job& job, const KeyCandidate& candidate);
void apply_match_suggestion(Job& job, const MatchSuggestion& suggestion);

/// True for a workbook or Parquet output.
bool has_typed_columns(const OutputOptions& output);

/// Removes the list items whose column is not yet chosen, and the options that the document keeps while they do not
/// apply, such as the ignored columns of a diff under another join kind.
Job make_runnable_job(Job job);
void clear_keys(Job& job);

/// Also updates the column references that are qualified with the input's name.
void rename_input(Job& job, std::size_t input, const std::string& name);
void remove_input(Job& job, std::size_t input);
void swap_inputs(Job& job, std::size_t first, std::size_t second);

}  // namespace tenon::gui
