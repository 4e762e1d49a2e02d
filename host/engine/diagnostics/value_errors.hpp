// Formats the errors and warnings for the issues that a TypeCheck finds.
#pragma once

#include "host/engine/diagnostics/row_errors.hpp"

namespace tenon {

/// Requires a row in which a type check finds `issue`. The caller adds the location.
Message format_value_issue(RowIssue issue, const RowErrorContext& context);

Message format_currency_mismatch(std::string_view value, const std::string& column_name);

/// Returns the name of the first column in which a type check finds `issue`.
const std::string& get_issue_column_name(RowIssue issue, const RowErrorContext& context);

/// Formats the warning for a row whose key has the null word that `issue` counts. The caller adds the location.
Message format_null_word_key(RowIssue issue);

}  // namespace tenon
