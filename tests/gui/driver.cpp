#include "tests/gui/driver.hpp"

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <QAbstractItemView>
#include <QDeadlineTimer>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>

namespace tenon::gui {
namespace {

void require(bool condition, const QString& message) {
  if (!condition) throw std::runtime_error(message.toStdString());
}

QMessageBox* get_open_message_box() { return qobject_cast<QMessageBox*>(QApplication::activeModalWidget()); }

void replace_text(QLineEdit& line, const QString& text) {
  line.setFocus();
  line.selectAll();
  QTest::keyClick(&line, Qt::Key_Delete);
  QTest::sendKeyEvent(QTest::Click, &line, Qt::Key_unknown, text, Qt::NoModifier);
}

}  // namespace

IsolatedHome::IsolatedHome() {
  qputenv("XDG_CONFIG_HOME", directory_.filePath("config").toUtf8());
  qputenv("XDG_DATA_HOME", directory_.filePath("data").toUtf8());
  qputenv("XDG_RUNTIME_DIR", directory_.path().toUtf8());
  qputenv("LC_ALL", "C.UTF-8");
  qunsetenv("LANGUAGE");
}

void wait_until(const std::function<bool()>& condition, const char* what) {
  constexpr int kTimeoutMs = 60'000;
  const QDeadlineTimer deadline(kTimeoutMs);
  QTimer alarm;
  alarm.start(5);
  for (QCoreApplication::processEvents(); !condition();
       QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
    require(!deadline.hasExpired(), QString("waited in vain for %1").arg(what));
  }
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

Driver::Driver(QSize size) {
  window.setGeometry(QRect({}, size));
  window.show();
  window.activateWindow();
  wait_until([this] { return window.windowHandle()->isExposed() && window.isActiveWindow(); }, "the window");
}

void Driver::wait_until_idle() {
  wait_until([] { return TaskManager::get_instance().is_idle(); }, "the work to end");
  QCoreApplication::processEvents();
}

QWidget* Driver::find_widget(const QString& name) const {
  const QWidgetList all = window.findChildren<QWidget*>(name);
  const auto visible = std::ranges::find_if(all, &QWidget::isVisible);
  return visible != all.end() ? *visible : all.value(0);
}

void Driver::drop_files(const QStringList& paths) {
  QList<QUrl> urls;
  for (const QString& path : paths) urls += QUrl::fromLocalFile(path);
  QMimeData data;
  data.setUrls(urls);
  const QPoint middle = window.rect().center();
  QDragEnterEvent enter(middle, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
  QDropEvent drop(middle, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
  QApplication::sendEvent(window.windowHandle(), &enter);
  QApplication::sendEvent(window.windowHandle(), &drop);
  require(drop.isAccepted(), "the drop was refused");
  QCoreApplication::processEvents();
}

void Driver::click(const QString& name) {
  auto& button = find(name);
  require(button.isVisible() && button.isEnabled(), name + " cannot be clicked");
  QTest::mouseClick(&button, Qt::LeftButton, {}, QPoint(8, button.height() / 2));
}

void Driver::trigger(const QString& action) {
  auto* found = window.findChild<QAction*>(action);
  require(found != nullptr && found->isEnabled(), action + " cannot be chosen");
  found->trigger();
}

void Driver::select_item(const QString& name, const QString& value) {
  auto& box = find<ComboBox>(name);
  reveal_control(&box);
  const auto index = static_cast<int>(box.get_items().values.indexOf(value));
  require(index >= 0 && box.isVisible(), name + " does not offer " + value);
  box.showPopup();
  box.view()->setCurrentIndex(box.model()->index(index, 0));
  QTest::keyClick(box.view(), Qt::Key_Return);
}

void Driver::type_text(const QString& name, const QString& text) {
  auto& field = find(name);
  reveal_control(&field);
  auto* box = qobject_cast<QComboBox*>(&field);
  QLineEdit& line = box != nullptr ? *box->lineEdit() : find<QLineEdit>(name);
  replace_text(line, text);
  QTest::keyClick(&field, Qt::Key_Return);
}

void Driver::open_tab(const QString& name) {
  auto& bar = find<QTabBar>("tabs");
  for (int tab = 0; tab < bar.count(); ++tab) {
    if (bar.tabData(tab) == name) QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(tab).center());
  }
  require(window.get_tabs().get_current_tab() == name, "no tab " + name);
  wait_until_idle();
}

void Driver::start_export(const QString& path, const QString& format, bool replace,
                          const std::function<void()>& configure) {
  trigger("export");
  QDialog* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
  require(dialog != nullptr, "no export dialog");
  dialog->activateWindow();
  wait_until([&] { return dialog->isActiveWindow(); }, "the export dialog");
  if (!format.isEmpty()) select_item("--format", format);
  if (configure) configure();
  replace_text(find<QLineEdit>("--output"), path);
  answer_next(replace ? QMessageBox::AcceptRole : QMessageBox::RejectRole);
  QTest::keyClick(&find("--output"), Qt::Key_Return);
  answer_timer_.stop();
  if (dialog->isVisible()) dialog->reject();
  window.activateWindow();
}

void Driver::answer_next(int role) {
  last_question_.clear();
  answer_timer_.disconnect();
  QObject::connect(&answer_timer_, &QTimer::timeout, &window, [this, role] {
    QMessageBox* box = get_open_message_box();
    if (box == nullptr) return;
    answer_timer_.stop();
    last_question_ = box->text();
    for (QAbstractButton* button : box->buttons()) {
      if (box->buttonRole(button) == role) return button->click();
    }
  });
  answer_timer_.start(1);
}

QString Driver::take_error() {
  QMessageBox* box = get_open_message_box();
  require(box != nullptr && box->textFormat() == Qt::PlainText, "no error is shown as plain text");
  QString text = box->text();
  box->accept();
  window.activateWindow();
  wait_until([this] { return window.isActiveWindow(); }, "the window");
  return text;
}

QStringList Driver::get_notices() const {
  QStringList texts;
  for (const QLabel* label : window.findChildren<QLabel*>("notice")) texts += label->text();
  return texts;
}

Grid& Driver::get_grid() const {
  GridPage* page = window.get_tabs().get_current_page();
  require(page != nullptr, "no result is shown: " + get_notices().join(" "));
  return page->get_grid();
}

QString Driver::get_row_text(const Grid& grid, std::uint64_t row) {
  QStringList cells;
  for (const std::size_t column : grid.get_shown_columns()) {
    const QVariant cell =
        grid.model()
            ->index(static_cast<int>(row - grid.get_viewport_model().get_top_row()), static_cast<int>(column))
            .data();
    cells += cell.isValid() ? cell.toString() : "∅";
  }
  return cells.join(u',');
}

QStringList Driver::get_rows() const {
  QStringList texts;
  for (int row = 0; row < get_grid().model()->rowCount(); ++row)
    texts += get_row_text(get_grid(), get_grid().get_viewport_model().get_top_row() + row);
  return texts;
}

void write_file(const QString& path, const QByteArray& bytes) {
  QFile file(path);
  require(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size(), "cannot write " + path);
}

QByteArray read_file(const QString& path) {
  QFile file(path);
  require(file.open(QIODevice::ReadOnly), "cannot read " + path);
  return file.readAll();
}

QByteArray make_single_key_table(int rows) {
  QByteArray table = "k,n\n";
  for (int n = 1; n <= rows; ++n) table += "x," + QByteArray::number(n) + '\n';
  return table;
}

}  // namespace tenon::gui
