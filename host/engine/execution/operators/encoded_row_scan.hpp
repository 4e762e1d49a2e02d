// Reads the rows that an upstream stage has encoded for this one. They need no parsing or validation: a chunk is a run
// of blocks, copied into a host scanner. Memory: one chunk per slot.
#pragma once

#include <functional>

#include "host/engine/execution/operators/scan_source.hpp"

namespace tenon {

class EncodedRowScan final : public ScanSource {
 public:
  /// Reads inputs [first, end) of the stage.
  EncodedRowScan(const StageContext& stage, std::uint32_t first, std::uint32_t end, std::uint64_t max_chunk_bytes);

  std::uint64_t get_chunk_count() const override { return chunks_.size(); }
  std::vector<PipelineStep> make_steps(ChunkConsumer consumer) override;
  std::uint64_t get_byte_count(WorkItem item) const override { return chunks_[item.index].rows.size; }
  std::uint64_t get_row_count(WorkItem item) const override { return chunks_[item.index].rows.row_count; }

 private:
  struct Chunk {
    const RandomAccessSource* source;
    EncodedBlock rows;
  };

  struct Slot {
    std::unique_ptr<HostScanner> scanner;
    bool held_long_row = false;
  };

  const ExecutionResources& resources_;
  std::uint64_t chunk_bytes_;
  std::vector<Chunk> chunks_;
  std::vector<Slot> slots_;
};

/// As sample_input. The ranges are the first `range_bytes` of evenly spaced blocks, or more if blocks are few.
void sample_encoded_rows(const InputRows& rows, std::uint64_t bytes, std::uint64_t range_bytes,
                         const std::function<void(EncodedRow, double)>& callback);

}  // namespace tenon
