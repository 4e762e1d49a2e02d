// Infers job options from an inspection of the inputs.
#pragma once

#include "host/engine/inspect.hpp"

namespace tenon::gui {

/// Returns each column's name if it is unique, else its position.
std::vector<std::string> get_column_references(const Preview& preview);

/// Resolves `column` to an index into `references`.
std::optional<std::size_t> find_column_index(const std::vector<std::string>& references, const std::string& column);

/// Previews the inputs with the job's read options, and lists key candidates regardless of the job's keys.
Inspection inspect_inputs(const Job& job, const Control& control);

/// Returns the most likely job for the same inputs and read options.
Job infer_job(const Job& job, const Control& control);

/// Infers the keys that are missing or invalid, and a first aggregate for a group that has none.
Job complete_job(Job job, const Control& control);

}  // namespace tenon::gui
