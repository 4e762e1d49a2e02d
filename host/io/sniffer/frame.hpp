// Tables with a rule line under the header, as SQL clients and Markdown draw them. Such a table is rewritten line for
// line before it is sniffed, so the kernels never see its rules, borders or padding.
#pragma once

#include "host/io/sniffer/decoration.hpp"
#include "host/io/sniffer/line_reader.hpp"

namespace tenon::io {

enum class FrameKind : std::uint8_t {
  Unpadded,    // ordinary delimited text with rule lines, as from `sqlcmd -W`; its rows are left as they are
  Padded,      // the same with fields padded to the rule's segments
  FixedWidth,  // spaces between the rule's segments mark the columns
  Piped,       // `|` or a box-drawing line between fields: psql, mysql, Markdown
};

struct TableFrame {
  FrameKind kind = FrameKind::Unpadded;
  RuleLine rule;
  std::string rule_text;
  std::string separator;  // between the fields of a row
  std::string first_row;  // the header, if there is one
  bool has_header = true;
  std::size_t top_index = 0;  // among the lines that were searched: of the top border, or else of the first row
  std::size_t first_row_index = 0;

  /// Whether the rewritten text is CSV, whatever the options say.
  bool becomes_csv() const { return kind != FrameKind::Unpadded; }

  /// For the summary.
  std::string get_description() const;
};

/// The frame of a table that starts within `lines`, the first lines of a file, if it agrees with `options`.
std::optional<TableFrame> detect_frame(std::span<const Line> lines, const ReadOptions& options);

/// Replaces `text.source` with the rewritten lines of `range`, which starts at the frame's first row. Lines that are
/// not rows become blank and are added to `skipped`. Throws at a second table or a row that does not fit the frame.
void rewrite_frame(const TableFrame& frame, TextSource& text, LineRange range, const OpenContext& context,
                   SkippedLines& skipped);

}  // namespace tenon::io
