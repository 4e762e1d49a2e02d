// Columns, formats and destinations.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

const FileContents kNotes = {{"a.csv", "id,note\n10,\"x,y\"\n9,\"q\"\"q\"\n"}, {"b.csv", "id,note\n9,=B2\n10,p;q\n"}};
const std::string kJoin = "join --on id a.csv b.csv ";

TEST_P(BackendTest, EachFormatAppliesItsQuotingRules) {
  write_files(kNotes);
  EXPECT_EQ(get_output(kJoin), "id,note,note_b\n9,\"q\"\"q\",=B2\n10,\"x,y\",p;q\n");
  EXPECT_EQ(get_output(kJoin + "--format tsv"), "id\tnote\tnote_b\n9\t\"q\"\"q\"\t=B2\n10\tx,y\tp;q\n");
  EXPECT_EQ(get_output(kJoin + "--out-delimiter ; --out-header no"), "9;\"q\"\"q\";=B2\n10;x,y;\"p;q\"\n");
  EXPECT_EQ(get_output(kJoin + "--format hadoop"), "10\tx,y\tp;q\n9\tq\"q\t=B2\n");
  EXPECT_EQ(get_output(kJoin + "--format excel"), "\uFEFFid,note,note_b\r\n9,\"q\"\"q\",'=B2\r\n10,\"x,y\",p;q\r\n");
  EXPECT_EQ(get_output(kJoin + "--format jsonl --select id,note"),
            "{\"id\":\"9\",\"note\":\"q\\\"q\"}\n{\"id\":\"10\",\"note\":\"x,y\"}\n");
}

TEST_P(BackendTest, ExcelFormatEscapesFormulasInTheHeader) {
  write_file("a.csv", "=id,v\n1,2\n");
  EXPECT_EQ(get_output("union a.csv --format excel"), "\uFEFF'=id,v\r\n1,2\r\n");
}

TEST_P(BackendTest, HadoopFormatRejectsUnrepresentableFields) {
  write_file("a.csv", "id,note\n1,fine\n2,\"two\nlines\"\n");
  EXPECT_TRUE(fails_with("union a.csv --format hadoop", 1, {"note"}));
}

TEST_P(BackendTest, RowOfOneEmptyFieldIsNotABlankLine) {
  write_file("a.csv", "id,v\n1,\n2,x\n");
  EXPECT_EQ(get_output("union a.csv --select v"), "v\n\"\"\nx\n");
}

TEST_P(BackendTest, RowOfEmptyFieldsHasItsFirstFieldQuoted) {
  write_file("a.csv", "id,a,b\n1,,\n2, ,\u3000\n3,,x\n4,\"\n,\n\",\n5,,\n");
  EXPECT_EQ(get_output("union a.csv --select a,b"), "a,b\n\"\",\n\" \",\u3000\n,x\n\"\n,\n\",\n\"\",\n");
  EXPECT_EQ(get_output("union a.csv --select a,b --where id=1 --out-delimiter ||"), "a||b\n\"\"||\n");
  EXPECT_EQ(get_output("union a.csv --select a,b --where id=1 --format excel"), "\uFEFFa,b\r\n\"\",\r\n");
  EXPECT_EQ(get_output("group a.csv --where id=1 --first a --last b --format tsv"), "first_a\tlast_b\n\"\"\t\n");
}

TEST_P(BackendTest, ExcelFormatEscapesInnerFormulasAndSideFiles) {
  write_files({{"a.csv", "id,v\n1,x;=1\n2,＝2\n3,y;=3\n4,=4\n=5,6,7\n"}, {"b.csv", "id\n1\n2\n"}});
  const RunResult result =
      run_command("join --on id a.csv b.csv --format excel --ragged skip --unmatched 1:u.tsv --rejects r.csv");
  EXPECT_EQ(result.get_output(), "\uFEFFid,v\r\n1,x;'=1\r\n2,'＝2\r\n");
  EXPECT_EQ(result.files.at("u.tsv"), "\uFEFFid\tv\r\n3\ty;'=3\r\n4\t'=4\r\n");
  EXPECT_TRUE(result.files.at("r.csv").ends_with(",\"'=5,6,7\"\r\n"));
}

