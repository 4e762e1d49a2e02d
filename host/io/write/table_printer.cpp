// The `table` format: aligned columns for display, with long fields truncated.
#include <utf8proc.h>

#include <algorithm>
#include <numeric>

#include "host/io/column_names.hpp"
#include "host/io/terminal_escape.hpp"
#include "host/io/write/output_decorators.hpp"
#include "kernels/core/output/escaping.hpp"

namespace tenon::io {
namespace {

constexpr std::size_t kMeasuredRows = 1000;          // determine the widths; a terminal shows only these
constexpr std::size_t kMaxBufferedBytes = 16 << 20;  // limits the measured rows when they are very wide
constexpr std::size_t kMaxColumnWidth = 40;
constexpr std::size_t kMinColumnWidth = 12;
constexpr std::size_t kGap = 2;

struct DisplayText {
  std::string text;
  std::size_t display_width = 0;
};

/// Truncates printable `text` to `max_width` terminal columns.
DisplayText truncate_for_display(std::string_view text, std::size_t max_width) {
  DisplayText prefix;
  DisplayText truncated;
  while (!text.empty()) {
    const CodePoint point = decode_code_point(make_span(text));
    const std::size_t display_width = utf8proc_charwidth(static_cast<utf8proc_int32_t>(point.value));
    if (prefix.display_width < max_width && prefix.display_width + display_width >= max_width)
      truncated = {prefix.text + "…", prefix.display_width + 1};
    if (prefix.display_width + display_width > max_width) return truncated;
    prefix.text += text.substr(0, point.size);
    prefix.display_width += display_width;
    text.remove_prefix(point.size);
  }
  return prefix;
}

using Fields = std::vector<std::string>;

Fields parse_display_fields(ByteSpan row) {
  constexpr std::size_t kMaxInspectedBytes = 16 * kMaxColumnWidth;
  const Dialect csv;
  ScalarFieldReader walked(csv, row);
  Fields fields;
  for (std::uint32_t i = 0; i < walked.get_field_count(); ++i) {
    Field field = walked.get_field(i);
    field.text.size = min_value(field.text.size, 2 * kMaxInspectedBytes);  // each byte may be a doubled quote
    fields.push_back(escape_for_terminal(decode_field(csv, field).substr(0, kMaxInspectedBytes)));
  }
  return fields;
}

class TablePrinter final : public OutputDecorator {
 public:
  TablePrinter(std::unique_ptr<Output> inner, bool has_header, std::size_t terminal_width)
      : OutputDecorator(std::move(inner)), header_rows_(has_header ? 1 : 0), terminal_width_(terminal_width) {}

  void write(std::string_view block) override {
    for (std::size_t position = 0; position < block.size();) {
      const RowExtent extent = find_row_extent({}, make_span(block), position);
      position = extent.next_offset;
      if (widths_.empty()) {
        for (const std::string& field : buffered_rows_.emplace_back(parse_display_fields(extent.row)))
          buffered_bytes_ += sizeof(std::string) + field.size();
        if (buffered_rows_.size() >= header_rows_ + (buffered_bytes_ < kMaxBufferedBytes ? kMeasuredRows : 1))
          print_buffered_rows();
      } else if (terminal_width_ == 0) {
        print_row(parse_display_fields(extent.row));
      } else {
        ++hidden_rows_;
      }
    }
    flush();
  }

  void finish() override {
    if (!buffered_rows_.empty()) print_buffered_rows();
    if (hidden_rows_ > 0) text_ += "… and " + pluralize(hidden_rows_, "more row") + '\n';
    if (hidden_columns_ > 0) text_ += "… and " + pluralize(hidden_columns_, "more column") + '\n';
    if (hidden_rows_ + hidden_columns_ > 0) text_ += "-o FILE or --format csv gives the whole result\n";
    flush();
    inner_->finish();
  }

 private:
  static std::string pluralize(std::uint64_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
  }

  void flush() {
    if (!text_.empty()) inner_->write(text_);
    text_.clear();
  }

  void measure_columns() {
    widths_.assign(buffered_rows_[0].size(), 1);
    numeric_.assign(widths_.size(), buffered_rows_.size() > header_rows_);
    for (std::size_t row = 0; row < buffered_rows_.size(); ++row) {
      for (std::size_t i = 0; i < min_value(widths_.size(), buffered_rows_[row].size()); ++i) {
        const std::string& field = buffered_rows_[row][i];
        widths_[i] = max_value(widths_[i], truncate_for_display(field, kMaxColumnWidth).display_width);
        if (row >= header_rows_ && !field.empty() && !is_plain_number(make_span(field))) numeric_[i] = false;
      }
    }
  }

  /// Narrows the text columns, and then drops columns from the right.
  void fit_to_terminal() {
    const auto total = [&] { return std::accumulate(widths_.begin(), widths_.end(), kGap * (widths_.size() - 1)); };
    for (std::size_t max_width = kMaxColumnWidth; max_width >= kMinColumnWidth && total() > terminal_width_;
         --max_width) {
      for (std::size_t i = 0; i < widths_.size(); ++i)
        widths_[i] = numeric_[i] ? widths_[i] : min_value(widths_[i], max_width);
    }
    std::size_t columns = 1;
    for (std::size_t used = widths_[0]; columns < widths_.size(); ++columns) {
      used += kGap + widths_[columns];
      if (used > terminal_width_) break;
    }
    hidden_columns_ = widths_.size() - columns;
    widths_.resize(columns);
  }

  void print_buffered_rows() {
    measure_columns();
    if (terminal_width_ != 0) fit_to_terminal();
    if (header_rows_ != 0) {
      Fields rule;
      for (const std::size_t display_width : widths_) rule.emplace_back(display_width, '-');
      buffered_rows_.insert(buffered_rows_.begin() + 1, std::move(rule));
    }
    for (const Fields& row : std::exchange(buffered_rows_, {})) print_row(row);
  }

  /// In a file, a later field that is wider than its column shifts the rest of the row instead of being truncated
  /// further.
  void print_row(const Fields& row) {
    std::size_t pending_spaces = 0;
    for (std::size_t i = 0; i < min_value(widths_.size(), row.size()); ++i) {
      const DisplayText field = truncate_for_display(row[i], terminal_width_ == 0 ? kMaxColumnWidth : widths_[i]);
      const std::size_t padding = widths_[i] - min_value(widths_[i], field.display_width);
      pending_spaces += numeric_[i] ? padding : 0;
      if (!field.text.empty()) text_.append(std::exchange(pending_spaces, 0), ' ').append(field.text);
      pending_spaces += kGap + (numeric_[i] ? 0 : padding);
    }
    text_ += '\n';
  }

  std::size_t header_rows_;
  std::size_t terminal_width_;
  std::vector<Fields> buffered_rows_;
  std::size_t buffered_bytes_ = 0;
  std::vector<std::size_t> widths_;  // empty until the rows are measured
  std::vector<bool> numeric_;
  std::string text_;
  std::uint64_t hidden_rows_ = 0;
  std::uint64_t hidden_columns_ = 0;
};

}  // namespace

std::unique_ptr<Output> wrap_with_table_printer(std::unique_ptr<Output> inner, bool has_header,
                                                std::size_t terminal_width) {
  return std::make_unique<TablePrinter>(std::move(inner), has_header, terminal_width);
}

}  // namespace tenon::io
