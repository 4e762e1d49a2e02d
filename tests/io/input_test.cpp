// Where rows come from: compressed files, other encodings, pipes, folders and globs.
#include <lz4.h>
#include <lz4frame.h>
#include <lzma.h>
#include <snappy.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "host/io/read/input_stream.hpp"
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Sources = IoTest;
using Directories = IoTest;
using Samples = IoTest;

std::string read_all_bytes(const RandomAccessSource& source) {
  std::string bytes(source.size(), '\0');
  source.read(0, bytes);
  return bytes;
}

/// Gives its text one byte at a time, so that every boundary is crossed.
class SingleByteStream final : public io::InputStream {
 public:
  explicit SingleByteStream(std::string_view text) : rest_(text) {}

  std::string_view read_block() override {
    const std::string_view byte = rest_.substr(0, 1);
    rest_.remove_prefix(byte.size());
    return byte;
  }

 private:
  std::string_view rest_;
};

std::string read_stream(io::InputStream& stream) {
  std::string text;
  for (std::string_view block = stream.read_block(); !block.empty(); block = stream.read_block()) text += block;
  return text;
}

std::string compress_xz(const std::string& text, std::uint32_t preset = 0) {
  std::string bytes(lzma_stream_buffer_bound(text.size()), '\0');
  std::size_t size = 0;
  EXPECT_EQ(
      lzma_easy_buffer_encode(preset, LZMA_CHECK_CRC64, nullptr, reinterpret_cast<const std::uint8_t*>(text.data()),
                              text.size(), reinterpret_cast<std::uint8_t*>(bytes.data()), &size, bytes.size()),
      LZMA_OK);
  return bytes.substr(0, size);
}

std::string compress_lz4_frame(const std::string& text) {
  std::string bytes(LZ4F_compressFrameBound(text.size(), nullptr), '\0');
  return bytes.substr(0, LZ4F_compressFrame(bytes.data(), bytes.size(), text.data(), text.size(), nullptr));
}

