// The text format of output rows, and the compiler of the programs that write them.
#pragma once

#include "host/engine/plan/stage_plan.hpp"

namespace tenon {

struct OutputFormat {
  EscapeStyle style = EscapeStyle::Delimited;
  std::string delimiter = ",";
  std::vector<std::string> literals;  // if any, one before each field instead of the delimiter
  std::string row_end = "\n";
  std::string fill;

  bool has_literals() const { return !literals.empty(); }

  /// The delimiter that lets stored fields be copied to this format unchanged most often.
  char get_stored_delimiter() const;

  /// One value as it is written, or nothing if the style cannot hold it.
  std::optional<std::string> escape_value(std::string_view value) const;

  /// A row of values, which the style must be able to hold. Not for a format with literals.
  std::string format_row(std::span<const std::string> values) const;
};

/// Plain CSV for a later stage, or for the host to read back.
inline OutputFormat make_stored_format(char delimiter, std::string_view fill) {
  return {.delimiter = std::string(1, delimiter), .fill = std::string(fill)};
}

/// The stage's layout must store the fields that `outputs` read.
ConstPtr<OutputProgram> compile_output_program(const StagePlan& stage, std::span<const OutputColumn> outputs,
                                               const OutputFormat& format);

}  // namespace tenon
