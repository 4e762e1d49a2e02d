#include <QMenu>

#include "gui/common/localization.hpp"
#include "gui/grid/grid_page.hpp"

namespace tenon::gui {

void GridPage::fill_cell_menu(QMenu& menu) {
  menu.addAction(tr("Copy"), this, [this] { grid_->copy_selection(false); });
  menu.addAction(tr("Copy with column names"), this, [this] { grid_->copy_selection(true); });
  menu.addSeparator();
  fill_column_menu(menu, grid_->get_header().logicalIndex(grid_->get_cursor()->visual_index));
}

void GridPage::fill_column_menu(QMenu& menu, int column) {
  ColumnHeader* header = &grid_->get_header();
  const auto index = static_cast<std::size_t>(column);
  menu.addAction(tr("Sort ascending"), this, [this, index] { sort_by({{index, false}}); });
  menu.addAction(tr("Sort descending"), this, [this, index] { sort_by({{index, true}}); });
  menu.addAction(tr("Filter by this column"), this, [this, column] {
    filtered_column_ = QString::number(column);
    apply_view();
    start_filter();
  });
  menu.addSeparator();
  const int visual_index = header->visualIndex(column);
  menu.addAction(tr("Move left"), this, [=] { header->moveSection(visual_index, visual_index - 1); })
      ->setEnabled(visual_index > 0);
  menu.addAction(tr("Move right"), this, [=] { header->moveSection(visual_index, visual_index + 1); })
      ->setEnabled(visual_index + 1 < header->count());
  const auto hide = [this, column] {
    grid_->hideColumn(column);
    show_controls();
  };
  menu.addAction(tr("Hide column"), this, hide)->setEnabled(grid_->get_shown_columns().size() > 1);
}

void GridPage::fill_columns_menu(QMenu& menu) {
  constexpr int kMaxListedCount = 200;
  const ColumnHeader& header = grid_->get_header();
  const bool last_one = grid_->get_shown_columns().size() == 1;
  menu.addAction(tr("Show all columns"), this, [this] {
    for (int column = 0; column < grid_->get_header().count(); ++column) grid_->showColumn(column);
    show_controls();
  });
  menu.addSeparator();
  for (int visual_index = 0; visual_index < std::min(header.count(), kMaxListedCount); ++visual_index) {
    const int column = header.logicalIndex(visual_index);
    const QString name =
        escape_mnemonics(format_cell(grid_->get_viewport_model().get_data().columns[column].name).left(60));
    QAction* action = menu.addAction(name, this, [this, column](bool shown) {
      grid_->setColumnHidden(column, !shown);
      show_controls();
    });
    action->setCheckable(true);
    action->setChecked(!grid_->isColumnHidden(column));
    action->setEnabled(!last_one || !action->isChecked());
  }
}

}  // namespace tenon::gui
