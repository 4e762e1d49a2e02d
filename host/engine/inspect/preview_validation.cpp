#include "host/engine/diagnostics/row_errors.hpp"
#include "host/engine/inspect/input_sample.hpp"
#include "kernels/core/scan/row_validation.hpp"

namespace tenon::inspection {
namespace {

/// Adds the first warning of each kind that a run would give to `preview`, up to the first error.
void validate_sample_range(const StageInput& input_plan, const Table& table, const TextSample& range,
                           RowIssueMask& reported_issues, Preview& preview) {
  const TableFile& file = table.files[range.file];
  const ScanSpec plan{.dialect = file.dialect,
                      .column_count = file.column_count,
                      .max_row_bytes = ~std::uint32_t{0},
                      .trailing_field_count = file.trailing_field_count,
                      .pad_short = input_plan.ragged == Ragged::Pad,
                      .skip_ragged = input_plan.ragged == Ragged::Skip,
                      .header = {0, static_cast<std::uint32_t>(file.header.size())},
                      .text = make_span(file.header)};
  std::uint64_t line = file.lines_before + 1;
  for (std::size_t at = 0; at < range.text.size() && !preview.fault;) {
    const RowExtent extent = find_row_extent(file.dialect, make_span(range.text), at);
    const RowErrorContext error_context{input_plan, table, file, plan, extent.row, line};
    at = extent.next_offset;
    line += extent.line_count;
    if (extent.has_open_quote) {
      preview.fault = format_unfinished_row(error_context, true);
      return;
    }
    ScalarFieldReader fields(file.dialect, extent.row);
    const RowIssueMask new_issues =
        validate_row_structure(plan, extent.row, fields, false, extent.line_count <= 1) & ~reported_issues;
    reported_issues |= new_issues;
    for (std::uint32_t issue = 0; issue < kRowIssueCount && new_issues != 0; ++issue) {
      if ((new_issues >> issue & 1) == 0) continue;
      Message& message =
          (kFatalIssueMask >> issue & 1) != 0 ? preview.fault.emplace() : preview.warnings.emplace_back();
      message = format_row_issue(static_cast<RowIssue>(issue), error_context);
    }
  }
}

}  // namespace

void validate_first_rows(const Job& job, std::size_t input, const std::shared_ptr<const Table>& table,
                         std::uint64_t bytes, Preview& preview) {
  const StageInput input_plan{.input = input, .ragged = job.inputs[input].read.ragged.value_or(Ragged::Pad)};
  RowIssueMask reported_issues = to_issue_mask(kBlank);
  for (const TextSample& range : sample_text(*table, bytes, 1))
    validate_sample_range(input_plan, *table, range, reported_issues, preview);
}

}  // namespace tenon::inspection