/// One block of Hadoop's format, with a chunk for each 100,000 bytes.
std::string compress_hadoop_block(const std::string& text, bool is_snappy) {
  const auto encode_size = [](std::size_t size) {
    const std::uint32_t big_endian = std::byteswap(static_cast<std::uint32_t>(size));
    return std::string(reinterpret_cast<const char*>(&big_endian), sizeof big_endian);
  };
  std::string block = encode_size(text.size());
  for (std::size_t offset = 0; offset < text.size(); offset += 100'000) {
    const std::string piece = text.substr(offset, 100'000);
    std::string chunk(110'000, '\0');
    chunk.resize(is_snappy ? snappy::Compress(piece.data(), piece.size(), &chunk)
                           : LZ4_compress_default(piece.data(), chunk.data(), static_cast<int>(piece.size()), 110'000));
    block += encode_size(chunk.size()) + chunk;
  }
  return block;
}

TEST_F(Sources, XzLz4AndHadoopCodecsAreReadToTheirLastMember) {
  using Compress = std::function<std::string(const std::string&)>;
  const std::string rows = make_numbered_rows(40'000);
  for (const auto& [name, compress] : std::map<std::string, Compress>{
           {"xz.csv", [](const std::string& text) { return compress_xz(text); }},
           {"lz4.csv", compress_lz4_frame},
           {"part-0.snappy", [](const std::string& text) { return compress_hadoop_block(text, true); }},
           {"part-0.lz4", [](const std::string& text) { return compress_hadoop_block(text, false); }}}) {
    const std::string bytes = compress("id,x\n") + compress("") + compress(rows);
    write_file(name, bytes);
    EXPECT_TRUE(read_all_bytes(*open_test_table(name).files[0].source) == "id,x\n" + rows) << name;
    const auto stream =
        io::open_decompressor(std::make_unique<SingleByteStream>(bytes), io::detect_compression(bytes, name), "t", 0);
    EXPECT_TRUE(read_stream(*stream) == "id,x\n" + rows) << name;
    const std::string small = compress(make_numbered_rows(20));
    for (std::size_t size = io::kSignatureSize; size < small.size(); ++size) {
      EXPECT_ERROR(write_and_read(name, small.substr(0, size)), "1 " + name + ": the ") << size;
    }
  }
}

TEST_F(Sources, TextUnderACodecsExtensionIsText) {
  for (const char* name : {"t.snappy", "t.lz4", "t.deflate", "t.xz", "t.zip"})
    EXPECT_EQ(write_and_read(name, "x,y\n1,2\n"), "[x|y] 1|2");
}

TEST_F(Sources, AnXzWindowMustFitTheMemoryLimit) {
  write_file("t.xz", compress_xz("id,x\n1,a\n", 7));  // a window of 16 MiB
  EXPECT_EQ(format_table(open_test_table("t.xz")), "[id|x] 1|a");
  EXPECT_ERROR(open_table("t.xz", {}, {}, make_spill_context(32 << 20), {}), "1 t.xz: the compression window");
}

TEST_F(Sources, MarkupAndTarArchivesAreRefusedByName) {
  EXPECT_ERROR(write_and_read("t.csv", "\uFEFF\n<!DOCTYPE HTML>\n<p>Sign in, please"), "1 t.csv: this is HTML");
  EXPECT_ERROR(write_and_read("t.xls", "<div><table><tr><td>1</td></tr></table>"), "1 t.xls: this is HTML");
  EXPECT_ERROR(write_and_read("t.xlsx", "<TABLE border=1><TR><TD>1"), "1 t.xlsx: this is HTML");
  EXPECT_ERROR(write_and_read(
                   "t.xls", R"(<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">)"),
               "1 t.xls: this is an XML Spreadsheet");
  EXPECT_ERROR(write_and_read("t.gz", compress_blocks(".gz", {std::string("a.csv").append(252, '\0') + "ustar  "})),
               "1 t.gz: this is a tar");
  EXPECT_EQ(write_and_read("t.csv", "<tag>,n\n<html>,1\n"), "[<tag>|n] <html>|1");
  EXPECT_EQ(write_and_read("t", "PAR1,n\na,1\n"), "[PAR1|n] a|1");
}

TEST_F(Directories, AnUnderscoreFileIsDataIfItHasTheExtensionOfTheOthers) {
  write_files({{"t/2024.csv", "n\n5\n"}, {"t/_2025.csv", "n\n7\n"}, {"t/_SUCCESS", "{}"}, {"t/_committed_1", "{}"}});
  EXPECT_EQ(format_table(open_test_table("t")), "[n] 5 / 7 !:0");
  EXPECT_EQ(format_table(open_test_table("t/*.csv")), "[n] 5 / 7 !:0");
  EXPECT_EQ(format_table(open_test_table("t/[!_]*")), "[n] 5");
  EXPECT_EQ(format_table(open_test_table("t/_*.csv")), "[n] 7");
  write_file("t/_schema.json", "{}");
  const Table table = open_test_table("t");
  EXPECT_EQ(format_table(table), "[n] 5 / 7 !:0 !:0");
  EXPECT_TRUE(table.warnings[0].text().starts_with("t/_schema.json: the file is skipped"));
}

TEST_F(Directories, APartialCopyIsSkippedAndAnUnderscorePartitionIsRead) {
  write_files({{"t/_p=x/part-0", "n\n5\n"}, {"t/_p=x/part-1._COPYING_", "n\n7"}});
  for (const char* input : {"t", "t/*/part-*", "t/**/*"})
    EXPECT_EQ(format_table(open_test_table(input)), "[n|_p] 5|x !:0") << input;
}

TEST_F(Directories, TableFormatsWithALogAreRefusedFromAnyPartition) {
  write_files({{"delta/_delta_log/0.json", "{}"},
               {"delta/y=1/m=2/a.csv", "n\n1\n"},
               {"hudi/.hoodie/hoodie.properties", "a"},
               {"hudi/2024/.hoodie_partition_metadata", "a"},
               {"hudi/2024/a.csv", "n\n1\n"},
               {"ice/metadata/v1.metadata.json", "{}"},
               {"ice/data/y=1/a.csv", "n\n1\n"},
               {"plain/metadata/b.tsv", "n\n2\n"},
               {"plain/data/a.tsv", "n\n1\n"}});
  for (const auto& [format, inputs] : std::map<std::string, std::vector<std::string>>{
           {"Delta Lake", {"delta", "delta/y=1/m=2/", "delta/*/*/a.csv", "delta/y=1/m=2/*.csv", "d*/y=1/m=2/a.csv"}},
           {"Hudi", {"hudi", "hudi/2024"}},
           {"Iceberg", {"ice/", "ice/data", "ice/data/y=1"}}}) {
    for (const std::string& input : inputs)
      EXPECT_TRUE(capture_error([&] { open_test_table(input); }).contains(format)) << input;
  }
  EXPECT_EQ(format_table(open_test_table("delta/y=1/m=2/a.csv")), "[n] 1");
  EXPECT_EQ(format_table(open_test_table("plain")), "[n] 1 / 2");
  EXPECT_EQ(format_table(open_test_table("**/*.tsv")), "[n] 1 / 2");
}

TEST_F(Directories, TheOutputOfAnUnfinishedJobIsRefused) {
  write_files({{"t/_temporary/0/part-1", "n\n7\n"}, {"t/part-0", "n\n5\n"}});
  EXPECT_ERROR(open_test_table("t"), "1 t: this directory has _temporary and no _SUCCESS");
  EXPECT_ERROR(open_test_table("t/part-*"), "1 t/: this directory has _temporary");
  write_file("t/_SUCCESS", "");
  EXPECT_EQ(format_table(open_test_table("t")), "[n] 5");
}

TEST_F(Sources, CompressionIsKnownByContentAndReadToItsLastMember) {
  const std::string rows = make_numbered_rows(60'000);
  for (const std::string extension : {".gz", ".zst", ".bz2"}) {
    const std::string bytes = compress_blocks(extension, {"id,x\n"}) + compress_blocks(extension, {}) +
                              compress_blocks(extension, {rows}) + std::string(3, '\0');
    write_file("t.csv", bytes);
    EXPECT_EQ(read_all_bytes(*open_test_table("t.csv").files[0].source), "id,x\n" + rows) << extension;
    const auto stream =
        io::open_decompressor(std::make_unique<SingleByteStream>(bytes), io::detect_compression(bytes), "t", 0);
    EXPECT_EQ(read_stream(*stream), "id,x\n" + rows) << extension;
  }
}

TEST_F(Sources, GzipAndTenonReadEachOther) {
  write_file("a.csv.gz", compress_blocks(".gz", {"id,x\n", "1,a\n"}));
  ASSERT_EQ(std::system("gzip -d a.csv.gz && gzip -k a.csv"), 0);
  EXPECT_EQ(read_file("a.csv"), "id,x\n1,a\n");
  const std::string bytes = read_file("a.csv.gz");
  EXPECT_EQ(
      read_stream(*io::open_decompressor(std::make_unique<SingleByteStream>(bytes), io::Compression::Gzip, "t", 0)),
      "id,x\n1,a\n");
}

TEST_F(Sources, ACompressedFileTruncatedAnywhereOrCorruptIsAnError) {
  for (const std::string extension : {".gz", ".zst", ".bz2"}) {
    std::string bytes = compress_blocks(extension, {make_numbered_rows(20)});
    for (std::size_t size = io::kSignatureSize; size < bytes.size(); ++size) {
      EXPECT_ERROR(write_and_read("t", bytes.substr(0, size)), "1 t: the ") << extension << size;
    }
    EXPECT_ERROR(write_and_read("t", bytes + "21,a\n22,a\n23,a\n"), "1 t: the ") << extension;
    bytes[bytes.size() - 3] ^= 1;
    EXPECT_ERROR(write_and_read("t", bytes), "1 t: the ") << extension;
  }
}

TEST_F(Sources, OtherEncodingsBecomeUtf8) {
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,caf\xE9\n", {.encoding = "cp1252"}), "[id|x] 1|café");
  EXPECT_EQ(write_and_read("t.csv", std::string("\xFF\xFEx\0\n\0\x31\0", 8), {.encoding = "utf-16le"}), "[x] 1");
  EXPECT_EQ(read_stream(*io::open_decoder(std::make_unique<SingleByteStream>("\x96|\xB7\xBD"), "gbk", "t")), "東方");
  EXPECT_ERROR(write_and_read("t.csv", make_numbered_rows(70'000) + "\xFF\xFF\n", {.encoding = "gbk"}),
               "1 t.csv: line 70001: the text");
  EXPECT_ERROR(write_and_read("t.csv", "id\r\n\x96", {.encoding = "gbk"}), "1 t.csv: line 2: the text is not gbk");
  EXPECT_ERROR(open_test_table("t.csv", {.encoding = "gbk//IGNORE"}), "2 unknown encoding");
}

TEST_F(Sources, AByteOrderMarkOutranksTheEncoding) {
  const std::string marked = "\xEF\xBB\xBFid,x\n1,café\n";
  write_files({{"d/a.csv.gz", compress_blocks(".gz", {marked})}, {"d/b.csv", "id,x\n2,th\xE9\n"}, {"d/c.csv", marked}});
  const Table table = open_test_table("d", {.encoding = "cp1252"});
  EXPECT_EQ(format_table(table), "[id|x] 1|café / 2|thé / 1|café");
  EXPECT_EQ(table.description, "comma, header, UTF-8 by its byte-order mark, gzip, 3 files");
}

TEST_F(Sources, ASampleOfLongRowsHasFewerRanges) {
  std::string text = "k,v\n";
  for (int i = 0; i < 200; ++i) text += std::to_string(i) + "," + std::string(5000, 'x') + "\n";
  write_file("t.csv", text);
  const std::vector<TextSample> samples = sample_text(open_test_table("t.csv"), 40'000, 100);
  std::size_t size = 0;
  for (const TextSample& sample : samples) {
    EXPECT_EQ(text.substr(sample.offset, sample.text.size()), sample.text);
    size += sample.text.size();
  }
  EXPECT_LT(size, 110'000U);
  EXPECT_GT(samples.back().offset, text.size() / 2);
}

TEST_F(Sources, APipeIsReadWholeAndItsWaitCanBeCancelled) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const std::atomic<bool> stop = true;
  EXPECT_ERROR(open_table("pipe", {}, {}, make_spill_context(), {&stop}), "130 ");
  const std::string rows = make_numbered_rows(100'000);
  const std::jthread writer([&] { write_file("pipe", rows); });
  EXPECT_EQ(read_all_bytes(*open_test_table("pipe").files[0].source), rows);
}

TEST_F(Sources, AFileThatChangesIsAnError) {
  write_file("t.csv", "1,a\n2,b\n");
  const Table table = open_test_table("t.csv");
  EXPECT_FALSE(table.files[0].source->has_changed());
  ASSERT_EQ(truncate("t.csv", 4), 0);
  EXPECT_TRUE(table.files[0].source->has_changed());
  EXPECT_ERROR(format_table(table), "1 t.csv: the file changed");
  write_file("u.csv", "3,c\n4,d\n");
  ASSERT_EQ(std::rename("u.csv", "t.csv"), 0);
  EXPECT_ERROR(format_table(table), "1 t.csv: the file changed");
}

TEST_F(Sources, SpoolsShareAQuarterOfTheMemoryAndOneUnnamedFile) {
  const auto spill_context = make_spill_context(4000);
  const ScopedResourceLimit handles(RLIMIT_NOFILE, 32);
  const std::string rows = make_numbered_rows(100);
  std::vector<std::unique_ptr<Spool>> spools(64);
  for (auto& spool : spools) spool = std::make_unique<Spool>(spill_context);
  for (std::size_t position = 0; position < rows.size(); position += 7) {
    for (const auto& spool : spools) spool->append(rows.substr(position, 7));
  }
  EXPECT_LE(spill_context->spooled_bytes, 1000U);
  EXPECT_GE(spill_context->spilled_bytes, 64 * rows.size() - 1000);
  EXPECT_EQ(read_working_directory(), FileContents{});
  for (; !spools.empty(); spools.pop_back()) EXPECT_EQ(read_all_bytes(*spools.back()), rows);
  EXPECT_EQ(spill_context->spooled_bytes, 0U);
}

TEST_F(Sources, ReleasedTextFreesItsMemoryAndIsReloadedOnRead) {
  const std::string rows = make_numbered_rows(200'000);
  write_file("t.gz", compress_blocks(".gz", {rows}));
  for (const std::uint64_t memory_limit : {64 << 20, 4 << 20}) {
    const auto spill_context = make_spill_context(memory_limit);
    spill_context->reads_once = true;
    const Table table = open_table("t.gz", {}, {}, spill_context, {});
    const RandomAccessSource& text = *table.files[0].source;
    const std::uint64_t held = spill_context->spooled_bytes;
    text.release_before(rows.size() / 2);
    EXPECT_LT(spill_context->spooled_bytes, held);
    std::string rest(rows.size() - rows.size() / 2, '\0');
    text.read(rows.size() / 2, rest);
    EXPECT_TRUE(rows.ends_with(rest));
    text.release_before(rows.size());
    EXPECT_EQ(spill_context->spooled_bytes, 0U);
    EXPECT_TRUE(read_all_bytes(text) == rows);
  }
}

TEST_F(Sources, TextIsNotReloadedFromAChangedFile) {
  write_file("t.gz", compress_blocks(".gz", {"1,a\n"}));
  const auto spill_context = make_spill_context();
  spill_context->reads_once = true;
  const Table table = open_table("t.gz", {}, {}, spill_context, {});
  table.files[0].source->release_before(4);
  write_file("t.gz", compress_blocks(".gz", {"1,another\n"}));
  EXPECT_ERROR(format_table(table), "1 t.gz: the file changed");
}

TEST_F(Sources, APreviewDecompressesOnlyAPrefix) {
  const std::string rows = make_numbered_rows(100'000);
  write_file("t.gz", compress_blocks(".gz", std::vector(10, rows)));
  const Table table = open_table("t.gz", {}, {}, make_spill_context(), {}, ReadScope::Preview);
  EXPECT_TRUE(table.is_truncated);
  EXPECT_LT(table.get_data_size(), 7 * rows.size());
  EXPECT_TRUE(read_all_bytes(*table.files[0].source).ends_with(",a"));
}

TEST_F(Directories, AreOneTableInPathOrderWithColumnsAlignedByName) {
  write_files({{"t/b.csv", "X;ID\nb;2\n"},
               {"t/a.csv", "id,x\n1,a\n"},
               {"t/c/d.gz", compress_blocks(".gz", {"id,x\n3,c\n"})},
               {"t/empty", ""},
               {"t/empty.gz", compress_blocks(".gz", {})},
               {"t/_SUCCESS", "no"},
               {"t/.a.crc", "no"},
               {"t/_logs/a", "no"}});
  EXPECT_EQ(format_table(open_test_table("t")), "[id|x] 1|a / 2|b / 3|c");
  EXPECT_EQ(format_table(open_test_table("t/*")), "[id|x] 1|a / 2|b / 3|c");
  EXPECT_EQ(format_table(open_test_table("t/[b-z].csv")), "[X|ID] b|2");
  EXPECT_EQ(format_table(open_test_table("**/d.gz")), "[id|x] 3|c");
  EXPECT_ERROR(open_test_table("t/*.txt"), "1 t/*.txt: no file matches");
  write_file("t/e.csv", "id,y\n4,d\n");
  EXPECT_ERROR(open_test_table("t"), "1 t/e.csv: line 1: this file has the columns \"id\", \"y\", but t/a.csv has");
}

TEST_F(Directories, ColumnsComeFromTheirNames) {
  write_files({{"t/at=09%3A30/p", "1,a\n"}, {"t/at=__HIVE_DEFAULT_PARTITION__/p", "2,b\n"}});
  EXPECT_EQ(format_table(open_test_table("t", {}, {.keys = {"at"}})), "1|a|09:30 / 2|b|");
  EXPECT_EQ(open_test_table("t/*/p").columns, (std::vector<std::string>{"c1", "c2", "at"}));
  write_file("t/q", "3,c\n");
  EXPECT_ERROR(open_test_table("t"), "1 t/q: this file has other partition directories");
}

TEST_F(Directories, AFirstRowThatEachFileRepeatsIsAHeader) {
  write_files({{"t/a", "name,town\nann,Oslo\n"}, {"t/b", "name,town\nbo,Lima\n"}});
  EXPECT_EQ(format_table(open_test_table("t", {}, {.keys_by_position = true})), "[name|town] ann|Oslo / bo|Lima");
}

TEST_F(Directories, MayHaveMoreFilesThanTheDescriptorLimit) {
  for (int i = 0; i < 300; ++i) write_file("t/" + std::to_string(i), "Some title\nid,x\n1,a\n");
  const ScopedResourceLimit handles(RLIMIT_NOFILE, 200);
  const Table table = open_test_table("t");
  EXPECT_EQ(sample_text(table, table.get_data_size(), 1).size(), 300U);
  EXPECT_EQ(table.warnings.size(), 4U);
}

TEST_F(Directories, ALinkThatLoopsOrLeadsNowhereIsAnError) {
  write_file("t/a", "1,a\n");
  ASSERT_EQ(symlink(".", "t/b"), 0);
  EXPECT_ERROR(open_test_table("t"), "1 t/b: symbolic link loop");
  ASSERT_EQ(std::remove("t/b") + symlink("gone", "t/b"), 0);
  EXPECT_ERROR(open_test_table("t"), "1 t/b: no such file");
}

TEST_F(Samples, AreEvenlySpreadWholeRowsThatNeverOverlap) {
  write_files(
      {{"t/a", "id,x\n" + make_numbered_rows(5000)}, {"t/b", "id,x\n"}, {"t/c", "id,x\n" + make_numbered_rows(5000)}});
  const Table table = open_test_table("t");
  for (const std::uint64_t bytes : {std::uint64_t{1}, std::uint64_t{2000}, table.get_data_size() - 1}) {
    std::pair<std::size_t, int> last{0, 0};
    for (const TextSample& sample : sample_text(table, bytes, 10)) {
      EXPECT_GE(sample.text.capacity(), sample.text.size() + kPadding);
      for (const auto& row : parse_sample_rows(table, sample)) {
        ASSERT_EQ(row[1], "a");
        const std::pair offset(sample.file, std::stoi(row[0]));
        ASSERT_LT(std::exchange(last, offset), offset);
      }
    }
    EXPECT_GT(last, std::pair(std::size_t{2}, 3900));
  }
}

TEST(Messages, NameTheFileAndLineAndLeaveBracesInArgumentsAlone) {
  EXPECT_EQ(Message("{} and {}", "{}", 5).with_location("a.csv", 12).text(), "a.csv: line 12: {} and 5");
  EXPECT_EQ(quote_value(std::string(59, 'a') + "東東"), '"' + std::string(59, 'a') + "...\"");
  EXPECT_EQ(
      format_byte_size(12) + format_byte_size(64 << 20) + format_byte_size(3 << 29) + format_byte_size((1 << 20) - 1),
      "12 bytes64 MiB1.5 GiB1 MiB");
}

}  // namespace
}  // namespace tenon::test
