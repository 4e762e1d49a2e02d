// Derives what a workbook or Parquet output must know about each column: its type, and how its values are spelled.
#pragma once

#include "host/engine/job.hpp"
#include "host/engine/plan/logical_plan.hpp"

namespace tenon {

/// Sets `output_spec` of each column and qualified column of `schema`, whose expressions are over the rows of `node`.
void bind_output_types(const Job& job, const Tables& tables, const LogicalNode& node, Schema& schema);

/// The same for the `columns` of one input, as they are read.
void bind_input_types(const Input& input, const Table& table, std::vector<Column>& columns);

/// Returns no columns if a text output has no use for them.
OutputSchema make_output_schema(const std::vector<Column>& columns, const OutputOptions& options);

/// Returns whether the job reads Parquet strings with the escapes of host/io/formats/string_escape.hpp. They tell an
/// empty string from a null, which only a Parquet result can keep. A retained result may be saved as one.
bool needs_string_escapes(const Job& job, ResultMode mode);

}  // namespace tenon
