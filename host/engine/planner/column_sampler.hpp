// Samples the values of a table's columns and infers their formats. The sample depends only on the table and on the
// number of the job's inputs, so every device, thread count and memory limit infers the same formats.
#pragma once

#include <unordered_map>

#include "host/engine/job.hpp"
#include "host/io/table.hpp"
#include "kernels/common/format_inference.hpp"

namespace tenon {

/// Reads one sample of rows, on first use, for all columns. Memory: its text and four bytes per field.
class ColumnSampler {
 public:
  /// `job` and `table` must outlive it.
  ColumnSampler(const Job& job, std::size_t input, const Table& table);

  /// Returns the sampled values of `column`, without those that --null names.
  std::vector<std::string_view> get_values(std::uint32_t column);

  /// Infers from a larger sample if the first has no value or leaves the format ambiguous.
  const InferredFormat& infer_column_format(std::uint32_t column);

 private:
  /// The fields of some adjacent columns, row by row.
  struct FieldSample {
    std::uint32_t column_count = 0;
    std::string text;
    std::vector<std::uint32_t> offsets{0};
  };

  FieldSample read_sample(std::uint64_t bytes, std::uint64_t range_count, std::uint32_t first_column,
                          std::uint32_t column_count) const;
  std::vector<std::string_view> get_sample_values(const FieldSample& sample, std::uint32_t index) const;
  FormatOptions get_format_options(std::uint32_t column) const;

  const Input& input_;
  const Table& table_;
  std::uint64_t sample_bytes_;
  std::uint32_t remaining_retry_count_;
  std::optional<FieldSample> sample_;
  std::unordered_map<std::uint32_t, InferredFormat> formats_;
};

}  // namespace tenon
