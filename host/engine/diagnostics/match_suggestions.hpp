// Suggests relaxed key comparisons, such as --ignore-case, that would match more rows or merge groups.
#pragma once

#include "host/engine/diagnostics/job_stats.hpp"

namespace tenon {

/// Records the suggestions for the keys of `stage`, whose inputs scan `tables`. Counts are exact if the tables are
/// small and `has_all_rows`, and otherwise estimated from a sample of each.
void find_match_suggestions(const StagePlan& stage, const Tables& tables, bool has_all_rows, CancellationToken cancel,
                            JobStats& stats);

}  // namespace tenon
