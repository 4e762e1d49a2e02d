// A bar chart of the keys with the most output rows.
#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "host/engine/report.hpp"

namespace tenon::gui {

class HotKeyChart : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(HotKeyChart)

 public:
  HotKeyChart();
  void show_keys(std::vector<HotKey> keys);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QString get_description() const;

  std::vector<HotKey> keys_;
};

}  // namespace tenon::gui
