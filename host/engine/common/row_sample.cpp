#include "host/engine/common/row_sample.hpp"

#include <algorithm>

#include "host/engine/backend_factory.hpp"
#include "host/engine/plan/kernel_specs.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {

std::uint64_t estimate_row_bytes(const Table& table) {
  std::uint64_t bytes = 0;
  std::uint64_t line_count = 0;
  for (const TextSample& range : sample_text(table, 4096 + 64 * table.columns.size(), 1)) {
    bytes += range.text.size();
    line_count += static_cast<std::uint64_t>(std::ranges::count(range.text, range.text.contains('\n') ? '\n' : '\r'));
  }
  return line_count == 0 ? std::max<std::uint64_t>(bytes, 4096) : bytes / line_count;
}

RowSample::RowSample(const Table& table, std::uint64_t row_bytes, std::uint64_t bytes, std::uint64_t rows_per_range)
    : table_(&table) {
  const std::uint64_t range_count =
      std::max<std::uint64_t>(1, bytes / std::max<std::uint64_t>(512, row_bytes * rows_per_range));
  std::uint64_t sampled_bytes = 0;
  for (TextSample& sample : sample_text(table, bytes, range_count)) {
    const std::uint64_t size = sample.text.size();
    const bool holds_text = size <= std::clamp<std::uint64_t>(bytes, 4096, 1 << 20);
    ranges_.push_back({{sample.file, sample.offset, holds_text ? std::move(sample.text) : ""}, size});
    sampled_bytes += size;
  }
  if (const std::uint64_t table_bytes = table.get_data_size(); sampled_bytes != 0 && sampled_bytes < table_bytes)
    fraction_ = static_cast<double>(sampled_bytes) / static_cast<double>(table_bytes);
}

void RowSample::for_each_row(const StagePlan& stage, std::uint32_t index,
                             const std::function<void(EncodedRow)>& callback) const {
  const std::unique_ptr<HostScanner> scanner = make_host_scanner();
  const ConstPtr<RangePartitioner> single_partition = std::make_shared<RangePartitioner>();
  ConstPtr<ScanSpec> spec;
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const TextSample& range = ranges_[i].sample;
    const TableFile& file = table_->files[range.file];
    if (i == 0 || range.file != ranges_[i - 1].sample.file)
      spec = compile_scan_spec(stage, index, file, ~std::uint32_t{0});
    const std::span<char> buffer = scanner->get_buffer(ranges_[i].size);
    std::ranges::copy(range.text, buffer.begin());
    if (range.text.empty()) file.source->read(range.offset, buffer);
    scanner->find_rows(spec, {buffer.data(), buffer.size()}, true);
    scanner->encode_rows(1);
    const PartitionedBatch batch = scanner->partition_rows(single_partition, true);
    tenon::for_each_row({batch.block->get_host_data(), batch.offsets[1]}, callback);
  }
}

}  // namespace tenon
