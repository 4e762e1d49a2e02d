// Formats the errors and warnings for the row issues that a table scan detects.
#pragma once

#include "host/engine/plan/stage_plan.hpp"

namespace tenon {

/// A row that has an issue, and its origin.
struct RowErrorContext {
  const StageInput& stage_input;
  const Table& table;
  const TableFile& file;
  const ScanSpec& plan;
  ByteSpan row;
  std::uint64_t line;  // line number in `file`
};

/// Formats an issue that rejects the row, causes a warning, or fails the run.
Message format_row_issue(RowIssue issue, const RowErrorContext& error_context);

/// Returns the `reason` column of a --rejects file.
std::string format_reject_reason(RowIssueMask issues, const RowErrorContext& error_context);

/// Formats the error for a row that is unterminated at the end of its file (`at_end`) or at the row size limit.
Message format_unfinished_row(const RowErrorContext& error_context, bool at_end);

/// Decodes a normalized key to the text of each column. `prefix` is the common prefix removed by key compression.
std::vector<std::string> decode_key(std::string_view key, std::string_view prefix);

}  // namespace tenon
