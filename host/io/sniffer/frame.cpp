#include "host/io/sniffer/frame.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "host/io/filesystem/posix.hpp"
#include "host/io/sniffer/dialect_options.hpp"
#include "host/io/sniffer/sniff_sample.hpp"

namespace tenon::io {
namespace {

using FieldViews = std::vector<std::string_view>;

/// Clients pad fields by one of these measures.
enum class WidthUnit : std::uint8_t { DisplayColumn, CodePoint, Byte };

/// Cuts `line` at the rule's columns. Returns nothing if a cut does not follow the separator.
std::optional<FieldViews> slice_by_unit(const TableFrame& frame, std::string_view line, WidthUnit unit) {
  const std::vector<std::size_t>& starts = frame.rule.column_starts;
  FieldViews fields;
  std::size_t field_begin = 0;
  for (std::size_t i = 0, column = 0; i < line.size() && fields.size() < starts.size();) {
    const CodePoint point = decode_code_point(make_span(line.substr(i)));
    const std::string_view character = line.substr(i, max_value<std::uint32_t>(point.size, 1));
    i += character.size();
    column += character == "\t"              ? 8 - column % 8
              : unit == WidthUnit::Byte      ? character.size()
              : unit == WidthUnit::CodePoint ? 1
                                             : utf8proc_charwidth(static_cast<utf8proc_int32_t>(point.value));
    while (fields.size() < starts.size() && column >= starts[fields.size()]) {
      if (character != frame.separator && character != "\t") return std::nullopt;
      fields.push_back(line.substr(field_begin, max_value(i - character.size(), field_begin) - field_begin));
      field_begin = i;
    }
  }
  fields.push_back(line.substr(field_begin));
  if (frame.kind != FrameKind::FixedWidth && fields.size() <= starts.size()) return std::nullopt;
  fields.resize(starts.size() + 1, "");
  return fields;
}

std::optional<FieldViews> slice_line(const TableFrame& frame, std::string_view line) {
  for (const WidthUnit unit : {WidthUnit::DisplayColumn, WidthUnit::CodePoint, WidthUnit::Byte}) {
    if (std::optional<FieldViews> fields = slice_by_unit(frame, line, unit)) return fields;
  }
  return std::nullopt;
}

/// In Markdown, `\|` is no separator.
bool is_escaped(const TableFrame& frame, std::string_view text, std::size_t index) {
  return frame.rule.is_markdown && index > 0 && text[index - 1] == '\\';
}

FieldViews split_at_separators(const TableFrame& frame, std::string_view line) {
  FieldViews fields;
  std::size_t field_begin = 0;
  for (std::size_t i = line.find(frame.separator); i != line.npos; i = line.find(frame.separator, i + 1)) {
    if (is_escaped(frame, line, i)) continue;
    fields.push_back(line.substr(field_begin, i - field_begin));
    field_begin = i + frame.separator.size();
  }
  fields.push_back(line.substr(field_begin));
  return fields;
}

/// The trimmed fields of a row. Only a fixed-width row can have none, when its text runs over a column boundary.
FieldViews split_framed_row(const TableFrame& frame, std::string_view line) {
  const std::string_view separator = frame.separator;
  const std::string_view content = trim_view(line);
  const bool has_left_border = frame.rule.has_border && content.starts_with(separator);
  const bool has_right_border = frame.rule.has_border && content.size() >= 2 * separator.size() &&
                                content.ends_with(separator) && !is_escaped(frame, content, content.size() - 1);
  if (has_right_border) line = {line.data(), content.data() + content.size() - separator.size()};
  const std::size_t begin = has_left_border ? line.find(separator) + separator.size() : 0;
  FieldViews fields;
  if (frame.kind != FrameKind::FixedWidth) fields = split_at_separators(frame, line.substr(begin));
  // Where fields are aligned, one that holds the separator is told by its position.
  if (fields.empty() || (fields.size() > frame.rule.segment_count && !frame.rule.is_markdown)) {
    if (std::optional<FieldViews> sliced = slice_line(frame, line)) {
      fields = std::move(*sliced);
      fields[0].remove_prefix(min_value(begin, fields[0].size()));
    }
  }
  std::ranges::transform(fields, fields.begin(), trim_view);
  return fields;
}

/// The frame that has `row` as a row, if that has a field for each segment of the rule.
std::optional<TableFrame> fit_frame(const RuleLine& rule, std::string_view rule_text, std::string_view row) {
  TableFrame frame{.rule = rule, .rule_text{rule_text}, .separator{rule.separator}, .first_row{row}};
  if (rule.separator == ' ') {
    frame.kind = FrameKind::FixedWidth;
  } else if (rule.separator == '|' || rule.separator == 0) {
    // psql draws a result of one column with no junction, and indents its name.
    if (rule.separator == 0 && !(row.starts_with(' ') && row.ends_with(' '))) return std::nullopt;
    frame.kind = FrameKind::Piped;
    frame.separator = row.contains("│") ? "│" : row.contains("┃") ? "┃" : row.contains("║") ? "║" : "|";
    if (rule.is_markdown) frame.rule.has_border = trim_view(row).starts_with('|');
    if (rule.is_markdown && rule.segment_count == 1 && !frame.rule.has_border) return std::nullopt;
    if (frame.rule.has_border && !trim_view(row).starts_with(frame.separator)) return std::nullopt;
  } else if (row.size() == rule_text.size() && (row.contains(" " + frame.separator) || row.ends_with(' '))) {
    frame.kind = FrameKind::Padded;
  }
  if (split_framed_row(frame, row).size() != rule.segment_count) return std::nullopt;
  return frame;
}

bool is_full_row(const TableFrame& frame, std::string_view line) {
  const FieldViews fields = split_framed_row(frame, line);
  return fields.size() == frame.rule.segment_count && std::ranges::count(fields, "") == 0;
}

/// A rule in the middle of a table, as above its total, must not turn the rows above it into titles.
bool can_be_preamble(const TableFrame& frame, std::span<const Line> lines, const ReadOptions& options) {
  const auto is_title = [&](const Line& line) { return !line.is_blank(); };
  const auto title_count = std::ranges::count_if(lines, is_title);
  if (title_count == 0) return true;
  // Prose may stand above a Markdown table, but no table of another kind.
  const auto candidate_row_count =
      frame.kind == FrameKind::Piped ? std::ranges::count_if(lines, &Line::has_delimiter) : title_count;
  if (options.skip || candidate_row_count > 2) return false;
  if (frame.kind == FrameKind::Piped) {
    return frame.rule.segment_count == 1 ||
           std::ranges::none_of(lines, [&](const Line& line) { return is_full_row(frame, line.text); });
  }
  const auto is_value = [](std::string_view field) { return classify_value(field) == ValueClass::Number; };
  return std::ranges::none_of(split_framed_row(frame, frame.first_row), is_value) &&
         (lines.back().is_blank() || !is_full_row(frame, lines.back().text));
}

/// The frame whose first rule is lines[index], as the top border or under the header.
std::optional<TableFrame> find_frame_at(std::span<const Line> lines, std::size_t index, const RuleLine& rule) {
  const auto get_text = [&](std::size_t i) { return i < lines.size() ? lines[i].text : ""; };
  std::optional<TableFrame> frame;
  if (index > 0 && !lines[index - 1].is_blank()) frame = fit_frame(rule, lines[index].text, get_text(index - 1));
  if (frame) {
    frame->top_index = frame->first_row_index = index - 1;
    const bool is_delimited = frame->kind == FrameKind::Unpadded || frame->kind == FrameKind::Padded;
    if (!is_delimited ||
        underlines_names(split_framed_row(*frame, frame->rule_text), split_framed_row(*frame, frame->first_row))) {
      return frame;
    }
    return std::nullopt;
  }
  if (!rule.has_border || rule.is_markdown) return std::nullopt;
  frame = fit_frame(rule, lines[index].text, get_text(index + 1));
  if (!frame) return std::nullopt;
  frame->top_index = index;
  frame->first_row_index = index + 1;
  // DuckDB has a line of types under its header.
  const bool has_type_line = frame->separator != "|" && get_text(index + 3).starts_with("├");
  frame->has_header = has_type_line || parse_rule_line(get_text(index + 2));
  return frame;
}

void append_csv_row(const TableFrame& frame, const FieldViews& fields, std::string& row) {
  for (const std::string_view& field : fields) {
    const bool is_first = &field == fields.data();
    // With its first field in quotes, a row of empty fields is no blank line.
    const bool needs_quotes = field.find_first_of("\",") != field.npos || (is_first && field.empty());
    if (!is_first) row += ',';
    if (needs_quotes) row += '"';
    for (std::size_t i = 0; i < field.size(); ++i) {
      if (field[i] == '|' && is_escaped(frame, field, i)) row.pop_back();
      row.append(field[i] == '"' ? 2 : 1, field[i]);
    }
    if (needs_quotes) row += '"';
  }
  row += '\n';
}

class FrameRewriter {
 public:
  FrameRewriter(const TableFrame& frame, TextSource& text, const OpenContext& context, SkippedLines& skipped)
      : frame_(frame), text_(text), context_(context), skipped_(skipped), output_(context) {}

