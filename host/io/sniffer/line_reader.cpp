#include "host/io/sniffer/line_reader.hpp"

#include <algorithm>

#include "host/io/filesystem/posix.hpp"

namespace tenon::io {
namespace {

constexpr std::uint64_t kLineBlockBytes = 64 << 10;

Line get_first_line(std::string_view text) {
  const auto size = static_cast<std::size_t>(std::ranges::find_if(text, is_newline_byte) - text.begin());
  return {text.substr(0, size), text.substr(0, size + (text.substr(size).starts_with("\r\n") ? 2 : 1))};
}

}  // namespace

std::vector<Line> split_lines(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) text.remove_prefix(lines.emplace_back(get_first_line(text)).raw_text.size());
  return lines;
}

std::string read_text(const RandomAccessSource& source, std::uint64_t offset, std::uint64_t size) {
  std::string text(min_value(size, source.size() - offset), '\0');
  if (!text.empty()) source.read(offset, text);
  return text;
}

void throw_row_too_long(const SpillContext& spill_context, const std::string& path, std::uint64_t line) {
  throw_error(
      Message("the row is longer than the limit of {}", format_byte_size(get_max_row_bytes(spill_context.memory_limit)))
          .with_location(path, line));
}

std::optional<Line> LineReader::read_line() {
  const std::uint64_t remaining = unread_.end - unread_.begin;
  if (remaining == 0) return std::nullopt;
  for (;;) {
    const std::string_view rest = std::string_view(block_).substr(block_index_);
    const Line line = get_first_line(rest);
    // A line that ends with the block may go on, or have the LF of its CRLF in the next block.
    if (line.raw_text.size() < rest.size() || rest.size() == remaining) {
      block_index_ += line.raw_text.size();
      unread_.begin += line.raw_text.size();
      ++unread_.lines_before;
      return line;
    }
    if (line.text.size() > get_max_row_bytes(context_.spill_context->memory_limit))
      throw_row_too_long(*context_.spill_context, text_.path, unread_.lines_before + 1);
    context_.cancellation.throw_if_cancelled();
    block_ = read_text(*text_.source, unread_.begin, min_value(remaining, max_value(kLineBlockBytes, 2 * rest.size())));
    block_index_ = 0;
  }
}

std::uint64_t skip_first_lines(const RandomAccessSource& source, LineRange& range, std::uint64_t line_count,
                               CancellationToken cancellation) {
  std::uint64_t skipped = 0;
  while (skipped < line_count && range.begin < range.end) {
    cancellation.throw_if_cancelled();
    // One more byte is read, because whether a CR ends a line depends on the byte after it.
    const std::uint64_t size = min_value(kLineBlockBytes, range.end - range.begin);
    const std::string block = read_text(source, range.begin, size + 1);
    for (std::size_t i = 0; i < size && skipped < line_count; ++i) {
      skipped += ++range.begin == range.end || is_line_end(make_span(block), i) ? 1 : 0;
    }
  }
  range.lines_before += skipped;
  return skipped;
}

std::uint64_t skip_last_lines(const RandomAccessSource& source, LineRange& range, std::uint64_t line_count,
                              CancellationToken cancellation) {
  std::uint64_t skipped = 0;
  while (skipped < line_count && range.begin < range.end) {
    cancellation.throw_if_cancelled();
    // The first byte of a block is handled with the preceding block, which determines whether it starts a line.
    const std::uint64_t offset = range.end - min_value(kLineBlockBytes, range.end - range.begin);
    const std::string block = read_text(source, offset, range.end - offset);
    for (std::size_t i = block.size() - 1; skipped < line_count && (i > 0 || offset == range.begin); --i) {
      range.end = offset + i;
      skipped += i == 0 || is_line_end(make_span(block), i - 1) ? 1 : 0;
      if (i == 0) break;
    }
  }
  return skipped;
}

void Rewriter::append(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() < kLineBlockBytes) return;
  spool_->append(pending_);
  pending_.clear();
}

std::shared_ptr<const RandomAccessSource> Rewriter::finish(std::shared_ptr<const RandomAccessSource> original) {
  spool_->append(pending_);
  const auto converted = std::make_shared<DecodedTextCache>(std::move(original), nullptr);
  converted->add_segment(spool_, 0, spool_->size());
  return converted;
}

}  // namespace tenon::io
