#include "gui/sidebar/key_editor.hpp"

#include <QCheckBox>
#include <QGridLayout>
#include <QMenu>

#include "gui/model/job_edits.hpp"

namespace tenon::gui {
namespace {

using KeyList = std::vector<std::string> Input::*;

OptionBinding bind_key_column(std::size_t input, KeyList list, std::size_t part) {
  const auto get = [=](const Job& job) {
    const auto& keys = job.inputs.at(input).*list;
    return part < keys.size() ? to_qstring(keys[part]) : QString();
  };
  const auto set = [=](Job& job, const QString& column) {
    auto& keys = job.inputs.at(input).*list;
    keys.resize(std::max(keys.size(), part + 1));
    keys[part] = column.toStdString();
    if (job.is_chain()) return;
    const std::size_t parts = get_key_column_count(job);
    for (std::size_t i = 0; i < job.inputs.size(); ++i) {
      job.inputs[i].keys.resize(parts);
      // Inputs without a control use the first input's key.
      if (i >= kMaxShownInputs && input == 0) job.inputs[i].keys[part] = keys[part];
    }
  };
  return {list == &Input::keys ? "--on" : "chain", input, get, set};
}

void remove_key_column(Input& input, std::size_t part) {
  for (const KeyList list : {&Input::keys, &Input::chain_keys}) {
    if (part < (input.*list).size()) (input.*list).erase((input.*list).begin() + static_cast<long>(part));
  }
}

QGridLayout* make_key_grid() {
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(4);
  grid->setVerticalSpacing(5);
  grid->setColumnStretch(0, 2);
  grid->setColumnStretch(1, 3);
  return grid;
}

void add_connective(QGridLayout& grid, const QString& text) {
  auto* label = new ElidedLabel(TextEmphasis::Muted);
  label->set_text(text);
  grid.addWidget(label, grid.rowCount(), 0, 1, 3);
}

}  // namespace

QStringList KeyEditor::get_layout_signature() const {
  QStringList signature = get_shown_names() << to_text(get_job().command) << to_text(get_job().is_chain());
  signature << to_text(needs_keys(get_job())) << to_text(get_job().kind == JoinKind::Cross)
            << to_text(get_job().inputs.size() > 2);
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) signature << to_text(get_job().inputs[i].keys.size());
  return signature;
}

QLayout* KeyEditor::build_layout() {
  QBoxLayout* editor = make_column({}, 5);
  editor->addLayout(make_title());
  if (get_job().kind == JoinKind::Cross) {
    editor->addWidget(
        make_paragraph(tr("Every row is paired with every other, so there is no key."), TextEmphasis::Muted));
    return editor;
  }
  editor->addLayout(get_job().is_chain() ? make_chain() : make_shared_key());
  if (get_job().is_chain() || can_be_chain(get_job())) {
    const OptionBinding chain{"chained",
                              {},
                              [](const Job& job) { return to_option_text(job.is_chain()); },
                              [](Job& job, const QString& on) { set_chain(job, !on.isEmpty()); },
                              InferenceScope::Keys};
    QCheckBox* box = controls_.make_check_box(chain, tr("Join the tables one after another, each by a key of its own"));
    box->setText(tr("A different key for each table"));
    editor->addWidget(box);
  }
  if (get_key_column_count(get_job()) > 0) {
    editor->addWidget(controls_.make_check_box(bind_option(&Job::ignore_case), tr("Oslo matches OSLO")));
    editor->addWidget(controls_.make_check_box(bind_option(&Job::numeric), tr("7 matches 007 and 7.0")));
  }
  return editor;
}

QLayout* KeyEditor::make_title() {
  const Command command = get_job().command;
  const QString title = command == Command::Join    ? tr("Match on")
                        : command == Command::Group ? tr("One row for each")
                                                    : tr("Order by key");
  QBoxLayout* row = make_row({make_heading(title), nullptr});
  if (command != Command::Join || get_job().inputs.size() < 2 || get_job().kind == JoinKind::Cross) return row;
  QToolButton* candidates_button =
      make_menu_button(Glyph::Down, tr("Likely keys"), [this](QMenu& menu) { fill_candidate_menu(menu); });
  candidates_button->setObjectName("likely keys");
  controls_.on_refresh(
      [this, candidates_button] { candidates_button->setEnabled(!session_.get_key_candidates().empty()); });
  row->addWidget(candidates_button);
  return row;
}

QString KeyEditor::format_candidate(const KeyCandidate& candidate) const {
  const bool chain = !candidate.chain_keys.empty();
  const auto listed = [](const std::vector<std::string>& keys, const ComboItems& known) {
    QStringList labels;
    for (const std::string& key : keys)
      labels += known.labels.value(known.values.indexOf(to_qstring(key)), format_cell(key));
    return labels.join(", ");
  };
  QStringList sides;
  for (std::size_t i = chain ? 1 : 0; i < get_shown_input_count(); ++i) {
    const QString own =
        listed(candidate.keys[i], session_.get_preview(i) != nullptr ? session_.get_preview(i)->columns : ComboItems{});
    sides += chain ? listed(candidate.chain_keys[i], {}) + " = " + own : own;
  }
  return sides.join(chain ? "; " : " = ");
}

