// Compares the specializations of the structural index and the row encoder with the generic path, on random chunks.
#include <gtest/gtest.h>

#include <format>
#include <random>

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/backend.hpp"

namespace tenon {
namespace {

constexpr std::uint32_t kScanColumnCount = 6;

/// A scan with the arrays that its spans point to.
struct RandomScan {
  std::string text = "x" + std::string(kPadding, '\0');
  std::vector<KeyColumnSpec> key;
  std::vector<ColumnCopyRange> copies;
  std::vector<Filter> filters;
  std::vector<TypeCheck> checks;
  ScanSpec spec{.column_count = kScanColumnCount, .max_row_bytes = 1000};
};

ConstPtr<ScanSpec> make_random_scan(std::mt19937& random) {
  const auto next = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  const auto scan = std::make_shared<RandomScan>();
  ScanSpec& spec = scan->spec;
  for (std::uint32_t count = next(3) != 0 ? 1 : next(4); count > 0; --count) {
    KeyColumnSpec& key = scan->key.emplace_back();
    key.column = next(kScanColumnCount);
    key.exact = next(6) == 0;
    key.descending = next(6) == 0;
  }
  for (std::uint32_t count = next(4); count > 0; --count) {
    ColumnCopyRange copy{next(kScanColumnCount), 1, scan->copies.empty() || next(4) != 0};
    copy.count += next(kScanColumnCount - copy.first);
    copy.is_group_per_column = next(4) == 0;
    scan->copies.push_back(copy);
  }
  if (next(4) == 0) scan->copies.push_back({kRowIdColumn, 1, true});
  for (const ColumnCopyRange& copy : scan->copies)
    spec.field_group_count += (copy.starts_field_group ? 1 : 0) + (copy.is_group_per_column ? copy.count - 1 : 0);
  if (next(6) == 0) {
    Filter& filter = scan->filters.emplace_back();
    filter.key.column = next(kScanColumnCount);
    filter.text = {0, 1};
    filter.test = Filter::Test::Contains;
  }
  if (next(6) == 0) scan->checks.push_back({next(kScanColumnCount)});
  if (!scan->checks.empty() && next(2) == 0) {
    scan->checks[0].rules.is_asof_value = true;
    spec.asof = next(2) == 0 ? AsofRole::Left : AsofRole::Right;
    spec.field_group_count += spec.asof == AsofRole::Left ? 1 : 0;
  }
  spec.stored_delimiter = next(4) == 0 ? '\t' : ',';
  spec.text = make_span(scan->text);
  spec.key = make_span(scan->key);
  spec.copies = make_span(scan->copies);
  spec.filters = make_span(scan->filters);
  spec.checks = make_span(scan->checks);
  return {scan, &spec};
}

/// Each chunk draws from some of the classes of fields, so that every specialization is selected.
std::string make_random_chunk(std::mt19937& random) {
  std::vector<std::string> fields{"",   " ",   "7",       "-12", "007",  "1.5", "x",
                                  " x", "\\N", "4.4E+17", "NA",  "#N/A", "$5",  std::string(70, 'w')};
  if (random() % 2 == 0) fields.insert(fields.end(), {"\u4E2D", "e\u0301", "\u00A0", "\x01"});
  if (random() % 2 == 0) fields.insert(fields.end(), {"\"\"", "\"7\"", "\"a,b\"", "\"a\"\"b\"", "a\tb"});
  if (random() % 4 == 0) fields.insert(fields.end(), {"\"a\nb\"", "a\"b", "\"a\" ", "\"a\"b"});
  const std::string_view line_end = random() % 4 == 0 ? "\r\n" : "\n";
  const std::size_t quoted_column = random() % (2 * kScanColumnCount);
  std::string text;
  for (int row = 0; row < 40; ++row) {
    const bool is_blank = random() % 20 == 0;
    const std::size_t field_count = random() % 20 == 0 ? 1 + random() % 7 : kScanColumnCount;
    for (std::size_t i = 0; i < field_count; ++i) {
      const std::string& field = fields[random() % (is_blank ? 2 : fields.size())];
      text += (i == 0 ? "" : ",") + (i == quoted_column ? R"("p,q")" : field);
    }
    text += line_end;
  }
  return text;
}

/// Returns the encoded rows followed by the count and first line of each issue.
std::string encode_chunk(const ConstPtr<ScanSpec>& spec, std::string_view text, bool general_path) {
  const std::unique_ptr<HostScanner> scanner = cpu::make_chunk_scanner({.general_path = general_path});
  const std::span<char> buffer = scanner->get_buffer(text.size());
  std::ranges::copy(text, buffer.begin());
  scanner->find_rows(spec, {buffer.data(), buffer.size()}, true);
  const ChunkDiagnostics diagnostics = scanner->encode_rows(95);
  const PartitionedBatch batch = scanner->partition_rows(std::make_shared<RangePartitioner>(), true);
  std::string result =
      std::format("{} rows: {}", batch.row_counts[0], std::string_view(batch.block->get_host_data(), batch.offsets[1]));
  for (std::uint32_t issue = 0; issue < kRowIssueCount; ++issue)
    result +=
        std::format(" {}@{}", diagnostics.counts[issue], issue == kFiltered ? 0 : diagnostics.first_rows[issue].line);
  return result;
}

TEST(RowEncoderTest, FastPathsGiveTheBytesAndIssuesOfTheGenericPath) {
  for (unsigned seed = 0; seed < 4000; ++seed) {
    std::mt19937 random(seed);
    const ConstPtr<ScanSpec> spec = make_random_scan(random);
    const std::string text = make_random_chunk(random);
    ASSERT_EQ(encode_chunk(spec, text, false), encode_chunk(spec, text, true)) << "seed=" << seed << "\n" << text;
  }
}

}  // namespace
}  // namespace tenon
