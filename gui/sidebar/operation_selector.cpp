#include "gui/sidebar/operation_selector.hpp"

#include <QPushButton>

#include "gui/model/job_edits.hpp"

namespace tenon::gui {

QLayout* OperationSelector::build_layout() {
  QBoxLayout* bar = make_column({make_heading(tr("What to do"))});
  bar->addLayout(make_row({
      make_operation_button(Command::Join, tr("Join"), tr("Put rows that have the same key side by side")),
      make_operation_button(Command::Group, tr("Totals"), tr("One row per key, with sums, counts and more")),
      make_operation_button(Command::Union, tr("Stack"), tr("Put the rows of all tables under each other")),
  }));
  return bar;
}

QWidget* OperationSelector::make_operation_button(Command command, const QString& text, const QString& tip) {
  QPushButton* button = make_button(text, [this, command] {
    session_.get_document().edit([command](Job& job) { set_command(job, command); }, InferenceScope::Keys);
  });
  button->setObjectName(to_text(command));
  button->setToolTip(tip);
  button->setCheckable(true);
  button->setAutoExclusive(true);
  button->setMinimumWidth(40);
  controls_.on_refresh([this, button, command] { button->setChecked(get_job().command == command); });
  return button;
}

}  // namespace tenon::gui
