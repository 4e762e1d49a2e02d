// Warnings about ambiguities in a file's first rows.
#pragma once

#include "host/io/sniffer/csv_sniffer.hpp"
#include "host/io/sniffer/sniff_sample.hpp"

namespace tenon::io {

Message describe_delimiter_tie(const Dialect& chosen, const Dialect& runner_up, const SniffResult& sniff_result);
Message describe_skipped_preamble(const SampleRow& first_title, const SniffResult& sniff_result);
Message describe_trailing_delimiter(const SampleRow& row, const SniffResult& sniff_result);

Message describe_row_names(const SniffResult& sniff_result);

/// Checks for a column wrapped in `'` and for a second header row. `body` is the rows below the header.
std::vector<Message> collect_sniff_warnings(SampleRows body, const Region& region, const SniffResult& sniff_result,
                                            const OpenContext& context);

}  // namespace tenon::io
