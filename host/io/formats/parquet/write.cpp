// Converts CSV to a Parquet file. Blocks of rows become pages on all threads, and are gathered into row groups.
// Memory: the blocks in flight, and the compressed pages and dictionaries of one row group.
#include <arrow/io/buffered.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <tbb/parallel_pipeline.h>

#include <deque>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/parquet/pages.hpp"
#include "host/io/formats/parquet/parquet.hpp"
#include "host/io/formats/parquet/schema.hpp"
#include "host/io/formats/parquet/streams.hpp"

namespace tenon::io {
namespace {

constexpr std::uint64_t kRowGroupBytes = 16 << 20;
constexpr auto kCodec = arrow::Compression::ZSTD;

/// Arrow compresses the dictionaries, on one thread.
constexpr int kDictionaryLevel = -5;

/// Columns are shared among this many steps of the pipeline, each of which takes the blocks in order.
constexpr std::size_t kOrderedSteps = 8;

constexpr std::string_view kMagic = "PAR1";

struct Block {
  explicit Block(std::span<const ColumnEncoder> columns) : encoder(columns) {}

  PageEncoder encoder;
  Pages pages;
  bool ends_group = false;
  std::vector<std::unique_ptr<Dictionary>> dictionaries;  // with `ends_group`: of the dictionary-encoded columns
};

/// Assembles pages into a file. Arrow writes the page headers and the footer.
class PagedFile {
 public:
  explicit PagedFile(const ConverterRequest& request) {
    std::vector<ParquetType> types;
    for (std::size_t i = 0; i < request.names.size(); ++i)
      types.emplace_back(ParquetType::parse(request.column_types.at(i))).name = request.names[i];
    schema_.Init(make_schema(types));
    key_value_metadata_ = make_arrow_metadata(schema_, types);
    columns_ = make_column_encoders(schema_, types, request.has_escaped_strings);
    parquet::WriterProperties::Builder properties;
    footer_ = parquet::FileMetaDataBuilder::Make(&schema_, properties.compression(kCodec)->build());
    PARQUET_ASSIGN_OR_THROW(sink_, arrow::io::BufferedOutputStream::Create(kFrameBytes, arrow::default_memory_pool(),
                                                                           std::make_shared<FrameSink>()));
    PARQUET_THROW_NOT_OK(sink_->Write(kMagic.data(), kMagic.size()));
  }

  std::span<const ColumnEncoder> get_columns() const { return columns_; }

  /// Swaps the pages of `block` for already written ones, whose memory is then reused.
  void add_block(Block& block) {
    if (count_ == group_.size()) group_.emplace_back();
    if (block.pages.row_count > 0) std::swap(block.pages, group_[count_++]);
    if (block.ends_group && count_ > 0) write_row_group(std::move(block.dictionaries));
  }

  void finish() {
    parquet::WriteFileMetaData(*footer_->Finish(key_value_metadata_), sink_.get());
    PARQUET_THROW_NOT_OK(sink_->Close());
  }

 private:
  void write_row_group(std::vector<std::unique_ptr<Dictionary>> dictionaries) {
    const std::span blocks(group_.data(), std::exchange(count_, 0));
    parquet::RowGroupMetaDataBuilder& group = *footer_->AppendRowGroup();
    std::int64_t rows = 0;
    for (const Pages& pages : blocks) rows += pages.row_count;
    group.set_num_rows(rows);
    std::int64_t uncompressed_size = 0;
    std::size_t leaf_index = 0;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      for (const LeafEncoder& leaf : columns_[column].leaves)
        uncompressed_size += write_column_chunk(group, blocks, leaf_index++, leaf, dictionaries[column].get());
    }
    group.Finish(uncompressed_size);
  }

