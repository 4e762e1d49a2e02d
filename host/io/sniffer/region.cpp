#include "host/io/sniffer/region.hpp"

#include <algorithm>
#include <ranges>

#include "host/io/column_names.hpp"
#include "host/io/sniffer/sniff_sample.hpp"

namespace tenon::io {
namespace {

/// How much of either end of a file is searched for fences, frames and row counts.
constexpr std::uint64_t kEdgeBytes = 16 << 10;

/// The delimiter of a `sep=;` line, which a spreadsheet may have quoted or padded.
std::string parse_declared_delimiter(std::string_view line) {
  const bool quoted = line.starts_with('"');
  if (quoted) line.remove_prefix(1);
  if (line.size() < 5 || normalize_column_name(line.substr(0, 4)) != "sep=") return "";
  const std::string padding = {line[4], ' ', '"'};
  return line.find_first_not_of(padding, 5) == line.npos ? std::string(1, line[4]) : "";
}

/// Whole lines at one end of a range, which refer to `text`.
struct Edge {
  enum Side : std::uint8_t { Top, Bottom };

  Edge(const RandomAccessSource& source, const LineRange& range, Side side) {
    for (const std::uint64_t max_size : {kEdgeBytes, Rewriter::kPreviewBytes}) {
      const std::uint64_t size = min_value(max_size, range.end - range.begin);
      text = read_text(source, side == Top ? range.begin : range.end - size, size);
      lines = split_lines(text);
      is_whole = size == range.end - range.begin;
      if (!is_whole) lines.erase(side == Top ? lines.end() - 1 : lines.begin());
      if (is_whole || side == Bottom || lines.size() > 3) return;
    }
  }
  Edge(const Edge&) = delete;
  Edge& operator=(const Edge&) = delete;

  std::string text;
  std::vector<Line> lines;
  bool is_whole = false;
};

class RegionFinder {
 public:
  RegionFinder(TextSource text, const OpenContext& context)
      : context_(context), options_(context.options), source_(text.source), region_{std::move(text)} {}

  Region find() && {
    const bool is_text = !region_.text.converted_from;
    const std::string start = read_text(*source_, 0, kEdgeBytes);
    if (is_text) require_text(start, region_.text.path);
    std::string_view rest = start;
    while (strip_byte_order_mark(make_span(rest)).size != rest.size()) rest.remove_prefix(3);
    get_range() = {start.size() - rest.size(), source_->size()};
    if (region_.has_schema()) return std::move(region_);

    if (is_text) region_.declared_delimiter = parse_declared_delimiter(rest.substr(0, rest.find_first_of("\r\n")));
    const std::uint64_t skip_count =
        max_value<std::uint64_t>(options_.skip.value_or(0), region_.declared_delimiter.size());
    if (is_text) skip_opening_fence();
    region_.lines_above.title += skip_first_lines(
        *source_, get_range(), skip_count - min_value(skip_count, get_range().lines_before), context_.cancellation);
    if (options_.comment) skip_leading_comments();
    region_.skip_count = get_range().lines_before;
    if (!region_.text.is_truncated) {
      region_.lines_below.footer =
          skip_last_lines(*source_, get_range(), options_.skip_footer.value_or(0), context_.cancellation);
      if (is_text) skip_closing_fence(), skip_row_count(), skip_closing_rule();
    }
    if (is_text) remove_frame();
    return std::move(region_);
  }

 private:
  LineRange& get_range() { return region_.range; }

  /// Takes `lines` off the top of the range. Those that are not blank are added to `count`.
  void skip_top_lines(std::span<const Line> lines, std::uint64_t& count) {
    for (const Line& line : lines) {
      ++(line.is_blank() ? region_.lines_above.blank : count);
      ++get_range().lines_before;
      get_range().begin += line.raw_text.size();
    }
  }

  void skip_bottom_lines(std::span<const Line> lines, std::uint64_t& count) {
    for (const Line& line : lines) {
      ++(line.is_blank() ? region_.lines_below.blank : count);
      get_range().end -= line.raw_text.size();
    }
  }

