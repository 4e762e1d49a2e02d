#include "host/engine/cluster/matched_lines.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace tenon::cluster {

MatchedLines::MatchedLines(const Tables& tables) : tables_(tables) {
  for (const std::shared_ptr<const Table>& table : tables) words_.emplace_back(table->files.size());
}

std::size_t MatchedLines::find_file(std::size_t input, std::uint64_t line) const {
  const std::vector<TableFile>& files = tables_[input]->files;
  return static_cast<std::size_t>(std::ranges::lower_bound(files, line, {}, &TableFile::line_base) - files.begin()) - 1;
}

void MatchedLines::add_log(const RandomAccessSource& log, CancellationToken cancel) {
  constexpr std::uint64_t kBatchBytes = 1 << 20;
  std::vector<std::uint64_t> ids;
  for (std::uint64_t offset = 0; offset < log.size(); offset += kBatchBytes) {
    cancel.throw_if_cancelled();
    ids.resize(std::min(kBatchBytes, log.size() - offset) / sizeof(std::uint64_t));
    log.read(offset, {reinterpret_cast<char*>(ids.data()), ids.size() * sizeof(std::uint64_t)});
    for (const std::uint64_t id : ids) {
      const std::size_t input = id >> kRowIdLineBits;
      const std::size_t file = find_file(input, id & kRowIdLineMask);
      const std::uint64_t line = (id & kRowIdLineMask) - tables_[input]->files[file].line_base;
      std::vector<std::uint64_t>& words = words_[input][file];
      if (line / 64 >= words.size()) words.resize(line / 64 + 1);
      words[line / 64] |= std::uint64_t{1} << line % 64;
    }
  }
}

std::uint64_t MatchedLines::count_rows(std::size_t input) const {
  std::uint64_t row_count = 0;
  for (const std::uint64_t word : std::views::join(words_[input]))
    row_count += static_cast<std::uint64_t>(std::popcount(word));
  return row_count;
}

void MatchedLines::attach_to_splits(std::size_t input, Splits& splits) const {
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const TableFile& file = splits[i].file;
    const std::vector<std::uint64_t>& words = words_[input][find_file(input, file.line_base + 1)];
    const bool ends_file = i + 1 == splits.size() || splits[i + 1].file.line_base != file.line_base;
    const std::uint64_t end = ends_file ? words.size() : splits[i + 1].file.lines_before / 64 + 1;
    splits[i].matched_lines.assign_range(words | std::views::take(end) | std::views::drop(file.lines_before / 64));
  }
}

}  // namespace tenon::cluster
