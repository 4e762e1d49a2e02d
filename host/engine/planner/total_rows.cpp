#include "host/engine/planner/total_rows.hpp"

#include <map>
#include <ranges>

#include "host/engine/backend_factory.hpp"
#include "host/engine/common/pipeline.hpp"
#include "host/engine/plan/constant_pool.hpp"
#include "host/engine/planner/column_sampler.hpp"
#include "host/engine/planner/input_binder.hpp"
#include "host/engine/planner/total_matcher.hpp"
#include "host/io/column_names.hpp"
#include "host/io/parallel.hpp"
#include "host/io/sniffer/decoration.hpp"
#include "host/io/sniffer/option_suggestions.hpp"
#include "host/io/sniffer/sniff_sample.hpp"
#include "kernels/common/key_constants.hpp"
#include "kernels/common/word_search.hpp"

namespace tenon {
namespace {

constexpr std::uint64_t kSearchBlockBytes = 128 << 10;

/// Sets `offsets` to the positions in `text` that lie in a candidate field which parses as a total label.
void find_label_offsets(const Dialect& dialect, ByteSpan text, std::vector<std::uint32_t>& offsets) {
  static const WordSearch search(io::get_total_label_stems());
  search.find_all(text, offsets);
  const auto is_in_cell = [&](char c) {
    return !is_newline_byte(c) && !dialect.is_quote(c) && c != '\t' && c != dialect.delimiter_bytes[0] &&
           c != dialect.get_delimiter().end()[-1];
  };
  std::erase_if(offsets, [&](std::uint32_t offset) {
    std::size_t begin = offset;
    std::size_t end = offset;
    while (begin > 0 && offset - begin <= io::kMaxTotalLabelBytes && is_in_cell(text[begin - 1])) --begin;
    while (end < text.size && end - offset <= io::kMaxTotalLabelBytes && is_in_cell(text[end])) ++end;
    return !io::parse_total_label(to_string_view(text.first(end).subspan(begin)));
  });
}

/// Returns, for each file, whether a searched block contains a total label.
std::vector<std::atomic<bool>> search_files(std::span<const TableFile> files, bool searches_whole,
                                            CancellationToken cancel) {
  std::vector<std::pair<std::size_t, std::uint64_t>> blocks;  // file index and byte offset
  for (std::size_t i = 0; i < files.size(); ++i) {
    const TableFile& file = files[i];
    for (std::uint64_t offset = file.data_begin; file.may_have_totals && offset < file.get_data_end();
         offset += kSearchBlockBytes) {
      blocks.emplace_back(i, offset);
      const std::uint64_t left = file.get_data_end() - offset;
      if (!searches_whole && !is_converted(file) && left > 3 * kSearchBlockBytes)
        offset += left - 2 * kSearchBlockBytes;
    }
  }
  std::vector<std::atomic<bool>> has_label(files.size());
  std::vector<Buffer<char>> buffers(min_value<std::size_t>(io::get_usable_thread_count(), 16));
  const auto search_block = [&](WorkItem item) {
    const auto [index, offset] = blocks[item.index];
    const TableFile& file = files[index];
    if (has_label[index]) return;
    // Blocks overlap, so that a label on a boundary lies entirely in one of them.
    Buffer<char>& buffer = buffers[item.slot];
    buffer.reset(min_value(kSearchBlockBytes + 2 * io::kMaxTotalLabelBytes, file.get_data_end() - offset));
    file.source->read(offset, buffer);
    std::vector<std::uint32_t> offsets;
    find_label_offsets(file.dialect, make_span(buffer), offsets);
    if (!offsets.empty()) has_label[index] = true;
  };
  run_pipeline(blocks.size(), static_cast<std::uint32_t>(buffers.size()), cancel,
               {{PipelineStep::Parallel, search_block}});
  return has_label;
}

/// Reads one file row by row for a TotalMatcher.
class TotalScanner {
 public:
  TotalScanner(const Job& job, std::size_t input, const Table& table, TableFile& file,
               std::span<const NumberFormat> formats)
      : input_(input),
        keeps_totals_(job.inputs[input].read.total_rows == TotalRows::Keep),
        table_(table),
        file_(file),
        style_(pool_.add(get_value_format(job.inputs[input]))),
        text_(pool_.text()),
        condition_key_(make_key_column(job, {}).part) {
    condition_key_.parse_options = style_;
    const auto find_cell = [&](const std::string& name) {
      const std::optional<std::uint32_t> column = find_column(table.columns, table.has_header, name, table.path);
      return column ? file.field_index_by_column[*column] : kUnreadField;
    };
    for (const auto& [name, format] : std::views::zip(list_aggregated_columns(job, input), formats)) {
      const std::uint32_t cell = find_cell(name);
      if (cell >= file.column_count) continue;
      value_cells_.push_back(cell);
      value_options_.push_back({style_.nulls, format});
    }
    for (const std::vector<Condition>* conditions : {&job.where, &job.inputs[input].where}) {
      for (const Condition& condition : *conditions) {
        if (const std::uint32_t cell = find_cell(condition.column); cell != kUnreadField)
          conditions_.emplace_back(cell, condition);
      }
    }
    values_.resize(value_cells_.size());
  }