  /// `table_top` is the number of lines from the last title to the table's first row.
  void skip_preamble_lines(std::span<const Line> lines, std::uint64_t table_top) {
    const auto title = std::ranges::find_if_not(lines, &Line::is_blank);
    const std::uint64_t title_line = get_range().lines_before + (title - lines.begin()) + 1;
    skip_top_lines(lines, region_.lines_above.title);
    if (title == lines.end() || options_.skip) return;
    region_.text.warnings.push_back(
        describe_title(title->text, get_range().lines_before + table_top + 1, get_range().lines_before)
            .with_location(region_.text.path, title_line));
  }

  void skip_opening_fence() {
    const Edge top(*source_, get_range(), Edge::Top);
    const std::span lines = std::span(top.lines).first(min_value(top.lines.size(), kMaxPreambleRows));
    const auto fence = std::ranges::find_if(lines, is_fence_line, &Line::text);
    if (fence == lines.end()) return;
    const std::span titles(lines.begin(), fence);
    if (!std::ranges::all_of(titles, &Line::is_blank)) {
      // Below other text it may be inside a quoted field, or be a field. It must then open a table, and be closed.
      if (options_.skip.value_or(titles.size()) < titles.size()) return;
      if (std::ranges::count(top.text.data(), fence->text.data(), '"') % 2 == 1) return;
      if (std::ranges::count_if(titles, &Line::has_delimiter) > 2) return;
      const auto inside = std::next(fence);
      if (inside == lines.end() || !(inside->has_delimiter() || parse_rule_line(inside->text))) return;
    }
    skip_preamble_lines(titles, 1);
    skip_top_lines({fence, 1}, region_.lines_above.rule);
    is_fenced_ = true;
  }

  void skip_closing_fence() {
    if (!is_fenced_) return;
    const Edge bottom(*source_, get_range(), Edge::Bottom);
    const auto fence = std::ranges::find_last_if(bottom.lines, is_fence_line, &Line::text);
    if (fence.empty()) return;
    skip_bottom_lines(std::span(fence).subspan(1), region_.lines_below.footer);
    skip_bottom_lines(std::span(fence).first(1), region_.lines_below.rule);
  }

  void skip_leading_comments() {
    LineReader reader(region_.text, get_range(), context_);
    while (const std::optional<Line> line = reader.read_line()) {
      const bool is_comment = line->text.starts_with(*options_.comment);
      if (!is_comment && !line->is_blank()) return;
      ++(is_comment ? region_.lines_above.comment : region_.lines_above.blank);
      get_range() = reader.get_unread();
    }
  }

  void skip_row_count() {
    const Edge bottom(*source_, get_range(), Edge::Bottom);
    const std::span lines(bottom.lines);
    std::size_t end = lines.size();
    while (end > 0 && (lines[end - 1].is_blank() || is_timing_line(lines[end - 1].text))) --end;
    if (end < 2) return;
    const Line& previous = lines[end - 2];
    const std::optional<std::uint64_t> row_count = parse_row_count_line(lines[end - 1].text);
    if (!row_count) return;
    // In a table of one column it could be a field, unless it counts the lines above it.
    const bool counts_lines = !bottom.is_whole || (*row_count < end && *row_count + 3 >= end);
    if (counts_lines || previous.is_blank() || previous.has_delimiter() || parse_rule_line(previous.text))
      skip_bottom_lines(lines.subspan(end - 1), region_.lines_below.footer);
  }

  /// A last line of dashes, or a fence that nothing opened, below a row of several fields.
  void skip_closing_rule() {
    const Edge bottom(*source_, get_range(), Edge::Bottom);
    const std::span last = std::ranges::find_last_if_not(bottom.lines, &Line::is_blank);
    if (last.empty() || last.data() == bottom.lines.data() || !last.data()[-1].has_delimiter()) return;
    const std::optional<RuleLine> rule = parse_rule_line(last[0].text);
    if (is_fence_line(last[0].text) || (rule && rule->separator == 0 && rule->longest_segment >= 4))
      skip_bottom_lines(last, region_.lines_below.rule);
  }

