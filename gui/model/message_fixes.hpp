// Turns the options that an engine message suggests into edits of the job.
#pragma once

#include "gui/model/document.hpp"
#include "host/io/error.hpp"

namespace tenon::gui {

struct MessageFix {
  QString label;
  Document::Edit edit;
};

/// Returns the input that `message` is about, by its index or its file.
std::optional<std::size_t> find_message_input(const Job& job, const Message& message);

/// Returns one fix per alternative that `message` names with its value. Empty if the user must choose the value.
std::vector<MessageFix> list_message_fixes(const Job& job, const Message& message);

}  // namespace tenon::gui
