// Editing a job: drops, inferred keys, join kinds, options, undo and job files.
#include <QClipboard>
#include <QMessageBox>
#include <QMimeData>

#include "gui/common/preferences.hpp"
#include "gui/join_summary/venn_diagram.hpp"
#include "host/engine/job_file.hpp"
#include "tests/gui/suite.hpp"

namespace tenon::gui {

class Jobs : public Suite {
  Q_OBJECT

  void click_venn(VennDiagram::Region part) {
    auto& venn = ui->find<VennDiagram>("venn");
    QTest::mouseClick(&venn, Qt::LeftButton, {}, venn.get_region_center(part));
    ui->wait_until_idle();
  }

  /// Clicks the tool button labelled `text`, expanding its section first.
  void click_tool_button(const QString& text) {
    for (QToolButton* button : ui->window.findChildren<QToolButton*>()) {
      if (button->text() != text) continue;
      reveal_control(button);
      if (!button->isVisible()) continue;
      button->click();
      return ui->wait_until_idle();
    }
    QFAIL(qPrintable("no button " + text));
  }

 private slots:
  void samples_export_the_bytes_of_the_command_data() {
    QTest::addColumn<QString>("sample");
    for (const char* name : {"factories", "factories-plain", "scores", "payments", "schools"})
      QTest::newRow(name) << name;
  }

  void samples_export_the_bytes_of_the_command() {
    QFETCH(const QString, sample);
    ui->click(sample);
    ui->wait_until_idle();
    QVERIFY(ui->get_rows().size() >= 3);
    ui->start_export(get_path("window.out"));
    ui->wait_until_idle();
    const QByteArray exported = read_file(get_path("window.out"));
    QVERIFY(exported.count('\n') >= 3);
    QCOMPARE(exported, run_shell(QString("tenon run '%1/%2/job.json'").arg(get_samples_directory(), sample)));

    ui->trigger("command");
    QVERIFY(QFile::remove(get_path("window.out")));
    run_shell(QApplication::clipboard()->text());
    QCOMPARE(read_file(get_path("window.out")), exported);
  }

  void two_dropped_files_are_joined_without_a_click() {
    drop_orders();
    QCOMPARE(ui->get_rows(), QStringList({"11,p1,7,Oslo,31", "10,p2,5.50,Lima,45", "12,p2,1,Lima,45", "14,p3,40,,28"}));
    QCOMPARE(ui->get_text("result size"), "4 rows");
    QCOMPARE(ui->get_text("matched:1") + ui->get_text("unmatched:1") + ui->get_text("matched:2") +
                 ui->get_text("unmatched:2"),
             "4131");
    QVERIFY(ui->get_text("speed").startsWith("CPU") || ui->get_text("speed").startsWith("GPU"));
    QVERIFY(ui->find("hot keys").accessibleDescription().startsWith("p2:  2 × 1 → 2 rows"));
  }

  void one_file_shows_its_rows_and_asks_for_another() {
    ui->drop_files({create_file("a.csv", "id;x\n1;a\n2;b\n")});
    ui->wait_until_idle();
    QCOMPARE(Driver::get_row_text(ui->find<Grid>("preview:1"), 1), "2,b");
    QCOMPARE(ui->find<ComboBox>("--delimiter:1").currentText(), "Semicolon (auto)");
    QVERIFY(ui->get_notices().value(0).startsWith("Drop a second file"));
    ui->select_item("--header:1", "no");
    ui->wait_until_idle();
    QCOMPARE(Driver::get_row_text(ui->find<Grid>("preview:1"), 0), "id,x");
    ui->type_text("--delimiter:1", "x");
    ui->wait_until_idle();
    QCOMPARE(Driver::get_row_text(ui->find<Grid>("preview:1"), 0), "id;,");
  }

