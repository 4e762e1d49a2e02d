#include "gui/sidebar/advanced_options.hpp"

#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>

#include "gui/common/option_labels.hpp"
#include "gui/controls/filter_editor.hpp"
#include "gui/model/job_edits.hpp"

namespace tenon::gui {
namespace {

constexpr std::size_t kMaxListedColumns = 60;

template <class Item>
Document::Edit make_erase_edit(std::vector<Item> Job::* list, std::size_t index) {
  return [=](Job& job) { (job.*list).erase((job.*list).begin() + static_cast<long>(index)); };
}

/// In MiB, clamped to the engine's minimum of 64.
OptionBinding bind_memory_limit() {
  const auto get = [](const Job& job) {
    return job.resources.memory_limit ? to_text(*job.resources.memory_limit >> 20) : QString();
  };
  const auto set = [](Job& job, const QString& text) {
    job.resources.memory_limit.reset();
    if (!text.isEmpty()) job.resources.memory_limit = std::clamp(text.toULongLong(), 64ULL, 1ULL << 40) << 20;
  };
  return {bind_option(&Resources::memory_limit).option, {}, get, set};
}

}  // namespace

QStringList AdvancedOptions::get_layout_signature() const {
  return get_shown_names() << to_text(get_job().command) << to_text(get_job().is_chain())
                           << to_text(get_job().where.size()) << to_text(get_job().sort.size())
                           << to_text(get_job().select.size()) << to_text(get_job().kind == JoinKind::Diff)
                           << to_text(get_job().ignore_columns.size());
}

QLayout* AdvancedOptions::build_layout() {
  QBoxLayout* sections = make_column({}, 2);
  const auto add = [&](const QString& title, QLayout* (AdvancedOptions::*make)()) {
    CollapsibleSection* section = controls_.make_section(title, [&] { return (this->*make)(); });
    section->layout()->setContentsMargins(6, 2, 0, 10);
    sections->addWidget(section->get_toggle(), 0, Qt::AlignLeft);
    sections->addWidget(section);
  };
  add(tr("Matching"), &AdvancedOptions::make_matching);
  add(tr("Rows and order"), &AdvancedOptions::make_rows);
  add(tr("Columns"), &AdvancedOptions::make_columns);
  add(tr("Memory and threads"), &AdvancedOptions::make_resources);
  return sections;
}

QLayout* AdvancedOptions::make_matching() {
  QWidgetList controls{
      controls_.make_check_box(bind_option(&Job::ignore_accents), tr("Málaga matches Malaga")),
      controls_.make_check_box(bind_option(&Job::ignore_punctuation), tr("TXN-100 matches TXN100")),
      controls_.make_check_box(bind_option(&Job::ignore_width), tr("Ａ１ matches A1")),
      controls_.make_check_box(bind_option(&Job::match_nulls), tr("An empty key matches another empty key"))};
  controls += make_label(get_option_label("--dates"));
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) {
    const QString name = tr("Date order in %1").arg(get_input_name(i));
    controls += make_input_row(i, controls_.make_choice_box(bind_option(i, &Input::dates), tr("Not set"), name));
  }
  if (get_job().command != Command::Join) return make_form_layout(controls);
  if (get_job().kind == JoinKind::Diff) controls += make_ignored_columns();
  controls += controls_.make_choice_box(bind_option(&Job::multiple));
  controls += controls_.make_choice_box(bind_option(&Job::validate), tr("No check"));
  if (get_job().inputs.size() == 2 && !get_job().is_chain()) controls += make_asof();
  return make_form_layout(controls);
}

QWidget* AdvancedOptions::make_ignored_columns() {
  const QString option = get_list_option(&Job::ignore_columns);
  QBoxLayout* list = make_column({}, 4);
  if (!get_job().ignore_columns.empty()) list->addWidget(make_label(get_option_label(option)));
  for (std::size_t i = 0; i < get_job().ignore_columns.size(); ++i) {
    ComboBox* column =
        controls_.make_combo_box(bind_value(option, {}, [i](auto& job) -> auto& { return job.ignore_columns.at(i); }),
                                 [this] { return get_input_columns(); });
    column->setPlaceholderText(tr("Column"));
    QWidget* remove =
        controls_.make_edit_button(Glyph::Close, tr("Compare this column"), make_erase_edit(&Job::ignore_columns, i));
    list->addLayout(make_row({column, remove}, 4));
  }
  const auto add = [](Job& job) { job.ignore_columns.emplace_back(); };
  list->addWidget(controls_.make_edit_button(Glyph::Add, tr("Add a column to ignore"), add), 0, Qt::AlignLeft);
  return make_container(list);
}

QWidgetList AdvancedOptions::make_asof() {
  QLabel* title = make_label(get_option_label("--asof"));
  title->setToolTip(
      escape_tooltip(tr("Each row of the first table gets the latest row of the second at or before its time")));
  QWidgetList controls{title};
  for (std::size_t i = 0; i < 2; ++i) {
    OptionBinding time = bind_option(i, &Input::asof);
    time.set = [i](Job& job, const QString& column) { set_asof(job, i, column.toStdString()); };
    const QString name = tr("Time column of %1").arg(get_input_name(i));
    controls += make_input_row(i, make_column_combo_box(time, i, name, tr("Not used")));
  }
  QLineEdit* tolerance = controls_.make_line_edit(bind_option(&Job::tolerance), tr("Such as 30s or 2d"));
  controls_.on_refresh([this, tolerance] { tolerance->setEnabled(is_asof(get_job())); });
  return controls << tolerance;
}

