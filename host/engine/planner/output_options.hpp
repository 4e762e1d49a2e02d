// Resolves a job's output options to the format of its rows.
#pragma once

#include "host/engine/plan/output_format.hpp"
#include "host/io/options.hpp"

namespace tenon {

/// The format of rows with these columns, without a fill text.
OutputFormat make_output_format(const OutputOptions& options, const std::vector<std::string>& names);

/// `has_header` is whether the result has names of its own; the options and the format take precedence.
bool writes_header(const OutputOptions& options, bool has_header);

/// The options for an --unmatched or --rejects file. Its extension decides the format, and delimited text is escaped
/// for Excel if the result is.
OutputOptions get_side_file_options(const std::string& path, const OutputOptions& result_options);

}  // namespace tenon
