// Tables as SQL clients and Markdown draw them.
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Frames = IoTest;
using RowCounts = IoTest;
using Fences = IoTest;

TEST_F(Frames, EachClientsLayoutGivesTheSameTable) {
  for (const char* text : {
           " id |  name  \n----+--------\n  1 | Li, Na\n 22 | \n(2 rows)\n\nTime: 0.4 ms\n",
           "+----+--------+\n| id | name   |\n+----+--------+\n|  1 | Li, Na |\n| 22 |        |\n+----+--------+\n"
           "2 rows in set, 1 warning (0.00 sec)\n",
           "+---+------+\r\n| id|  name|\r\n+---+------+\r\n|  1|Li, Na|\r\n| 22|      |\r\n+---+------+\r\n"
           "only showing top 2 rows\r\n",
           "| id | name |\n|:-:|--:|\n| 1 | Li, Na |\n| 22 | |",
           "id | name\r--- | ---\r1 | Li, Na\r22 |\r",
           "```\n| id | name |\n| --- | --- |\n| 1 | Li, Na |\n| 22 | |\n```\n",
           "id   name\n---- ------\n   1 Li, Na\n  22\n\n(2 rows affected)\n\nCompletion time: 2024-03-01T09:00:00\n",
           "\n\tid name\n---------- ------\n\t 1 Li, Na\n\t22\n\n2 rows selected.\n",
           "id  ;name  \n----;------\n   1;Li, Na\n  22;      \n\n(2 Zeilen betroffen)\n",
           "id\tname\n--\t----\n1\tLi, Na\n22\t\n\n(2 行受影响)\n",
           "id;name\n==========\n1;Li, Na\n22;\n----------\n",
           "┌───────┬─────────┐\n│  id   │  name   │\n│ int32 │ varchar │\n├───────┼─────────┤\n│     1 │ Li, Na  │\n"
           "│    22 │         │\n├───────┴─────────┤\n│ 2 rows          │\n└─────────────────┘\n",
       }) {
    EXPECT_EQ(write_and_read("t.txt", text), "[id|name] 1|Li, Na / 22|") << text;
    EXPECT_EQ(format_table(open_test_table("t.txt", open_test_table("t.txt").detected_options)),
              "[id|name] 1|Li, Na / 22|")
        << text;
  }
}

TEST_F(Frames, ACellMayHoldTheSeparatorOrAQuote) {
  EXPECT_EQ(write_and_read("t.txt", " id | v    \n----+------\n 北 | a|b\n  2 | \"x\n"), "[id|v] 北|a|b / 2|\"x");
  EXPECT_EQ(write_and_read("t.md", "| id | v |\n|---|---|\n| 1 | a\\|b |\n| --- | --- |\n"), "[id|v] 1|a|b / ---|---");
  EXPECT_EQ(write_and_read("t.txt", "name   n\n------ --\n张三    5\n李四   17\n"), "[name|n] 张三|5 / 李四|17");
}

TEST_F(Frames, RowsThatAreNotAlignedAreSplitByTheirDelimiter) {
  EXPECT_EQ(write_and_read("t.txt", "id name\n-- ----\n1 Ann\n333 Bo\n"), "[id|name] 1|Ann / 333|Bo");
}

TEST_F(Frames, ABorderedTableMayLackAHeaderOrHaveOneColumn) {
  EXPECT_EQ(write_and_read("t.txt", "+---+---+\n| a | x |\n| b | y |\n+---+---+\n"), "a|x / b|y");
  EXPECT_EQ(write_and_read("t.txt", " id \n----\n  1\n 22\n(2 rows)\n"), "[id] 1 / 22");
}

TEST_F(Frames, TextAroundTheTableIsSkippedWithWarnings) {
  EXPECT_EQ(write_and_read("t.md", "Stock:\n\n| id | n |\n|---|---|\n| 1 | 5 |\n\nThat is all\n"),
            "[id|n] 1|5 !--skip:1 !:7");
  EXPECT_EQ(
      write_and_read("t.lst", "SQL> select * from t;\n\nid  n\n--- --\n  1  5\n\n1 row selected.\n\nSQL> spool off\n"),
      "[id|n] 1|5 !--skip:1 !:9");
}

TEST_F(Frames, DashesThatAreDataStayData) {
  EXPECT_EQ(write_and_read("t.csv", "name,n\n--,-\na,2\n"), "[name|n] --|- / a|2");
  EXPECT_EQ(write_and_read("t.csv", "id,n\n1,2\n---,---\n3,4\n"), "[id|n] 1|2 / ---|--- / 3|4");
  EXPECT_EQ(write_and_read("t.csv", "id,v\n1,\"\n| a | b |\n|---|---|\n\"\n"), "[id|v] 1|\n| a | b |\n|---|---|\n");
}

TEST_F(Frames, WhatCannotBeReadAsOneTableIsAnError) {
  EXPECT_ERROR(write_and_read("t.md", "| a |\n|---|\n| 1 |\n\n| b |\n|---|\n| 2 |\n"),
               "1 t.md: line 6: a second table");
  EXPECT_ERROR(write_and_read("t.txt", " a | b \n---+---\n 1 | 2\n(1 row)\n\n c | d \n---+---\n"),
               "1 t.txt: line 6: a second table");
  EXPECT_ERROR(write_and_read("t.txt", " a | b \n---+---\n x+| 2\n y | \n"), "1 t.txt: line 3: a cell continues");
}

TEST_F(RowCounts, AreSkippedInSeveralLanguages) {
  for (const std::string count :
       {"(2 rows)", "(2 row(s) affected)", "(2 lignes)", "(2 filas)", "(2 строки)", "(строк: 2)", "(2 行记录)",
        "已选择 2 行。", "2行が選択されました。", "  2 record(s) selected."}) {
    EXPECT_EQ(write_and_read("t.csv", "id|n\n1|5\n2|7\n" + count + "\n\n"), "[id|n] 1|5 / 2|7") << count;
  }
}

TEST_F(RowCounts, CellsThatResembleOneAreRows) {
  EXPECT_EQ(write_and_read("t.csv", "v,n\na,5\n3 rows of seats\n"), "[v|n] a|5 / 3 rows of seats|");
  EXPECT_EQ(write_and_read("t.csv", "v\na\nb\n(70 rows)\n", {.header = true}), "[v] a / b / (70 rows)");
}

TEST_F(Fences, AreSkippedWithTheTextOutsideThem) {
  EXPECT_EQ(write_and_read("t.csv", "Here:\n```csv\nid,n\n1,5\n```\nMore?\n"), "[id|n] 1|5 !--skip:1");
  EXPECT_EQ(write_and_read("t.csv", "id,n\n1,5\n```\n"), "[id|n] 1|5");
  EXPECT_EQ(write_and_read("t.csv", "~~~\nid,n\n1,5\n~~~"), "[id|n] 1|5");
  EXPECT_EQ(write_and_read("t.csv", "id,v\n1,\"\n```\na,b\n```\n\"\n"), "[id|v] 1|\n```\na,b\n```\n");
}

}  // namespace
}  // namespace tenon::test