  void rewrite(LineRange range) {
    LineReader reader(text_, range, context_);
    first_line_ = range.lines_before + 1;
    while (const std::optional<Line> line = output_.is_full() ? std::nullopt : reader.read_line()) {
      line_ = reader.get_unread().lines_before;
      if (line->is_blank()) {
        output_.append(frame_.becomes_csv() ? " \n" : line->raw_text);
      } else if (std::uint64_t* count = find_count_for(line->text)) {
        ++*count;
        ++skipped_.blanked;
        output_.append_blank_line();
      } else {
        append_row(*line);
      }
      blank_line_ = line->is_blank() ? line_ : blank_line_;
    }
    text_.is_truncated |= reader.get_unread().begin < range.end;
    text_.source = output_.finish(text_.source);
  }

 private:
  bool follows_header() const { return frame_.has_header && header_line_ + 1 == line_; }

  bool is_rule(std::string_view line) const {
    const std::optional<RuleLine> rule = parse_rule_line(line);
    if (!rule) return false;
    if (frame_.kind != FrameKind::Piped) {
      const bool is_same_rule = rule->column_starts == frame_.rule.column_starts &&
                                trim_view(line).size() == trim_view(frame_.rule_text).size();
      return follows_header() || is_same_rule || (has_ended_ && throw_second_table());
    }
    if (follows_header() || (rule->separator == '|' && !rule->is_markdown && !line.starts_with(frame_.separator)))
      return rule->segment_count == frame_.rule.segment_count || rule->has_border || throw_second_table();
    // Anywhere else, dashes between `|` are fields.
    return rule->is_markdown && blank_line_ + 2 == line_ && throw_second_table();
  }