  void scan(std::uint64_t row_limit, CancellationToken cancel) {
    TotalMatcher matcher(value_cells_.size());
    const std::unique_ptr<HostScanner> scanner = make_host_scanner();
    const auto plan = std::make_shared<const ScanSpec>(ScanSpec{.dialect = file_.dialect, .is_trusted = true});
    std::uint64_t line = file_.lines_before + 1;
    // An unterminated row ends this scan. The table scan reports it.
    for (std::uint64_t offset = file_.data_begin, size = kSearchBlockBytes;
         offset < file_.get_data_end() && size <= 4 * row_limit;) {
      cancel.throw_if_cancelled();
      const std::span<char> buffer = scanner->get_buffer(min_value(size, file_.get_data_end() - offset));
      file_.source->read(offset, buffer);
      const bool is_last = offset + buffer.size() == file_.get_data_end();
      // A trailing CR is excluded, because an LF may follow it.
      const ScanResult scan = scanner->find_rows(
          plan, {buffer.data(), buffer.size() - (!is_last && buffer.back() == '\r' ? 1 : 0)}, is_last);
      if (scan.consumed_bytes != 0) scan_rows(*scanner, {buffer.data(), scan.consumed_bytes}, offset, line, matcher);
      size = scan.consumed_bytes == 0 ? 2 * size : kSearchBlockBytes;
      offset += scan.consumed_bytes;
      line += scan.line_count;
    }
    for (TotalMatcher::LabelledRow& row : std::move(matcher).finish()) record(row);
  }

 private:
  void scan_rows(const HostScanner& scanner, ByteSpan text, std::uint64_t offset, std::uint64_t first_line,
                 TotalMatcher& matcher) {
    find_label_offsets(file_.dialect, text, label_offsets_);
    auto label_offset = label_offsets_.begin();
    std::string_view previous_row = last_row_;
    std::vector<std::uint32_t> columns{0};
    columns.append_range(value_cells_);
    scanner.visit_rows(first_line, columns, [&](const Row& row, bool is_single_line, std::span<const Field> fields) {
      bool may_have_label = false;
      for (; label_offset != label_offsets_.end() && text.data + *label_offset < row.text.end(); ++label_offset)
        may_have_label = true;
      read_values(fields.subspan(1));
      const bool starts_group = update_group(to_string_view(fields[0].text));
      const bool has_value = std::ranges::any_of(values_, [](const auto& value) { return value.has_value(); });
      const LabelCell cell =
          has_value && may_have_label && is_single_line ? find_label(to_string_view(row.text)) : LabelCell{};
      if (cell.label) {
        // `South,Subtotal` names its group in the first field.
        const bool continues_group = cell.label->form == io::TotalLabel::Form::Bare && cell.index > 0 &&
                                     !starts_group && (fields[0].is_quoted || !fields[0].text.empty());
        const bool names_row_above =
            continues_group ||
            cell.label->matches_any_field(io::split_row(file_.dialect, make_span(previous_row)).fields);
        matcher.add_labelled_row(
            {offset + (row.text.data - text.data), row.line, std::string(to_string_view(row.text))}, *cell.label,
            names_row_above, values_);
      } else if (has_value) {
        matcher.add_data_row(values_, starts_group);
        previous_row = to_string_view(row.text);
      } else {
        matcher.add_gap(!is_blank(file_.dialect, row.text));
      }
    });
    last_row_ = std::string(previous_row);
  }

  /// Sets `values_` from the fields at `value_cells_`.
  void read_values(std::span<const Field> fields) {
    for (std::size_t i = 0; i < value_cells_.size(); ++i) {
      Decimal value;
      const bool is_number =
          parse_value(file_.dialect, fields[i], value_options_[i], text_, value) <= ParseStatus::OtherCurrency;
      values_[i] = is_number ? std::optional(value) : std::nullopt;
    }
  }

  /// Returns true if `group`, a row's first field, starts a new group.
  bool update_group(std::string_view group) {
    if (group.empty() || group == group_) return false;
    group_ = group;
    return true;
  }

  struct LabelCell {
    std::optional<io::TotalLabel> label;
    std::string_view text;
    std::uint32_t index = 0;
  };

  /// Returns the first field of `row` that is a total label, if any.
  LabelCell find_label(std::string_view row) const {
    ScalarFieldReader cells(file_.dialect, make_span(row));
    for (std::uint32_t i = 0; i < min_value(cells.get_field_count(), file_.column_count); ++i) {
      const std::string_view text = to_string_view(trim_whitespace(cells.get_field(i).text));
      if (std::optional<io::TotalLabel> label = io::parse_total_label(text)) return {std::move(label), text, i};
    }
    return {};
  }

