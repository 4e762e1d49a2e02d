// Input parsing: dialects, chunk boundaries, and errors beyond the sniffer's sample.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

/// Prepends enough valid rows to exceed the sniffer's sample, so that `rest` starts on line 302.
std::string prepend_valid_rows(const std::string& rest) {
  return make_csv_lines("id,v", 300, [](int i) { return std::to_string(i) + ",ok"; }) + rest;
}

TEST_P(BackendTest, QuotesAndLineEndsSurviveEveryChunkBoundary) {
  const std::string text = "id,v\r\n1,\"a\r\n\"\"b\"\",\"\r2,6\" pipe\n\n3,\"\n\"\r\n4,北京\r\n5,\"\"";
  write_file("a.csv", text);
  for (std::size_t bytes = 1; bytes <= text.size(); ++bytes) {
    EXPECT_EQ(run_once(parse_job("union --on id a.csv"), {GetParam(), 3, {.chunk_bytes = bytes}}).get_output(),
              "id,v\n1,\"a\r\n\"\"b\"\",\"\n2,\"6\"\" pipe\"\n3,\"\n\"\n4,北京\n5,\n")
        << "chunk_bytes=" << bytes;
  }
}

TEST_P(BackendTest, EveryDialectGivesTheSameRows) {
  const std::vector<std::pair<std::string, std::string>> variants = {
      {"\uFEFFid,who\r\n1,Li Na\r\n2,Zoë", ""},
      {"sep=;\nid;who\n1;Li Na\n2;Zoë\n", ""},
      {"\"id\"|\"who\"\r\"1\"|\"Li Na\"\r\"2\"|\"Zoë\"\r", ""},
      {"id\x01who\n1\x01Li Na\n2\x01Zoë\n", ""},
      {"id, who\n1, \"Li Na\"\n2, Zoë\n", ""},
      {"id,who\n1,Li Na,\n2,Zoë,\n", ""},
      {"id,who,\n1,Li Na,\n,,\n \n2,Zoë,\n", ""},
      {"id   who\n1    Li Na\n2\tZoë\n", ""},
      {"id who\n1 Li Na\n2 Zoë\n", ""},
      {"Staff list\n\nid,who\n1,Li Na\n2,Zoë\n", ""},
      {"a,b\nid,who\n1,Li Na\n2,Zoë\n", " --skip 1"},
      {"id<>who\n1<>Li Na\n2<>Zoë\n", " -d <>"},
      {"id,who\n1,~Li Na~\n2,Zoë\n", " --quote ~"},
      {"id who\n1 Li\\ Na\n2 Zoë\n", " -d ' ' --escape \\"},
      {"id,who\n1,Li Na\n2,Zo\xEB\n", " --encoding latin1"},
  };
  for (const auto& [text, options] : variants) {
    write_file("a.txt", text);
    EXPECT_EQ(get_output("union --on id a.txt" + options), "id,who\n1,Li Na\n2,Zoë\n") << text;
  }
}

TEST_P(BackendTest, DirectoryIsOneTable) {
  write_files({{"t/year=2024/p.csv", "v,id\nb,2\n"},
               {"t/year=2023/p.csv", "id,v\n1,a"},
               {"t/year=2023/q.csv", ""},
               {"t/_SUCCESS", "not a table"}});
  EXPECT_EQ(get_output("union t"), "id,v,year\n1,a,2023\n2,b,2024\n");
  EXPECT_EQ(get_output("group --on year --sum id --where year!=2023 t"), "year,sum_id\n2024,2\n");
}

TEST_P(BackendTest, ErrorInADirectoryReportsItsFileAndLine) {
  write_files({{"t/1.csv", "id,v\n1,a\n2,b\n"}, {"t/2.csv", prepend_valid_rows("7,x,y\n")}});
  EXPECT_TRUE(fails_with("union --on id t", 1, {"t/2.csv", "line 302"}));
}

TEST_P(BackendTest, WhereFiltersEachInputThatHasTheColumn) {
  write_files({{"a.csv", "id,tag\n1,x\n2,y\n3,x\n"}, {"b.csv", "id,v\n1,p\n2,q\n3,r\n"}});
  const RunResult result = run_command("join --on id a.csv b.csv --where tag=x --where b:v!=r");
  EXPECT_EQ(result.get_output(), "id,tag,v\n1,x,p\n");
  EXPECT_EQ(result.format_counts(),
            "a: 3 rows, 1 matched, 1 unmatched, 1 filtered\nb: 3 rows, 1 matched, 1 unmatched, 1 filtered\n");
}

