// The CSV sniffer: detects a file's dialect, preamble, header and columns from a sample of its first rows.
#pragma once

#include "host/io/sniffer/region.hpp"

namespace tenon::io {

struct SniffResult {
  TableFile file;  // without partition_values, field_index_by_column and the members that attach_rows sets
  std::vector<std::string> columns;
  bool has_header = false;
  bool is_header_assumed = false;
  std::uint64_t first_line = 0;  // of the header, or of the first row
  std::uint64_t skip_count = 0;  // the equivalent value of --skip
  std::uint64_t last_sampled_line = 0;
  std::vector<std::uint64_t> ragged_lines;  // of the sampled rows with the wrong field count
  std::vector<Message> warnings;
};

/// Returns nullopt for a file without rows. A header is assumed if the content does not decide.
std::optional<SniffResult> sniff_csv(const Region& region, const OpenContext& context);

}  // namespace tenon::io
