// Physical lines of a source, without regard to quotes.
#pragma once

#include <optional>
#include <vector>

#include "host/io/read/text_source.hpp"

namespace tenon::io {

struct Line {
  std::string_view text;      // without the line end
  std::string_view raw_text;  // with the line end, which the last line of a file may lack

  bool is_blank() const { return trim_whitespace(make_span(text)).empty(); }
  bool has_delimiter() const { return text.find_first_of(",;|\t\x01") != std::string_view::npos; }
};

/// The lines of `text`, including a last one with no line end.
std::vector<Line> split_lines(std::string_view text);

/// Up to `size` bytes of `source`, from `offset` on.
std::string read_text(const RandomAccessSource& source, std::uint64_t offset, std::uint64_t size);

[[noreturn]] void throw_row_too_long(const SpillContext& spill_context, const std::string& path, std::uint64_t line);

/// A byte range of a source that starts at a line.
struct LineRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t lines_before = 0;
};

/// Reads a range line by line. It holds one block, or one line if that is longer.
class LineReader {
 public:
  LineReader(const TextSource& text, LineRange range, const OpenContext& context)
      : text_(text), context_(context), unread_(range) {}

  /// The next line, which is valid until the next call. Throws if it exceeds the row limit.
  std::optional<Line> read_line();

  /// The lines that have not been returned yet.
  const LineRange& get_unread() const { return unread_; }

 private:
  const TextSource& text_;
  const OpenContext& context_;
  LineRange unread_;
  std::string block_;
  std::size_t block_index_ = 0;  // of `unread_.begin`
};

/// Moves `range.begin` past `line_count` lines, or to `range.end`. Returns the number of lines passed.
std::uint64_t skip_first_lines(const RandomAccessSource& source, LineRange& range, std::uint64_t line_count,
                               CancellationToken cancellation);

/// Moves `range.end` back by `line_count` lines, or to `range.begin`. Returns the number of lines passed.
std::uint64_t skip_last_lines(const RandomAccessSource& source, LineRange& range, std::uint64_t line_count,
                              CancellationToken cancellation);

/// Collects the text that replaces a source. For ReadScope::Preview it is full after kPreviewBytes.
class Rewriter {
 public:
  explicit Rewriter(const OpenContext& context)
      : spool_(std::make_shared<Spool>(context.spill_context)), is_preview_(context.read_scope == ReadScope::Preview) {}

  static constexpr std::uint64_t kPreviewBytes = 1 << 20;

  void append(std::string_view bytes);

  /// Replaces a line that is not a row, so that later lines keep their numbers. The space keeps the LF from pairing
  /// with a preceding CR.
  void append_blank_line() { append(" \n"); }

  bool is_full() const { return is_preview_ && spool_->size() + pending_.size() >= kPreviewBytes; }

  /// Returns the collected text, whose has_changed() follows that of `original`.
  std::shared_ptr<const RandomAccessSource> finish(std::shared_ptr<const RandomAccessSource> original);

 private:
  std::shared_ptr<Spool> spool_;
  bool is_preview_;
  std::string pending_;
};

}  // namespace tenon::io