  /// The count that a line belongs to, or null for a row.
  std::uint64_t* find_count_for(std::string_view line) {
    const std::optional<std::string>& comment = context_.options.comment;
    if (line_ == first_line_) return nullptr;
    if (comment && frame_.becomes_csv() && line.starts_with(*comment)) return &skipped_.comment;
    if (is_rule(line)) return &skipped_.rule;
    if (!frame_.becomes_csv())
      return blank_line_ + 1 == line_ && parse_row_count_line(line) ? &skipped_.footer : nullptr;
    if (frame_.separator != "|" && frame_.kind == FrameKind::Piped) {
      if (follows_header()) return &skipped_.rule;
      const FieldViews fields = split_framed_row(frame_, line);
      // DuckDB counts the rows in a last field that spans the box.
      if (fields.size() < frame_.rule.segment_count && fields[0].contains(" row")) return &skipped_.footer;
    }
    // A row can read like a count, but is indented or follows another row.
    const bool may_be_count = blank_line_ + 1 == line_ || line.starts_with('(') ||
                              (frame_.kind == FrameKind::Piped && !line.starts_with(' '));
    const bool is_message = (may_be_count && parse_row_count_line(line)) || (has_ended_ && is_timing_line(line));
    const bool lacks_cells =
        line != frame_.first_row && (frame_.kind == FrameKind::FixedWidth || !line.contains(frame_.separator));
    const bool is_prose = (frame_.rule.has_border || frame_.rule.is_markdown || has_ended_) && lacks_cells;
    if (!is_message && !is_prose) return nullptr;
    if (!is_message && !std::exchange(has_warned_, true)) {
      text_.warnings.push_back(
          Message("{} is outside the table and is skipped", quote_value(line)).with_location(text_.path, line_));
    }
    has_ended_ = true;
    return &skipped_.footer;
  }

