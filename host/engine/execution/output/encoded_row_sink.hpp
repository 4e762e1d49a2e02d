// Passes a stage's output to the next stage as encoded rows.
//
// Each output batch is encoded with the consumer's key, filters and layout by the thread that has just formatted it, so
// its text is never stored. Rows that the consumer's filters or its Top-N limit exclude are dropped here. Memory: one
// host scanner per thread, and 24 bytes per block of 64 KiB.
#pragma once

#include <mutex>
#include <optional>

#include "host/engine/execution/operators/top_n_filter.hpp"
#include "host/engine/execution/output/result_writer.hpp"
#include "host/engine/execution/stage_context.hpp"
#include "host/engine/plan/output_format.hpp"

namespace tenon {

class EncodedRowSink : public RowSink {
 public:
  /// For input `index` of `consumer`.
  EncodedRowSink(const ExecutionResources& resources, const StagePlan& consumer, std::uint32_t index);

  /// The format in which batches must arrive.
  const OutputFormat& get_format() const { return format_; }

  /// Describes all bytes that were appended.
  std::vector<EncodedBlock> take_blocks() { return std::move(blocks_); }

 private:
  /// Stores the next encoded rows.
  virtual void append(std::string_view bytes) = 0;

  void prepare_batch(OutputBatch& batch) const final;
  void write_batch(const OutputBatch& batch) final;

  OutputFormat format_;
  ConstPtr<ScanSpec> spec_;
  ConstPtr<RangePartitioner> single_partition_ = std::make_shared<RangePartitioner>();
  std::uint64_t block_bytes_;
  mutable std::optional<TopNFilter> top_n_;
  mutable std::mutex mutex_;
  mutable std::vector<std::pair<std::unique_ptr<HostScanner>, Buffer<char>>> idle_encoders_;
  std::vector<EncodedBlock> blocks_;
};

}  // namespace tenon