TEST_P(BackendTest, RaggedRowsFollowTheRaggedPolicy) {
  write_files({{"short.csv", prepend_valid_rows("-1\n")}, {"long.csv", prepend_valid_rows("-1\n-2,x,\n")}});
  EXPECT_EQ(get_output("union --on id --limit 1 short.csv"), "id,v\n-1,\n");
  EXPECT_TRUE(warns_with("union short.csv", {"line 302", "--ragged"}));
  EXPECT_TRUE(fails_with("union short.csv --ragged stop", 1, {"line 302"}));
  EXPECT_TRUE(fails_with("union long.csv", 1, {"line 303", "--ragged"}));
  const RunResult skipped = run_command("union long.csv --ragged skip --rejects bad.csv");
  EXPECT_EQ(skipped.get_output(), prepend_valid_rows(""));
  EXPECT_EQ(skipped.format_counts(), "long: 302 rows, 300 matched, 2 rejected\n");
  write_file("bad.csv", skipped.files.at("bad.csv"));
  EXPECT_EQ(get_output("union bad.csv --select file,line,text"),
            "file,line,text\nlong.csv,302,-1\nlong.csv,303,\"-2,x,\"\n");
}

TEST_P(BackendTest, RepeatedHeaderIsRejectedAndBlankLinesAreSkipped) {
  write_file("a.csv", prepend_valid_rows("\uFEFFid,v\n\n , \n7,x\n"));
  const RunResult result = run_command("union a.csv");
  EXPECT_EQ(result.get_output(), prepend_valid_rows("7,x\n"));
  EXPECT_EQ(result.format_counts(), "a: 302 rows, 301 matched, 1 rejected\n");
  EXPECT_EQ(result.report.inputs.at(0).blank_lines, 2U);
  EXPECT_TRUE(warns_with("union a.csv", {"line 302", "header"}));
}

TEST_P(BackendTest, MalformedRowErrorReportsItsLine) {
  for (const auto& [rest, word] : {std::pair{"7,\"never\n8,x\n", "quote"},
                                   {"7,\"two\nlines\" and more\n", "quote"},
                                   {"7,caf\xE9\n", "--encoding"},
                                   {"7,\xE5\x8C", "--encoding"}}) {
    write_file("a.csv", prepend_valid_rows(rest));
    EXPECT_TRUE(fails_with("union --on id --select id a.csv", 1, {"a.csv", "line 302", word})) << rest;
  }
}

TEST_P(BackendTest, LineNumbersCountPhysicalLines) {
  write_file("a.csv", "id,v\r\n1,\"a\nb\rc\"\r\n\r\n2,x\r3,\"y\nz\",extra\n");
  EXPECT_TRUE(fails_with("union --on id a.csv", 1, {"line 7"}));
}

TEST_P(BackendTest, EarliestErrorIsReported) {
  write_files({{"a.csv", prepend_valid_rows(make_csv_lines("7,x,y", 200, [](int /*i*/) { return "8,\xFF"; }))},
               {"b.csv", prepend_valid_rows("7,x,y\n")}});
  EXPECT_TRUE(fails_with("join --on id a.csv b.csv", 1, {"a.csv", "line 302"}));
}

TEST_P(BackendTest, AmbiguousRowsProduceWarnings) {
  for (const char* rest : {"7,\"Doc\" Smith\n", "7 \"a,b\"\n", "(\"a,b\")\n", "7,\"a\n8,b\n9,c\"\n"}) {
    write_file("a.csv", prepend_valid_rows(rest));
    EXPECT_TRUE(warns_with("union a.csv", {"line 302", "--"})) << rest;
  }
}

