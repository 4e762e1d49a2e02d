// The app's label for each command-line option.
#pragma once

#include <QString>

#include "gui/common/combo_items.hpp"
#include "host/engine/enum_names.hpp"

namespace tenon::gui {

/// Maps an alias to its canonical option: "--no-header" to "--header".
QString get_canonical_option(const QString& option);

/// Returns the label of the option's control, or an empty string if it has none.
QString get_option_label(const QString& option);

/// Returns the label of one of an option's values, or `choice` itself if it has none.
QString get_choice_label(const QString& option, const QString& choice);

/// Returns "Uneven rows: Pad short rows" for --ragged pad. `value` is empty for a flag.
QString get_setting_label(const QString& option, const QString& value);

/// Returns the labelled choices that the engine's option table has for `option`.
ComboItems make_choice_items(const QString& option);
ComboItems make_choice_items(const QString& option, NameList choices);

/// Replaces each option in an engine message with its label.
QString replace_options_with_labels(QString sentence);

}  // namespace tenon::gui
