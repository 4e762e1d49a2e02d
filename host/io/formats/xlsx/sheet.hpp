// A sheet as CSV, with a line for each of its rows.
#pragma once

#include "host/io/formats/ipc/converter_server.hpp"
#include "host/io/formats/xlsx/workbook.hpp"

namespace tenon::io {

/// Sends the sheet's text and warnings. Returns false, and sends nothing, if the sheet has no values.
bool send_sheet(const Package& package, const Workbook& workbook, const Sheet& sheet, const ConverterRequest& request,
                std::uint32_t file);

}  // namespace tenon::io
