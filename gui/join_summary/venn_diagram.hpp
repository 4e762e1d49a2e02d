// A Venn diagram with a circle per input, filled where the join keeps rows. Clicking a region changes the join kind.
#pragma once

#include <QCoreApplication>
#include <QPainterPath>
#include <QWidget>
#include <functional>

#include "host/engine/job.hpp"
#include "host/engine/report.hpp"

namespace tenon::gui {

class VennDiagram : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(VennDiagram)

 public:
  /// First and Last are the parts of those inputs' circles outside the intersection of all. Others is the remainder.
  enum class Region { First, Shared, Last, Others };

  explicit VennDiagram(std::function<void(JoinKind)> on_selected);

  /// Counts are hidden if `report` is null.
  void show_job(const Job& job, const QStringList& names, const Report* report);

  /// Returns a point inside `region`.
  QPoint get_region_center(Region region) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  std::size_t get_circle_count() const;
  std::size_t get_input_index(std::size_t circle) const;
  QRectF get_circle_box(std::size_t circle) const;
  QPainterPath make_circle_path(std::size_t circle) const;
  QPainterPath make_region_path(Region region) const;
  std::optional<Region> find_region_at(const QPointF& point) const;
  bool is_kept(Region region) const;
  std::optional<JoinKind> get_kind_after_click(Region clicked) const;
  QString get_tooltip(Region region) const;
  void paint_fills(QPainter& painter) const;
  void paint_counts(QPainter& painter) const;
  void paint_names(QPainter& painter) const;

  std::function<void(JoinKind)> on_selected_;
  JoinKind kind_ = JoinKind::Inner;
  std::vector<JoinKind> kinds_;
  QStringList names_;
  std::vector<InputReport> counts_;
  std::optional<Region> hovered_;
};

}  // namespace tenon::gui
