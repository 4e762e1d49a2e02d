// Drives a real window with drop, mouse and key events.
#pragma once

#include <QTemporaryDir>
#include <stdexcept>

#include "gui/window/window.hpp"

namespace tenon::gui {

/// Redirects the app's settings and data to a temporary directory. Create one before the QApplication.
class IsolatedHome {
 public:
  IsolatedHome();

 private:
  QTemporaryDir directory_;
};

/// Runs the event loop until `condition` holds. Throws after a 60 s timeout.
void wait_until(const std::function<bool()>& condition, const char* what);

class Driver {
 public:
  explicit Driver(QSize size = {1280, 720});

  /// Waits until no background task is running.
  void wait_until_idle();

  void drop_files(const QStringList& paths);
  void click(const QString& name);
  void trigger(const QString& action);
  void select_item(const QString& name, const QString& value);

  /// Replaces a field's text and presses Return.
  void type_text(const QString& name, const QString& text);
  void open_tab(const QString& name);

  /// Fills in the export dialog and accepts it, without waiting. `replace` answers the question, if it is asked.
  void start_export(const QString& path, const QString& format = {}, bool replace = false,
                    const std::function<void()>& configure = {});

  /// Clicks the button with `role` in the next message box, and records the box's text.
  void answer_next(int role);
  const QString& get_last_question() const { return last_question_; }

  /// The text of the error that is being shown, which is then dismissed.
  QString take_error();

  /// The widget with that object name; a visible one if there is one.
  template <class T = QWidget>
  T& find(const QString& name) const {
    auto* widget = dynamic_cast<T*>(find_widget(name));
    if (widget == nullptr) throw std::runtime_error("no such widget: " + name.toStdString());
    return *widget;
  }

  QString get_text(const QString& label) const { return find<QLabel>(label).text(); }
  QStringList get_notices() const;
  Grid& get_grid() const;

  /// Returns a visible row's cells, separated by commas, with ∅ for null padding.
  static QString get_row_text(const Grid& grid, std::uint64_t row);
  QStringList get_rows() const;

  Session session;
  Window window{session};

 private:
  QWidget* find_widget(const QString& name) const;

  QTimer answer_timer_;
  QString last_question_;
};

void write_file(const QString& path, const QByteArray& bytes);
QByteArray read_file(const QString& path);

/// A table `k,n` whose rows share one key and are numbered from 1. Its self-join has `rows` squared rows.
QByteArray make_single_key_table(int rows);

}  // namespace tenon::gui
