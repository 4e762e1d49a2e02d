// Validates and encodes the rows of an indexed chunk.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/common/unicode_normalizer.hpp"
#include "kernels/cpu/scan/structural_index.hpp"

namespace tenon::cpu {

class RowCursor;

struct EncodedRows {
  Buffer<char> bytes;  // in file order
  std::uint64_t count = 0;
  Buffer<char> scratch;  // for an operator that rewrites the rows
  UnicodeNormalizer normalizer;
};

struct ScannedChunk {
  const ScanSpec& spec;
  ByteSpan text;  // up to the end of its last row
  const StructuralIndex& index;
  bool valid_utf8;
  EncodedRows& encoded;  // the destination of its encoded rows

  /// As kQuoteFree of IndexedFieldReader.
  bool is_quote_free() const { return is_single_byte_delimited(spec.dialect) && !index.has_special_bytes; }
};

/// Return the last chunk that `scanner` indexed, and the rows that it encoded. Throw std::bad_cast for a scanner of
/// another back end.
ScannedChunk get_scanned_chunk(ChunkScanner& scanner);
EncodedRows& get_encoded_rows(ChunkScanner& scanner);

/// With `general_path`, every row is read by the scalar tokenizer and encoded by the generic encoder.
ChunkDiagnostics encode_chunk_rows(const ScannedChunk& rows, std::uint64_t first_line, bool general_path = false);

/// For each selected row, the number of rows to skip after it.
using SkipCounts = Span<const std::uint32_t>;

/// Appends selected rows, starting at `cursor`, until one needs the generic path. Returns how many it encoded. Requires
/// valid UTF-8, rows that pass the filters, and `skip_counts` that is not empty.
std::size_t encode_selected_rows(const ScannedChunk& rows, RowCursor& cursor, SkipCounts skip_counts);

/// Validates the row at `cursor`, appends it unless it is dropped, and advances `cursor`.
RowIssueMask encode_row_generic(const ScannedChunk& rows, RowCursor& cursor, ChunkDiagnostics& diagnostics);

}  // namespace tenon::cpu