  void remove_frame() {
    const Edge top(*source_, get_range(), Edge::Top);
    region_.frame = detect_frame(top.lines, options_);
    if (!region_.frame) return;
    const TableFrame& frame = *region_.frame;
    const std::size_t border_count = frame.first_row_index - frame.top_index;
    skip_preamble_lines(std::span(top.lines).first(frame.top_index), border_count);
    region_.skip_count = get_range().lines_before;
    skip_top_lines(std::span(top.lines).subspan(frame.top_index, border_count), region_.lines_above.rule);
    rewrite_frame(frame, region_.text, get_range(), context_, region_.lines_below);
    get_range() = {0, region_.text.source->size(), get_range().lines_before};
  }

  const OpenContext& context_;
  const ReadOptions& options_;
  const std::shared_ptr<const RandomAccessSource> source_;
  Region region_;
  bool is_fenced_ = false;
};

/// Calls `visit` with each line of the file's rows, and whether it is a comment, until it returns false. A line that
/// starts inside a quoted field is not a comment. Returns whether the end was reached.
template <class Use>
bool for_each_line(const TableFile& file, const Region& region, const OpenContext& context, const Use& visit) {
  const Dialect& dialect = file.dialect;
  LineReader reader(region.text, {file.data_begin, region.range.end, file.lines_before}, context);
  bool starts_row = true;
  CsvState state = CsvState::Outside;
  while (const std::optional<Line> line = reader.read_line()) {
    const bool is_comment = starts_row && line->text.starts_with(*context.options.comment);
    if (!visit(*line, is_comment)) return false;
    const auto contains = [&](int byte) {
      return byte != Dialect::kNone && line->text.contains(static_cast<char>(byte));
    };
    if (is_comment || (starts_row && !contains(dialect.quote) && !contains(dialect.escape))) continue;
    for (std::size_t i = 0; i < line->raw_text.size(); ++i) {
      starts_row = is_outside_quotes(state);
      state = advance_state(dialect, state, make_span(line->raw_text), i);
    }
  }
  return true;
}

}  // namespace

Message describe_title(std::string_view title, std::uint64_t table_line, std::uint64_t skip_count) {
  return Message("{} is skipped as a title, and the table starts at line {}; give --skip {} to confirm",
                 quote_value(title), table_line, skip_count)
      .with_suggested_option("--skip");
}

Region find_region(TextSource text, const OpenContext& context) {
  return RegionFinder(std::move(text), context).find();
}

bool attach_rows(TableFile& file, const Region& region, const OpenContext& context) {
  file.source = region.text.source;
  file.footer_bytes = file.source->size() - region.range.end;
  file.lines_below = region.lines_below;
  if (region.get_comment(context.options).empty()) return !region.text.is_truncated;
  // Most files have comments only above their header, and need no copy. A preview cannot afford to find that out.
  const bool can_search = context.read_scope != ReadScope::Preview || file.get_data_size() <= Rewriter::kPreviewBytes;
  if (can_search && for_each_line(file, region, context, [](const Line&, bool is_comment) { return !is_comment; }))
    return !region.text.is_truncated;

  Rewriter output(context);
  for (std::uint64_t offset = 0; offset < file.data_begin; offset += kEdgeBytes)
    output.append(read_text(*file.source, offset, min_value(kEdgeBytes, file.data_begin - offset)));
  const bool is_whole = for_each_line(file, region, context, [&](const Line& line, bool is_comment) {
    is_comment ? output.append_blank_line() : output.append(line.raw_text);
    file.lines_below.comment += is_comment ? 1 : 0;
    file.lines_below.blanked += is_comment ? 1 : 0;
    return !output.is_full();
  });
  file.source = output.finish(file.source);
  file.footer_bytes = 0;
  return is_whole && !region.text.is_truncated;
}

SkippedLines count_all_lines(const Region& region, CancellationToken cancellation) {
  SkippedLines lines = region.lines_above;
  lines += region.lines_below;
  LineRange range = region.range;
  lines.blank += skip_first_lines(*region.text.source, range, kCountSaturated, cancellation);
  return lines;
}

}  // namespace tenon::io
