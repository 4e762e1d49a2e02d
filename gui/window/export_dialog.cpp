#include "gui/window/export_dialog.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

#include "gui/common/option_labels.hpp"
#include "gui/common/preferences.hpp"
#include "gui/controls/panel.hpp"
#include "gui/model/job_edits.hpp"
#include "gui/theme/style.hpp"
#include "host/io/output.hpp"

namespace tenon::gui {
namespace {

constexpr const char* kTemplate = "template";

QString get_format_name(const Job& job) {
  if (job.output.row_template) return kTemplate;
  // Without a path, the engine's default format depends on whether standard output is a terminal.
  return to_text(job.output.path.empty() ? job.output.format.value_or(Format::Csv) : get_output_format(job.output));
}

QString get_format_extension(const QString& format) {
  if (format == "excel") return "csv";
  return format == "hadoop" || format == "table" || format == kTemplate ? "txt" : format;
}

/// Also changes the path's extension, and resets the options that `format` does not accept.
void set_format(Job& job, const QString& format) {
  static const QRegularExpression extension(R"(\.\w+(\.gz|\.zst)?$)");
  OutputOptions& output = job.output;
  if (format == get_format_name(job)) return;
  if (!output.path.ends_with('/')) {
    output.path = (to_qstring(output.path).remove(extension) + u'.' + get_format_extension(format)).toStdString();
  }
  output.format = parse_enum<Format>(format.toStdString());
  output.delimiter.reset();
  if (format == kTemplate && output.header == true) output.header.reset();
  output.row_template.reset();
  if (format == kTemplate) output.row_template = "{1}";
}

/// A typed extension of another format overrides the selected format.
void set_path(Job& job, const QString& typed) {
  const QString path = typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed;
  const QString format = get_format_name(job);
  job.output.path = path.isEmpty() ? "" : QDir(get_last_directory()).absoluteFilePath(path).toStdString();
  const QString implied = to_text(get_output_format({.path = job.output.path}));
  if (path.contains(u'.' + implied, Qt::CaseInsensitive) && implied != get_format_extension(format) &&
      get_format_extension(format) != "txt") {
    job.output.format.reset();
    job.output.delimiter.reset();
  }
  if (!job.output.path.ends_with('/')) job.output.parts.reset();
}

QString get_requested_type(const Job& job, const QString& column) {
  const auto& requests = job.output.type_requests;
  const auto found = std::ranges::find(requests, column.toStdString(), &ColumnTypeRequest::column);
  return found != requests.end() ? to_text(found->type) : QString();
}

/// An empty `type` removes the request.
void set_requested_type(Job& job, const QString& column, const QString& type) {
  const std::string name = column.toStdString();
  std::erase_if(job.output.type_requests, [&](const ColumnTypeRequest& request) { return request.column == name; });
  const auto parsed = parse_enum<RequestedType>(type.toStdString());
  if (parsed && !name.empty()) job.output.type_requests.push_back({name, *parsed});
}

}  // namespace

QString get_output_extension(const Job& job) { return get_format_extension(get_format_name(job)); }

std::vector<std::string> get_output_paths(const Job& job) {
  std::vector<std::string> paths{job.output.path, job.rejects_path, job.report_path};
  for (const Input& input : job.inputs) paths.push_back(input.unmatched_path);
  std::erase(paths, "");
  return paths;
}

ExportDialog::ExportDialog(QWidget* parent, const Job& job, const ContentLabels& labels, const ComboItems& columns)
    : QDialog(parent) {
  setWindowTitle(tr("Export"));
  document_.reset(job);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* export_button = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
  export_button->setProperty(kPrimaryProperty, true);
  export_button->setDefault(true);
  connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &ExportDialog::reject);

  QLineEdit* pattern = controls_.make_line_edit(bind_option(&OutputOptions::row_template), {});
  pattern->setToolTip(escape_tooltip(tr("One line per row, with {column} for each cell and \\t for a tab")));
  QWidget* types = controls_.make_choice_box(bind_option(&OutputOptions::types), tr("Automatic"));
  QWidget* column_type = make_column_type_editor(columns);
  auto* fields = static_cast<QFormLayout*>(
      make_form_layout({make_content_combo_box(labels), make_format(), pattern, types, column_type, make_file()}));
  controls_.on_refresh([=, this] {
    const OutputOptions& output = document_.get_job().output;
    fields->setRowVisible(pattern, output.row_template.has_value());
    fields->setRowVisible(types, has_typed_columns(output));
    fields->setRowVisible(column_type, has_typed_columns(output));
  });
  CollapsibleSection* advanced =
      controls_.make_section(tr("More settings"), [this] { return make_advanced_options(); });
  QBoxLayout* column = make_column({make_container(fields), advanced->get_toggle(), advanced, buttons}, 10);
  column->setAlignment(advanced->get_toggle(), Qt::AlignLeft);
  column->setContentsMargins(18, 18, 18, 14);
  column->addStrut(560);
  column->setSizeConstraint(QLayout::SetFixedSize);
  setLayout(column);
  update_tab_order(this);
  connect(&document_, &Document::changed, this, [this] { controls_.refresh(); });
  controls_.refresh();
}

