// Finds the row boundaries of one split, with the same scanner that later reads its rows.
#include "host/engine/backend_factory.hpp"
#include "host/engine/cluster/splits.hpp"
#include "host/io/read/input_stream.hpp"

namespace tenon::cluster {
namespace {

constexpr std::uint64_t kChunkBytes = 512 << 10;
constexpr std::uint64_t kLookAhead = 64 << 10;

/// A split with a longer row extends to the end of the file. Scanning it then reports the error, such as an unclosed
/// quote.
constexpr std::uint64_t kMaxRowBytes = 128 << 20;

class RowBoundaryScanner {
 public:
  RowBoundaryScanner(const Split& split, CancellationToken cancel, io::RemoteFileSystem* remote)
      : source_(io::open_raw_file(split.location, cancel, remote).source),
        plan_(std::make_shared<ScanSpec>(ScanSpec{.dialect = split.file.dialect})) {
    if (!source_ || source_->size() <= split.end) io::throw_file_changed(split.file.path);
  }

  std::uint64_t guess_start(std::uint64_t cut_offset) {
    const ByteSpan text = read(cut_offset, kLookAhead);
    const std::size_t start = guess_row_start(plan_->dialect, text);
    return cut_offset + (start == 0 ? text.size : start);
  }

  /// Extends `rows` by up to one chunk of rows that end before `cut_offset`, or by one row if there are none.
  void advance(SplitBounds& rows, std::uint64_t cut_offset) {
    const ByteSpan text = read(rows.end, std::min(kChunkBytes, cut_offset - rows.end));
    ScanResult scan = text.empty() ? ScanResult{} : scanner_->find_rows(plan_, text, false);
    if (scan.consumed_bytes == 0) scan = one_row(rows.end);
    rows.end += scan.consumed_bytes;
    rows.lines += scan.line_count;
  }

 private:
  /// Reads up to `size` bytes at `offset`. A trailing CR is excluded, because an LF may follow it.
  ByteSpan read(std::uint64_t offset, std::uint64_t size) {
    const std::span<char> buffer = scanner_->get_buffer(std::min(size, source_->size() - offset));
    source_->read(offset, buffer);
    return {buffer.data(), buffer.size() - (!buffer.empty() && buffer.back() == '\r' ? 1 : 0)};
  }

  ScanResult one_row(std::uint64_t begin) {
    const std::uint64_t left = source_->size() - begin;
    for (std::uint64_t size = 4096;; size *= 2) {
      const RowExtent row = find_row_extent(plan_->dialect, read(begin, size), 0);
      if (row.is_terminated) return {row.next_offset, row.line_count};
      if (size >= std::min(left, kMaxRowBytes)) return {left, 0};
    }
  }

  std::shared_ptr<const RandomAccessSource> source_;
  ConstPtr<ScanSpec> plan_;
  std::unique_ptr<ChunkScanner> scanner_ = make_host_scanner();
};

}  // namespace

SplitBounds align_split(const Split& split, CancellationToken cancel, io::RemoteFileSystem* remote) {
  RowBoundaryScanner scanner(split, cancel, remote);
  const std::uint64_t begin = split.guessed ? scanner.guess_start(split.file.data_begin) : split.file.data_begin;
  SplitBounds rows{begin, begin};
  while (rows.end <= split.end) {
    cancel.throw_if_cancelled();
    scanner.advance(rows, split.end);
  }
  return rows;
}

}  // namespace tenon::cluster
