#include "gui/join_summary/match_panel.hpp"

#include <QGridLayout>
#include <QScrollArea>

#include "gui/join_summary/hot_key_chart.hpp"
#include "gui/join_summary/venn_diagram.hpp"
#include "gui/model/job_edits.hpp"

namespace tenon::gui {
namespace {

struct CountColumn {
  const char* name;
  QString title;
  std::function<std::uint64_t(const InputReport&)> count;
  bool is_always_shown;  // otherwise shown only if some input's count is nonzero
};

bool has_nonzero_count(const Report* report, const CountColumn& column) {
  return report != nullptr &&
         std::ranges::any_of(report->inputs, [&](const InputReport& in) { return column.count(in) > 0; });
}

std::uint64_t count_skipped_lines(const InputReport& input) {
  return input.title_lines + input.comment_lines + input.rule_lines + input.footer_lines;
}

}  // namespace

QStringList MatchPanel::get_layout_signature() const { return get_shown_names() << to_text(get_job().command); }

QLayout* MatchPanel::build_layout() {
  QBoxLayout* middle = make_column({}, 4);
  if (has_kinds()) middle->addWidget(make_kind_combo_box());
  middle->addWidget(make_counts(), 1);
  middle->addWidget(make_size_label());

  auto* chart = new HotKeyChart;
  controls_.on_refresh([this, chart] {
    const bool has_hot_keys = session_.get_report() != nullptr && get_job().command == Command::Join;
    chart->show_keys(has_hot_keys ? session_.get_report()->hot_keys : std::vector<HotKey>{});
  });

  QBoxLayout* row = make_row({}, 22);
  if (has_kinds()) row->addWidget(make_venn());
  QWidget* figures = make_container(middle);
  figures->setMaximumWidth(fontMetrics().height() * 34);
  row->addWidget(figures, 200);
  row->addWidget(chart, 100);
  row->addStretch(1);
  setContentsMargins(16, 10, 16, 8);
  return row;
}

void MatchPanel::select_kind(JoinKind kind) {
  const InferenceScope propose = get_job().kind == JoinKind::Cross ? InferenceScope::Keys : InferenceScope::No;
  session_.get_document().edit([kind](Job& job) { set_kind(job, kind); }, propose);
}

QWidget* MatchPanel::make_venn() {
  auto* venn = new VennDiagram([this](JoinKind kind) { select_kind(kind); });
  controls_.on_refresh([this, venn] {
    QStringList names;
    for (const std::string& name : session_.get_names()) names += format_cell(name);
    venn->show_job(get_job(), names, session_.get_report());
    venn->setAccessibleDescription(get_kind_label(get_join_kind(get_job())));
  });
  return venn;
}

QString MatchPanel::get_kind_label(JoinKind kind) const {
  const auto name = [this](std::size_t input) {
    return fontMetrics().elidedText(get_input_name(input), Qt::ElideMiddle, 150);
  };
  const bool group = get_job().command == Command::Group;
  switch (kind) {
    case JoinKind::Inner: return group ? tr("Keys that are in every table") : tr("Only rows that match (inner join)");
    case JoinKind::Left: return (group ? tr("Keys that are in %1") : tr("All rows of %1 (left join)")).arg(name(0));
    case JoinKind::Right: return tr("All rows of %1 (right join)").arg(name(get_job().inputs.size() - 1));
    case JoinKind::Full: return group ? tr("Keys that are in any table") : tr("All rows of every table (full join)");
    case JoinKind::Semi: return tr("Rows of %1 with a match (semi join)").arg(name(0));
    case JoinKind::Anti: return tr("Rows of %1 with no match (anti join)").arg(name(0));
    case JoinKind::Cross: return tr("Every combination (cross join)");
    case JoinKind::Diff: return tr("Rows that differ (compare versions)");
  }
  return {};
}

QWidget* MatchPanel::make_kind_combo_box() {
  auto* box = new ComboBox(tr("Rows to keep"), [this](const QString& name) {
    select_kind(parse_enum<JoinKind>(name.toStdString()).value_or(JoinKind::Inner));
  });
  box->setObjectName("kind");
  controls_.on_refresh([this, box] {
    ComboItems kinds;
    for (const JoinKind kind : get_allowed_kinds(get_job())) kinds.add(get_kind_label(kind), to_text(kind));
    box->show_value(kinds, to_text(get_join_kind(get_job())));
  });
  return make_container(make_row({make_label(tr("Keep"), TextEmphasis::Strong), box}, 8));
}

QWidget* MatchPanel::make_size_label() {
  QLabel* size = make_label({}, TextEmphasis::Strong, 1.25);
  size->setObjectName("result size");
  auto* columns = new ElidedLabel(TextEmphasis::Muted);
  controls_.on_refresh([this, size, columns] {
    const GridData::Pointer grid_data = session_.get_data();
    size->setText(grid_data                                ? Localization::format_row_count(grid_data->row_count)
                  : session_.get_state() == State::Working ? tr("Working…")
                                                           : "–");
    const std::size_t count = grid_data ? grid_data->columns.size() : 0;
    columns->set_text(count == 0   ? ""
                      : count == 1 ? tr("1 column")
                                   : tr("%1 columns").arg(Localization::format_number(count)));
  });
  return make_container(make_row({make_label(tr("Result"), TextEmphasis::Strong), size, columns, nullptr}, 8));
}

QWidget* MatchPanel::make_counts() {
  const std::vector<CountColumn> columns{
      {"rows", tr("Rows"), &InputReport::rows, true},
      {"matched", has_kinds() ? tr("Matched") : tr("Used"), &InputReport::matched, true},
      {"unmatched", tr("Unmatched"), &InputReport::unmatched, has_kinds()},
      {"filtered", tr("Filtered"), &InputReport::filtered, false},
      {"rejected", tr("Rejected"), &InputReport::rejected, false},
      {"skipped", tr("Skipped lines"), count_skipped_lines, false}};
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(18);
  grid->setVerticalSpacing(4);
  for (std::size_t i = 0; i < get_shown_input_count(); ++i)
    grid->addWidget(make_input_label(i, get_input_name(i)), i + 1, 0);
  for (std::size_t c = 0; c < columns.size(); ++c) {
    std::vector<QLabel*> cells{make_label(columns[c].title, TextEmphasis::Muted)};
    for (std::size_t i = 0; i < get_shown_input_count(); ++i) {
      cells.push_back(make_label({}));
      cells.back()->setObjectName(make_control_name(columns[c].name, i));
    }
    for (std::size_t row = 0; row < cells.size(); ++row) grid->addWidget(cells[row], row, c + 1, Qt::AlignRight);
    controls_.on_refresh([this, cells, column = columns[c]] {
      const Report* report = session_.get_report();
      for (std::size_t i = 1; i < cells.size(); ++i) {
        cells[i]->setText(report != nullptr ? Localization::format_number(column.count(report->inputs.at(i - 1)))
                                            : "–");
      }
      for (QLabel* cell : cells) cell->setVisible(column.is_always_shown || has_nonzero_count(report, column));
    });
  }
  grid->setColumnStretch(0, 1);
  grid->setColumnMinimumWidth(0, 70);
  grid->setRowStretch(grid->rowCount(), 1);
  QScrollArea* area = make_scroll_area(make_container(grid, {0, 2, 2, 0}));
  area->setFixedHeight(
      (fontMetrics().height() + 4) * (1 + std::clamp<int>(get_shown_input_count(), has_kinds() ? 3 : 1, 4)) + 6);
  return area;
}

}  // namespace tenon::gui