void KeyEditor::fill_candidate_menu(QMenu& menu) {
  for (const KeyCandidate& candidate : session_.get_key_candidates()) {
    QString match_text = candidate.overlap == 0 ? tr("no match in the sample")
                                                : tr("about %1% match").arg(qRound(candidate.overlap * 100));
    if (candidate.is_many_to_many) {
      match_text = tr("%1, multiplies rows").arg(match_text);
    } else if (!candidate.is_good && candidate.overlap > 0) {
      match_text = tr("%1, perhaps by chance").arg(match_text);
    }
    menu.addAction(
        escape_mnemonics(format_candidate(candidate).left(120)) + u'\t' + match_text, this,
        [this, candidate] { session_.get_document().edit([&](Job& job) { use_key_candidate(job, candidate); }); });
  }
}

void KeyEditor::add_key_row(QGridLayout& grid, std::size_t input, const OptionBinding& binding, QWidget* tool) {
  const int row = grid.rowCount();
  grid.addWidget(make_input_label(input, get_input_name(input)), row, 0);
  grid.addWidget(make_column_combo_box(binding, input, tr("Key column of %1").arg(get_input_name(input))), row, 1);
  if (tool != nullptr) grid.addWidget(tool, row, 2);
}

QLayout* KeyEditor::make_shared_key() {
  QGridLayout* grid = make_key_grid();
  const std::size_t min_column_count = needs_keys(get_job()) ? 1 : 0;
  const std::size_t parts = std::max(get_key_column_count(get_job()), min_column_count);
  for (std::size_t part = 0; part < parts; ++part) {
    if (part > 0) add_connective(*grid, tr("and"));
    const auto drop = [part](Job& job) {
      for (Input& input : job.inputs) remove_key_column(input, part);
    };
    for (std::size_t i = 0; i < get_shown_input_count(); ++i) {
      QWidget* tool = i == 0 && parts > min_column_count
                          ? controls_.make_edit_button(Glyph::Close, tr("Remove this key column"), drop)
                          : nullptr;
      add_key_row(*grid, i, bind_key_column(i, &Input::keys, part), tool);
    }
  }
  const auto add = [parts](Job& job) {
    for (Input& input : job.inputs) input.keys.resize(parts + 1);
  };
  grid->addWidget(controls_.make_edit_button(Glyph::Add, tr("Add a key column"), add), grid->rowCount(), 0, 1, 3,
                  Qt::AlignLeft);
  return grid;
}

QLayout* KeyEditor::make_chain() {
  QGridLayout* grid = make_key_grid();
  for (std::size_t step = 1; step < get_shown_input_count(); ++step) add_step(*grid, step);
  return grid;
}

void KeyEditor::add_step(QGridLayout& grid, std::size_t step) {
  const std::size_t parts = std::max<std::size_t>(1, get_job().inputs[step].keys.size());
  const auto add = [step, parts](Job& job) {
    job.inputs[step].keys.resize(parts + 1);
    job.inputs[step].chain_keys.resize(parts + 1);
  };
  for (std::size_t part = 0; part < parts; ++part) {
    const auto drop = [step, part](Job& job) { remove_key_column(job.inputs[step], part); };
    QToolButton* tool = part == 0 ? controls_.make_edit_button(Glyph::Add, tr("Add a key column"), add)
                                  : controls_.make_edit_button(Glyph::Close, tr("Remove this key column"), drop);
    tool->setToolButtonStyle(Qt::ToolButtonIconOnly);
    tool->setToolTip(tool->text());
    add_key_row(grid, step, bind_key_column(step, &Input::keys, part), tool);
    const auto earlier = [this, step] { return get_qualified_columns(step); };
    ComboBox* left = controls_.make_combo_box(bind_key_column(step, &Input::chain_keys, part), earlier,
                                              tr("Earlier column that %1 matches").arg(get_input_name(step)));
    left->setPlaceholderText(tr("Choose a column"));
    QBoxLayout* row = make_row({make_label("=", TextEmphasis::Muted), left});
    row->setContentsMargins(18, 0, 0, 0);
    grid.addLayout(row, grid.rowCount(), 0, 1, 2);
  }
  QBoxLayout* kind_row = make_row({make_label(tr("Keep"), TextEmphasis::Muted), make_step_kind(step)});
  kind_row->setContentsMargins(18, 0, 0, 8);
  grid.addLayout(kind_row, grid.rowCount(), 0, 1, 2);
}

QWidget* KeyEditor::make_step_kind(std::size_t step) {
  using enum JoinKind;
  const ComboItems kinds{{tr("As for the whole job"), {}},
                         {tr("Only rows that match (inner)"), to_text(Inner)},
                         {tr("All earlier rows (left)"), to_text(Left)},
                         {tr("All rows of this table (right)"), to_text(Right)},
                         {tr("All rows of both (full)"), to_text(Full)},
                         {tr("Earlier rows with a match (semi)"), to_text(Semi)},
                         {tr("Earlier rows with no match (anti)"), to_text(Anti)}};
  OptionBinding binding = bind_option(step, &Input::kind);
  binding.option = "step kind";  // each kind is an option of its own
  return controls_.make_combo_box(binding, kinds, tr("Rows to keep when joining %1").arg(get_input_name(step)));
}

}  // namespace tenon::gui
