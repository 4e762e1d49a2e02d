// Warnings about totals and footers that are read as data, as far as a file's first and last rows show them.
#pragma once

#include "host/io/sniffer/csv_sniffer.hpp"
#include "host/io/sniffer/sniff_sample.hpp"

namespace tenon::io {

/// `body` is the rows of `sample` below the header.
std::vector<Message> collect_footer_warnings(SampleRows body, const SniffSample& sample, const Region& region,
                                             const SniffResult& sniff_result, const OpenContext& context);

}  // namespace tenon::io
