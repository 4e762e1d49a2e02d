// Opening and writing tables in a temporary directory, with the results as short strings.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "host/io/output.hpp"
#include "host/io/table.hpp"
#include "tests/support/temp_directory.hpp"

namespace tenon::test {

class IoTest : public testing::Test {
  TempDirectory scratch_;
};

std::shared_ptr<SpillContext> make_spill_context(std::uint64_t memory_limit = 64 << 20);

Table open_test_table(const std::string& path, const ReadOptions& options = {}, const SniffHints& hints = {});

/// "[id|x] 1|a / 2|b": any header in brackets, with `?` after one that is assumed, and then every row. Each warning
/// follows as " !--option:line".
std::string format_table(const Table& table);

/// Writes the file, and shows it as it is read.
std::string write_and_read(const std::string& name, std::string_view text, const ReadOptions& options = {},
                           const SniffHints& hints = {});

/// "2 a.csv: line 1: ...": the status and the message, or "no error".
std::string capture_error(const std::function<void()>& action);

/// Writes the blocks to a new output and commits it.
void write_output(const OutputOptions& options, const std::vector<std::string>& blocks, bool has_header = true);

/// The text as the output of that extension packs it.
std::string compress_blocks(const std::string& extension, const std::vector<std::string>& blocks);

/// "1,a\n2,a\n" and so on.
std::string make_numbered_rows(int count);

}  // namespace tenon::test

#define EXPECT_ERROR(statement, start) \
  EXPECT_EQ(::tenon::test::capture_error([&] { statement; }).substr(0, std::string_view(start).size()), start)
