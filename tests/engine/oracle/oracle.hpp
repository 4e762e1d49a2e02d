// Computes a job's expected result with nested loops over in-memory tables. It shares only `Job` with the engine.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/engine/job.hpp"

namespace tenon::oracle {

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  std::size_t rejected = 0;  // lines of its file that are not among `rows`
};

struct Counts {
  std::size_t rows = 0;
  std::size_t matched = 0;
  std::size_t filtered = 0;
  std::size_t rejected = 0;
  std::size_t distinct_keys = 0;
};

/// One step of a chain.
struct StepCounts {
  JoinKind kind = JoinKind::Inner;
  std::uint64_t rows = 0;
  std::uint64_t unmatched = 0;
};

struct ExpectedResult {
  int status = 0;
  std::vector<std::vector<std::optional<std::string>>> rows;  // nullopt for null padding
  std::map<std::string, std::string> files;                   // the result and the unmatched rows
  std::vector<Counts> counts;
  std::vector<StepCounts> steps;
};

/// The job's inputs must have names, and its columns must be given by their exact names.
ExpectedResult evaluate_job(const Job& job, const std::vector<Table>& tables);

/// One row of CSV with any delimiter, without a line end.
std::string format_csv_row(const std::vector<std::string>& fields, const std::string& delimiter,
                           bool quote_all = false);

}  // namespace tenon::oracle
