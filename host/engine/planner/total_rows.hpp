// Finds the rows of an input that hold totals of the columns that a job aggregates, before the table scan.
//
// A SIMD search for label words runs first. Only a file that contains a label is then parsed row by row, on one thread,
// so the scan kernels have no per-row cost for this.
#pragma once

#include "host/engine/job.hpp"
#include "host/io/table.hpp"

namespace tenon {

/// Under `--total-rows keep` a label only causes a warning, so a job with more input bytes than this searches only the
/// start and end of each plain text file.
inline constexpr std::uint64_t kMaxWarningSearchBytes = 64 << 20;

/// Returns the columns of `input` that the job's aggregates reference.
std::vector<std::string> list_aggregated_columns(const Job& job, std::size_t input);

/// Returns the number format of each column of list_aggregated_columns, from a sample of `table`.
std::vector<NumberFormat> infer_aggregated_formats(const Job& job, std::size_t input, const Table& table);

/// Sets `total_rows`, `rejected_totals` and `kept_totals` in `files`, which belong to `table`. Converted files are
/// searched completely even without `searches_whole`, because the search is cheap compared with the conversion.
/// `known_formats` is the result of infer_aggregated_formats, for a `table` that has no sources to sample.
void find_total_rows(const Job& job, std::size_t input, const Table& table, std::span<TableFile> files,
                     bool searches_whole, const SpillContext& spill_context, CancellationToken cancel,
                     std::span<const NumberFormat> known_formats = {});

}  // namespace tenon
