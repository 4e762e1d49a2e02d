// The page of an empty window: drop zone, samples and recent jobs.
#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "gui/window/file_actions.hpp"

namespace tenon::gui {

struct SampleJob {
  QString directory;
  QString title;
  QString description;
};

std::vector<SampleJob> get_samples();

class StartPage : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(StartPage)

 public:
  explicit StartPage(FileActions& files);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* make_drop_zone();
  QWidget* make_samples();

  FileActions& files_;
  QWidget* recent_;
};

}  // namespace tenon::gui