  void the_diagram_chooses_the_kind() {
    drop_orders();
    const auto kind_and_size = [this] {
      return ui->find<ComboBox>("kind").currentText() + ui->get_text("result size");
    };
    click_venn(VennDiagram::Region::First);
    QCOMPARE(kind_and_size(), "All rows of orders (left join)5 rows");
    click_venn(VennDiagram::Region::Shared);
    QCOMPARE(ui->get_rows(), QStringList{"13,p9,2"});
    click_venn(VennDiagram::Region::Last);
    QCOMPARE(kind_and_size(), "All rows of every table (full join)6 rows");
    click_venn(VennDiagram::Region::First);
    QCOMPARE(kind_and_size(), "All rows of people (right join)5 rows");
    ui->select_item("kind", "cross");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "20 rows");
    ui->select_item("kind", "inner");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "4 rows");
  }

  void a_near_miss_is_one_click() {
    ui->drop_files({create_file("a.csv", "code,x\nab,1\ncd,2\nef,3\nGH,4\nIJ,5\n"),
                    create_file("b.csv", "code,y\nab,60\ncd,70\nef,80\ngh,90\nij,100\n")});
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "3 rows");
    QCOMPARE(ui->get_notices().size(), 1);
    QVERIFY(ui->get_notices()[0].endsWith("more rows match if case is ignored."));
    ui->click("fix");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "5 rows");
    QCOMPARE(ui->get_notices(), QStringList());
  }

  void totals_start_from_a_likely_sum() {
    ui->drop_files({create_file("sales.csv", "city,amount\nOslo,1.5\nLima,2\nOslo,3\n")});
    ui->wait_until_idle();
    ui->click("group");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList({"Lima,2", "Oslo,4.5"}));
    click_tool_button("Add a calculation");
    QCOMPARE(ui->get_rows(), QStringList({"Lima,2,1", "Oslo,4.5,2"}));
    ui->click("union");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList({"Oslo,1.5", "Lima,2", "Oslo,3"}));
  }

  void a_third_table_with_another_key_makes_a_chain() {
    drop_orders();
    ui->drop_files({create_file("cities.csv", "city,country,rank\nOslo,Norway,100\nLima,Peru,200\nPune,India,300\n")});
    ui->wait_until_idle();
    QVERIFY(ui->session.get_job().is_chain());
    QCOMPARE(ui->get_rows(),
             QStringList({"10,p2,5.50,Lima,45,Peru,200", "11,p1,7,Oslo,31,Norway,100", "12,p2,1,Lima,45,Peru,200"}));
    click_tool_button("Remove cities");
    QCOMPARE(ui->get_text("result size"), "4 rows");
  }

  void folded_options_reach_the_engine() {
    drop_orders();
    click_tool_button("Add a column to sort by");
    QCOMPARE(ui->get_text("result size"), "4 rows");
    ui->select_item("--sort", "orders.amount");
    ui->type_text("--limit", "2");
    ui->type_text("--memory-limit", "1");
    ui->type_text("--temp-dir", get_path(""));
    ui->select_item("--device", "cpu");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList({"12,p2,1,Lima,45", "10,p2,5.50,Lima,45"}));
    ui->trigger("command");
    QVERIFY(QApplication::clipboard()->text().contains("--memory-limit 64M"));
    QCOMPARE(run_shell(QApplication::clipboard()->text()),
             "order,person,amount,city,age\n12,p2,1,Lima,45\n10,p2,5.50,Lima,45\n");
  }

  void undo_and_redo_cover_every_change() {
    drop_orders();
    ui->select_item("kind", "full");
    QTest::keyClick(&ui->window, Qt::Key_Z, Qt::ControlModifier);
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "4 rows");
    ui->trigger("undo");
    QVERIFY(ui->find("factories").isVisible());
    ui->trigger("redo");
    ui->trigger("redo");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "6 rows");
  }

  void pasted_cells_become_a_table() {
    ui->drop_files({create_file("people.csv", "name,age\n\"Diaz, Ana\",31\n\"Li, Wei\",45\n")});
    auto* cells = new QMimeData;
    cells->setText("name\tteam size\nLi, Wei\t7\nDiaz, Ana\t9\n");
    QApplication::clipboard()->setMimeData(cells);
    QTest::keyClick(&ui->window, Qt::Key_V, Qt::ControlModifier);
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList({"Diaz, Ana,31,9", "Li, Wei,45,7"}));
  }

  void a_changed_job_is_not_closed_unasked() {
    open_self_join(2);
    TaskManager::get_instance().wait_until_done();
    reload_preferences();
    QCOMPARE(get_recent_jobs(), QStringList{get_path("square.json")});
    ui->select_item("kind", "semi");
    ui->answer_next(QMessageBox::RejectRole);
    QVERIFY(!ui->window.close());
    QVERIFY(ui->get_last_question().startsWith("Save this job"));
    ui->answer_next(QMessageBox::AcceptRole);
    QVERIFY(ui->window.close());
    QVERIFY(load_job(get_path("square.json").toStdString()).kind == JoinKind::Semi);
  }

  void other_formats_have_the_bytes_of_the_command() {
    drop_orders();
    for (const QString format : {"xlsx", "jsonl", "excel", "hadoop"}) {
      ui->start_export(get_path("window." + format), format);
      ui->wait_until_idle();
      run_shell("tenon join --on person orders.csv people.csv -o command." + format + " --format " + format);
      QCOMPARE(read_file(get_path("window." + format)), read_file(get_path("command." + format)));
    }
  }

  void an_unfinished_job_is_saved_and_opened_again() {
    open_self_join(2);
    click_tool_button("Add a key column");
    ui->trigger("save");
    const Job unfinished = ui->session.get_job();
    ui->trigger("new");
    ui->wait_until_idle();
    ui->click("recent job");
    ui->wait_until_idle();
    QVERIFY(ui->session.get_job() == unfinished);
    QVERIFY(ui->get_notices().value(0).startsWith("Choose the columns"));
  }

  void a_sheet_of_a_workbook_is_chosen_from_a_list() {
    if (!QFile::exists(QCoreApplication::applicationDirPath() + "/tenon-xlsx")) QSKIP("tenon-xlsx was not built");
    create_file("a.csv", "id,x\n1,a\n");
    run_shell("tenon union a.csv -o book.xlsx");
    ui->drop_files({get_path("book.xlsx")});
    ui->wait_until_idle();
    const QStringList sheets = ui->find<ComboBox>("--sheet:1").get_items().values;
    QCOMPARE(sheets.size(), 3);
    ui->select_item("--sheet:1", "*");
    ui->wait_until_idle();
    QCOMPARE(Driver::get_row_text(ui->find<Grid>("preview:1"), 0), "1,a");
    ui->select_item("--sheet:1", sheets[2]);
    ui->wait_until_idle();
    QVERIFY(ui->session.get_job().inputs[0].read.sheet == sheets[2].toStdString());
    QCOMPARE(Driver::get_row_text(ui->find<Grid>("preview:1"), 0), "1,a");
  }

  void comments_and_footers_are_skipped_and_counted() {
    ui->drop_files({create_file("a.csv", "id,x\n1,a\n#2,b\n3,c\nPage 1,\n"), create_file("b.csv", "id,y\n1,p\n3,q\n")});
    ui->wait_until_idle();
    ui->open_tab("tables");
    ui->type_text("--comment:1", "#");
    ui->type_text("--skip-footer:1", "1");
    ui->type_text("--file-column:2", "file");
    ui->select_item("--total-rows:1", "keep");
    ui->wait_until_idle();
    ui->open_tab("result");
    QCOMPARE(ui->get_rows(), QStringList({"1,a,p," + get_path("b.csv"), "3,c,q," + get_path("b.csv")}));
    QCOMPARE(ui->get_text("skipped:1"), "2");
    QVERIFY(ui->session.get_job().inputs[0].read.total_rows == TotalRows::Keep);
  }

  void a_bad_job_file_leaves_the_job() {
    drop_orders();
    ui->drop_files({create_file("bad.json", "{\"version\": ")});
    QVERIFY(ui->take_error().startsWith("bad.json"));
    QCOMPARE(ui->get_text("result size"), "4 rows");
  }
};

const bool kJobs = add_suite<Jobs>();

}  // namespace tenon::gui

#include "jobs_test.moc"
