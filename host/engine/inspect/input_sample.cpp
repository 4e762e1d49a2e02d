#include "host/engine/inspect/input_sample.hpp"

#include <algorithm>
#include <ranges>

#include "host/engine/common/resource_limits.hpp"
#include "host/engine/common/row_sample.hpp"
#include "host/engine/plan/constant_pool.hpp"
#include "host/engine/planner/column_sampler.hpp"

namespace tenon::inspection {
namespace {

constexpr std::size_t kFirstRows = 200;
constexpr std::uint64_t kMaxSampleRows = 100'000;
constexpr std::uint64_t kMaxSampleFields = 500'000;
constexpr std::uint64_t kHeadBytes = std::uint64_t{256} << 10;
constexpr std::uint64_t kSampleRangeBytes = std::uint64_t{16} << 10;

const char* get_kind_name(const InferredFormat& format) {
  if (format.type == InferredType::Empty) return "empty";
  const std::uint64_t count = format.number_count + format.time_count + format.address_count + format.text_count;
  if (format.number_count == count) return format.fraction_count == 0 ? "whole number" : "number";
  return format.time_count == count ? "time" : format.address_count == count ? "address" : "text";
}

/// True for `NA` and its like, which are nulls among numbers and dates.
bool is_null_word_field(std::string_view field) {
  return !field.empty() && !is_digit(field[0]) && is_null_word(PaddedString(field).text());
}

ColumnProfile profile_column(const InputSample& sample, std::size_t column) {
  const ColumnStats& stats = *sample.column_stats[column];
  const InferredFormat& format = sample.formats[column];
  ColumnProfile profile{.kind = get_kind_name(format), .distinct = stats.uniqueness};
  const bool is_text = profile.kind == "text";
  if (!is_text) {
    profile.format = format.description;
    profile.ambiguous_value = format.ambiguous_value;
  }
  std::size_t value_count = 0;
  for (std::size_t row = 0; row < sample.rows.size(); ++row) {
    if (stats.row_hashes[row] == 0) continue;
    const bool needs_field = value_count == 0 || !is_text;
    const std::string_view field = needs_field ? trim_field(sample.rows[row][column]) : std::string_view();
    if (!is_text && is_null_word_field(field)) continue;
    if (value_count++ == 0) profile.example = field;
  }
  // The binder's sample is smaller, and may have missed the values of a sparse column.
  if (format.type == InferredType::Empty && value_count > 0) profile.kind = "text";
  if (!sample.rows.empty())
    profile.missing = 1 - static_cast<double>(value_count) / static_cast<double>(sample.rows.size());
  return profile;
}

/// Appends the rows of `range_count` ranges, and returns their bytes.
std::uint64_t append_sample_rows(const Table& table, std::uint64_t bytes, std::uint64_t range_count, Rows& rows,
                                 CancellationToken cancel) {
  std::uint64_t taken = 0;
  for (const TextSample& range : sample_text(table, bytes, range_count)) {
    cancel.throw_if_cancelled();
    taken += range.text.size();
    rows.append_range(parse_full_rows(table, range) | std::views::as_rvalue);
  }
  return taken;
}

InputSample sample_table(const Job& job, std::size_t input, const Table& table, std::uint64_t bytes,
                         CancellationToken cancel) {
  InputSample sample{{.detected = table.detected_options,
                      .description = table.description,
                      .has_header = table.has_header,
                      .header_assumed = table.is_header_assumed,
                      .bytes = table.get_data_size(),
                      .warnings = table.warnings},
                     table.path};
  Preview& preview = sample.preview;
  const std::uint64_t rows = std::min(kMaxSampleRows, kMaxSampleFields / table.columns.size());
  bytes = std::min(bytes, rows * std::max<std::uint64_t>(estimate_row_bytes(table), 1));
  if (table.get_data_size() <= bytes + bytes / 2)
    bytes = std::max(bytes, table.get_data_size());  // exact figures are worth a little time
  const std::uint64_t taken =
      append_sample_rows(table, bytes, std::max<std::uint64_t>(bytes / kSampleRangeBytes, 1), sample.rows, cancel);
  if (table.get_data_size() > bytes && taken != 0) {
    sample.sample_fraction = std::min(1.0, static_cast<double>(taken) / static_cast<double>(table.get_data_size()));
    append_sample_rows(table, std::min(bytes, kHeadBytes), 1, preview.first_rows, cancel);
    preview.first_rows.resize(std::min(preview.first_rows.size(), kFirstRows));
  } else {
    preview.first_rows.assign(sample.rows.begin(), sample.rows.begin() + std::min(sample.rows.size(), kFirstRows));
  }
  preview.rows = static_cast<std::uint64_t>(static_cast<double>(sample.rows.size()) / sample.sample_fraction);
  preview.rows_exact = table.get_data_size() <= bytes && !table.is_truncated;
  preview.head_only = table.is_truncated;
  if (table.is_truncated) sample.sample_fraction *= kAssumedHeadFraction;
  if (sample.sample_fraction < 1 && job.inputs.size() <= kMaxSearchedInputs) {
    sample.sort_order = find_sort_order(sample.rows);
    append_sibling_rows(table, sample.sort_order, sample.rows);
  }
  ColumnSampler sampler(job, input, table);
  for (std::uint32_t column = 0; column < table.columns.size(); ++column) {
    cancel.throw_if_cancelled();
    sample.formats.push_back(sampler.infer_column_format(column));
  }
  hash_sample(job, input, sample, cancel);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    cancel.throw_if_cancelled();
    preview.columns.push_back(profile_column(sample, column));
    preview.columns[column].name = table.columns[column];
  }
  return sample;
}

}  // namespace

void hash_sample(const Job& job, std::size_t input, InputSample& sample, CancellationToken cancel) {
  sample.hasher = std::make_shared<const FieldHasher>(job, input, sample.formats);
  sample.column_stats.clear();
  for (std::size_t column = 0; column < sample.formats.size(); ++column) {
    cancel.throw_if_cancelled();
    sample.column_stats.push_back(
        compute_hash_stats(sample.hasher->hash_column(sample.rows, column), sample.sample_fraction));
  }
}

Table open_head(const Input& input, const Resources& resources, CancellationToken cancel) {
  return open_table(input.path, input.read, {.keys = input.keys}, make_spill_context(resources), cancel,
                    ReadScope::Preview);
}

InputSample sample_input(const Job& job, std::size_t input, std::uint64_t bytes, CancellationToken cancel) {
  try {
    const auto table = std::make_shared<const Table>(open_head(job.inputs[input], job.resources, cancel));
    InputSample sample = sample_table(job, input, *table, bytes, cancel);
    if (job.inputs.size() <= kMaxSearchedInputs) sample.table = table;
    const std::uint64_t checked = sample.preview.rows_exact ? table->get_data_size() : std::min(bytes, kHeadBytes);
    validate_first_rows(job, input, table, checked, sample.preview);
    return sample;
  } catch (const Error& error) {
    if (error.status() == Status::Interrupted) throw;
    InputSample sample{{.fault = error.message(), .detected = job.inputs[input].read}};
    sample.preview.fault->input = input;
    return sample;
  }
}

}  // namespace tenon::inspection
