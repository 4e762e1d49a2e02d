#include "host/engine/execution/operators/encoded_row_scan.hpp"

#include <algorithm>

#include "host/engine/backend_factory.hpp"
#include "host/engine/execution/shuffle/shuffle_buffer.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {

EncodedRowScan::EncodedRowScan(const StageContext& stage, std::uint32_t first, std::uint32_t end,
                               std::uint64_t max_chunk_bytes)
    : resources_(stage.get_resources()),
      chunk_bytes_(std::min(resources_.sizes.chunk_bytes, max_chunk_bytes)),
      slots_(stage.execution.get_slot_count()) {
  for (const InputRows& input : std::span(stage.inputs).subspan(first, end - first)) {
    for (const EncodedRowFile& file : input.encoded) {
      for (const EncodedBlock& block : file.blocks) {
        if (&block == file.blocks.data() || chunks_.back().rows.size + block.size > chunk_bytes_)
          chunks_.push_back({file.source.get(), {block.offset}});
        chunks_.back().rows.size += block.size;
        chunks_.back().rows.row_count += block.row_count;
        // Every later step holds a long row whole too.
        if (block.size > 2 * chunk_bytes_)
          resources_.memory_manager->limit_concurrency(resources_.count_affordable_chunks(block.size));
      }
    }
  }
}

std::vector<PipelineStep> EncodedRowScan::make_steps(ChunkConsumer consumer) {
  return {{PipelineStep::Parallel, [this, consumer = std::move(consumer)](WorkItem item) {
             const auto& [source, rows] = chunks_[item.index];
             Slot& slot = slots_[item.slot];
             // A scanner that has grown for a long row is replaced, or in time every slot would hold as much.
             if (std::exchange(slot.held_long_row, rows.size > 2 * chunk_bytes_ + (1 << 20)) || !slot.scanner)
               slot.scanner = make_host_scanner(resources_.uses_slabs);
             source->read(rows.offset, slot.scanner->load_rows(rows.size, rows.row_count));
             consumer(item, slot.scanner.get());
           }}};
}

void sample_encoded_rows(const InputRows& rows, std::uint64_t bytes, std::uint64_t range_bytes,
                         const std::function<void(EncodedRow, double)>& callback) {
  const double fraction =
      static_cast<double>(bytes) / static_cast<double>(std::max<std::uint64_t>(rows.get_byte_count(), 1));
  Buffer<char> buffer;
  double byte_allowance = 0;                // earned by the blocks so far, and not yet sampled
  std::uint64_t represented_row_count = 0;  // of the blocks since the last range
  for (const EncodedRowFile& file : rows.encoded) {
    for (const EncodedBlock& block : file.blocks) {
      byte_allowance += fraction * static_cast<double>(block.size);
      represented_row_count += block.row_count;
      if (byte_allowance < static_cast<double>(std::min(range_bytes, block.size)) && &block != &file.blocks.back())
        continue;
      // Twice the mean row size almost always holds a whole row.
      const std::uint64_t min_size = 2 * block.size / block.row_count;
      buffer.reset(std::min(block.size, std::max(static_cast<std::uint64_t>(std::max(byte_allowance, 0.0)), min_size)));
      file.source->read(block.offset, buffer);
      byte_allowance -= static_cast<double>(buffer.size());
      std::uint64_t row_count = 0;
      const ByteSpan sample = get_whole_rows(make_span(buffer), row_count);
      if (row_count == 0) continue;
      const double weight =
          static_cast<double>(std::exchange(represented_row_count, 0)) / static_cast<double>(row_count);
      for_each_row(sample, [&](EncodedRow row) { callback(row, weight); });
    }
  }
}

}  // namespace tenon
