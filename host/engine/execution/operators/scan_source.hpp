// How operators read a stage's inputs, whatever their form.
//
// A ScanSource delivers the rows of some inputs as a sequence of chunks, each encoded in the stage's layout and held by
// a ChunkScanner. TableScan does that for delimited text, and EncodedRowScan for the output of another stage.
#pragma once

#include <functional>

#include "host/engine/execution/stage_context.hpp"

namespace tenon {

/// Offsets within a chunk's text have 32 bits. Only a row joined from many long ones can come near this.
inline constexpr std::uint64_t kMaxChunkTextBytes = std::uint64_t{1} << 30;

/// Called from any thread with each chunk's scanner, which is null if the chunk has no usable rows.
using ChunkConsumer = std::function<void(WorkItem, ChunkScanner*)>;

class ScanSource {
 public:
  virtual ~ScanSource() = default;

  virtual std::uint64_t get_chunk_count() const = 0;

  /// The pipeline steps that read a chunk and pass it to `consumer`. The last throws at the chunk's first invalid row.
  virtual std::vector<PipelineStep> make_steps(ChunkConsumer consumer) = 0;

  /// The input bytes and rows of a chunk that has passed those steps.
  virtual std::uint64_t get_byte_count(WorkItem item) const = 0;
  virtual std::uint64_t get_row_count(WorkItem item) const = 0;
};

/// Scans a range of a stage's inputs in order, with one source for each run of inputs of the same form.
class StageScan {
 public:
  StageScan(const StageContext& stage, std::uint32_t first, std::uint32_t end,
            std::uint64_t max_chunk_bytes = kNoLimit);

  std::uint64_t get_chunk_count() const { return chunk_count_; }
  std::uint64_t get_byte_count() const { return byte_count_; }
  std::uint64_t get_row_count() const { return row_count_; }

  /// Passes each chunk to `consumer` and then through `later_steps`. WorkItem::index restarts with each source.
  void run(const ChunkConsumer& consumer, const std::vector<PipelineStep>& later_steps, bool reports_progress);

  /// For `later_steps`: the input bytes before a chunk, plus `fraction` of its own.
  double get_position(WorkItem item, double fraction) const {
    return static_cast<double>(chunks_[item.slot].offset) + fraction * static_cast<double>(chunks_[item.slot].size);
  }

 private:
  const ExecutionContext& context_;
  std::vector<std::unique_ptr<ScanSource>> sources_;
  std::vector<EncodedBlock> chunks_;  // per slot
  std::uint64_t chunk_count_ = 0;
  std::uint64_t byte_count_ = 0;
  std::uint64_t row_count_ = 0;
};

/// The mean size of an input's rows as they are stored.
std::uint64_t estimate_input_row_bytes(const InputRows& rows);

/// Calls `callback` with the encoded rows of about `bytes` of an input, taken in evenly spaced ranges of about
/// `rows_per_range` rows, and with the number of input rows that each stands for.
void sample_input(const StageContext& stage, std::uint32_t index, std::uint64_t bytes, std::uint64_t rows_per_range,
                  const std::function<void(EncodedRow, double)>& callback);

}  // namespace tenon