  /// Returns true if --where excludes `row` or selects it by its label. Such a row is neither rejected nor reported.
  bool is_settled_by_where(std::string_view row) const {
    ScalarFieldReader cells(file_.dialect, make_span(row));
    std::map<std::uint32_t, bool> has_equal_text;  // by column with `=` conditions, of which one must hold
    for (const auto& [cell, condition] : conditions_) {
      const std::string value = cell < file_.column_count ? io::decode_field(file_.dialect, cells.get_field(cell))
                                                          : file_.partition_values[cell - file_.column_count];
      const bool is_equal = encode_key_constants(condition_key_, text_, {&value, 1}) ==
                            encode_key_constants(condition_key_, text_, {&condition.text, 1});
      if (is_equal && (condition.negated || io::parse_total_label(value))) return true;
      if (!condition.negated) has_equal_text[cell] |= is_equal;
    }
    return std::ranges::contains(has_equal_text | std::views::values, false);
  }

  Message format_row_issue(const TotalMatcher::LabelledRow& labelled) const {
    const LabelCell cell = find_label(labelled.row.text);
    if (labelled.is_total) {
      return Message(keeps_totals_ ? "the row labelled {} holds the total of other rows, and is read as data because "
                                     "of --total-rows keep"
                                   : "the row labelled {} holds the total of other rows, and is rejected; --total-rows "
                                     "keep reads it as data",
                     quote_value(cell.text))
          .with_suggested_option("--total-rows");
    }
    const auto column =
        std::ranges::find(file_.field_index_by_column, cell.index) - file_.field_index_by_column.begin();
    return Message(
               "the row is labelled as a total but is not the sum of several rows around it, and is read as data; "
               "--where {} leaves it out",
               io::make_exclusion_filter(table_.columns, table_.has_header, column, cell.text))
        .with_suggested_option("--where");
  }

  void record(TotalMatcher::LabelledRow& labelled) {
    TotalRow& row = labelled.row;
    if ((!labelled.is_total && !labelled.is_certain) || is_settled_by_where(row.text)) return;
    const bool is_rejected = labelled.is_total && !keeps_totals_;
    RowWarning& warning = is_rejected ? file_.rejected_totals : file_.kept_totals;
    if (warning.row_count++ == 0) {
      warning.first = format_row_issue(labelled).with_location(file_.path, row.line);
      warning.first.input = input_;
    }
    if (is_rejected) file_.total_rows.push_back(std::move(row));
  }

  const std::size_t input_;
  const bool keeps_totals_;
  const Table& table_;
  TableFile& file_;
  StringPool pool_;
  const ParseOptions style_;
  const ByteSpan text_;  // the contents of `pool_`
  KeyColumnSpec condition_key_;
  std::vector<std::uint32_t> value_cells_;
  std::vector<ParseOptions> value_options_;                      // parallel to `value_cells_`
  std::vector<std::pair<std::uint32_t, Condition>> conditions_;  // field index and condition
  TotalMatcher::Values values_;                                  // of the current row
  std::vector<std::uint32_t> label_offsets_;
  std::string group_;     // the last non-empty first field
  std::string last_row_;  // the last data row of the previous chunk
};

}  // namespace

std::vector<std::string> list_aggregated_columns(const Job& job, std::size_t input) {
  std::vector<std::string> columns;
  for (const Aggregate& aggregate : job.aggregates) {
    if (!aggregate.column.empty() && aggregate.input.value_or(input) == input) columns.push_back(aggregate.column);
  }
  return columns;
}

std::vector<NumberFormat> infer_aggregated_formats(const Job& job, std::size_t input, const Table& table) {
  ColumnSampler sampler(job, input, table);
  std::vector<NumberFormat> formats;
  for (const std::string& name : list_aggregated_columns(job, input)) {
    const std::optional<std::uint32_t> column = find_column(table.columns, table.has_header, name, table.path);
    formats.push_back(column ? sampler.infer_column_format(*column).options.number : NumberFormat{});
  }
  return formats;
}

void find_total_rows(const Job& job, std::size_t input, const Table& table, std::span<TableFile> files,
                     bool searches_whole, const SpillContext& spill_context, CancellationToken cancel,
                     std::span<const NumberFormat> known_formats) {
  if (list_aggregated_columns(job, input).empty()) return;
  const std::vector<std::atomic<bool>> has_label = search_files(files, searches_whole, cancel);
  std::vector<NumberFormat> formats(std::from_range, known_formats);
  if (formats.empty() && std::ranges::any_of(has_label, [](const std::atomic<bool>& flag) { return flag.load(); }))
    formats = infer_aggregated_formats(job, input, table);
  const auto scan_file = [&](WorkItem item) {
    TableFile& file = files[item.index];
    file.total_rows.clear();
    file.rejected_totals = file.kept_totals = {};
    if (has_label[item.index])
      TotalScanner(job, input, table, file, formats).scan(get_max_row_bytes(spill_context.memory_limit), cancel);
  };
  run_pipeline(files.size(), min_value<std::uint32_t>(io::get_usable_thread_count(), 4), cancel,
               {{PipelineStep::Parallel, scan_file}});
}

}  // namespace tenon
