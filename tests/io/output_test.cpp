// Outputs appear whole or not at all, and never over an input.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Outputs = IoTest;
using PathConflicts = IoTest;

std::unique_ptr<Output> open_test_output(const std::string& path) {
  return open_output({.path = path}, {}, false, make_spill_context(), {});
}

TEST_F(Outputs, HaveNoNameUntilTheyAreCommitted) {
  write_file("old.csv", "old\n");
  for (const std::string path : {"old.csv", "new.csv", "parts/"}) {
    const auto output = open_test_output(path);
    output->write("1,a\n");
    output->start_next_part();
    output->finish();
    EXPECT_EQ(read_working_directory(), (FileContents{{"old.csv", "old\n"}})) << path;
  }
}

TEST_F(Outputs, ReplaceAFileThroughItsLinkAndKeepItsPermissions) {
  write_file("real/a.csv", "old\n");
  ASSERT_EQ(chmod("real/a.csv", 0640) + symlink("real/a.csv", "link.csv"), 0);
  write_output({.path = "link.csv"}, {"new\n"});
  EXPECT_EQ(read_file("real/a.csv"), "new\n");
  struct stat status{};
  ASSERT_EQ(stat("real/a.csv", &status), 0);
  EXPECT_EQ(status.st_mode & 0777, 0640U);
}

