// Errors, cancellation, superseded tasks, changed files, escaping and accessibility.
#include <QAccessible>
#include <QSemaphore>
#include <QSettings>
#include <QTextDocument>

#include "gui/common/preferences.hpp"
#include "gui/theme/style.hpp"
#include "tests/gui/suite.hpp"

namespace tenon::gui {

class ErrorHandling : public Suite {
  Q_OBJECT

  void cancel_by_button() {
    wait_until([this] { return ui->find("cancel").isVisible(); }, "the Cancel button");
    ui->click("cancel");
    ui->wait_until_idle();
  }

  static void run_with_pool_blocked(const std::function<void()>& act) {
    QThreadPool& pool = TaskManager::get_instance().get_thread_pool();
    const int threads = pool.maxThreadCount();
    const auto gate = std::make_shared<QSemaphore>();
    const QSemaphoreReleaser opener(*gate);
    pool.waitForDone();
    pool.setMaxThreadCount(1);
    pool.start([gate] { gate->acquire(); });
    act();
    pool.setMaxThreadCount(threads);
  }

 private slots:
  void a_bad_file_shows_its_line_and_the_setting_that_mends_it() {
    ui->drop_files(
        {create_file("a.csv", "id,city\n1,Oslo\n2,M\xE1laga\n"), create_file("b.csv", "id,rank\n1,10\n2,20\n")});
    ui->wait_until_idle();
    QVERIFY2(ui->get_notices().value(0).startsWith("a.csv, line 3: "), qPrintable(ui->get_notices().join(u'\n')));
    QVERIFY(ui->find("--encoding:1").property(kHasErrorProperty).toBool());
    QVERIFY(!ui->find("--encoding:2").property(kHasErrorProperty).toBool());
    ui->click("fix");
    QVERIFY(ui->find("--encoding:1").hasFocus());
    ui->select_item("--encoding:1", "WINDOWS-1252");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList({"1,Oslo,10", "2,Málaga,20"}));
  }

  void a_missing_file_is_read_once_it_appears() {
    ui->drop_files({create_file("a.csv", "id,x\n1,5\n2,6\n"), get_path("late.csv")});
    ui->wait_until_idle();
    QVERIFY2(ui->get_notices().value(0).startsWith("late.csv: "), qPrintable(ui->get_notices().join(u'\n')));
    create_file("late.csv", "id,y\n2,70\n1,80\n");
    wait_until([this] { return ui->session.get_state() == State::Ready; }, "the result");
    QCOMPARE(ui->get_rows(), QStringList({"1,5,80", "2,6,70"}));
  }