  void append_row(const Line& line) {
    if (line.text == frame_.first_row) {
      header_line_ = line_;
      has_ended_ = false;
    }
    if (!frame_.becomes_csv()) return output_.append(line.raw_text);
    if (has_ended_) throw_second_table();
    const FieldViews fields = split_framed_row(frame_, line.text);
    if (fields.empty()) {
      throw_error(Message("the row does not fit the columns of the rule line under the header")
                      .with_location(text_.path, line_));
    }
    if (is_continued(line.text)) {
      throw_error(
          Message("a cell continues on the next line, which this layout does not support; export the table as CSV")
              .with_location(text_.path, line_));
    }
    row_.clear();
    append_csv_row(frame_, fields, row_);
    output_.append(row_);
  }

  /// psql puts `+` in place of the padding after a field that goes on. Other clients leave the right border out.
  bool is_continued(std::string_view line) const {
    if (frame_.kind != FrameKind::Piped || frame_.rule.is_markdown) return false;
    if (frame_.rule.has_border) return !trim_view(line).ends_with(frame_.separator);
    return line.contains("+|") || (line.ends_with('+') && line.size() == frame_.rule_text.size());
  }

  [[noreturn]] bool throw_second_table() const {
    throw_error(
        Message("a second table starts here; save each table in a file of its own").with_location(text_.path, line_));
  }

  const TableFrame& frame_;
  TextSource& text_;
  const OpenContext& context_;
  SkippedLines& skipped_;
  Rewriter output_;
  std::string row_;
  std::uint64_t first_line_ = 0;
  std::uint64_t line_ = 0;
  std::uint64_t header_line_ = 0;               // the last line that was equal to the first row
  std::uint64_t blank_line_ = kCountSaturated;  // the last blank line
  bool has_ended_ = false;                      // a footer has been passed, so only the same header may follow
  bool has_warned_ = false;
};

}  // namespace

std::string TableFrame::get_description() const {
  if (kind == FrameKind::Piped) return rule.is_markdown ? "Markdown table" : "bordered table";
  return kind == FrameKind::FixedWidth ? "fixed width" : "padded cells";
}

std::optional<TableFrame> detect_frame(std::span<const Line> lines, const ReadOptions& options) {
  bool is_inside_quotes = false;
  for (std::size_t i = 0; i < min_value(lines.size(), kMaxPreambleRows); ++i) {
    const std::optional<RuleLine> rule = is_inside_quotes ? std::nullopt : parse_rule_line(lines[i].text);
    is_inside_quotes ^= std::ranges::count(lines[i].text, '"') % 2 == 1;
    std::optional<TableFrame> frame = rule ? find_frame_at(lines, i, *rule) : std::nullopt;
    if (!frame || !can_be_preamble(*frame, lines.first(frame->top_index), options)) continue;
    if (options.comment && frame->first_row.starts_with(*options.comment)) continue;
    const bool has_other_delimiter =
        options.delimiter && to_string_view(make_dialect(*options.delimiter, {}).get_delimiter()) != frame->separator;
    if (has_other_delimiter && frame->kind != FrameKind::FixedWidth) return std::nullopt;
    const auto fits = [&](const Line& line) { return !split_framed_row(*frame, line.text).empty(); };
    const auto rows = std::span(lines.begin() + i, std::ranges::find_if(lines.subspan(i), [](const Line& line) {
                                  return parse_row_count_line(line.text).has_value();
                                }));
    if (frame->kind == FrameKind::FixedWidth && (options.delimiter || !std::ranges::all_of(rows, fits)))
      frame->kind = FrameKind::Unpadded;
    return frame;
  }
  return std::nullopt;
}

void rewrite_frame(const TableFrame& frame, TextSource& text, LineRange range, const OpenContext& context,
                   SkippedLines& skipped) {
  FrameRewriter(frame, text, context, skipped).rewrite(range);
}

}  // namespace tenon::io