QLayout* AdvancedOptions::make_rows() {
  QWidgetList controls{make_filter_editor(controls_, get_job(), {}, [this] { return get_input_columns(); }),
                       make_sorts()};
  if (!get_job().is_chain()) controls += controls_.make_choice_box(bind_option(&Job::order), tr("Automatic"));
  controls += controls_.make_choice_box(bind_option(&Job::invalid));
  controls += controls_.make_number_edit(bind_option(&Job::limit), tr("All"));
  controls += controls_.make_number_edit(bind_option(&Job::fail_above_rows), tr("No limit"));
  if (get_job().command == Command::Union) controls += controls_.make_check_box(bind_option(&Job::distinct));
  return make_form_layout(controls);
}

QWidget* AdvancedOptions::make_sorts() {
  QBoxLayout* list = make_column({}, 4);
  if (!get_job().sort.empty()) list->addWidget(make_label(get_option_label("--sort")));
  for (std::size_t i = 0; i < get_job().sort.size(); ++i) {
    ComboBox* column = controls_.make_combo_box(bind_list_item(&Job::sort, i, &SortColumn::column),
                                                [this] { return get_result_columns(); });
    column->setPlaceholderText(tr("Column"));
    ComboBox* direction =
        controls_.make_combo_box(bind_list_item(&Job::sort, i, &SortColumn::descending),
                                 ComboItems{{tr("Ascending"), {}}, {tr("Descending"), "yes"}}, tr("Direction"));
    QWidget* remove = controls_.make_edit_button(Glyph::Close, tr("Remove this sort"), make_erase_edit(&Job::sort, i));
    list->addLayout(make_row({column, direction, remove}, 4));
  }
  const auto add = [](Job& job) { job.sort.emplace_back(); };
  list->addWidget(controls_.make_edit_button(Glyph::Add, tr("Add a column to sort by"), add), 0, Qt::AlignLeft);
  return make_container(list);
}

QLayout* AdvancedOptions::make_columns() {
  QWidgetList controls{make_selection(), controls_.make_line_edit(bind_option(&Job::fill), tr("Nothing"))};
  if (get_job().command != Command::Group) {
    controls += controls_.make_check_box(bind_option(&Job::indicator), tr("Names the tables that each row came from"));
  }
  return make_form_layout(controls);
}

QWidget* AdvancedOptions::make_selection() {
  QBoxLayout* list = make_column({}, 4);
  if (!get_job().select.empty()) list->addWidget(make_label(get_option_label("--select")));
  for (std::size_t i = 0; i < std::min(get_job().select.size(), kMaxListedColumns); ++i) {
    ComboBox* column = controls_.make_combo_box(bind_list_item(&Job::select, i, &Selection::column),
                                                [this] { return get_result_columns(); });
    QLineEdit* name =
        controls_.make_line_edit(bind_list_item(&Job::select, i, &Selection::name), tr("New name"), tr("New name"));
    QWidget* remove =
        controls_.make_edit_button(Glyph::Close, tr("Remove this column"), make_erase_edit(&Job::select, i));
    QBoxLayout* row = make_row({column->make_editable(), name, remove}, 4);
    row->setStretch(0, 3);
    row->setStretch(1, 2);
    list->addLayout(row);
  }
  const auto add = [](Job& job) { job.select.emplace_back(); };
  const QString text = get_job().select.empty() ? tr("Choose and rename columns") : tr("Add a column");
  list->addWidget(controls_.make_edit_button(Glyph::Add, text, add), 0, Qt::AlignLeft);
  return make_container(list);
}

QLayout* AdvancedOptions::make_resources() {
  const auto pick = [this](const QString& now) {
    return QFileDialog::getExistingDirectory(this, get_option_label("--temp-dir"), now);
  };
  return make_form_layout({controls_.make_number_edit(bind_memory_limit(), tr("Automatic")),
                           controls_.make_path_edit(bind_option(&Resources::temp_dir), tr("Automatic"), pick),
                           controls_.make_number_edit(bind_option(&Resources::threads), tr("All cores"))});
}

/// Returns the distinct column names of all inputs, for job-wide conditions.
ComboItems AdvancedOptions::get_input_columns() const {
  ComboItems columns;
  QSet<QString> seen;
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) {
    const ComboItems own = session_.get_preview(i) != nullptr ? session_.get_preview(i)->columns : ComboItems{};
    for (qsizetype c = 0; c < own.values.size(); ++c) {
      if (!seen.contains(own.values[c])) columns.add(own.labels[c], own.values[c]);
      seen.insert(own.values[c]);
    }
  }
  return columns;
}

ComboItems AdvancedOptions::get_result_columns() const {
  if (get_job().command == Command::Join) return get_qualified_columns(get_job().inputs.size());
  return session_.get_result_columns();
}

}  // namespace tenon::gui
