// JSON lines and arrays of objects, read as tables.
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Json = IoTest;

/// `count` lines of `{"id":N}`, which span several chunks from 30,000 on.
std::string make_json_lines(int count, const std::string& separator = "\n") {
  std::string text;
  for (int i = 1; i <= count; ++i) text += R"({"id":)" + std::to_string(i) + '}' + separator;
  return text;
}

TEST_F(Json, NestedFieldsAreColumnsAndValuesKeepTheirText) {
  EXPECT_EQ(write_and_read("t.jsonl", R"({"id":1,"user":{"name":"Zo\u00eb","at":{"x":-0.10}},"ok":true}
{"ok":null, "id": 123456789012345678901234567890 ,"tags":[1, {"a":"]"}] ,"user":{"name":"a,\"b\"\n"}}
{"id":1E400,"ok":NaN,"tags":[],"k\"y":{}})"),
            "[id|user.name|user.at.x|ok|tags|k\"y] 1|Zoë|-0.10|true|| / "
            "123456789012345678901234567890|a,\"b\"\n|||[1, {\"a\":\"]\"}]| / 1E400|||NaN|[]|{}");
}

TEST_F(Json, AnObjectThatIsSometimesNullHasNoColumnOfItsOwn) {
  EXPECT_EQ(write_and_read("t.jsonl", "{\"u\":null,\"n\":1}\n{\"u\":{\"a\":2}}\n{\"u\":{},\"u.a\":3}\n"),
            "[n|u.a] 1| / |2 / |3");
  EXPECT_EQ(write_and_read("t.jsonl", "{\"u\":{\"a\":2}}\n{\"u\":\"x\"}\n"), "[u|u.a] |2 / x|");
}

TEST_F(Json, ARecordWithoutValuesIsARowAndABlankLineIsNot) {
  EXPECT_EQ(write_and_read("t.ndjson", "\uFEFF{\"a\":1,\"b\":2}\r\n\r\n{}\r\n{\"a\":\" \",\"b\":null}"),
            "[a|b] 1|2 / | /  |");
}

TEST_F(Json, ArraysAndIndentedObjectsAreRecognisedUnderAnyName) {
  for (const char* text : {R"([{"a":"}\\"},{"a":2}])", "[\n  {\n    \"a\": \"}\\\\\"\n  },\n  {\"a\": 2}\n]\n",
                           "{\n \"a\": \"}\\\\\"\n}\n{\n \"a\": 2\n}\n", R"({"a":"}\\"}{"a":2})"}) {
    for (const char* name : {"t.json", "t.jsonl", "part-0"})
      EXPECT_EQ(write_and_read(name, text), "[a] }\\ / 2") << name << text;
  }
  EXPECT_EQ(write_and_read("t.json.gz", compress_blocks(".gz", {"[{\"caf\xE9\":1}]"}), {.encoding = "cp1252"}),
            "[café] 1");
}

TEST_F(Json, DelimitedTextThatStartsWithAnObjectIsNotJson) {
  EXPECT_EQ(write_and_read("part-0", "{\"a\":1}\t5\n{\"a\":2}\t7\n"), "{\"a\":1}|5 / {\"a\":2}|7");
  EXPECT_EQ(write_and_read("t.txt", "{\"a\":1}\n", {.delimiter = "tab", .header = false}), "{\"a\":1}");
}

TEST_F(Json, AFieldThatFirstAppearsLateOrInAnotherFileIsAColumn) {
  write_files({{"t/a.jsonl", make_json_lines(60'000) + R"({"late":"x"})"},
               {"t/b.json", '[' + make_json_lines(60'000, ",") + R"({"other":"y","id":0}])"}});
  const std::string rows = format_table(open_test_table("t"));
  EXPECT_TRUE(rows.starts_with("[id|late|other] 1|| / 2|| / "));
  EXPECT_TRUE(rows.contains(" / 60000|| / |x| / 1|| / "));
  EXPECT_TRUE(rows.ends_with(" / 60000|| / 0||y"));
  EXPECT_EQ(std::ranges::count(rows, '/'), 120'001);
}

TEST_F(Json, InvalidRecordsAreErrorsThatNameTheirLine) {
  const std::string valid = make_json_lines(30'000);
  for (const std::string record :
       {R"({"id":1)", R"({"id":1,})", R"({"id":01})", R"({"id":tru})", R"({"id":[1,]})", R"({"id":1} x)",
        R"({"id":1}{"id":2})", R"({"id":"a":"b"})", R"({"id":"\q"})", R"({"id":[1 2]})", R"({id:1})", R"({"id":1}})",
        R"({"id":1,"id":2})", R"({"id":})", "[1]", "{\"id\":\"\xE9\"}", "{\"id\":\"\t\"}"}) {
    EXPECT_ERROR(write_and_read("t.jsonl", std::string(valid).append(record).append("\n{]\n")),
                 "1 t.jsonl: line 30001: ")
        << record;
  }
  EXPECT_ERROR(write_and_read("t.jsonl", "{\"a\":" + std::string(300, '[') + std::string(300, ']') + '}'),
               "1 t.jsonl: line 1: invalid JSON: values are nested");
  EXPECT_ERROR(write_and_read("t.json", "[{\"a\":1},\n{\"a\":2},\n"),
               "1 t.json: line 2: the JSON array has no closing bracket");
  EXPECT_ERROR(write_and_read("t.json", "[{\"a\":1},\n{\"a\":"),
               "1 t.json: line 2: the JSON object that starts here has no");
  EXPECT_ERROR(write_and_read("t.json", "[\n[1,2]]"), "1 t.json: line 2: a JSON object is expected");
  EXPECT_ERROR(write_and_read("t.json", "// note\n[{\"a\":1}]"), "1 t.json: line 1: a JSON object is expected");
  EXPECT_ERROR(write_and_read("t.json", "[ ]"), "1 t.json: the file is empty");
}

TEST_F(Json, ARecordMayBeAsLongAsARow) {
  const auto make_record = [](std::size_t size) { return R"({"a":")" + std::string(size, 'x') + "\"}\n"; };
  EXPECT_TRUE(write_and_read("t.jsonl", make_record(600'000) + make_record(1)) ==
              "[a] " + std::string(600'000, 'x') + " / x");
  EXPECT_ERROR(write_and_read("t.jsonl", make_record(1) + make_record(5 << 20)),
               "1 t.jsonl: line 2: the JSON object that starts here does not end");
}

TEST_F(Json, APreviewReadsOnlyTheHead) {
  const std::string text = '[' + make_json_lines(450'000, ",\n") + "{}]";
  write_files({{"t.json", text}, {"t.json.gz", compress_blocks(".gz", {text})}});
  for (const char* path : {"t.json", "t.json.gz"}) {
    const Table table = open_table(path, {}, {}, make_spill_context(), {}, ReadScope::Preview);
    EXPECT_TRUE(table.is_truncated) << path;
    EXPECT_EQ(table.columns, std::vector<std::string>{"id"});
  }
}

}  // namespace
}  // namespace tenon::test
