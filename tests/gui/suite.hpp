// The fixture of the app tests: a new window and an empty temporary directory.
#pragma once

#include <QtTest/qtest.h>

#include <QDir>

#include "tests/gui/driver.hpp"

namespace tenon::gui {

class Suite : public QObject {
  Q_OBJECT

 protected:
  QString get_path(const QString& name) const { return directory_->filePath(name); }
  QString create_file(const QString& name, const QByteArray& bytes) const;
  QStringList list_directory() const {
    return QDir(directory_->path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden);
  }

  /// Drops `orders` (five rows, one unmatched) and `people` (four rows, one unmatched).
  void drop_orders();

  /// Opens the self-join of make_single_key_table(`rows`).
  void open_self_join(int rows);

  /// Returns the standard output of `command`, run with the built `tenon` on the PATH. Throws if it fails.
  QByteArray run_shell(const QString& command) const;

  std::unique_ptr<Driver> ui;

 private slots:
  void init();
  void cleanup();

 private:
  std::unique_ptr<QTemporaryDir> directory_;
};

/// The suites that main runs.
std::vector<QObject* (*)()>& get_suites();

template <class T>
bool add_suite() {
  get_suites().push_back([]() -> QObject* { return new T; });
  return true;
}

}  // namespace tenon::gui
