// Formats a range of the output rows of KeyGroups.
#pragma once

#include "kernels/cpu/join/output_counts.hpp"

namespace tenon::cpu {

struct FormatRequest {
  const ReduceSpec& spec;
  const KeyGroups& groups;
  const OutputProgram& program;
  const OutputRange* range;  // the range that contains row `begin`
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t bytes;
};

/// Implements PartitionResult's write.
WriteResult format_output_rows(const FormatRequest& request, Buffer<char>& out);

}  // namespace tenon::cpu
