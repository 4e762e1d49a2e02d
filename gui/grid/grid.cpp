#include "gui/grid/grid.hpp"

#include <QApplication>
#include <QClipboard>
#include <QPainter>
#include <QScrollBar>

#include "gui/common/localization.hpp"
#include "gui/grid/cell_delegate.hpp"
#include "gui/model/clipboard_export.hpp"
#include "gui/theme/widgets.hpp"

namespace tenon::gui {
namespace {

/// Above this row count, one scroll bar step covers several rows.
constexpr std::uint64_t kMaxScrollSteps = 1'000'000'000;

std::uint64_t rescale_value(std::uint64_t value, std::uint64_t from, std::uint64_t to) {
  return from == 0 ? 0 : static_cast<std::uint64_t>(static_cast<unsigned __int128>(value) * to / from);
}

}  // namespace

std::uint64_t Grid::offset_row(std::uint64_t row, std::int64_t by) {
  return by < 0 ? row - std::min<std::uint64_t>(row, -by) : std::max(row, row + by);
}

bool have_same_names(const std::vector<ResultColumn>& a, const std::vector<ResultColumn>& b) {
  return std::ranges::equal(a, b, {}, &ResultColumn::name, &ResultColumn::name);
}

Grid::Grid() : rows_(new ViewportModel(this)), header_(new ColumnHeader(*rows_)), bar_(new QScrollBar(this)) {
  setHorizontalHeader(header_);
  setVerticalHeader(new RowHeader(*rows_));
  setModel(rows_);
  setItemDelegate(new CellDelegate(*this));
  setFrameShape(NoFrame);
  setShowGrid(false);
  setCornerButtonEnabled(false);
  setTabKeyNavigation(false);
  setAutoScroll(false);
  setSelectionMode(NoSelection);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->setSectionsClickable(true);
  disconnect(verticalHeader(), nullptr, this, SLOT(selectRow(int)));
  disconnect(header_, nullptr, this, SLOT(selectColumn(int)));
  const auto select_rows = [this](int section, bool extend) {
    const std::uint64_t row = rows_->get_top_row() + section;
    select_range({extend && cursor_ ? anchor_.row : row, header_->count() - 1}, {row, find_visible_column(-1, 1)});
  };
  connect(verticalHeader(), &QHeaderView::sectionPressed, this, [select_rows](int section) {
    select_rows(section, QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
  });
  connect(verticalHeader(), &QHeaderView::sectionEntered, this, [select_rows](int at) { select_rows(at, true); });
  header_->hide();
  connect(bar_, &QScrollBar::actionTriggered, this, &Grid::handle_scroll_action);
  connect(rows_, &ViewportModel::page_loaded, this, &Grid::cursor_changed);
  connect(rows_, &ViewportModel::failed, this, &Grid::status_message);
}

void Grid::set_data(GridData::Pointer grid_data) {
  if (!grid_data) grid_data = std::make_shared<GridData>(GridData{.columns = rows_->get_data().columns});
  if (grid_data == rows_->get_data_pointer()) return;
  const bool same = have_same_names(grid_data->columns, rows_->get_data().columns);
  cursor_.reset();
  copy_task_.cancel_and_detach();
  rows_->set_data(std::move(grid_data), same);
  header_->setVisible(header_->count() > 0);
  verticalHeader()->setVisible(header_->count() > 0);
  if (!same) fit_columns();
  updateGeometries();
  header_->viewport()->update();
  viewport()->update();
  emit cursor_changed();
}

/// Measuring text is slow, so this measures only the longest cell on the first page of the first columns.
void Grid::fit_columns() {
  constexpr int kMaxFittedColumns = 100;
  const GridData& grid_data = rows_->get_data();
  const QFontMetrics bold(scale_font(font(), 1, true));
  for (int c = 0; c < std::min(header_->count(), kMaxFittedColumns); ++c) {
    std::string_view longest;
    for (const ResultRow& row : grid_data.first_page) {
      if (row.cells[c] && row.cells[c]->size() > longest.size()) longest = *row.cells[c];
    }
    const int cells = fontMetrics().horizontalAdvance(format_cell(longest.substr(0, 120))) * 11 / 10;
    const int name = bold.horizontalAdvance(format_cell(grid_data.columns[c].name)) + 12;
    const int source = std::min(fontMetrics().horizontalAdvance(header_->get_source_label(grid_data.columns[c])), 110);
    header_->resizeSection(c, std::clamp(std::max({cells, name, source}) + 18, 64, header_->count() > 4 ? 260 : 560));
  }
  horizontalScrollBar()->setValue(0);
}

std::vector<std::size_t> Grid::get_shown_columns() const {
  std::vector<std::size_t> columns;
  for (int visual_index = 0; visual_index < header_->count(); ++visual_index) {
    if (!isColumnHidden(header_->logicalIndex(visual_index))) columns.push_back(header_->logicalIndex(visual_index));
  }
  return columns;
}

void Grid::set_highlight_text(const QString& text) {
  highlight_text_ = text;
  viewport()->update();
}

void Grid::set_placeholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

int Grid::get_visible_row_count() const {
  return std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
}

std::uint64_t Grid::get_max_top_row() const { return offset_row(get_row_count(), -get_visible_row_count()); }

void Grid::scroll_to(std::uint64_t top) {
  const std::uint64_t steps = std::min(get_max_top_row(), kMaxScrollSteps);
  rows_->set_viewport(std::min(top, get_max_top_row()), get_visible_row_count() + 1);
  bar_->setRange(0, static_cast<int>(steps));
  bar_->setPageStep(get_visible_row_count());
  bar_->setValue(static_cast<int>(rescale_value(rows_->get_top_row(), get_max_top_row(), steps)));
}

void Grid::handle_scroll_action(int action) {
  switch (action) {
    case QScrollBar::SliderSingleStepAdd: return scroll_to(offset_row(rows_->get_top_row(), 1));
    case QScrollBar::SliderSingleStepSub: return scroll_to(offset_row(rows_->get_top_row(), -1));
    case QScrollBar::SliderPageStepAdd: return scroll_to(offset_row(rows_->get_top_row(), get_visible_row_count()));
    case QScrollBar::SliderPageStepSub: return scroll_to(offset_row(rows_->get_top_row(), -get_visible_row_count()));
    default: scroll_to(rescale_value(bar_->sliderPosition(), bar_->maximum(), get_max_top_row()));
  }
}

void Grid::updateGeometries() {
  QTableView::updateGeometries();
  verticalScrollBar()->setRange(0, 0);
  horizontalScrollBar()->setSingleStep(24);
  const QRect cells = viewport()->geometry();
  const int thickness = bar_->sizeHint().width();
  bar_->setGeometry(cells.right() + 1 - thickness, cells.top(), thickness, cells.height());
  bar_->setVisible(get_max_top_row() > 0);
  // The vertical bar overlaps the cells, so the range is extended to let the last column scroll clear of it.
  if (get_max_top_row() > 0 && horizontalScrollBar()->maximum() > 0) {
    horizontalScrollBar()->setMaximum(header_->length() + thickness - cells.width());
  }
  if (rows_->get_top_row() > get_max_top_row() ||
      rows_->rowCount() != static_cast<int>(std::min<std::uint64_t>(get_visible_row_count() + 1,
                                                                    get_row_count() - rows_->get_top_row())) ||
      bar_->pageStep() != get_visible_row_count()) {
    scroll_to(rows_->get_top_row());
  }
}

void Grid::paintEvent(QPaintEvent* event) {
  if (get_row_count() > 0) return QTableView::paintEvent(event);
  QPainter painter(viewport());
  painter.setPen(palette().placeholderText().color());
  painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

void Grid::move_to(CellPosition position, bool extend) {
  if (get_row_count() == 0 || header_->count() == 0) return;
  position = {std::min(position.row, get_row_count() - 1), std::clamp(position.visual_index, 0, header_->count() - 1)};
  scroll_to(std::clamp(rows_->get_top_row(), offset_row(position.row, 1 - get_visible_row_count()), position.row));
  const int column = header_->logicalIndex(position.visual_index);
  const int left = header_->sectionPosition(column);
  const int min_offset = left + header_->sectionSize(column) + bar_->width() - viewport()->width();
  horizontalScrollBar()->setValue(std::min(left, std::max(horizontalScrollBar()->value(), min_offset)));
  select_range(extend && cursor_ ? anchor_ : position, position);
  setCurrentIndex(rows_->index(static_cast<int>(position.row - rows_->get_top_row()), column));  // for screen readers
}

void Grid::select_range(CellPosition anchor, CellPosition cursor) {
  anchor_ = anchor;
  cursor_ = cursor;
  viewport()->update();
  emit cursor_changed();
}

void Grid::selectAll() {
  if (get_row_count() > 0) select_range({get_row_count() - 1, header_->count() - 1}, {0, find_visible_column(-1, 1)});
}

bool Grid::is_selected(std::uint64_t row, int column) const {
  const auto between = [](auto value, auto a, auto b) { return value >= std::min(a, b) && value <= std::max(a, b); };
  return cursor_ && between(row, anchor_.row, cursor_->row) &&
         between(header_->visualIndex(column), anchor_.visual_index, cursor_->visual_index);
}

void Grid::copy_selection(bool with_names) {
  if (!cursor_) return;
  CellRange range{std::min(anchor_.row, cursor_->row), std::max(anchor_.row, cursor_->row) + 1, get_shown_columns()};
  std::erase_if(range.columns, [this](std::size_t c) { return !is_selected(cursor_->row, static_cast<int>(c)); });
  copy_task_.set_title(tr("Copying"))
      .start([grid_data = rows_->get_data_pointer(), range, with_names](
                 const Control& control) { return format_clipboard_text(*grid_data, range, with_names, control); },
             [this, rows = range.end - range.first](const QString& text) {
               QApplication::clipboard()->setText(text);
               emit status_message(tr("Copied %1").arg(Localization::format_row_count(rows)));
             },
             [this](const Error& error) {
               if (error.status() != Status::Interrupted)
                 show_error(this, Localization::format_message(error.message()));
             });
}

}  // namespace tenon::gui
