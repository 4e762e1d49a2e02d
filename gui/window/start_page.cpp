#include "gui/window/start_page.hpp"

#include <QApplication>
#include <QDir>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "gui/common/localization.hpp"
#include "gui/common/preferences.hpp"
#include "gui/controls/panel.hpp"
#include "gui/theme/style.hpp"

namespace tenon::gui {
namespace {

class DropZone : public QWidget {
 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(apply_opacity(palette().dark().color(), 0.55), 1.5, Qt::DashLine));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 12, 12);
  }
};

}  // namespace

std::vector<SampleJob> get_samples() {
  return {{"factories", Localization::tr("Factories"), Localization::tr("Join two lists that are separated by spaces")},
          {"factories-plain", Localization::tr("Factories, plain"),
           Localization::tr("The same with tabs and no column names")},
          {"scores", Localization::tr("Scores"), Localization::tr("Each student's totals over three files")},
          {"payments", Localization::tr("Payments"), Localization::tr("Match two logs and set bad lines aside")},
          {"schools", Localization::tr("Schools"), Localization::tr("Stack a tab file and a comma file")}};
}

StartPage::StartPage(FileActions& files) : files_(files), recent_(make_container(make_column({}, 0))) {
  QWidget* content = make_container(make_column({make_drop_zone(), make_samples(), recent_}, 16));
  content->setMaximumWidth(900);
  QBoxLayout* across = make_row({nullptr, content, nullptr});
  across->setStretch(1, 100);
  QBoxLayout* down = make_column({nullptr, make_container(across), nullptr});
  setLayout(make_column({make_scroll_area(make_container(down, {24, 16, 24, 16}))}));
}

QWidget* StartPage::make_drop_zone() {
  QPushButton* add = make_button(tr("Choose files…"), [this] { files_.choose_tables(); });
  add->setProperty(kPrimaryProperty, true);
  QWidget* buttons =
      make_container(make_row({add, make_button(tr("Choose a folder…"), [this] { files_.choose_directory(); }),
                               make_button(tr("Paste cells"), [this] { files_.paste_table(); }),
                               make_button(tr("Open a job…"), [this] { files_.choose_job(); })},
                              8),
                     {0, 8, 0, 0});
  QBoxLayout* column = make_column({}, 8);
  column->setContentsMargins(24, 32, 24, 32);
  for (QWidget* part : QWidgetList{
           new IconLabel(QApplication::windowIcon(), 56),
           make_label(tr("Drop two files here to join them"), TextEmphasis::Strong, 1.7),
           make_label(tr("CSV, TSV, text, Excel or Parquet, of any size"), TextEmphasis::Muted, 1.1), buttons}) {
    column->addWidget(part, 0, Qt::AlignHCenter);
  }
  auto* zone = new DropZone;
  zone->setLayout(column);
  return zone;
}

QWidget* StartPage::make_samples() {
  QBoxLayout* cards = make_row({}, 10);
  for (const SampleJob& sample : get_samples()) {
    auto* card = new Card(sample.title, [this, sample] { files_.open_sample(sample.directory); });
    card->setObjectName(sample.directory);
    card->setLayout(make_column({make_label(sample.title, TextEmphasis::Strong),
                                 make_paragraph(sample.description, TextEmphasis::Muted), nullptr},
                                4));
    card->layout()->setContentsMargins(12, 10, 12, 10);
    cards->addWidget(card, 1);
  }
  return make_container(make_column({make_heading(tr("Or try a sample")), make_container(cards)}, 8));
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  constexpr qsizetype kMaxListedCount = 4;
  for (QWidget* old : recent_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) discard_widget(old);
  const QStringList paths = get_recent_jobs().mid(0, kMaxListedCount);
  if (!paths.isEmpty()) recent_->layout()->addWidget(make_heading(tr("Recent jobs")));
  for (const QString& path : paths) {
    QToolButton* job = make_tool_button(Glyph::Open, QFileInfo(path).fileName(), [this, path] { files_.open({path}); });
    job->setObjectName("recent job");
    auto* directory = new ElidedLabel(TextEmphasis::Muted, Qt::ElideMiddle);
    directory->set_text(QFileInfo(path).absolutePath());
    recent_->layout()->addWidget(make_container(make_row({job, directory, nullptr})));
  }
}

}  // namespace tenon::gui
