// The text of --explain.
#pragma once

#include "host/engine/plan/logical_plan.hpp"
#include "host/engine/plan/physical_plan.hpp"

namespace tenon {

/// The logical tree, and then each stage in the order of execution. Row counts are estimated from samples of `tables`.
std::string format_plan(const LogicalPlan& logical, const PhysicalPlan& plan, const Tables& tables,
                        const std::vector<std::string>& input_names);

}  // namespace tenon
