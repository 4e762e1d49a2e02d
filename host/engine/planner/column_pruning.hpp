// Column pruning from the job's options alone, before any input is opened.
#pragma once

#include "host/engine/job.hpp"

namespace tenon {

/// Returns a case-insensitive superset of the column names of `input` that the job reads, or nullopt if it may read any
/// column. `names` are the names of the job's inputs.
std::optional<std::vector<std::string>> get_referenced_columns(const Job& job, const std::vector<std::string>& names,
                                                               std::size_t input);

}  // namespace tenon
