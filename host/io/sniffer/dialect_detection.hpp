// Delimiter detection: each candidate is scored by how consistently it splits the sample.
#pragma once

#include "host/io/sniffer/header_detection.hpp"

namespace tenon::io {

struct DialectMatch {
  Dialect dialect;
  std::optional<Dialect> runner_up;  // another dialect that scores equally and gives other fields
};

/// Returns the dialect that is given, declared by a `sep=` line, or scores best on `sample`.
DialectMatch detect_dialect(const SniffSample& sample, const std::string& path, const ReadOptions& options,
                            const ReferencedColumnNames& names);

/// Returns 0 if every row below the first starts with a number, else 1 if every one ends with a number, else nullopt.
std::optional<int> find_numeric_side(SampleRows rows);

}  // namespace tenon::io