  /// Returns the uncompressed size of the chunk. `dictionary` is null if no page uses one.
  std::int64_t write_column_chunk(parquet::RowGroupMetaDataBuilder& group, std::span<const Pages> blocks,
                                  std::size_t leaf_index, const LeafEncoder& leaf, const Dictionary* dictionary) {
    const auto writer = parquet::PageWriter::Open(
        sink_, kCodec, group.NextColumnChunk(), -1, -1, arrow::default_memory_pool(), false, nullptr, nullptr,
        /*page_write_checksum_enabled=*/true, nullptr, nullptr, parquet::CodecOptions(kDictionaryLevel));
    std::int64_t size = 0;
    if (dictionary != nullptr) {
      const Buffer<char>& values = encode_dictionary(*dictionary, leaf);
      size += writer->WriteDictionaryPage({arrow::Buffer::Wrap(values.data(), values.size()),
                                           static_cast<std::int32_t>(dictionary->size()), parquet::Encoding::PLAIN});
    }
    for (const Pages& pages : blocks) size += writer->WriteDataPage(pages.get_page(leaf_index));
    const bool has_plain_pages = !blocks.back().page_infos[leaf_index].is_dictionary_encoded;
    writer->Close(dictionary != nullptr, dictionary != nullptr && has_plain_pages);
    return size;
  }

  /// A dictionary holds text, so each distinct value is converted to the column's type only once.
  const Buffer<char>& encode_dictionary(const Dictionary& dictionary, const LeafEncoder& leaf) {
    if (leaf.is_verbatim) return dictionary.get_plain_values();
    dictionary_page_.reset(0);
    Writer out(dictionary_page_);
    for (std::size_t i = 0; i < dictionary.size(); ++i) leaf.put_value(out, to_string_view(dictionary[i]));
    out.finish();
    return dictionary_page_;
  }

  parquet::SchemaDescriptor schema_;
  std::shared_ptr<const arrow::KeyValueMetadata> key_value_metadata_;
  std::vector<ColumnEncoder> columns_;
  Buffer<char> dictionary_page_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  std::shared_ptr<arrow::io::BufferedOutputStream> sink_;
  std::vector<Pages> group_;
  std::size_t count_ = 0;  // of `group_`, in use
};

template <class Work>
tbb::filter<Block*, Block*> make_pipeline_step(tbb::filter_mode mode, Work work) {
  return {mode, [work](Block* block) { return work(*block), block; }};
}

void choose_encoding(Block& block, std::size_t column, ColumnChunk& chunk) {
  if (block.encoder.get_text_buffer().size() > 0) block.encoder.choose_encoding(column, chunk);
  if (!block.ends_group) return;
  if (chunk.is_dictionary_encoded) block.dictionaries[column] = std::move(chunk.dictionary);
  chunk = {};
}

}  // namespace

void write_parquet(const ConverterRequest& request) {
  using enum tbb::filter_mode;
  PagedFile file(request);
  const std::size_t column_count = request.names.size();
  // A block in flight is held as text, as value offsets and as pages.
  const std::uint64_t max_block_count = request.memory_limit / 64 / get_block_bytes(column_count);
  std::deque<Block> blocks;
  while (blocks.size() < std::clamp<std::uint64_t>(max_block_count, 1, 2 * request.thread_count))
    blocks.emplace_back(file.get_columns());
  std::size_t received = 0;
  std::uint64_t group_bytes = 0;
  bool ended = false;
  // The last block has no rows, and ends the last group.
  const auto receive = [&](tbb::flow_control& flow) -> Block* {
    if (ended) return flow.stop(), nullptr;
    Block& block = blocks[received++ % blocks.size()];
    ended = !receive_rows(block.encoder.get_text_buffer());
    group_bytes += block.encoder.get_text_buffer().size();
    block.ends_group = ended || group_bytes >= kRowGroupBytes;
    if (block.ends_group) group_bytes = 0, block.dictionaries.resize(column_count);
    return &block;
  };
  std::vector<ColumnChunk> chunks(column_count);
  tbb::filter<void, Block*> steps = tbb::make_filter<void, Block*>(serial_in_order, receive) &
                                    make_pipeline_step(parallel, [](Block& block) { block.encoder.split_fields(); });
  for (std::size_t first = 0, count = (column_count - 1) / kOrderedSteps + 1; first < column_count; first += count) {
    steps = steps & make_pipeline_step(serial_in_order,
                                       [&chunks, first, end = min_value(first + count, column_count)](Block& block) {
                                         for (std::size_t column = first; column < end; ++column)
                                           choose_encoding(block, column, chunks[column]);
                                       });
  }
  tbb::parallel_pipeline(
      blocks.size(),
      steps & make_pipeline_step(parallel, [](Block& block) { block.encoder.encode_pages(block.pages); }) &
          tbb::make_filter<Block*, void>(serial_in_order, [&](Block* block) { file.add_block(*block); }));
  file.finish();
}

}  // namespace tenon::io
