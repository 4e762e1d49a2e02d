// The converter subprocess's side of the protocol.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "host/io/formats/ipc/protocol.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

struct ConverterRequest {
  std::string command;
  std::size_t thread_count = 1;
  std::uint64_t memory_limit = 0;
  std::uint64_t head_bytes = kCountSaturated;  // stop each file soon after this much text
  std::optional<std::string> sheet;
  std::vector<std::string> names;             // the files to read, or the columns to write
  std::vector<std::uint64_t> proxied_sizes;   // parallel to `names`; 0 for a file that is not proxied
  std::set<std::string> needed_columns;       // normalized names of the columns to read; empty for all
  std::vector<std::uint32_t> unfilled_cells;  // see Frame::Kind::Unfilled
  std::uint64_t unfilled_from = 0;
  std::vector<std::string> column_types;  // to write: a serialized ParquetType for each name
  bool has_escaped_strings = false;
};

/// The `main` function of a converter. An exception from `work` is sent as an error about the first file.
int run_converter(int argument_count, char** arguments, const std::function<void(const ConverterRequest&)>& work);

/// Runs `work` for each file in parallel. The error of the lowest failing file ends the process.
void for_each_file(const ConverterRequest& request, const std::function<void(std::uint32_t)>& work);

/// Receives the next block of rows to write. Returns false at the end of the input.
bool receive_rows(Buffer<char>& rows);

/// Fills `out` from a proxied file. Thread-safe.
void fetch_proxied_bytes(std::uint32_t file, std::uint64_t offset, std::span<char> out);

/// Thread-safe. Exits the process if Tenon has closed the connection.
void send_frame(Frame::Kind kind, std::uint32_t file, std::uint64_t offset, std::string_view bytes = {});

inline void send_warning(std::uint32_t file, const Message& message) {
  send_frame(Frame::Kind::Warning, file, message.line, encode_message(message));
}

}  // namespace tenon::io