QWidget* ExportDialog::make_content_combo_box(const ContentLabels& labels) {
  is_view_only_ = !labels.shown.isEmpty();
  if (!is_view_only_) {
    QLabel* whole = make_label(labels.whole);
    whole->setAccessibleName(tr("Content"));
    return whole;
  }
  auto* box = new ComboBox(tr("Content"), [this](const QString& value) {
    is_view_only_ = value == "shown";
    controls_.refresh();
  });
  box->setObjectName("rows");
  box->show_value({{labels.shown, "shown"}, {labels.whole, "whole"}}, "shown");
  return box;
}

QWidget* ExportDialog::make_format() {
  OptionBinding binding = bind_option(&OutputOptions::format);
  binding.get = get_format_name;
  binding.set = set_format;
  return controls_.make_combo_box(binding,
                                  make_choice_items(binding.option) += {{tr("Lines from a template"), kTemplate}});
}

/// A column selector beside the type of the selected column, above a list of the types that are set.
QWidget* ExportDialog::make_column_type_editor(const ComboItems& columns) {
  const QString option = get_option_of_member([](auto& job) -> auto& { return job.output.type_requests; }, {});
  typed_column_ = columns.values.value(0);
  auto* column = new ComboBox(tr("Column"), [this](const QString& name) {
    typed_column_ = name;
    controls_.refresh();
  });
  column->setObjectName("typed column");
  const OptionBinding binding{option,
                              {},
                              [this](const Job& job) { return get_requested_type(job, typed_column_); },
                              [this](Job& job, const QString& type) { set_requested_type(job, typed_column_, type); }};
  ComboBox* type = controls_.make_combo_box(
      binding, ComboItems{{tr("Automatic"), {}}} += make_choice_items(option, kNames<RequestedType>));
  QLabel* summary = make_paragraph({}, TextEmphasis::Muted);
  controls_.on_refresh([=, this] {
    ComboItems items = columns;
    QStringList requests;
    for (const ColumnTypeRequest& request : document_.get_job().output.type_requests) {
      if (!items.values.contains(to_qstring(request.column)))
        items.add(format_cell(request.column), to_qstring(request.column));
      requests += format_cell(request.column) + " = " + get_choice_label(option, to_text(request.type));
    }
    column->show_value(items, typed_column_);
    summary->setText(requests.join(", "));
    summary->setVisible(!requests.isEmpty());
  });
  QWidget* editor =
      make_container(make_column({make_container(make_row({column->make_editable(), type})), summary}, 4));
  editor->setAccessibleName(get_option_label(option));
  return editor;
}

QString ExportDialog::pick_file(const QString& now) {
  return QFileDialog::getSaveFileName(this, tr("Export"), now.isEmpty() ? get_last_directory() : now, {}, nullptr,
                                      QFileDialog::DontConfirmOverwrite);
}

QWidget* ExportDialog::make_file() {
  OptionBinding path = bind_option(&OutputOptions::path);
  path.set = set_path;
  QWidget* field =
      controls_.make_path_edit(path, {}, [this](const QString& now) { return pick_file(now); }, tr("File"));
  field->setToolTip(
      escape_tooltip(tr("End the name in .gz or .zst to compress it, or in / for a folder of part files")));
  return field;
}

QWidget* ExportDialog::make_side_file_edit(const OptionBinding& binding, const QString& name) {
  OptionBinding absolute = binding;
  absolute.set = [set = binding.set](Job& job, const QString& path) {
    set(job, path.isEmpty() ? path : QDir(get_last_directory()).absoluteFilePath(path));
  };
  QWidget* field = controls_.make_path_edit(
      absolute, tr("Not written"), [this](const QString& now) { return pick_file(now); }, name);
  controls_.on_refresh([this, field] { field->setEnabled(!is_view_only_); });
  return field;
}

QLayout* ExportDialog::make_advanced_options() {
  constexpr std::size_t kMaxListedCount = 6;
  QLineEdit* parts = controls_.make_number_edit(bind_option(&OutputOptions::parts), tr("For a name that ends in /"));
  controls_.on_refresh([this, parts] { parts->setEnabled(document_.get_job().output.path.ends_with('/')); });
  QWidgetList controls{controls_.make_choice_box(bind_option(&OutputOptions::header), tr("Automatic")),
                       controls_.make_line_edit(bind_option(&OutputOptions::delimiter), tr("As the format has it")),
                       parts, make_heading(tr("Also write"))};
  const Job& job = document_.get_job();
  const auto names = get_input_names(job);
  for (std::size_t i = 0; job.command != Command::Union && i < std::min(names.size(), kMaxListedCount); ++i) {
    const QString name = fontMetrics().elidedText(format_cell(names[i]), Qt::ElideMiddle, 120);
    controls += make_side_file_edit(bind_option(i, &Input::unmatched_path), tr("Unmatched in %1").arg(name));
  }
  controls += make_side_file_edit(bind_option(&Job::rejects_path));
  controls += make_side_file_edit(bind_option(&Job::report_path));
  return make_form_layout(controls);
}

Job ExportDialog::get_job() const { return document_.get_job(); }

void ExportDialog::accept() {
  if (focusWidget() != nullptr) focusWidget()->clearFocus();  // commits the text being edited
  const Job chosen = get_job();
  if (chosen.output.path.empty()) return show_error(this, tr("Give the file a name."));
  for (const std::string& path : is_view_only_ ? std::vector{chosen.output.path} : get_output_paths(chosen)) {
    if (!QFileInfo(to_qstring(path)).isFile()) continue;
    if (!ask_confirmation(this, tr("%1 already exists. Replace it?").arg(to_qstring(path)), tr("Replace"))) return;
  }
  QDialog::accept();
}

}  // namespace tenon::gui
