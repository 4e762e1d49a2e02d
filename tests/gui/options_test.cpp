// The controls of the key, value and output type options, and the fixes that messages offer.
#include <QPushButton>

#include "gui/common/option_labels.hpp"
#include "host/engine/job_file.hpp"
#include "host/engine/job_options.hpp"
#include "tests/gui/suite.hpp"

namespace tenon::gui {

class Options : public Suite {
  Q_OBJECT

  Input make_input(const QString& name, const QByteArray& bytes, std::vector<std::string> keys = {}) const {
    return {.path = create_file(name, bytes).toStdString(), .keys = std::move(keys)};
  }

  void open_job(const Job& job) {
    save_job(job, get_path("job.json").toStdString());
    ui->drop_files({get_path("job.json")});
    ui->wait_until_idle();
  }

  void open_sum_job(const QByteArray& table) {
    open_job({.command = Command::Group,
              .inputs = {make_input("a.csv", table, {"k"})},
              .aggregates = {{AggregateKind::Sum, "v"}}});
  }

  void click_fix(const QString& label) {
    QStringList offered;
    for (QPushButton* button : ui->window.findChildren<QPushButton*>("fix")) {
      offered += button->text();
      if (button->text() != label) continue;
      button->click();
      return ui->wait_until_idle();
    }
    QFAIL(qPrintable((ui->get_notices() + offered).join(u'\n')));
  }

 private slots:
  void every_job_option_has_a_label() {
    for (const JobOption* option : get_job_options()) {
      const bool has_own_editor = option->syntax == OptionSyntax::JoinKind ||
                                  option->syntax == OptionSyntax::Aggregate || option->name == "output";
      if (option->members.empty() || has_own_editor) continue;
      const QString name = to_qstring(option->get_long_name());
      QVERIFY2(!get_option_label(name).isEmpty(), qPrintable(name));
      if (option->is_flag()) continue;
      for (const std::string_view choice : option->members[0].enumerator_names) {
        QVERIFY2(choice.empty() || get_choice_label(name, to_qstring(choice)) != to_qstring(choice), qPrintable(name));
      }
    }
  }

  void accents_and_punctuation_can_be_ignored() {
    open_job({.inputs = {make_input("a.csv", "k,x\nMálaga,1\nTXN-1,2\nOslo,3\n", {"k"}),
                         make_input("b.csv", "k,y\nMalaga,4\nTXN1,5\nOslo,6\n", {"k"})}});
    QCOMPARE(ui->get_text("result size"), "1 row");
    click_fix("Ignore accents");
    QCOMPARE(ui->get_text("result size"), "2 rows");
    reveal_control(&ui->find("--ignore-punctuation"));
    ui->click("--ignore-punctuation");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "3 rows");
  }

  void ambiguous_number_offers_each_reading() {
    open_sum_job("k;v\na;1,200\na;3\n");
    click_fix("Thousands mark: 1,000");
    QCOMPARE(ui->get_rows(), QStringList{"a,1203"});
    ui->trigger("undo");
    ui->wait_until_idle();
    click_fix("Decimal comma");
    QVERIFY(ui->session.get_job().inputs[0].decimal_comma);
    QCOMPARE(ui->get_text("result size"), "1 row");
  }

  void invalid_values_are_skipped_or_read_as_null() {
    open_sum_job("k,v\na,1\na,2\na,4\na,12x\n");
    click_fix("Invalid numbers and dates: Skip and list them");
    QCOMPARE(ui->get_rows(), QStringList{"a,7"});
    QCOMPARE(ui->get_text("rejected:1"), "1");
    ui->session.get_document().reset({});
    open_sum_job("k,v\na,1\na,2\na,5\na,unknown\n");
    click_fix("Missing values: unknown");
    QCOMPARE(ui->get_rows(), QStringList{"a,8"});
  }

  void ambiguous_condition_can_apply_to_every_input() {
    open_job({.inputs = {make_input("a.csv", "k,year\nx,1\ny,1\nz,2\n", {"k"}),
                         make_input("b.csv", "k,year\nx,1\ny,2\nz,1\n", {"k"})},
              .where = {{"year", "1"}}});
    click_fix("In every table that has the column");
    QCOMPARE(ui->get_rows(), QStringList{"x,1,1"});
    QVERIFY(ui->find<QAbstractButton>("all inputs").isChecked());
  }

  void chain_step_has_its_own_kind() {
    drop_orders();
    ui->drop_files({create_file("cities.csv", "city,country,rank\nOslo,Norway,100\nLima,Peru,200\n")});
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "3 rows");
    ui->select_item("step kind:3", "left");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "4 rows");
    QCOMPARE(ui->get_rows().last(), "14,p3,40,,28,∅,∅");
  }

  void ignored_columns_survive_another_join_kind() {
    open_job({.inputs = {make_input("a.csv", "k,x,seen\n1,a,mon\n2,b,mon\n", {"k"}),
                         make_input("b.csv", "k,x,seen\n1,a,tue\n2,c,tue\n", {"k"})},
              .kind = JoinKind::Diff,
              .ignore_columns = {"x"}});
    QCOMPARE(ui->get_text("result size"), "2 rows");
    ui->select_item("--ignore-columns", "seen");
    ui->select_item("kind", "inner");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "2 rows");
    ui->select_item("kind", "diff");
    ui->wait_until_idle();
    QCOMPARE(ui->get_text("result size"), "1 row");
  }

  void loaded_settings_survive_other_edits() {
    Job job{.inputs = {make_input("a.csv", "k,x\n1,5\n2,6\n", {"k"}), make_input("b.csv", "k,x\n1,7\n2,8\n", {"k"})},
            .ignore_accents = true,
            .match_nulls = true,
            .limit = 5,
            .fill = "-"};
    job.invalid = InvalidValuePolicy::Skip;
    job.inputs[1].thousands = "'";
    job.rejects_path = get_path("rejects.csv").toStdString();
    open_job(job);
    ui->open_tab("tables");
    ui->select_item("--ragged:1", "stop");
    ui->wait_until_idle();
    for (const char* command : {"group", "join"}) {
      ui->click(command);
      ui->wait_until_idle();
    }
    job.inputs[0].read.ragged = Ragged::Stop;
    QCOMPARE(to_qstring(serialize_job(ui->session.get_job(), "")), to_qstring(serialize_job(job, "")));
  }

  void export_sets_column_types() {
    drop_orders();
    ui->start_export(get_path("window.xlsx"), "xlsx", false, [this] {
      ui->select_item("--types", "text");
      ui->select_item("typed column", "amount");
      ui->select_item("--type", "number");
    });
    ui->wait_until_idle();
    run_shell("tenon join --on person orders.csv people.csv -o command.xlsx --types text --type amount=number");
    QCOMPARE(read_file(get_path("window.xlsx")), read_file(get_path("command.xlsx")));
    ui->start_export(get_path("window.csv"), "csv");
    ui->wait_until_idle();
    QCOMPARE(read_file(get_path("window.csv")), run_shell("tenon join --on person orders.csv people.csv"));
  }

  void weak_key_gets_a_warning() {
    ui->drop_files({create_file("a.csv", "town,x\nOslo,1\nOslo,2\nLima,3\nLima,4\n"),
                    create_file("b.csv", "town,y\nOslo,50\nOslo,60\nLima,70\nLima,80\n")});
    ui->wait_until_idle();
    QVERIFY2(ui->get_notices().value(0).startsWith("No good key was found"), qPrintable(ui->get_notices().join(u'\n')));
  }
};

const bool kOptions = add_suite<Options>();

}  // namespace tenon::gui

#include "options_test.moc"
