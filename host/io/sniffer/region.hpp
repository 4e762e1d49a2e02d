// The part of a file that holds its table, as far as lines alone show it: below skipped lines and an opening fence,
// and above a footer. It is found once per file, before the dialect.
#pragma once

#include "host/io/sniffer/frame.hpp"

namespace tenon::io {

struct Region {
  TextSource text;  // rewritten, if the table has a frame
  LineRange range;
  std::uint64_t skip_count = 0;    // the value of --skip that leads to the same range
  std::string declared_delimiter;  // by a `sep=` line
  std::optional<TableFrame> frame;
  SkippedLines lines_above;  // before the range
  SkippedLines lines_below;  // after the range, and blanked within it

  /// Whether the text was made from named columns, and so has nothing but its names and rows.
  bool has_schema() const { return text.converted_from == Format::Parquet || text.converted_from == Format::Jsonl; }

  /// Whether the text is plain CSV, whatever the options say.
  bool is_csv() const { return text.converted_from || (frame && frame->becomes_csv()); }

  /// The prefix of the comment lines that the text may still hold; empty if it holds none.
  std::string get_comment(const ReadOptions& options) const {
    const bool has_none = has_schema() || (frame && frame->becomes_csv());
    return has_none ? "" : options.comment.value_or("");
  }
};

/// The warning for skipped titles, of which `title` is the first.
Message describe_title(std::string_view title, std::uint64_t table_line, std::uint64_t skip_count);

/// Throws if the file is plainly not text.
Region find_region(TextSource text, const OpenContext& context);

/// Gives `file`, whose dialect and `data_begin` are known, the region's text without its footer and with its comment
/// lines blanked. Returns false if a preview has left rows unread.
bool attach_rows(TableFile& file, const Region& region, const OpenContext& context);

/// All lines of a file whose region has no row.
SkippedLines count_all_lines(const Region& region, CancellationToken cancellation);

}  // namespace tenon::io
