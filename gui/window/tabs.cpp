#include "gui/window/tabs.hpp"

#include <QScrollArea>

#include "gui/window/input_pane.hpp"

namespace tenon::gui {

Tabs::Tabs(Session& session) : session_(session), tables_(make_scroll_area(new InputPanes(session))) {
  bar_->setObjectName("tabs");
  bar_->setAccessibleName(tr("Rows to show"));
  bar_->setExpanding(false);
  bar_->setDrawBase(false);
  bar_->setElideMode(Qt::ElideNone);
  stack_->addWidget(tables_);
  result_ = add_page("result", tr("Result"));
  setLayout(make_column({make_container(make_row({bar_}), {6, 0, 6, 0}), make_separator(), stack_}, 0));
  connect(bar_, &QTabBar::currentChanged, this, [this] { open_tab(get_current_tab()); });
  connect(&session_, &Session::changed, this, &Tabs::sync_with_session);
  connect(&session_.get_document(), &Document::replaced, this, [this] { requested_tab_ = "result"; });
  sync_with_session();
}

GridPage* Tabs::add_page(const QString& name, const QString& title) {
  auto* page = new GridPage(title);
  page->setObjectName(name);
  connect(page, &GridPage::status_message, this, &Tabs::status_message);
  stack_->addWidget(page);
  return page;
}

QStringList Tabs::get_source_names() const {
  QStringList names;
  for (const std::string& name : session_.get_names()) names += format_cell(name);
  return names.size() > 1 && session_.get_job().command != Command::Union ? names : QStringList();
}

QString Tabs::get_result_placeholder() const {
  return session_.get_state() == State::Working ? tr("Working…") : tr("There is no result yet");
}

void Tabs::sync_with_session() {
  const GridData::Pointer grid_data = session_.get_data();
  if (grid_data != shown_data_) {
    for (const auto& [name, page] : std::exchange(side_pages_, {})) {
      page->clear_rows({});
      page->setObjectName({});
      stack_->removeWidget(page);
      discard_widget(page);
    }
    if (grid_data) result_->set_rows(grid_data, get_source_names());
  }
  if (!grid_data) result_->clear_rows(get_result_placeholder());
  shown_data_ = grid_data;
  rebuild_tabs();
  show_current();
}

void Tabs::rebuild_tabs() {
  const QSignalBlocker blocker(bar_);
  const auto add = [this](const QString& name, const QString& text, const QIcon& icon = {}) {
    bar_->setTabData(bar_->addTab(icon, escape_mnemonics(text)), name);
    if (name == requested_tab_) bar_->setCurrentIndex(bar_->count() - 1);
  };
  const QString before = get_current_tab();
  while (bar_->count() > 0) bar_->removeTab(0);
  add("tables", tr("Tables"));
  add("result", tr("Result"));
  const Report* report = session_.get_report();
  std::uint64_t rejected = 0;
  for (std::size_t i = 0; report != nullptr && i < report->inputs.size(); ++i) {
    const InputReport& input = report->inputs[i];
    rejected += input.rejected;
    if (input.unmatched == 0 || i >= kMaxShownInputs) continue;
    const QString name = fontMetrics().elidedText(format_cell(input.name), Qt::ElideMiddle, 130);
    add(make_control_name("unmatched", i),
        tr("Unmatched in %1 (%2)").arg(name, Localization::format_number(input.unmatched)), make_input_icon(i));
  }
  if (rejected > 0)
    add("rejected", tr("Rejected (%1)").arg(Localization::format_number(rejected)),
        make_severity_icon(Severity::Warning));

  // Without a result, switch to the inputs tab, except during a rerun, where that would flicker.
  const bool rerun = session_.get_state() == State::Working && before != "tables" && !before.isEmpty();
  if (report == nullptr && !rerun) return bar_->setCurrentIndex(0);
  if (get_current_tab() != requested_tab_) bar_->setCurrentIndex(1);
}

bool Tabs::open_tab(const QString& name) {
  for (int tab = 0; tab < bar_->count(); ++tab) {
    if (bar_->tabData(tab) != name) continue;
    const QSignalBlocker blocker(bar_);
    bar_->setCurrentIndex(tab);
    requested_tab_ = name;
    show_current();
    return true;
  }
  return false;
}

void Tabs::cycle_tabs(int by) { bar_->setCurrentIndex((bar_->currentIndex() + by + bar_->count()) % bar_->count()); }

void Tabs::show_current() {
  const QString name = get_current_tab();
  if (name == "tables") return stack_->setCurrentWidget(tables_);
  if (name == "result") return stack_->setCurrentWidget(result_);
  GridPage*& page = side_pages_[name];
  if (page == nullptr) {
    page = add_page(name, bar_->tabText(bar_->currentIndex()));
    const std::size_t input = name.section(u':', 1).toUInt();
    const auto rows = [grid_data = shown_data_, input](const Control& control) {
      return make_grid_data(input == 0 ? grid_data->result->get_rejected_rows(control)
                                       : grid_data->result->get_unmatched_rows(input - 1, control));
    };
    page->load_rows(rows, {});
    update_tab_order(this);
  }
  stack_->setCurrentWidget(page);
}

}  // namespace tenon::gui
