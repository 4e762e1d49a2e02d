#include "gui/window/input_pane.hpp"

#include <QCheckBox>
#include <QLineEdit>

#include "gui/common/option_labels.hpp"
#include "gui/controls/filter_editor.hpp"
#include "gui/grid/grid.hpp"
#include "gui/model/job_edits.hpp"

namespace tenon::gui {
namespace {

/// Controls side by side, each under its accessible name.
QLayout* make_captioned(const QWidgetList& controls) {
  QBoxLayout* row = make_row({}, 10);
  for (QWidget* control : controls) {
    auto* caption = new ElidedLabel(TextEmphasis::Muted);
    if (qobject_cast<QCheckBox*>(control) == nullptr) caption->set_text(control->accessibleName());
    caption->setFont(scale_font(caption->font(), 0.92));
    QWidget* field = make_container(make_column({caption, control}, 2));
    field->setMaximumWidth(250);
    row->addWidget(field, 100);
  }
  row->addStretch(1);
  return row;
}

OptionBinding bind_null_markers(std::size_t input) {
  const auto get = [input](const Job& job) {
    QStringList nulls;
    for (const std::string& null : job.inputs.at(input).read.nulls) nulls += to_qstring(null);
    return nulls.join("; ");
  };
  const auto set = [input](Job& job, const QString& text) {
    auto& nulls = job.inputs.at(input).read.nulls;
    nulls.clear();
    for (const QString& null : text.split(u';')) {
      if (!null.trimmed().isEmpty()) nulls.push_back(null.trimmed().toStdString());
    }
  };
  const auto find = [input](auto& job) -> auto& { return job.inputs[input].read.nulls; };
  return {get_option_of_member(find, input), input, get, set};
}

}  // namespace

QStringList InputPane::get_layout_signature() const {
  if (input_ >= get_job().inputs.size()) return {};
  const Input& input = get_job().inputs[input_];
  return {get_input_name(input_), to_qstring(input.path), to_text(input.where.size()), to_text(is_workbook())};
}

/// A workbook under another name is recognized only once its preview has listed the sheets.
bool InputPane::is_workbook() const {
  const InputPreview* preview = session_.get_preview(input_);
  return to_qstring(get_job().inputs[input_].path).endsWith(".xlsx", Qt::CaseInsensitive) ||
         (preview != nullptr && !preview->sheets.values.isEmpty());
}

const Preview* InputPane::get_preview() const {
  return session_.get_preview(input_) ? &session_.get_preview(input_)->preview : nullptr;
}

QLayout* InputPane::build_layout() {
  if (input_ >= get_job().inputs.size()) return make_column({});
  CollapsibleSection* advanced =
      controls_.make_section(tr("More settings"), [this] { return make_advanced_read_options(); });
  QBoxLayout* settings = make_column({}, 4);
  settings->addLayout(make_title(advanced->get_toggle()));
  settings->addLayout(make_read_options());
  settings->addWidget(advanced);
  settings->addWidget(make_error_label());
  QBoxLayout* pane = make_column({make_container(settings, {12, 4, 12, 8}), make_preview(), make_separator()}, 0);
  pane->setStretch(1, 1);
  return pane;
}

QLayout* InputPane::make_title(QWidget* toggle) {
  auto* path = new ElidedLabel(TextEmphasis::Muted, Qt::ElideLeft);
  path->set_text(format_cell(get_job().inputs[input_].path));
  QBoxLayout* title =
      make_row({make_input_label(input_, get_input_name(input_), TextEmphasis::Strong), path, toggle}, 10);
  title->setStretch(1, 1);
  return title;
}

template <typename T>
ComboBox* InputPane::make_detected_combo_box(std::optional<T> ReadOptions::* member, const ComboItems& items,
                                             const QString& fallback) {
  return controls_.make_combo_box(bind_option(input_, member), [this, member, items, fallback] {
    const bool detected = get_preview() != nullptr && !(get_job().inputs[input_].read.*member);
    QString found = detected ? to_option_text(get_preview()->detected.*member) : QString();
    if (detected && found.isEmpty()) found = fallback;
    const QString label = items.labels.value(items.values.indexOf(found), format_cell(found.toStdString()));
    return ComboItems{{found.isEmpty() ? tr("Automatic") : tr("%1 (auto)").arg(label), {}}} += items;
  });
}

QLayout* InputPane::make_read_options() {
  const ComboItems delimiters{{tr("Comma"), ","},         {tr("Tab"), "tab"},       {tr("Semicolon"), ";"},
                              {tr("Vertical bar"), "|"},  {tr("Spaces"), "spaces"}, {tr("Wide gaps"), "gaps"},
                              {tr("Byte 1 (Hive)"), "\1"}};
  const ComboItems encodings{{"UTF-8", "UTF-8"},
                             {tr("Western (Windows-1252)"), "WINDOWS-1252"},
                             {tr("Simplified Chinese (GB18030)"), "GB18030"},
                             {tr("Traditional Chinese (Big5)"), "BIG5"},
                             {tr("Japanese (Shift JIS)"), "CP932"},
                             {tr("Korean (EUC-KR)"), "CP949"},
                             {tr("Central European (Windows-1250)"), "WINDOWS-1250"},
                             {tr("Cyrillic (Windows-1251)"), "WINDOWS-1251"},
                             {"UTF-16", "UTF-16"}};
  QWidget* header = make_detected_combo_box(&ReadOptions::header, make_choice_items("--header"));
  QLineEdit* skip = controls_.make_number_edit(bind_option(input_, &ReadOptions::skip), {});
  controls_.on_refresh([this, skip] {
    skip->setPlaceholderText(
        tr("%1 (auto)").arg(get_preview() != nullptr ? get_preview()->detected.skip.value_or(0) : 0));
  });
  if (!is_workbook()) {
    return make_captioned({make_detected_combo_box(&ReadOptions::delimiter, delimiters)->make_editable(), header,
                           make_detected_combo_box(&ReadOptions::encoding, encodings, "UTF-8")->make_editable(), skip});
  }
  const auto sheets = [this] {
    ComboItems names{{tr("First sheet"), {}}, {tr("All sheets"), "*"}};
    return session_.get_preview(input_) != nullptr ? names += session_.get_preview(input_)->sheets : names;
  };
  return make_captioned({controls_.make_combo_box(bind_option(input_, &ReadOptions::sheet), sheets), header, skip});
}

QLayout* InputPane::make_advanced_read_options() {
  const ComboItems quotes{{"\"", "\""}, {"'", "'"}, {tr("None"), "none"}};
  const ComboItems escapes{{tr("Doubled quote"), {}}, {"\\", "\\"}};
  const ComboItems marks{{tr("Automatic"), {}}, {tr("None"), "none"}, {"1,000", ","},
                         {"1.000", "."},        {"1 000", " "},       {"1'000", "'"}};
  OptionBinding name = bind_option(input_, &Input::name);
  name.set = [input = input_](Job& job, const QString& text) { rename_input(job, input, text.toStdString()); };

  QBoxLayout* rows = make_column({}, 4);
  rows->addLayout(
      make_captioned({make_detected_combo_box(&ReadOptions::quote, quotes)->make_editable(),
                      controls_.make_combo_box(bind_option(input_, &ReadOptions::escape), escapes)->make_editable(),
                      controls_.make_choice_box(bind_option(input_, &ReadOptions::ragged), tr("Automatic")),
                      controls_.make_line_edit(bind_null_markers(input_), tr("Such as NA; NULL"))}));
  rows->addLayout(
      make_captioned({controls_.make_line_edit(name, get_input_name(input_)),
                      controls_.make_combo_box(bind_option(input_, &Input::thousands), marks)->make_editable(),
                      controls_.make_check_box(bind_option(input_, &Input::decimal_comma), tr("1,5 is one and a half")),
                      controls_.make_line_edit(bind_option(input_, &ReadOptions::file_column), tr("None"))}));
  rows->addLayout(
      make_captioned({controls_.make_line_edit(bind_option(input_, &ReadOptions::comment), tr("Such as #")),
                      controls_.make_number_edit(bind_option(input_, &ReadOptions::skip_footer), "0"),
                      controls_.make_choice_box(bind_option(input_, &ReadOptions::total_rows)), new QWidget}));
  const auto columns = [this] {
    return session_.get_preview(input_) ? session_.get_preview(input_)->columns : ComboItems{};
  };
  QWidget* conditions = make_filter_editor(controls_, get_job(), input_, columns);
  conditions->setMaximumWidth(520);
  rows->addWidget(conditions);
  return rows;
}

/// Hidden if it repeats the job's error, which is shown above the tabs.
QWidget* InputPane::make_error_label() {
  auto* text = new ElidedLabel;
  text->setObjectName(make_control_name("error", input_));
  QWidget* error_row =
      make_container(make_row({new IconLabel(make_severity_icon(Severity::Error)), text}, 8), {0, 4, 0, 0});
  controls_.on_refresh([this, text, error_row] {
    const bool has_error = get_preview() != nullptr && get_preview()->fault;
    text->set_text(has_error ? Localization::format_message(*get_preview()->fault) : QString());
    error_row->setVisible(
        has_error && !(session_.get_error() && Localization::format_message(*session_.get_error()) == text->text()));
  });
  return error_row;
}

QWidget* InputPane::make_preview() {
  auto* grid = new Grid;
  grid->setObjectName(make_control_name("preview", input_));
  grid->setAccessibleName(tr("First rows of %1").arg(get_input_name(input_)));
  grid->setMinimumHeight(100);
  grid->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  controls_.on_refresh([this, grid] {
    const InputPreview* input_preview = session_.get_preview(input_);
    grid->set_data(input_preview != nullptr ? input_preview->grid_data : nullptr);
    grid->set_placeholder(input_preview == nullptr       ? tr("Reading…")
                          : input_preview->preview.fault ? tr("Cannot be read")
                                                         : tr("No rows"));
  });
  return grid;
}

QLayout* InputPanes::build_layout() {
  QBoxLayout* panes = make_column({}, 0);
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) panes->addWidget(new InputPane(session_, i), 1);
  return panes;
}

}  // namespace tenon::gui
