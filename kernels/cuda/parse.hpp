// Finds the rows of a chunk, with one thread per 64-byte tile. There are two parsers:
//
// The regular parser (parse_regular.cu) requires a one-byte delimiter, no escape character, and quotes only around
// whole fields. Quote parity then gives the quoted bytes, and bit masks give each row's fields.
//
// The general parser (parse_general.cu) is the reference, and handles every chunk that the regular parser rejects. It
// runs the CSV state machine by a prefix scan over each tile's state transitions.
//
// Memory: the text, 48 bytes per tile (12 in the general parser) and 8 bytes per row.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/primitives.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

struct alignas(8) RowEnd {
  std::uint32_t last;   // offset of the last byte of its line end, or the text size if it has none
  std::uint32_t lines;  // line ends up to and including that one
};

/// One word per tile, with a bit per byte. All are null for a chunk of the general parser.
struct TextMasks {
  std::uint64_t* separators;  // delimiters outside quotes
  std::uint64_t* special;     // bytes that a stored field must quote, and the dialect's quotes
  std::uint64_t* non_ascii;
};

/// A parsed chunk in device memory.
struct RowTable {
  ByteSpan text;
  Span<const RowEnd> ends;
  std::uint64_t first_line;
  TextMasks masks;

  TENON_INLINE std::uint32_t get_begin(std::uint64_t row) const { return row == 0 ? 0 : ends[row - 1].last + 1; }
  TENON_INLINE std::uint32_t get_size(std::uint64_t row) const {
    return get_row_text(text, get_begin(row), ends[row].last).size;
  }
  TENON_INLINE std::uint64_t get_line(std::uint64_t row) const {
    return first_line + (row == 0 ? 0 : ends[row - 1].lines);
  }
  TENON_INLINE FlaggedRow make_flagged_row(std::uint64_t row, RowIssueMask issues) const {
    return {get_begin(row), get_size(row), get_line(row), issues};
  }
};

/// Counts of a chunk's complete rows.
struct ParseResult {
  std::uint32_t rows;
  std::uint32_t consumed;
  std::uint32_t lines;
};

/// `text` is in device memory and is not empty. `last` is as for ChunkScanner::find_rows.
class GeneralParser {
 public:
  explicit GeneralParser(Stream& stream) : stream_(&stream), maps_(stream), counts_(stream), result_(stream) {}

  /// Waits for the stream.
  ParseResult count_rows(const Dialect& dialect, ByteSpan text, bool last);
  void locate_rows(ByteSpan text, Span<RowEnd> ends);

 private:
  Stream* stream_;
  Dialect dialect_;
  DeviceArray<StateMap> maps_;
  DeviceArray<std::uint64_t> counts_;  // per tile, the packed prefix sums of rows and lines
  DeviceArray<ParseResult> result_;
};

class RegularParser {
 public:
  struct CheckedResult {
    ParseResult result;
    bool is_regular;
  };

  explicit RegularParser(Stream& stream) : stream_(&stream), masks_(stream), summaries_(stream), result_(stream) {}

  /// Returns nullopt if the dialect or a quote in `text` needs the general parser. Waits for the stream.
  std::optional<ParseResult> count_rows(const ScanSpec& spec, ByteSpan text, bool last);
  TextMasks locate_rows(ByteSpan text, Span<RowEnd> ends);

 private:
  Stream* stream_;
  bool delimiter_is_special_ = false;
  DeviceArray<std::uint64_t> masks_;
  DeviceArray<QuoteSummary> summaries_;  // per tile, for the text up to the tile's end
  DeviceArray<CheckedResult> result_;
};

class Parser {
 public:
  /// With `use_generic_path`, the regular parser is never used.
  Parser(Stream& stream, bool use_generic_path)
      : stream_(&stream),
        use_generic_path_(use_generic_path),
        text_(stream),
        regular_(stream),
        general_(stream),
        ends_(stream) {}

  /// As ChunkScanner::find_rows, for a `text` within `buffer`. Waits for the stream.
  ScanResult find_rows(const ScanSpec& spec, const TransferBuffer& buffer, ByteSpan text, bool last);

  /// Locates the rows that the last `find_rows` counted. Call it once per chunk.
  RowTable locate_rows(std::uint64_t first_line);

 private:
  Stream* stream_;
  bool use_generic_path_;
  bool is_regular_ = false;
  ParseResult result_{};
  DeviceArray<char> text_;
  RegularParser regular_;
  GeneralParser general_;
  DeviceArray<RowEnd> ends_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
