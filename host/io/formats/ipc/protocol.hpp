// The protocol between Tenon and its converter subprocesses, which keep large libraries out of the main executable.
//
// `CONVERTER 'VERSION read|write|list THREADS MEMORY HEAD_BYTES RING_IN RING_OUT' [SHEET]` reads frames from standard
// input and writes frames to standard output. With a SharedRingBuffer, a large Text payload is split into slots.
//
// read: takes a Name per file; returns each file as CSV, and a Name per sheet that it did not read.
// list: returns a Name per sheet.
// write: takes a Name and a Type per column, a Boundary, and blocks of CSV rows that each end with a Boundary; returns
// the bytes of the file. Each side's last frame is End. The converter may end with Error or UsageError instead.
//
// A file that only Tenon can open, as on a cluster's file system, is proxied: the `offset` of its Name is its size. The
// converter then sends one Fetch at a time, and Tenon answers with a Fetch that holds the bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/column_type.hpp"
#include "host/io/error.hpp"
#include "host/io/formats/ipc/shared_ring_buffer.hpp"

namespace tenon::io {

/// Increment on every change to the protocol.
inline constexpr int kProtocolVersion = 4;

/// The target size of a Text payload, small enough for the receiver to find it in the CPU cache.
inline constexpr std::size_t kFrameBytes = SharedRingBuffer::kSlotBytes;

/// Returns the size of a block of rows to write. Each block yields one page per column, which must not be tiny.
inline std::size_t get_block_bytes(std::size_t columns) {
  return std::clamp<std::size_t>(columns << 14, 512 << 10, 4 << 20);
}

/// Facts about a sheet column that affect its type and its aggregation. Offsets refer to the sheet's CSV text.
struct SheetColumnNote {
  struct Position {
    std::uint64_t row = 0;  // from 1; 0 for none
    std::uint64_t offset = 0;
  };

  std::uint32_t cell = 0;
  std::uint32_t merge_count = 0;  // of ranges of several rows
  Position first_uncalculated;
  Position last_uncalculated;

  /// Indexed by ColumnKind: the end offset of the last row with such a cell, or 0.
  std::array<std::uint64_t, static_cast<std::size_t>(ColumnKind::Mixed)> kind_end_offsets{};

  /// Returns the kind of the cells from `offset` on, which leaves out titles and the header.
  ColumnKind get_kind_from(std::uint64_t offset) const {
    ColumnKind kind = ColumnKind::Null;
    for (std::size_t i = 0; i < kind_end_offsets.size(); ++i) {
      if (kind_end_offsets[i] > offset) kind = merge_column_kinds(kind, static_cast<ColumnKind>(i));
    }
    return kind;
  }
};

template <class T>
std::string_view get_array_bytes(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <class T>
std::vector<T> decode_array(std::string_view bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return items;
}

struct Frame {
  enum class Kind : std::uint8_t {
    Name,
    Text,           // a file's text is its chunks in index order, and a chunk is its frames in the order sent
    Restart,        // discard the text sent so far for this file
    Boundary,       // ends a block; from a reading converter: the text was truncated at `head_bytes`
    Columns,        // to the converter: a column to read; from it: one byte per column, 1 if the rows include it
    Description,    // for the summary, such as the sheet name
    Fetch,          // requests bytes at `offset`; the payload is the 64-bit byte count
    Notes,          // from the converter: a SheetColumnNote per column that has one
    Hidden,         // from the converter: `offset` is the hidden row count, the payload the hidden column count
    Unfilled,       // to the converter: from `offset` on, do not repeat merged values in these cells
    Type,           // of the next column: `offset` is its ColumnKind, and the payload its serialized ParquetType
    EscapeStrings,  // to the converter: strings in the CSV text are escaped, see string_escape.hpp
    Warning,
    Error,
    UsageError,  // an error with Status::Usage
    End,
  };

  Kind kind = Kind::End;
  bool uses_ring_buffer = false;  // otherwise the payload follows the header
  std::uint16_t thread = 0;       // the sender's thread index
  std::uint32_t file = 0;
  std::uint64_t offset = 0;  // for Text, the chunk index; for a message, its line
  std::uint64_t size = 0;    // of the payload

  std::string_view get_header_bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }
};

/// Sends `bytes` in one or more frames. `wait_for_free_slot` blocks until the ring may have a free slot, and `write`
/// appends bytes to the stream.
template <class Await, class Write>
void write_frames(Frame frame, std::string_view bytes, SharedRingBuffer& ring_buffer, const Await& wait_for_free_slot,
                  const Write& write) {
  do {
    frame.uses_ring_buffer =
        ring_buffer && frame.kind == Frame::Kind::Text && bytes.size() >= SharedRingBuffer::kMinPayloadBytes;
    frame.size = bytes.size();
    while (frame.uses_ring_buffer && (frame.size = ring_buffer.try_write_slot(bytes)) == 0) wait_for_free_slot();
    write(frame.get_header_bytes());
    if (!frame.uses_ring_buffer) write(bytes);
    bytes.remove_prefix(frame.size);
  } while (!bytes.empty());
}

/// Serializes the pattern, the option and the arguments, each terminated by a NUL byte.
inline std::string encode_message(const Message& message) {
  std::string bytes = message.pattern + '\0' + message.option + '\0';
  for (const std::string& argument : message.arguments) bytes.append(argument, 0, argument.find('\0')) += '\0';
  return bytes;
}

inline Message decode_message(std::string_view bytes) {
  const auto take = [&] {
    std::string field(bytes.substr(0, bytes.find('\0')));
    bytes.remove_prefix(field.size() < bytes.size() ? field.size() + 1 : bytes.size());
    return field;
  };
  Message message(take());
  message.option = take();
  while (!bytes.empty()) message.arguments.push_back(take());
  return message;
}

}  // namespace tenon::io
