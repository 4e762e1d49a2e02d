// One file that many threads write, through pwrite and through a mapping.
#include "host/io/write/parallel_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <csignal>
#include <thread>

#include "host/io/filesystem/posix.hpp"
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using ParallelFile = IoTest;

/// An odd size, so that neighbouring blocks share a page.
constexpr std::size_t kParallelBlockBytes = 300'001;
constexpr std::size_t kParallelBlockCount = 40;

std::string make_block_text() {
  std::string text;
  for (std::size_t i = 0; i < kParallelBlockCount; ++i) text.append(kParallelBlockBytes, static_cast<char>('0' + i));
  return text;
}

TEST_F(ParallelFile, BlocksFromManyThreadsReplaceTheOldFileOnlyAtCommit) {
  constexpr std::size_t kThreadCount = 4;
  const std::string expected = make_block_text();
  write_file("out.csv", "old\n");
  const auto output = open_output({.path = "out.csv"}, {}, false, make_spill_context(), {});
  PositionalOutput* positional = output->get_positional();
  ASSERT_NE(positional, nullptr);
  positional->extend(expected.size());
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreadCount);
    for (std::size_t first = 0; first < kThreadCount; ++first) {
      threads.emplace_back([&, first] {
        for (std::size_t i = first; i < kParallelBlockCount; i += kThreadCount) {
          const std::size_t offset = i * kParallelBlockBytes;
          positional->write_at(offset, std::string_view(expected).substr(offset, kParallelBlockBytes));
        }
      });
    }
  }
  output->finish();
  EXPECT_EQ(read_working_directory(), (FileContents{{"out.csv", "old\n"}}));
  output->commit();
  EXPECT_TRUE(read_file("out.csv") == expected);
}

TEST_F(ParallelFile, MappedAndUnmappedBlocksSharePages) {
  const std::string expected = make_block_text();
  const io::Descriptor file(::open("out.csv", O_CREAT | O_RDWR | O_CLOEXEC, 0600));
  struct statfs file_system{};
  ASSERT_EQ(fstatfs(file.get(), &file_system), 0);
  const bool maps = file_system.f_type == EXT4_SUPER_MAGIC || file_system.f_type == XFS_SUPER_MAGIC;
  io::ParallelFileWriter writer(file.get(), "out.csv", false);
  writer.extend(expected.size());
  for (std::size_t i = kParallelBlockCount; i-- > 0;) {
    const std::size_t offset = i * kParallelBlockBytes;
    const std::string_view block = std::string_view(expected).substr(offset, kParallelBlockBytes);
    if (i % 2 == 0) {
      EXPECT_EQ(writer.try_write_mapped(offset, block), maps);
    }
    if (i % 2 != 0 || !maps) writer.write_at(offset, block);
  }
  writer.finish();
  EXPECT_TRUE(read_file("out.csv") == expected);
}

/// A file size limit refuses fallocate and pwrite as a full disk does.
TEST_F(ParallelFile, FullDiskIsAnErrorOnlyForBytesThatDoNotFit) {
  const std::string text = make_block_text();
  const auto previous_handler = std::signal(SIGXFSZ, SIG_IGN);
  const ScopedResourceLimit limit(RLIMIT_FSIZE, text.size());
  const auto output = open_output({.path = "out.csv"}, {}, false, make_spill_context(), {});
  PositionalOutput& positional = *output->get_positional();
  positional.extend(text.size());
  positional.write_at(0, text);
  try {
    positional.extend(text.size() + kParallelBlockBytes);
    positional.write_at(text.size(), std::string_view(text).substr(0, kParallelBlockBytes));
    ADD_FAILURE() << "the write beyond the limit succeeded";
  } catch (const Error& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("out.csv: cannot write")) << error.what();
  }
  std::signal(SIGXFSZ, previous_handler);
  EXPECT_EQ(read_working_directory(), FileContents{});
}

}  // namespace
}  // namespace tenon::test
