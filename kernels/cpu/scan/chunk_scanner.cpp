#include <simdjson.h>

#include "kernels/cpu/backend.hpp"
#include "kernels/cpu/partition/row_partitioner.hpp"
#include "kernels/cpu/scan/encode_rows.hpp"
#include "kernels/cpu/scan/row_cursor.hpp"

namespace tenon::cpu {
namespace {

class CpuChunkScanner final : public HostScanner {
 public:
  explicit CpuChunkScanner(const Options& options) : options_(options), row_partitioner_(options.general_path) {}

  std::span<char> get_buffer(std::size_t size) override {
    bytes_.reset(size);
    return {bytes_.data(), size};
  }

  ScanResult find_rows(const ConstPtr<ScanSpec>& spec, ByteSpan text, bool last) override {
    spec_ = spec;
    build_structural_index(spec->dialect, spec->stored_delimiter, text, options_.general_path, index_);
    std::size_t consumed = index_.row_ends.size() == 0 ? 0 : index_.separators[index_.row_ends.end()[-1]] + 1;
    std::uint64_t lines = index_.row_ends.size();
    if (last && consumed < text.size && !index_.ends_in_quotes) {
      index_.row_ends.push_back(static_cast<std::uint32_t>(index_.separators.size()));
      index_.separators.push_back(static_cast<std::uint32_t>(text.size));
      consumed = text.size;
    }
    const Buffer<std::uint32_t>& inner = index_.embedded_newlines;
    lines += static_cast<std::uint64_t>(std::lower_bound(inner.begin(), inner.end(), consumed) - inner.begin());
    text_ = text.first(consumed);
    return {consumed, lines};
  }

  ScannedChunk get_chunk() {
    const bool valid_utf8 =
        spec_->is_trusted ||
        (!options_.general_path && (index_.is_simple_ascii || simdjson::validate_utf8(text_.data, text_.size)));
    return {*spec_, text_, index_, valid_utf8, encoded_};
  }

  EncodedRows& get_rows() { return encoded_; }
  ChunkDiagnostics encode_rows(std::uint64_t first_line) override {
    return encode_chunk_rows(get_chunk(), first_line, options_.general_path);
  }

  PartitionedBatch partition_rows(const ConstPtr<RangePartitioner>& partitioner, bool transient) override {
    Buffer<char>& encoded_rows = encoded_.bytes;
    if (transient && partitioner->nodes.empty()) {
      return {std::make_shared<HostRowBlock>(encoded_rows.data()),
              {0, encoded_rows.size()},
              {static_cast<std::uint32_t>(encoded_.count)}};
    }
    return row_partitioner_.partition_rows(partitioner, make_span(encoded_rows), encoded_.count,
                                           allocate_block(0, encoded_rows.size()));
  }

  std::vector<PartitionedBatch> partition_rows_by_range(const ConstPtr<RangePartitioner>& partitioner,
                                                        std::uint32_t range_count) override {
    if (range_count == 1 || !options_.use_slabs || partitioner->partition_count < range_count)
      return {partition_rows(partitioner, false)};
    row_partitioner_.order_rows(partitioner, make_span(encoded_.bytes), encoded_.count);
    std::vector<PartitionedBatch> batches;
    for (std::uint32_t range = 0; range < range_count; ++range) {
      const std::uint32_t first = partitioner->partition_count * range / range_count;
      const std::uint32_t end = partitioner->partition_count * (range + 1) / range_count;
      batches.push_back(row_partitioner_.gather_range(
          first, end, allocate_block(range, row_partitioner_.get_range_bytes(first, end))));
    }
    return batches;
  }

  std::span<char> load_rows(std::size_t size, std::uint64_t row_count) override {
    encoded_.bytes.reset(size);
    encoded_.count = row_count;
    return {encoded_.bytes.data(), size};
  }

  void visit_rows(std::uint64_t first_line, std::span<const std::uint32_t> columns,
                  const RowVisitor& visitor) const override {
    std::vector<Field> selected(columns.size());
    const auto select_fields = [&](auto&& fields) {
      for (std::size_t i = 0; i < columns.size(); ++i) selected[i] = fields.get_field(columns[i]);
    };
    const Dialect& dialect = spec_->dialect;
    for (RowCursor cursor(dialect, text_, index_, first_line); !cursor.is_done(); cursor.advance<false>()) {
      const IndexedFieldReader<false> fields = cursor.get_fields<false>();
      const Row row = cursor.get_row(fields);
      if (fields.has_single_byte_delimiter || !needs_scalar_tokenizer(dialect, row.text, fields.get_field_count())) {
        select_fields(fields);
      } else {
        select_fields(ScalarFieldReader(dialect, row.text));
      }
      visitor(row, cursor.is_single_line(), selected);
    }
  }

 private:
  std::shared_ptr<HostRowBlock> allocate_block(std::uint32_t range, std::uint64_t bytes) {
    while (slabs_.size() <= range) slabs_.emplace_back(options_.use_slabs);
    return slabs_[range].allocate(bytes);
  }

  Options options_;
  ConstPtr<ScanSpec> spec_;
  Buffer<char> bytes_;
  ByteSpan text_;
  StructuralIndex index_;
  EncodedRows encoded_;
  RowPartitioner row_partitioner_;
  std::vector<SlabAllocator> slabs_;  // one per range of partitions
};

}  // namespace

ScannedChunk get_scanned_chunk(ChunkScanner& scanner) { return dynamic_cast<CpuChunkScanner&>(scanner).get_chunk(); }
EncodedRows& get_encoded_rows(ChunkScanner& scanner) { return dynamic_cast<CpuChunkScanner&>(scanner).get_rows(); }

std::unique_ptr<HostScanner> make_chunk_scanner(const Options& options) {
  return std::make_unique<CpuChunkScanner>(options);
}

}  // namespace tenon::cpu
