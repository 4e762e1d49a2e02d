#include "gui/sidebar/aggregate_editor.hpp"

#include <QLineEdit>

namespace tenon::gui {

QStringList AggregateEditor::get_layout_signature() const {
  QStringList signature = get_shown_names() << to_text(get_job().command);
  for (const Aggregate& aggregate : get_job().aggregates) {
    signature << to_option_text(aggregate.input) << to_text(aggregate.kind == AggregateKind::RowCount);
  }
  return signature;
}

QLayout* AggregateEditor::build_layout() {
  setVisible(get_job().command == Command::Group);
  QBoxLayout* editor = make_column({make_heading(tr("Calculate"))}, 5);
  for (std::size_t i = 0; i < get_job().aggregates.size(); ++i) editor->addLayout(make_aggregate_row(i));
  const auto add = [](Job& job) { job.aggregates.emplace_back(); };
  editor->addWidget(controls_.make_edit_button(Glyph::Add, tr("Add a calculation"), add), 0, Qt::AlignLeft);
  return editor;
}

QString AggregateEditor::get_kind_label(AggregateKind kind) {
  switch (kind) {
    case AggregateKind::RowCount: return tr("Count of rows");
    case AggregateKind::Sum: return tr("Sum");
    case AggregateKind::Mean: return tr("Average");
    case AggregateKind::Min: return tr("Smallest");
    case AggregateKind::Max: return tr("Largest");
    case AggregateKind::First: return tr("First");
    case AggregateKind::Last: return tr("Last");
    case AggregateKind::List: return tr("List");
    case AggregateKind::ListDistinct: return tr("List of distinct");
    case AggregateKind::CountDistinct: return tr("Count of distinct");
  }
  return {};
}

ComboItems AggregateEditor::get_kind_items() {
  ComboItems items;
  for (std::size_t i = 0; i < kNames<AggregateKind>.size(); ++i) {
    const auto kind = static_cast<AggregateKind>(i);
    items.add(get_kind_label(kind), to_option_text(kind));
  }
  return items;
}

QLayout* AggregateEditor::make_aggregate_row(std::size_t index) {
  const Aggregate& aggregate = get_job().aggregates[index];
  OptionBinding kind = bind_list_item(&Job::aggregates, index, &Aggregate::kind);
  kind.set = [index, set = kind.set](Job& job, const QString& text) {
    set(job, text);
    if (text.isEmpty()) job.aggregates[index].column.clear();
  };
  QBoxLayout* first = make_row({controls_.make_combo_box(kind, get_kind_items(), tr("Calculation"))}, 4);
  if (aggregate.kind != AggregateKind::RowCount) {
    const OptionBinding column = bind_list_item(&Job::aggregates, index, &Aggregate::column);
    first->addWidget(make_column_combo_box(column, aggregate.input.value_or(0), tr("Column to calculate from")));
  }
  const auto remove = [index](Job& job) { job.aggregates.erase(job.aggregates.begin() + static_cast<long>(index)); };
  QToolButton* remover = controls_.make_edit_button(Glyph::Close, tr("Remove this calculation"), remove);
  first->addWidget(remover);

  QBoxLayout* second = make_row({}, 4);
  if (get_job().inputs.size() > 1) second->addWidget(make_input_combo_box(index), 1);
  if (aggregate.kind != AggregateKind::RowCount) {
    const OptionBinding name = bind_list_item(&Job::aggregates, index, &Aggregate::name);
    second->addWidget(controls_.make_line_edit(name, tr("Name (optional)"), tr("Name of the calculated column")), 1);
  }
  second->setContentsMargins(0, 0, remover->sizeHint().width() + 4, 4);
  QBoxLayout* both = make_column({}, 4);
  both->addLayout(first);
  both->addLayout(second);
  return both;
}

QWidget* AggregateEditor::make_input_combo_box(std::size_t index) {
  ComboItems inputs{{tr("in each table"), {}}};
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) inputs.add(tr("in %1").arg(get_input_name(i)), to_text(i));
  return controls_.make_combo_box(bind_list_item(&Job::aggregates, index, &Aggregate::input), inputs,
                                  tr("Table to calculate in"));
}

}  // namespace tenon::gui