TEST_P(BackendTest, WhiteSpaceAfterAClosingQuoteIsPadding) {
  write_file("a.csv", prepend_valid_rows("\"-3\"\t,\"a\"\"\" \n\"-2\" ,\"b\nc\"\u00A0\r\n-1,\"\"  "));
  const RunResult result = run_command("union --on id --limit 3 a.csv");
  EXPECT_EQ(result.get_output(), "id,v\n-3,\"a\"\"\"\n-2,\"b\nc\"\n-1,\n");
  EXPECT_EQ(result.format_warnings(), "");
}

TEST_P(BackendTest, FieldEqualToASingleColumnHeaderIsARow) {
  write_file("a.csv", "word\nthe\nword\n\uFEFFword\nword\n");
  EXPECT_EQ(get_output("group --on word --count a.csv"), "word,count\nthe,1\nword,2\n");
  EXPECT_TRUE(warns_with("union a.csv --header yes", {"line 3", "read as a row", "2 such rows"}));
}

TEST_P(BackendTest, ErrorsCausedByBackslashEscapesSuggestTheEscapeOption) {
  for (const char* rest : {"7,\"5\\\"\"\n8,x\n", "7,\"a\\\",b\"\n", "7,\"5\\\"\"\n8,\"x,y\"\n"}) {
    write_file("a.csv", prepend_valid_rows(rest));
    EXPECT_TRUE(fails_with("union a.csv", 1, {"line 302", "--escape"})) << rest;
    EXPECT_EQ(run_command("union a.csv --escape \\").format_warnings(), "") << rest;
  }
  write_file("a.csv", prepend_valid_rows("7,\"a \\\"b\\\" c\"\n"));
  EXPECT_TRUE(warns_with("union a.csv", {"line 302", "--escape"}));
}

TEST_P(BackendTest, OnlyAnOptionThatWorksOnTheSampleIsSuggested) {
  const auto get_error = [&](const std::string& text) {
    write_file("a.csv", text);
    return run_command("union a.csv").error;
  };
  EXPECT_FALSE(get_error("a,b\nx,5,6\ny,7,8\n").contains("--"));
  EXPECT_FALSE(get_error("id,v\n1,\"a,b\"\n2,\"open\n").contains("--"));
  EXPECT_TRUE(get_error("id,v\n1,a\n2,\"open\n").contains("--quote none"));
  const std::string error = get_error("id,v\n1,'a,b'\n2,'c,d'\n");
  EXPECT_TRUE(error.contains("--quote \"'\"") && !error.contains("--ragged")) << error;
  EXPECT_TRUE(get_error("id,v\n1,a\n2,b\n3,c\n4,d\nx,y,z\n").contains("--skip-footer 1"));
}

TEST_P(BackendTest, AmbiguousHeaderRequiresAnOption) {
  write_file("a.csv", "red,round\ngreen,long\n");
  EXPECT_TRUE(fails_with("join --on 1 a.csv a.csv", 2, {"--no-header"}));
  EXPECT_EQ(get_output("join --on 1 --no-header a.csv a.csv"), "green,long,long\nred,round,round\n");
}

TEST_P(BackendTest, AnEmptyFileIsAnErrorAndAHeaderAloneIsATable) {
  write_files({{"a.csv", "id,v\n1,x\n"}, {"empty.csv", ""}, {"header.csv", "id,w"}});
  EXPECT_TRUE(fails_with("join --on id a.csv empty.csv", 1, {"empty.csv"}));
  EXPECT_TRUE(fails_with("join --on id a.csv gone.csv", 1, {"gone.csv"}));
  EXPECT_EQ(get_output("join --left --on id a.csv header.csv"), "id,v,w\n1,x,\n");
}

TEST_P(BackendTest, FieldsAreUnquotedIfInputDelimiterContainsOutputDelimiter) {
  write_files({{"a.txt", "k , v , w\n1 , \"abc\" , \"d,e\"\n"},
               {"b.txt", "k||v\n1||\"abc\"\n"},
               {"c.txt", "k v\n1 \t\"abc\"\n"}});
  EXPECT_EQ(get_output("union -d ' , ' a.txt"), "k,v,w\n1,abc,\"d,e\"\n");
  EXPECT_EQ(get_output("union -d || b.txt --out-delimiter |"), "k|v\n1|abc\n");
  EXPECT_EQ(get_output("union -d spaces c.txt --format tsv"), "k\tv\n1\tabc\n");
}

}  // namespace
}  // namespace tenon::test
