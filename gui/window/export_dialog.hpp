// The dialog for the output path, format and side files.
#pragma once

#include <QDialog>

#include "gui/controls/control_factory.hpp"

namespace tenon::gui {

class ExportDialog : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(ExportDialog)

 public:
  struct ContentLabels {
    QString whole;  // label of the full result
    QString shown;  // label of the current view; empty if it equals the full result
  };

  /// `columns` are the result's, or empty if it is not ready.
  ExportDialog(QWidget* parent, const Job& job, const ContentLabels& labels, const ComboItems& columns);

  /// The job with the chosen output.
  Job get_job() const;
  bool is_view_only() const { return is_view_only_; }

  /// Asks for confirmation before overwriting a file.
  void accept() override;

 private:
  QWidget* make_content_combo_box(const ContentLabels& labels);
  QWidget* make_format();
  QWidget* make_column_type_editor(const ComboItems& columns);
  QWidget* make_file();
  QLayout* make_advanced_options();
  QWidget* make_side_file_edit(const OptionBinding& binding, const QString& name = {});
  QString pick_file(const QString& now);

  Document document_;
  ControlFactory controls_{document_};
  bool is_view_only_ = false;
  QString typed_column_;  // the column whose type is being edited
};

/// Returns the extension of the job's output format, without the dot.
QString get_output_extension(const Job& job);

/// Every file that the job writes.
std::vector<std::string> get_output_paths(const Job& job);

}  // namespace tenon::gui
