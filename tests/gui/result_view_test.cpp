// Viewing a result: tabs, sort, filter, find, copy, and results too large to materialize.
#include <QClipboard>
#include <QScrollBar>

#include "tests/gui/suite.hpp"

namespace tenon::gui {

class ResultView : public Suite {
  Q_OBJECT

  void click_header(int column) {
    const ColumnHeader& header = ui->get_grid().get_header();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, QPoint(header.sectionViewportPosition(column) + 20, 12));
    ui->wait_until_idle();
  }

  void press_key(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    ui->get_grid().setFocus();
    QTest::keyClick(&ui->get_grid(), key, modifiers);
    ui->wait_until_idle();
  }

  QImage grab_cell(int row, int column) const {
    return ui->get_grid()
        .viewport()
        ->grab(ui->get_grid().visualRect(ui->get_grid().model()->index(row, column)))
        .toImage();
  }

 private slots:
  void unmatched_and_rejected_rows_have_tabs() {
    drop_orders();
    ui->open_tab("unmatched:1");
    QCOMPARE(ui->get_rows(), QStringList{"13,p9,2"});
    ui->open_tab("unmatched:2");
    QCOMPARE(ui->get_rows(), QStringList{"p4,Pune,52"});
    create_file("orders.csv", "order,person,amount\n10,p2,5.50\n11,p1,7,surplus\n");
    ui->open_tab("tables");
    ui->select_item("--ragged:1", "skip");
    ui->wait_until_idle();
    ui->open_tab("rejected");
    QCOMPARE(ui->get_rows().size(), 1);
    QVERIFY(ui->get_rows()[0].startsWith(get_path("orders.csv") + ",3,") &&
            ui->get_rows()[0].endsWith("11,p1,7,surplus"));
  }

  void a_selected_row_shows_its_files_and_lines() {
    drop_orders();
    QTest::mouseClick(ui->get_grid().viewport(), Qt::LeftButton, {},
                      ui->get_grid().visualRect(ui->get_grid().model()->index(2, 1)).center());
    QCOMPARE(ui->get_text("origin").simplified(), "Row 3 · orders.csv, line 4 · people.csv, line 3");
  }

  void an_empty_cell_differs_from_one_without_a_partner() {
    drop_orders();
    ui->select_item("kind", "left");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows().mid(3), QStringList({"14,p3,40,,28", "13,p9,2,∅,∅"}));
    QVERIFY(grab_cell(3, 3) != grab_cell(4, 3));
  }

  void sorts_filters_and_exports_what_is_shown() {
    drop_orders();
    click_header(2);
    QCOMPARE(ui->get_rows().first(), "12,p2,1,Lima,45");
    click_header(2);
    QCOMPARE(ui->get_rows().first(), "14,p3,40,,28");
    ui->type_text("filter", "LIMA");
    ui->wait_until_idle();
    ui->get_grid().hideColumn(4);
    ui->get_grid().get_header().moveSection(3, 0);
    QCOMPARE(ui->get_rows(), QStringList({"Lima,10,p2,5.50", "Lima,12,p2,1"}));
    ui->start_export(get_path("shown.csv"));
    ui->wait_until_idle();
    QCOMPARE(read_file(get_path("shown.csv")), "city,order,person,amount\nLima,10,p2,5.50\nLima,12,p2,1\n");
    ui->select_item("filter column", "1");
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows(), QStringList());
  }

  void find_goes_round() {
    drop_orders();
    for (const std::uint64_t row : {1, 2, 1}) {
      ui->type_text("find", "lim");
      ui->wait_until_idle();
      QCOMPARE(ui->get_grid().get_cursor()->row, row);
      QCOMPARE(ui->get_grid().get_cursor()->visual_index, 3);
    }
    ui->type_text("find", "nowhere");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("status"), "No cell contains “nowhere”");
  }

  void copied_cells_do_not_run_as_formulas() {
    ui->drop_files({create_file("a.csv", "=name,n\n=1+1,-5\n@SUM(A1),+x\n\"two\nlines\",007\n")});
    ui->wait_until_idle();
    ui->click("union");
    ui->wait_until_idle();
    press_key(Qt::Key_A, Qt::ControlModifier);
    ui->trigger("copy names");
    ui->wait_until_idle();
    QCOMPARE(QApplication::clipboard()->text(), "'=name\tn\n'=1+1\t-5\n'@SUM(A1)\t'+x\n\"two\nlines\"\t007\n");
    press_key(Qt::Key_Down);
    press_key(Qt::Key_Right, Qt::ShiftModifier);
    press_key(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->text(), "'@SUM(A1)\t'+x");
  }

  void any_of_ten_billion_rows_can_be_reached() {
    open_self_join(100'000);
    QCOMPARE(ui->get_text("result size"), "10,000,000,000 rows");
    press_key(Qt::Key_End, Qt::ControlModifier);
    QCOMPARE(ui->get_rows().last(), "x,100000,100000");
    QCOMPARE(ui->get_text("origin").simplified(), "Row 10,000,000,000 · one.csv, line 100,001 · one.csv, line 100,001");
    ui->type_text("go to", "4,294,967,297");
    ui->wait_until_idle();
    QCOMPARE(Driver::get_row_text(ui->get_grid(), 4'294'967'296), "x,42950,67297");

    const std::uint64_t top = ui->get_grid().get_viewport_model().get_top_row();
    ui->get_grid().get_row_scroll_bar().triggerAction(QScrollBar::SliderSingleStepAdd);
    QCOMPARE(ui->get_grid().get_viewport_model().get_top_row(), top + 1);
    ui->get_grid().get_row_scroll_bar().triggerAction(QScrollBar::SliderToMaximum);
    ui->wait_until_idle();
    QCOMPARE(ui->get_rows().last(), "x,100000,100000");
  }

  void too_many_rows_are_refused_before_the_work_starts() {
    open_self_join(1'000'000);
    click_header(1);
    QVERIFY(!ui->take_error().isEmpty());
    QVERIFY(!ui->window.get_tabs().get_result_page().is_view_modified());
    ui->start_export(get_path("all.csv"));
    ui->wait_until_idle();
    QVERIFY(!ui->take_error().isEmpty());
    QCOMPARE(list_directory(), QStringList({"one.csv", "square.json"}));
    press_key(Qt::Key_A, Qt::ControlModifier);
    press_key(Qt::Key_C, Qt::ControlModifier);
    QVERIFY(ui->take_error().startsWith("That is too much for the clipboard"));
  }

  void the_last_of_two_thousand_columns_can_be_reached() {
    QByteArray names = "id";
    QByteArray cells = "1";
    for (int c = 2; c <= 2000; ++c) {
      names += ",name" + QByteArray::number(c);
      cells += ',' + QByteArray::number(c);
    }
    ui->drop_files({create_file("wide.csv", names + '\n' + cells + '\n')});
    ui->wait_until_idle();
    ui->click("union");
    ui->wait_until_idle();
    press_key(Qt::Key_End);
    const Grid& grid = ui->get_grid();
    QCOMPARE(grid.currentIndex().data().toString(), "2000");
    QVERIFY(grid.viewport()->rect().contains(grid.visualRect(grid.currentIndex())));
  }
};

const bool kResultView = add_suite<ResultView>();

}  // namespace tenon::gui

#include "result_view_test.moc"
