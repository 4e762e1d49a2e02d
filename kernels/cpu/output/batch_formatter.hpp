// Formats output rows that have at most one source row per input, a batch at a time. Stored fields are copied verbatim
// when a SIMD check shows that the output style would not change them; the others go to the generic formatter.
//
// Memory: about 12 KiB per formatter.
#pragma once

#include "kernels/backend.hpp"

namespace tenon::cpu {

class BatchFormatter {
 public:
  /// An instruction's text in one row. Its data is null if the generic formatter must write it.
  using FieldBytes = ByteSpan;

  /// An output instruction and the literal that follows it.
  struct CopyInstruction {
    const OutputInstruction* instruction;
    ByteSpan after;
    std::uint32_t column = 0;  // the source column that is tried first, if `range` is not empty
    FieldGroupRange range;
    bool is_prefix = false;                 // writes only the prefix that a compressed key omits
    bool depends_on_presence_only = false;  // its text depends only on which inputs are in the row
    std::vector<std::optional<std::string>> cached_text;
  };

  /// Appends to `out` until it has grown by `bytes`. With `single_source`, each output row has one source row, in
  /// column 0.
  BatchFormatter(const OutputProgram& program, bool single_source, std::uint64_t bytes, Buffer<char>& out);

  /// Returns the maximum row count of a batch.
  std::size_t get_capacity() const { return capacity_; }

  /// Returns the array for `input`'s source row of each output row; an element is null if there is none. There are at
  /// least two columns, each followed by kPadding bytes.
  EncodedRow* get_source_column(std::uint32_t input) { return source_rows_.data() + input * get_stride(); }
  std::size_t get_stride() const { return capacity_ + kPadding / sizeof(EncodedRow); }

  /// Formats the first `rows` rows of the source columns. Returns false after an error or at the byte limit.
  bool format_batch(std::size_t rows);

  const WriteResult& get_result() const { return result_; }

  struct FormatBatch;

 private:
  const OutputProgram& program_;
  bool single_source_;
  Buffer<char>& out_;
  std::uint64_t last_position_;
  std::vector<CopyInstruction> operations_;
  std::size_t capacity_;
  Buffer<EncodedRow> source_rows_;
  Buffer<FieldBytes> field_bytes_;
  WriteResult result_;
};

}  // namespace tenon::cpu
