// Sinks that read a result's rows back on the host, to display or search them.
#pragma once

#include <atomic>
#include <charconv>
#include <optional>

#include "host/engine/diagnostics/job_stats.hpp"
#include "host/engine/execution/output/result_writer.hpp"
#include "host/engine/plan/constant_pool.hpp"
#include "host/engine/plan/output_format.hpp"
#include "host/engine/plan/schema.hpp"
#include "host/io/formats/string_escape.hpp"

namespace tenon {

/// The format that these sinks read: one sequence of fields, each followed by a comma.
inline OutputFormat make_field_list_format() { return {.row_end = ",", .fill = std::string(kNullPaddingText)}; }

/// Takes rows with the columns of `schema` and then its row ids.
class RowCollector final : public RowSink {
 public:
  RowCollector(const Schema& schema, const JobStats& stats) : schema_(schema), stats_(stats) {}

  void write_batch(const OutputBatch& batch) override {
    ByteSpan fields = make_span(batch.text);
    for (std::uint64_t i = 0; i < batch.row_count; ++i) {
      ResultRow& row = rows_.emplace_back();
      for (std::size_t column = 0; column < schema_.columns.size(); ++column) {
        std::string value;
        for_each_byte({}, decode_stored_field(take_stored_field(fields, ',')), [&](char c) { value += c; });
        if (schema_.columns[column].output_spec->type.has_escaped_strings)
          io::append_without_escapes(std::exchange(value, {}), value);
        row.cells.push_back(value == kNullPaddingText ? std::nullopt : std::optional(std::move(value)));
      }
      for (const RowIdColumn& column : schema_.row_ids) {
        const ByteSpan field = take_stored_field(fields, ',');
        if (std::uint64_t row_id = 0; std::from_chars(field.begin(), field.end(), row_id).ec == std::errc{})
          row.origins.push_back(stats_.get_row_source(column.input.value_or(row_id >> kRowIdLineBits), row_id));
      }
    }
  }

  std::vector<ResultRow> take_rows() { return std::move(rows_); }

 private:
  const Schema& schema_;
  const JobStats& stats_;
  std::vector<ResultRow> rows_;
};

/// Finds the first row with a field that contains a text, ignoring ASCII case.
class TextFinder final : public RowSink {
 public:
  TextFinder(std::string_view text, std::size_t column_count) : text_(text), column_count_(column_count) {}

  /// Leaves the index of the batch's first such row, if there is one.
  void prepare_batch(OutputBatch& batch) const override {
    batch.prepared.clear();
    ByteSpan fields = make_span(batch.text);
    for (std::uint64_t field = 0; !fields.empty() && batch.prepared.empty(); ++field) {
      if (contains_ignoring_case({}, decode_stored_field(take_stored_field(fields, ',')), text_.text()))
        batch.prepared.push_back(field / column_count_);
    }
  }

  void write_batch(const OutputBatch& batch) override {
    if (is_found_) return;
    row_index_ += batch.prepared.empty() ? batch.row_count : batch.prepared[0];
    is_found_ = !batch.prepared.empty();
  }

  bool is_finished() const override { return is_found_; }

  /// Among the rows that it was given.
  std::optional<std::uint64_t> get_row_index() const { return is_found_ ? std::optional(row_index_) : std::nullopt; }

 private:
  PaddedString text_;
  std::size_t column_count_;
  std::uint64_t row_index_ = 0;
  std::atomic<bool> is_found_ = false;
};

}  // namespace tenon
