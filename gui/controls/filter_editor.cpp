#include "gui/controls/filter_editor.hpp"

#include <QCheckBox>
#include <QLineEdit>

#include "gui/common/option_labels.hpp"

namespace tenon::gui {
namespace {

template <class T>
OptionBinding bind_condition(std::optional<std::size_t> input, std::size_t index, T Condition::* member) {
  return bind_value(get_list_option(&Job::where), input,
                    [=](auto& job) -> auto& { return get_conditions(job, input).at(index).*member; });
}

QLayout* make_condition_row(ControlFactory& controls, std::optional<std::size_t> input, std::size_t index,
                            const ControlFactory::ItemProvider& columns) {
  ComboBox* column =
      controls.make_combo_box(bind_condition(input, index, &Condition::column), columns, Localization::tr("Column"));
  column->setPlaceholderText(Localization::tr("Column"));
  ComboBox* test = controls.make_combo_box(bind_condition(input, index, &Condition::negated),
                                           ComboItems{{"=", {}}, {"≠", "yes"}}, Localization::tr("Comparison"));
  test->setFixedWidth(52);
  QLineEdit* text = controls.make_line_edit(bind_condition(input, index, &Condition::text), Localization::tr("empty"),
                                            Localization::tr("Text"));
  const auto remove = [=](Job& job) {
    auto& conditions = get_conditions(job, input);
    conditions.erase(conditions.begin() + static_cast<long>(index));
  };
  QBoxLayout* row = make_row(
      {column, test, text, controls.make_edit_button(Glyph::Close, Localization::tr("Remove this condition"), remove)},
      4);
  row->setStretch(0, 3);
  row->setStretch(2, 2);
  return row;
}

QCheckBox* make_all_inputs_check_box(ControlFactory& controls, std::size_t index) {
  QCheckBox* box = controls.make_check_box(bind_condition({}, index, &Condition::all_inputs));
  box->setObjectName("all inputs");
  box->setText(Localization::tr("In every table that has the column"));
  box->setAccessibleName(box->text());
  return box;
}

}  // namespace

std::vector<Condition>& get_conditions(Job& job, std::optional<std::size_t> input) {
  return input ? job.inputs.at(*input).where : job.where;
}

const std::vector<Condition>& get_conditions(const Job& job, std::optional<std::size_t> input) {
  return input ? job.inputs.at(*input).where : job.where;
}

QWidget* make_filter_editor(ControlFactory& controls, const Job& job, std::optional<std::size_t> input,
                            const ControlFactory::ItemProvider& columns) {
  const std::size_t count = get_conditions(job, input).size();
  QBoxLayout* list = make_column({}, 4);
  if (count > 0) list->addWidget(make_label(get_option_label("--where")));
  for (std::size_t i = 0; i < count; ++i) {
    list->addLayout(make_condition_row(controls, input, i, columns));
    if (!input && job.inputs.size() > 1) list->addWidget(make_all_inputs_check_box(controls, i));
  }
  const auto add = [input](Job& edited) { get_conditions(edited, input).emplace_back(); };
  list->addWidget(controls.make_edit_button(Glyph::Add, Localization::tr("Add a condition on rows"), add), 0,
                  Qt::AlignLeft);
  return make_container(list);
}

}  // namespace tenon::gui
