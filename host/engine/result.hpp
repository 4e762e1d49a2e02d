// A job's result, addressed and not stored: its exact size, and any range of its rows.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/result_types.hpp"
#include "host/engine/run.hpp"

namespace tenon {

/// Immutable, so any thread may call it. Every call but the accessors may block and may throw Error.
class Result {
 public:
  using Pointer = std::shared_ptr<const Result>;

  /// Reads, shuffles and counts, with the job's checks. Writes nothing; of job.output only the format's order counts.
  /// What `earlier` read and sorted is used again if the job differs from its job only in the kind of join,
  /// unless a join in input order changes between keeping and dropping the later inputs' unmatched rows.
  static Pointer open(const Job& job, const Control& control = {}, const Pointer& earlier = nullptr);

  virtual ~Result() = default;

  virtual const std::vector<ResultColumn>& columns() const = 0;
  virtual std::uint64_t row_count() const = 0;
  virtual const Report& report() const = 0;

  /// Rows [first, first + count), cut at the end of the result.
  virtual std::vector<ResultRow> fetch_rows(std::uint64_t first, std::uint64_t count) const = 0;

  /// The first row at or after `from` with a cell that contains the text, ignoring ASCII case.
  virtual std::optional<std::uint64_t> find_text(const std::string& text, std::uint64_t from,
                                                 const Control& control) const = 0;

  /// These rows filtered and sorted. Refused before it starts if they cannot fit in memory or on the disk.
  virtual Pointer apply_view(const ViewSpec& view, const Control& control) const = 0;

  /// The rows of an input that have no match, in file order.
  virtual Pointer get_unmatched_rows(std::size_t input, const Control& control) const = 0;

  /// The rejected rows, with the columns file, line, reason and text.
  virtual Pointer get_rejected_rows(const Control& control) const = 0;

  /// Writes these rows as run_job would, with the given columns in the given order (all when empty).
  virtual void save(const OutputOptions& output, const std::vector<std::size_t>& columns,
                    const Control& control) const = 0;

  /// Whether an input has changed on disk since it was read.
  virtual bool is_stale() const = 0;
};

}  // namespace tenon
