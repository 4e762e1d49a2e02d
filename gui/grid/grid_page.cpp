#include "gui/grid/grid_page.hpp"

#include <QApplication>
#include <QFileInfo>
#include <QLineEdit>
#include <QMenu>

#include "gui/common/localization.hpp"

namespace tenon::gui {
namespace {

struct SearchHit {
  std::uint64_t row = 0;
  ResultRow cells;
};

/// Searches from row `from` to the end, and then from the first row.
std::optional<SearchHit> find_with_wraparound(const GridData& grid_data, const std::string& text, std::uint64_t from,
                                              const Control& control) {
  auto row = from < grid_data.row_count ? grid_data.result->find_text(text, from, control) : std::nullopt;
  if (!row && from > 0) row = grid_data.result->find_text(text, 0, control);
  if (!row) return std::nullopt;
  return SearchHit{*row, grid_data.get_rows(*row, 1).at(0)};
}

void focus_entry(QLineEdit& entry) {
  entry.setFocus(Qt::ShortcutFocusReason);
  entry.selectAll();
}

}  // namespace

GridPage::GridPage(const QString& name) {
  grid_->setAccessibleName(name);
  origin_->setObjectName("origin");
  QBoxLayout* footer = make_row({origin_, count_}, 16);
  footer->setStretch(0, 1);
  setLayout(make_column({make_toolbar(), grid_, make_separator(), make_container(footer, {12, 4, 12, 4})}, 0));
  update_tab_order(this);
  connect_grid();
  debounce_timer_.setSingleShot(true);
  debounce_timer_.setInterval(250);
  connect(&debounce_timer_, &QTimer::timeout, this, &GridPage::apply_view);
  connect(filter_, &QLineEdit::textEdited, &debounce_timer_, qOverload<>(&QTimer::start));
  connect(filter_, &QLineEdit::returnPressed, this, &GridPage::apply_view);
  connect(find_, &QLineEdit::textChanged, grid_, &Grid::set_highlight_text);
  connect(find_, &QLineEdit::returnPressed, this, &GridPage::find_next);
  connect(go_to_, &QLineEdit::returnPressed, this, &GridPage::go_to_typed_row);
  show_controls();
}

QLineEdit* GridPage::make_entry(Glyph glyph, const QString& name, const char* object_name) {
  auto* entry = new QLineEdit;
  entry->setObjectName(object_name);
  entry->setAccessibleName(name);
  entry->setPlaceholderText(name);
  entry->addAction(make_glyph_icon(glyph), QLineEdit::LeadingPosition);
  entry->setMaximumWidth(210);
  return entry;
}

QWidget* GridPage::make_toolbar() {
  filter_ = make_entry(Glyph::Filter, tr("Filter rows"), "filter");
  filter_column_ = new ComboBox(tr("Column to filter by"), [this](const QString& column) {
    filtered_column_ = column;
    if (!filter_->text().isEmpty()) apply_view();
  });
  filter_column_->setObjectName("filter column");
  filter_column_->setFixedWidth(fontMetrics().averageCharWidth() * 14 + 36);
  find_ = make_entry(Glyph::Find, tr("Find"), "find");
  go_to_ = make_entry(Glyph::Right, tr("Go to row"), "go to");
  go_to_->setMaximumWidth(fontMetrics().averageCharWidth() * 15 + 30);
  reset_ = make_tool_button(Glyph::Close, tr("Reset view"), [this] { reset_view(); });
  auto* columns = make_menu_button(Glyph::Columns, tr("Columns"), [this](QMenu& menu) { fill_columns_menu(menu); });
  return make_container(make_row({filter_, filter_column_, columns, reset_, nullptr, find_, go_to_}), {12, 7, 12, 7});
}

void GridPage::connect_grid() {
  ColumnHeader* header = &grid_->get_header();
  header->setSectionsMovable(true);
  header->setSectionsClickable(true);
  header->setContextMenuPolicy(Qt::CustomContextMenu);
  grid_->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(header, &QHeaderView::sectionClicked, this,
          [this](int column) { cycle_sort(column, QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
  connect(header, &QHeaderView::sectionMoved, this, &GridPage::show_controls);
  connect(header, &QWidget::customContextMenuRequested, this, [this, header](const QPoint& point) {
    const int column = header->logicalIndexAt(point);
    if (column >= 0)
      show_popup_menu(this, header->mapToGlobal(point), [&](QMenu& menu) { fill_column_menu(menu, column); });
  });
  connect(grid_, &QWidget::customContextMenuRequested, this, [this](const QPoint& point) {
    if (grid_->get_cursor())
      show_popup_menu(this, grid_->viewport()->mapToGlobal(point), [&](QMenu& menu) { fill_cell_menu(menu); });
  });
  connect(grid_, &Grid::cursor_changed, this, &GridPage::show_origin);
  connect(grid_, &Grid::status_message, this, &GridPage::status_message);
}

void GridPage::set_rows(GridData::Pointer grid_data, const QStringList& sources) {
  full_data_ = std::move(grid_data);
  grid_->get_header().set_sources(sources);
  if (!have_same_names(full_data_->columns, grid_->get_viewport_model().get_data().columns)) {
    columns_ = {{tr("in any column"), {}}};
    for (const ResultColumn& column : full_data_->columns) {
      columns_.add(format_cell(column.name), QString::number(columns_.values.size() - 1));
    }
    filter_->clear();
    filtered_column_.clear();
    sorts_.clear();
  }
  shown_view_ = {};
  apply_view();
}

void GridPage::load_rows(Source source, const QStringList& sources) {
  clear_rows(tr("Working…"));
  view_task_.set_title(tr("Listing rows"))
      .start(
          std::move(source), [this, sources](const GridData::Pointer& grid_data) { set_rows(grid_data, sources); },
          [this](const Error& error) { clear_rows(Localization::format_message(error.message())); });
}

void GridPage::clear_rows(const QString& placeholder) {
  view_task_.cancel_and_detach();
  find_task_.cancel_and_detach();
  full_data_.reset();
  grid_->set_data(nullptr);
  grid_->set_placeholder(placeholder);
  show_controls();
}

GridData::Pointer GridPage::get_shown_data() const {
  return full_data_ && grid_->get_viewport_model().get_data().result ? grid_->get_viewport_model().get_data_pointer()
                                                                     : nullptr;
}

bool GridPage::is_view_modified() const {
  const auto columns = grid_->get_shown_columns();
  return !shown_view_.sort.empty() || !shown_view_.filters.empty() || !std::ranges::is_sorted(columns) ||
         grid_->get_header().hiddenSectionCount() > 0;
}

void GridPage::sort_by(std::vector<ViewSpec::Sort> sorts) {
  sorts_ = std::move(sorts);
  apply_view();
}

/// Cycles through ascending, descending and unsorted.
void GridPage::cycle_sort(std::size_t column, bool keep_others) {
  if (!keep_others) std::erase_if(sorts_, [&](const ViewSpec::Sort& sort) { return sort.column != column; });
  const auto sort = std::ranges::find(sorts_, column, &ViewSpec::Sort::column);
  if (sort == sorts_.end()) {
    sorts_.push_back({column, false});
  } else if (std::exchange(sort->descending, true)) {
    sorts_.erase(sort);
  }
  apply_view();
}

void GridPage::reset_view() {
  ColumnHeader& header = grid_->get_header();
  {
    const QSignalBlocker blocker(header);
    for (int column = 0; column < header.count(); ++column) {
      header.showSection(column);
      header.moveSection(header.visualIndex(column), column);
    }
  }
  grid_->doItemsLayout();
  filter_->clear();
  sort_by({});
}

void GridPage::apply_view() {
  debounce_timer_.stop();
  if (!full_data_) return;
  ViewSpec view{.sort = sorts_};
  if (!filter_->text().isEmpty()) {
    view.filters.push_back({.text = filter_->text().toStdString()});
    if (!filtered_column_.isEmpty()) view.filters[0].column = filtered_column_.toUInt();
  }
  view_task_.cancel_and_detach();
  if (view.sort.empty() && view.filters.empty()) return show_view(full_data_, view);
  view_task_.set_title(view.filters.empty() ? tr("Sorting") : tr("Filtering"))
      .start([whole = full_data_,
              view](const Control& control) { return make_grid_data(whole->result->apply_view(view, control)); },
             [this, view](const GridData::Pointer& grid_data) { show_view(grid_data, view); },
             [this](const Error& error) { restore_view(error); });
  show_controls();
}

void GridPage::show_view(const GridData::Pointer& grid_data, const ViewSpec& view) {
  find_task_.cancel_and_detach();
  shown_view_ = view;
  grid_->set_data(grid_data);
  grid_->set_placeholder(view.filters.empty() ? tr("No rows") : tr("No row contains that text"));
  show_controls();
}

/// Resets the controls to the displayed view, so that they never show a sort or filter that failed.
void GridPage::restore_view(const Error& error) {
  sorts_ = shown_view_.sort;
  filter_->setText(shown_view_.filters.empty() ? QString() : to_qstring(shown_view_.filters[0].text));
  if (!shown_view_.filters.empty()) {
    const auto column = shown_view_.filters[0].column;
    filtered_column_ = column ? QString::number(*column) : QString();
  }
  show_view(get_shown_data() ? get_shown_data() : full_data_, shown_view_);
  if (error.status() != Status::Interrupted) show_error(this, Localization::format_message(error.message()));
}

void GridPage::show_controls() {
  grid_->get_header().set_sorts(sorts_);
  filter_column_->show_value(columns_.values.isEmpty() ? ComboItems{{tr("in any column"), {}}} : columns_,
                             filtered_column_);
  reset_->setVisible(is_view_modified());
  const bool filtered = get_shown_data() && !shown_view_.filters.empty();
  count_->setText(filtered ? tr("%1 of %2")
                                 .arg(Localization::format_number(get_shown_data()->row_count),
                                      Localization::format_row_count(full_data_->row_count))
                           : QString());
  show_origin();
}

void GridPage::show_origin() {
  if (!grid_->get_cursor()) {
    return origin_->set_text(
        grid_->get_viewport_model().get_data().row_count > 0 ? tr("Select a row to see where it came from") : "");
  }
  const ResultRow* row = grid_->get_viewport_model().get_row(grid_->get_cursor()->row);
  if (row == nullptr) return;
  QStringList parts{tr("Row %1").arg(Localization::format_number(grid_->get_cursor()->row + 1))};
  QStringList paths;
  for (const RowSource& origin : row->origins) {
    const QString file = format_cell(QFileInfo(to_qstring(origin.file)).fileName().toStdString());
    parts += tr("%1, line %2").arg(file, Localization::format_number(origin.line));
    paths += tr("%1, line %2").arg(to_qstring(origin.file), Localization::format_number(origin.line));
  }
  origin_->set_text(parts.join("   ·   "));
  origin_->setToolTip(escape_tooltip(paths.join(u'\n')));
}

void GridPage::start_filter() { focus_entry(*filter_); }
void GridPage::start_find() { focus_entry(*find_); }
void GridPage::start_go_to() { focus_entry(*go_to_); }

void GridPage::find_next() {
  const QString text = find_->text();
  if (text.isEmpty() || !get_shown_data()) return start_find();
  const std::uint64_t from = grid_->get_cursor() ? grid_->get_cursor()->row + 1 : 0;
  find_task_.set_title(tr("Searching"))
      .start(
          [grid_data = get_shown_data(), text, from](const Control& control) {
            return find_with_wraparound(*grid_data, text.toStdString(), from, control);
          },
          [this, text](const std::optional<SearchHit>& found) {
            if (!found) return emit status_message(tr("No cell contains “%1”").arg(text));
            const auto columns = grid_->get_shown_columns();
            const auto matching_column = std::ranges::find_if(columns, [&](std::size_t c) {
              return to_qstring(found->cells.cells[c].value_or("")).contains(text, Qt::CaseInsensitive);
            });
            const std::size_t column = matching_column == columns.end() ? columns.front() : *matching_column;
            grid_->move_to({found->row, grid_->get_header().visualIndex(static_cast<int>(column))});
          },
          [this](const Error& error) { emit status_message(Localization::format_message(error.message())); });
}

void GridPage::go_to_typed_row() {
  bool valid = false;
  const std::uint64_t row = QLocale().toULongLong(go_to_->text().trimmed(), &valid);
  const std::uint64_t rows = grid_->get_viewport_model().get_data().row_count;
  if (!valid || row == 0 || row > rows)
    return emit status_message(tr("Give a row from 1 to %1").arg(Localization::format_number(rows)));
  grid_->move_to({row - 1, grid_->get_cursor() ? grid_->get_cursor()->visual_index : 0});
  grid_->setFocus();
}

}  // namespace tenon::gui
