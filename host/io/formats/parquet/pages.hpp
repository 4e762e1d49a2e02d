// Encodes blocks of CSV rows as Parquet data pages.
#pragma once

#include <parquet/column_page.h>

#include <vector>

#include "host/io/formats/parquet/dictionary.hpp"
#include "host/io/formats/parquet/page_compressor.hpp"
#include "host/io/formats/parquet/shredder.hpp"

namespace tenon::io {

/// A block of rows as one compressed page per leaf column.
struct Pages {
  struct PageInfo {
    std::uint32_t end;  // in `bytes`
    std::uint32_t uncompressed_size;
    std::int32_t value_count;    // including nulls
    bool is_dictionary_encoded;  // the page holds dictionary indexes
  };

  std::int32_t row_count = 0;
  Buffer<char> bytes;
  std::vector<PageInfo> page_infos;

  parquet::DataPageV1 get_page(std::size_t leaf) const;
};

/// The encoding state of one column in one row group. Pages are dictionary-encoded until the dictionary is full, and
/// PLAIN from then on.
struct ColumnChunk {
  std::unique_ptr<Dictionary> dictionary;
  bool is_dictionary_encoded = false;               // at least one page is
  std::optional<CompressionMode> compression_mode;  // of the PLAIN pages; set by the first
};

/// Encodes one block in three steps: split_fields, choose_encoding and encode_pages. Only the second depends on earlier
/// blocks.
class PageEncoder {
 public:
  /// `columns` must outlive the encoder.
  explicit PageEncoder(std::span<const ColumnEncoder> columns) : columns_(columns), encodings_(columns.size()) {}

  /// Returns the buffer for the CSV rows. An empty field is a null.
  Buffer<char>& get_text_buffer() { return splitter_.get_text_buffer(); }

  void split_fields();

  /// Call once per column, from any thread, after the same call for the previous block.
  void choose_encoding(std::size_t index, ColumnChunk& chunk);

  void encode_pages(Pages& pages);

 private:
  struct PageEncoding {
    std::uint32_t present;  // the non-null count of a dictionary-encoded page
    std::uint8_t bits;      // the bit width of its indexes; 0 for a PLAIN page
    CompressionMode compression_mode;
  };

  StridedColumn get_column(std::size_t index) const { return splitter_.get_column(index, encodings_.size()); }
  CompressionMode choose_compression_mode(std::size_t index);
  std::size_t encode_plain_values(std::size_t index, const StridedColumn& values);
  void encode_flat_page(std::size_t index, Pages& pages);
  void encode_nested_pages(std::size_t index, Pages& pages);
  void put_levels(std::span<const std::uint16_t> levels, int max_level);
  void add_page(Buffer<char>& values, const LeafEncoder& leaf, std::size_t value_count, const PageEncoding& encoding,
                Pages& pages);

  std::span<const ColumnEncoder> columns_;
  std::vector<LeafValues> leaf_values_;  // of the nested column that is being encoded

  CsvSplitter splitter_;
  std::vector<PageEncoding> encodings_;
  Buffer<std::uint16_t> dictionary_indexes_;  // column-major
  PageCompressor compressor_;
  Buffer<std::uint16_t> levels_;
  Buffer<char> body_;
  Buffer<char> page_;
};

}  // namespace tenon::io
