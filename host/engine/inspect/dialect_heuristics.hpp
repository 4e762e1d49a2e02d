// Dialect heuristics that are reliable enough for a proposal, but not for a run to apply implicitly.
#pragma once

#include "host/engine/inspect/input_sample.hpp"

namespace tenon::inspection {

/// For a table that was sniffed as one column, returns a delimiter that the sniffer never tries and that most rows
/// contain.
std::optional<std::string> find_unusual_delimiter(const InputSample& sample);

/// True if an assumed header resembles a data row of this or another input.
bool is_header_likely_data(const std::vector<InputSample>& samples, std::size_t input);

/// True if the inputs have equal column counts, and every header was assumed and shares no name with the first.
bool are_headers_unrelated(const std::vector<InputSample>& samples);

/// Whether all inputs have the same columns, in any order.
bool have_same_columns(const std::vector<InputSample>& samples);

}  // namespace tenon::inspection
