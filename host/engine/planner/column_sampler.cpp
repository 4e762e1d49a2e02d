#include "host/engine/planner/column_sampler.hpp"

#include <algorithm>

namespace tenon {
namespace {

constexpr std::uint64_t kMaxWholeTableBytes = 256 << 10;
constexpr std::uint64_t kFormatSampleBytes = 64 << 10;
constexpr std::uint64_t kFormatSampleRangeBytes = 4 << 10;

/// For the samples of all inputs together, and for one retry.
constexpr std::uint64_t kMaxFormatSampleBytes = 2 << 20;
constexpr std::uint32_t kMaxFormatRetryCount = 16;

}  // namespace

ColumnSampler::ColumnSampler(const Job& job, std::size_t input, const Table& table)
    : input_(job.inputs[input]),
      table_(table),
      sample_bytes_(
          std::clamp(kMaxFormatSampleBytes / job.inputs.size(), kFormatSampleRangeBytes,
                     table.get_data_size() <= kMaxWholeTableBytes ? kMaxWholeTableBytes : kFormatSampleBytes)),
      remaining_retry_count_(table.get_data_size() <= sample_bytes_ ? 0 : kMaxFormatRetryCount) {}

ColumnSampler::FieldSample ColumnSampler::read_sample(std::uint64_t bytes, std::uint64_t range_count,
                                                      std::uint32_t first_column, std::uint32_t column_count) const {
  FieldSample sample{column_count};
  for (const TextSample& range : sample_text(table_, bytes, range_count)) {
    for (const std::vector<std::string>& row : parse_sample_rows(table_, range)) {
      for (const std::string& field : std::span(row).subspan(first_column, column_count)) {
        sample.text += to_string_view(trim_whitespace(make_span(field)));
        sample.offsets.push_back(static_cast<std::uint32_t>(sample.text.size()));
      }
    }
  }
  return sample;
}

std::vector<std::string_view> ColumnSampler::get_sample_values(const FieldSample& sample, std::uint32_t index) const {
  std::vector<std::string_view> values;
  for (std::size_t field = index; field + 1 < sample.offsets.size(); field += sample.column_count) {
    const std::string_view value(sample.text.data() + sample.offsets[field],
                                 sample.offsets[field + 1] - sample.offsets[field]);
    const auto is_value = [value](const std::string& null) {
      return to_string_view(trim_whitespace(make_span(null))) == value;
    };
    if (std::ranges::none_of(input_.read.nulls, is_value)) values.push_back(value);
  }
  return values;
}

std::vector<std::string_view> ColumnSampler::get_values(std::uint32_t column) {
  if (!sample_) {
    sample_ = read_sample(sample_bytes_, sample_bytes_ / kFormatSampleRangeBytes, 0,
                          static_cast<std::uint32_t>(table_.columns.size()));
  }
  return get_sample_values(*sample_, column);
}

FormatOptions ColumnSampler::get_format_options(std::uint32_t column) const {
  const ColumnType& type = table_.column_types[column];
  // The options are for the text cells of a column that has both text and numbers.
  const bool follows_options = type.kind == ColumnKind::Mixed && (input_.thousands || input_.decimal_comma);
  return {input_.thousands, input_.decimal_comma, input_.dates, type.is_typed() && !follows_options};
}

const InferredFormat& ColumnSampler::infer_column_format(std::uint32_t column) {
  if (const auto known = formats_.find(column); known != formats_.end()) return known->second;
  InferredFormat format = infer_format(get_values(column), get_format_options(column));
  const bool is_ambiguous = format.type != InferredType::Text && !format.ambiguous_value.empty();
  if ((is_ambiguous || format.type == InferredType::Empty) && remaining_retry_count_ > 0) {
    --remaining_retry_count_;
    const FieldSample larger = read_sample(kMaxFormatSampleBytes, 128, column, 1);
    std::vector<std::string_view> values = get_values(column);
    values.append_range(get_sample_values(larger, 0));
    format = infer_format(values, get_format_options(column));
  }
  return formats_[column] = std::move(format);
}

}  // namespace tenon
