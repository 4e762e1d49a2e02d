// The editor for --where conditions.
#pragma once

#include "gui/controls/control_factory.hpp"

namespace tenon::gui {

/// Returns the conditions of `input`, or the job-wide conditions if `input` is not set.
std::vector<Condition>& get_conditions(Job& job, std::optional<std::size_t> input);
const std::vector<Condition>& get_conditions(const Job& job, std::optional<std::size_t> input);

QWidget* make_filter_editor(ControlFactory& controls, const Job& job, std::optional<std::size_t> input,
                            const ControlFactory::ItemProvider& columns);

}  // namespace tenon::gui