TEST_P(BackendTest, QuotedTabSeparatedPartsAreNamedTsv) {
  write_file("a.csv", "id,v\n1,x\n");
  EXPECT_TRUE(run_command("union a.csv -o out/ --format tsv").files.contains("out/part-r-00000.tsv"));
  EXPECT_TRUE(run_command("union a.csv -o out/ --out-delimiter tab").files.contains("out/part-r-00000.tsv"));
  EXPECT_TRUE(run_command("union a.csv -o out/ --format hadoop").files.contains("out/part-r-00000"));
}

TEST_P(BackendTest, SelectAcceptsEveryColumnSyntax) {
  write_files(kNotes);
  EXPECT_EQ(get_output(kJoin + "--limit 1 --select NOTE_B,key=1.1,b.note"), "note_b,key,note\n=B2,9,=B2\n");
  EXPECT_EQ(get_output(kJoin + "--limit 1 --names left,right --select right.*"), "id,note\n9,=B2\n");
}

TEST_P(BackendTest, TemplateWritesFieldsVerbatim) {
  write_files(kNotes);
  EXPECT_EQ(get_output(kJoin + "--template '{{{id}}}\\t{a.note}\\n{2.2}'"), "{9}\tq\"q\n=B2\n{10}\tx,y\np;q\n");
  EXPECT_TRUE(fails_with(kJoin + "--template {id", 2, {"--template"}));
}

TEST_P(BackendTest, AHeaderIsWrittenWhenAColumnHasAName) {
  write_file("a.csv", "1,5\n1,6\n");
  EXPECT_EQ(get_output("group --on 1 --sum 2 a.csv"), "1,11\n");
  EXPECT_EQ(get_output("group --on 1 --sum all=2 a.csv"), "c1,all\n1,11\n");
  EXPECT_EQ(get_output("union a.csv --out-header yes"), "c1,c2\n1,5\n1,6\n");
}

TEST_P(BackendTest, PartsHoldTheRowsInOrder) {
  write_file("a.csv", make_csv_lines("id,v", 90, [](int i) { return std::to_string(89 - i) + ",x"; }));
  FileContents files = run_command("union --on id a.csv -o out/ --parts 3 --out-header no").files;
  EXPECT_EQ(files.erase("out/_SUCCESS"), 1U);
  EXPECT_EQ("\n" + files.at("out/part-r-00000") + files.at("out/part-r-00001") + files.at("out/part-r-00002"),
            make_csv_lines("", 90, [](int i) { return std::to_string(i) + ",x"; }));
  EXPECT_EQ(files.size(), 3U);
}

TEST_P(BackendTest, CompressedOutputRoundTrips) {
  const std::string table = make_csv_lines("id,v", 200, [](int i) { return std::to_string(i) + ",some text"; });
  write_file("a.csv", table);
  for (const std::string name : {"out.csv.gz", "out.csv.zst"}) {
    const FileContents compressed = run_once(parse_job("union a.csv -o " + name), get_default_config()).files;
    EXPECT_LT(compressed.at(name).size(), table.size() / 2);
    write_files(compressed);
    EXPECT_EQ(get_output("union " + name), table);
  }
}

TEST_P(BackendTest, AnInputIsNeverWritten) {
  write_files(kNotes);
  for (const char* option : {"-o ./a.csv", "--unmatched 1:b.csv", "--rejects a.csv", "--report b.csv"}) {
    EXPECT_TRUE(fails_with(kJoin + option, 2, {".csv"})) << option;
  }
}

TEST_P(BackendTest, SideFilesAppearOnlyWithTheResult) {
  write_files(kNotes);
  const RunOptions options{.side_files = {{"job.json", "{}"}}};
  const std::string sides = kJoin + "--unmatched 1:u.csv --rejects r.csv --report report.json ";
  EXPECT_EQ(run_once(parse_job(sides + "--fail-above-rows 1"), get_default_config(), options).files, FileContents{});
  const FileContents files = run_once(parse_job(sides), get_default_config(), options).files;
  EXPECT_EQ(files.size(), 5U);
  EXPECT_EQ(files.at("u.csv"), "id,note\n");
  EXPECT_EQ(files.at("r.csv"), "file,line,reason,text\n");
}

}  // namespace
}  // namespace tenon::test