TEST_F(Outputs, ALargeFileHasItsBytesAndNoSpareBlocks) {
  std::vector<std::string> blocks;
  std::string whole;
  for (int rows = 1; whole.size() < (6 << 20); rows = rows * 7 % 30'011)
    whole += blocks.emplace_back(make_numbered_rows(rows));
  write_output({.path = "t.csv"}, blocks);
  EXPECT_TRUE(read_file("t.csv") == whole);
  struct stat status{};
  ASSERT_EQ(stat("t.csv", &status), 0);
  EXPECT_LT(status.st_blocks * 512, status.st_size + (256 << 10));
}

TEST_F(Outputs, PartsMayExceedTheDescriptorLimit) {
  const ScopedResourceLimit handles(RLIMIT_NOFILE, 200);
  write_output({.path = "out", .parts = 300}, std::vector<std::string>(300, "1,a\n"));
  const FileContents files = read_working_directory();
  EXPECT_EQ(files.size(), 301U);
  EXPECT_EQ(files.at("out/_SUCCESS") + files.at("out/part-r-00000") + files.at("out/part-r-00299"), "1,a\n1,a\n");
  EXPECT_ERROR(open_test_output("out/"), "2 out/: the directory already exists");
}

TEST_F(Outputs, AnErrorAtAnyCallChangesNothing) {
  static int calls_left;
  write_file("old.csv.gz", "old\n");
  for (const OutputOptions& options :
       {OutputOptions{.path = "old.csv.gz"}, {.path = "new.csv"}, {.path = "out/", .parts = 2}}) {
    const FileContents before = read_working_directory();
    for (int error_code = 0;; ++error_code) {
      calls_left = error_code;
      fault_hook = [](FaultPoint point) { return point != FaultPoint::Allocate && calls_left-- == 0; };
      const std::string error = capture_error([&] { write_output(options, {"1,a\n", "2,b\n"}); });
      fault_hook = nullptr;
      ASSERT_EQ(error == "no error", calls_left >= 0) << options.path << error_code;
      ASSERT_EQ(read_working_directory() == before, calls_left < 0) << options.path << error_code;
      if (calls_left >= 0) break;
    }
  }
}

TEST_F(Outputs, SeveralAreCommittedTogetherOrNotAtAll) {
  static int renames_left;
  const FileContents before = {{"a.csv.gz", "old\n"}, {"d.csv", "old\n"}};
  write_files(before);
  for (int error_code = 0; renames_left < 0 || error_code == 0; ++error_code) {
    ASSERT_EQ(read_working_directory(), before) << error_code;
    std::vector<std::unique_ptr<Output>> owned;
    std::vector<Output*> outputs;
    for (const char* path : {"a.csv.gz", "b.csv", "c/", "d.csv"}) {
      outputs.push_back(owned.emplace_back(open_test_output(path)).get());
      outputs.back()->finish();
    }
    renames_left = error_code;
    fault_hook = [](FaultPoint point) { return point == FaultPoint::Rename && renames_left-- == 0; };
    capture_error([&] { commit_all(outputs); });
    fault_hook = nullptr;
  }
  EXPECT_EQ(read_working_directory().size(), 5U);
  EXPECT_EQ(read_file("d.csv"), "");
}

TEST_F(Outputs, CompressedBytesDoNotDependOnTheBlocks) {
  const std::string rows = make_numbered_rows(100'000);
  for (const std::string extension : {".gz", ".zst"}) {
    EXPECT_TRUE(compress_blocks(extension, {rows, rows, "", rows}) == compress_blocks(extension, {rows, rows + rows}))
        << extension;
  }
}

TEST_F(Outputs, ACompressionThatIsNotWrittenIsRefused) {
  for (const std::string path : {"a.csv.xz", "a.ZIP", "a.lz4", "a.snappy", "a.deflate", "a.7z", "a.parquet.br"}) {
    EXPECT_ERROR(open_test_output(path), "2 " + path + ": Tenon does not write");
  }
  EXPECT_EQ(read_working_directory(), FileContents{});
}

TEST_F(Outputs, ErrorsNameThePathAndCause) {
  EXPECT_ERROR(open_test_output("no/a.csv"), "1 no/a.csv: cannot write the file: the directory no does not exist");
  EXPECT_ERROR(open_test_output("/dev/full")->write("a"), "1 /dev/full: cannot write the file: No space");
  EXPECT_ERROR(open_test_output("a.csv")->check_capacity(1, std::uint64_t{1} << 60),
               "1 a.csv: the result needs at least 1 EiB");
  EXPECT_ERROR(open_test_output("/dev/null")->check_capacity(1, std::uint64_t{1} << 60), "no error");
}

TEST_F(Outputs, AClosedPipeThrowsReaderClosed) {
  std::signal(SIGPIPE, SIG_IGN);
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const int reader = ::open("pipe", O_RDONLY | O_NONBLOCK);
  const auto output = open_test_output("pipe");
  close(reader);
  EXPECT_THROW(output->write("a"), ReaderClosed);
}

TEST_F(Outputs, TheFormatFollowsTheExtension) {
  EXPECT_EQ(get_output_format({.path = "a.TSV.gz"}), Format::Tsv);
  EXPECT_EQ(get_output_format({.path = "a.jsonl"}), Format::Jsonl);
  EXPECT_EQ(get_output_format({.path = "a.tsv/b"}), Format::Csv);
  EXPECT_EQ(get_output_format({.path = "a.xlsx", .format = Format::Hadoop}), Format::Hadoop);
}

TEST_F(Outputs, ATableIsAlignedShortenedAndPrintable) {
  write_output({.path = "t", .format = Format::Table},
               {"n,name,x\n5,東京,\n", "100,\"a\n\x1b\"," + std::string(50, 'z') + '\n'});
  EXPECT_EQ(read_file("t"), "  n  name     x\n---  -------  " + std::string(40, '-') + "\n  5  東京\n100  a\\n\\x1b  " +
                                std::string(39, 'z') + "…\n");
}

TEST_F(Outputs, AVeryWideTableIsMeasuredByItsFirstRowsOnly) {
  std::string rest;
  for (int i = 0; i < 30'000; ++i) rest += ",b";
  std::vector<std::string> rows(20, "a" + rest + '\n');
  rows.push_back("late" + rest + '\n');
  write_output({.path = "t", .format = Format::Table}, rows, false);
  const std::string text = read_file("t");
  EXPECT_EQ(text.substr(0, 7), "a  b  b");
  EXPECT_NE(text.find("\nlate  b  b"), std::string::npos);
}

TEST_F(PathConflicts, AnInputIsRefusedUnderAnyName) {
  write_files({{"a.csv", "1\n"}, {"in/b.csv", "2\n"}});
  ASSERT_EQ(link("a.csv", "hard") + symlink("a.csv", "soft") + link("in/b.csv", "inner") + symlink("in", "way"), 0);
  for (const std::string output :
       {"a.csv", "in/../a.csv", "hard", "soft", "inner", "in/new", "way/_new", "in/parts/"}) {
    EXPECT_ERROR(check_path_conflicts({"a.csv", "in"}, {output}), "2 " + output + ": the output ");
  }
  EXPECT_ERROR(check_path_conflicts({"a.csv", "in", "/dev/null"}, {"b.csv", "/dev/null", "/dev/null"}), "no error");
}

TEST_F(PathConflicts, AGlobMatchAndADuplicatePathAreRefused) {
  write_file("in/a.csv", "1\n");
  EXPECT_ERROR(check_path_conflicts({"*/*.csv"}, {"./in/b.csv"}), "2 ./in/b.csv: the input */*.csv would match");
  EXPECT_ERROR(check_path_conflicts({"*.csv"}, {"b.csv"}), "2 b.csv: the input *.csv would match");
  EXPECT_ERROR(check_path_conflicts({"*/*.csv"}, {"in/b.tsv", "b.csv"}), "no error");
  EXPECT_ERROR(check_path_conflicts({}, {"b.csv", "in/../b.csv"}), "2 in/../b.csv: two outputs");
}

}  // namespace
}  // namespace tenon::test
