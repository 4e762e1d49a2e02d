// Rows from evenly spaced ranges of one input, with statistics of its columns.
#pragma once

#include <map>

#include "host/engine/inspect.hpp"
#include "host/engine/inspect/column_stats.hpp"

namespace tenon::inspection {

/// The fraction of a table that its head is assumed to hold, when the rest was not decoded.
inline constexpr double kAssumedHeadFraction = 0.1;

/// Jobs of up to this many inputs keep their tables open for key lookups, and are searched for chains.
inline constexpr std::size_t kMaxSearchedInputs = 12;

struct InputSample {
  Preview preview;  // without columns if the input cannot be read
  std::string path;
  Rows rows;                           // each as wide as the table
  double sample_fraction = 1;          // of the input's rows
  std::shared_ptr<const Table> table;  // null in a job of more than kMaxSearchedInputs
  SortOrder sort_order;                // empty if the sample is complete or `table` is null
  mutable std::map<std::vector<std::string>, SeekResult> seek_cache;  // keys of several columns repeat their prefixes
  std::vector<InferredFormat> formats;                                // per column, as the binder infers them
  std::shared_ptr<const FieldHasher> hasher;
  std::vector<std::shared_ptr<const ColumnStats>> column_stats;
};

Table open_head(const Input& input, const Resources& resources, CancellationToken cancel);

/// Samples about `bytes` of the job's input. An error goes into the preview; only an interruption is thrown.
InputSample sample_input(const Job& job, std::size_t input, std::uint64_t bytes, CancellationToken cancel);

/// Sets the sample's hasher and column statistics for the job's key options.
void hash_sample(const Job& job, std::size_t input, InputSample& sample, CancellationToken cancel);

/// Adds to the preview what a run would report about the rows in the table's first `bytes`.
void validate_first_rows(const Job& job, std::size_t input, const std::shared_ptr<const Table>& table,
                         std::uint64_t bytes, Preview& preview);

}  // namespace tenon::inspection