  void a_changed_input_is_noticed() {
    drop_orders();
    create_file("people.csv", "person,city,age\np9,Kyiv,60\n");
    wait_until([this] { return !ui->get_notices().isEmpty(); }, "the notice");
    QVERIFY(ui->get_notices()[0].startsWith("A file has changed on disk"));
    ui->click("fix");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList{"13,p9,2,Kyiv,60"});
  }

  void a_job_can_be_cancelled_and_undone() {
    open_self_join(5000);
    ui->session.get_document().edit([](Job& job) { job.sort = {{"3", true}}; });
    QTest::keyClick(&ui->window, Qt::Key_Escape);
    ui->wait_until_idle();
    QCOMPARE(ui->get_notices(), QStringList{"The job was cancelled."});
    QVERIFY(!ui->session.get_data());
    ui->trigger("undo");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "25,000,000 rows");
  }

  void a_search_of_ten_billion_rows_can_be_cancelled() {
    open_self_join(100'000);
    ui->type_text("find", "absent");
    cancel_by_button();
    QVERIFY(!ui->get_grid().get_cursor());
    QCOMPARE(ui->get_rows().first(), "x,1,1");
  }

  void a_cancelled_export_leaves_the_old_file() {
    open_self_join(10'000);
    const QString old = create_file("out.csv", "old\n");
    ui->start_export(old, {}, true);
    ui->trigger("stop");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("status"), "Nothing was exported");
    QCOMPARE(read_file(old), "old\n");
    QCOMPARE(list_directory(), QStringList({"one.csv", "out.csv", "square.json"}));
  }

  void an_export_goes_ahead_of_a_result_that_has_only_begun() {
    drop_orders();
    run_with_pool_blocked([this] { ui->trigger("reload"), ui->start_export(get_path("out.csv")); });
    wait_until([this] { return ui->session.get_state() == State::Ready; }, "the result");
    QCOMPARE(read_file(get_path("out.csv")), run_shell("tenon join --on person orders.csv people.csv"));
    QCOMPARE(ui->get_text("result size"), "4 rows");
  }

  void cancelling_such_an_export_cancels_the_result() {
    drop_orders();
    run_with_pool_blocked(
        [this] { ui->trigger("reload"), ui->start_export(get_path("out.csv")), ui->trigger("stop"); });
    ui->wait_until_idle();
    QCOMPARE(ui->get_notices(), QStringList{"The job was cancelled."});
    QCOMPARE(list_directory(), QStringList({"orders.csv", "people.csv"}));
  }

  void an_export_takes_a_result_that_came_while_it_was_being_asked_for() {
    drop_orders();
    const QByteArray expected = run_shell("tenon join --on person orders.csv people.csv");
    ui->trigger("reload");
    TaskManager::get_instance().get_thread_pool().waitForDone();
    QVERIFY(QFile::remove(get_path("people.csv")));  // so that the job cannot be run again
    ui->start_export(get_path("out.csv"));
    ui->wait_until_idle();
    QCOMPARE(read_file(get_path("out.csv")), expected);
  }

  void a_file_is_replaced_only_when_the_user_agrees() {
    drop_orders();
    const QString old = create_file("out.tsv", "old\n");
    ui->start_export(old);
    ui->wait_until_idle();
    QCOMPARE(ui->get_last_question(), old + " already exists. Replace it?");
    QCOMPARE(read_file(old), "old\n");
    ui->start_export(old, {}, true);
    ui->wait_until_idle();
    QVERIFY(read_file(old).startsWith("order\tperson\t"));
  }

  void an_input_is_never_written() {
    drop_orders();
    const QByteArray before = read_file(get_path("people.csv"));
    ui->start_export(get_path("people.csv"), {}, true);
    ui->wait_until_idle();
    QVERIFY(ui->take_error().contains("input"));
    QCOMPARE(read_file(get_path("people.csv")), before);
  }

  void recent_jobs_of_another_window_are_kept() {
    QSettings().setValue("recent", QStringList{create_file("other.json", "")});
    add_recent_job(create_file("own.json", ""));
    TaskManager::get_instance().wait_until_done();
    QCOMPARE(QSettings().value("recent").toStringList(), QStringList({get_path("own.json"), get_path("other.json")}));
  }

  void a_superseded_task_is_never_delivered() {
    QSemaphore gate;
    QList<int> delivered;
    AsyncTask task;
    const auto note = [&](int value) { delivered += value; };
    const auto fail = [&](const Error& /*error*/) { delivered += -1; };
    task.start([&](const Control& /*control*/) { return gate.acquire(), 1; }, note, fail);
    task.start([](const Control& /*control*/) { return 2; }, note, fail);
    wait_until([&] { return !delivered.isEmpty(); }, "the second task");
    gate.release();
    ui->wait_until_idle();
    QCOMPARE(delivered, QList<int>{2});
  }

  void a_superseded_run_never_appears() {
    drop_orders();
    QStringList sizes;
    connect(&ui->session, &Session::changed, &ui->window, [&] { sizes += ui->get_text("result size"); });
    for (const JoinKind kind : {JoinKind::Full, JoinKind::Left, JoinKind::Anti}) {
      ui->session.get_document().edit([kind](Job& job) { job.kind = kind; });
      TaskManager::get_instance().get_thread_pool().waitForDone();  // so that its result is ready and waiting
    }
    ui->wait_until_idle();
    sizes.removeDuplicates();
    QCOMPARE(sizes, QStringList({"Working…", "1 row"}));
    ui.reset();
  }

  void markup_in_names_and_cells_stays_text() {
    ui->drop_files({create_file("<b>a&b.csv", "<i>id,n\n<u>k,1\n<u>k,2\n<s>,3\n"),
                    create_file("<h1>c.csv", "<i>id,<img>\n<u>k,10\n<a>,20\n")});
    ui->wait_until_idle();
    ui->get_grid().move_to({});
    QCOMPARE(ui->get_rows().first(), "<u>k,1,10");
    int checked = 0;
    for (const QWidget* widget : ui->window.findChildren<QWidget*>()) {
      const auto* label = qobject_cast<const QLabel*>(widget);
      if (label != nullptr && label->text().contains(u'<')) QCOMPARE(label->textFormat(), (++checked, Qt::PlainText));
      for (const char* tag : {"<b>", "<h1>", "<i>", "<u>", "<img>"})
        QVERIFY2(!widget->toolTip().contains(tag), qPrintable(widget->toolTip()));
    }
    QVERIFY(checked >= 8);
    QTextDocument tip;
    tip.setHtml(ui->get_grid().model()->index(0, 0).data(Qt::ToolTipRole).toString());
    QCOMPARE(tip.toPlainText(), "<u>k");
    tip.setHtml(ui->get_grid().model()->headerData(2, Qt::Horizontal, Qt::ToolTipRole).toString());
    QCOMPARE(tip.toPlainText(), "<img>");
    QCOMPARE(ui->find<QTabBar>("tabs").tabText(2), "Unmatched in <b>a&&b (1)");
  }

  void every_control_has_a_name_and_is_reached_by_tab() {
    drop_orders();
    for (QToolButton* button : ui->window.findChildren<QToolButton*>())
      button->setChecked(true);  // expands the sections
    ui->wait_until_idle();
    QSet<QWidget*> reached;
    ui->get_grid().setFocus();
    while (!reached.contains(QApplication::focusWidget())) {
      QWidget* widget = *reached.insert(QApplication::focusWidget());
      QAccessibleInterface* face = QAccessible::queryAccessibleInterface(widget);
      QVERIFY2(!widget->accessibleName().isEmpty() || !face->text(QAccessible::Name).isEmpty(),
               widget->metaObject()->className());
      QTest::keyClick(widget, Qt::Key_Tab);
    }
    for (const char* name : {"venn", "kind", "--on:2", "--ignore-case", "--limit", "--device", "tabs", "filter"}) {
      QVERIFY2(reached.contains(&ui->find(name)), name);
    }
  }

  void the_window_and_the_engine_speak_chinese() {
    ui.reset();
    apply_language("zh_CN");
    ui = std::make_unique<Driver>();
    ui->drop_files({create_file("a.csv", "id,x\n1,\"open\n2,b\n"), create_file("b.csv", "id,y\n1,10\n")});
    ui->wait_until_idle();
    const QString notice = ui->get_notices().value(0);
    QVERIFY2(notice.startsWith("a.csv 第 2 行：") && !notice.mid(5).contains(QRegularExpression("[a-z]{4}")),
             qPrintable(notice));
    QCOMPARE(ui->find<QAbstractButton>("join").text(), "连接");
  }
};

const bool kErrorHandling = add_suite<ErrorHandling>();

}  // namespace tenon::gui

#include "error_handling_test.moc"
