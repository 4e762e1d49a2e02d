// Formats the output rows of partitions in batches, and passes the batches to a sink in order.
//
// Each partition's first batch is formatted in parallel with other partitions. The rest of a large partition is divided
// among the threads by output row, which also spreads a hot key. Memory: at most two batches per slot.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "host/engine/execution/execution_context.hpp"
#include "host/engine/plan/output_column.hpp"

namespace tenon {

/// Whole output rows: in `text`, or in `device_text` if a GPU formatted them for a sink that accepts fragments.
struct OutputBatch {
  Buffer<char> text;
  std::unique_ptr<DeviceText> device_text;
  std::uint64_t max_fragment_bytes = 0;  // of device_text
  CancellationToken cancel;
  std::vector<std::uint64_t> prepared;  // what RowSink::prepare_batch leaves for RowSink::write_batch
  std::uint64_t row_count = 0;

  std::string_view view() const { return to_string_view(make_span(text)); }
  std::uint64_t size() const { return device_text ? device_text->size() : text.size(); }

  /// Calls `callback` with consecutive fragments of the text, wherever it is.
  void for_each_fragment(const std::function<void(std::string_view)>& callback) const;
};

class RowSink {
 public:
  virtual ~RowSink() = default;

  /// Whether it reads batches only through OutputBatch::for_each_fragment.
  virtual bool accepts_fragments() const { return false; }

  /// Called from any thread, before `write_batch`.
  virtual void prepare_batch(OutputBatch& /*batch*/) const {}

  /// Called in order, unless `reserve_batch` has taken the batch.
  virtual void write_batch(const OutputBatch& batch) = 0;

  /// Called in order. A sink that returns an offset gets the batch later through `write_batch_at`, from any thread.
  virtual std::optional<std::uint64_t> reserve_batch(const OutputBatch& /*batch*/) { return std::nullopt; }
  virtual void write_batch_at(std::uint64_t /*offset*/, const OutputBatch& /*batch*/) const {}

  /// Throws if that many more rows or bytes cannot be stored.
  virtual void check_capacity(std::uint64_t /*row_count*/, std::uint64_t /*bytes*/) {}

  /// Whether it needs no more rows. Thread-safe.
  virtual bool is_finished() const { return false; }
};

/// Sends rows [first, end) of a stage to `sink`. Without a sink, rows are only counted.
struct OutputRequest {
  RowSink* sink = nullptr;
  std::uint64_t first = 0;
  std::uint64_t end = kNoLimit;
  ConstPtr<OutputProgram> program;
  std::span<const std::string> names;  // of the columns, for error messages
};

class ResultWriter {
 public:
  /// Called in order with the fraction of an item's rows that has been written.
  using ProgressCallback = std::function<void(WorkItem, double)>;

  /// `first_row` is the index of the first row that it will be given.
  ResultWriter(const ExecutionContext& context, OutputRequest request, std::uint64_t first_row = 0);

  /// Takes the first `max_row_count` rows of `result`, which may be null. Must be called in order.
  void add_result(WorkItem item, std::shared_ptr<const PartitionResult> result, std::uint64_t max_row_count = kNoLimit);

  /// Appends the pipeline steps that follow `add_result`.
  void add_steps(std::vector<PipelineStep>& steps, ProgressCallback on_progress);

  /// Reports that `done` of `total` units of work are finished: when writing, as bytes of the result.
  void report_progress(double done, double total) const;

  std::uint64_t get_row_count() const { return row_count_; }
  std::uint64_t get_byte_count() const { return byte_count_; }

 private:
  /// Rows [begin, end) of a partition's result, of which `batch` holds the first.
  struct PendingOutput {
    std::shared_ptr<const PartitionResult> result;
    std::uint64_t first_row = 0;  // the index of the result's row 0 in the stage's output
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    OutputBatch batch;
    std::optional<std::uint64_t> reserved_offset;  // of a batch that is not stored yet
  };

  void format_batch(PendingOutput& pending) const;

  /// Passes the batch to the sink, or only reserves its range there. Must be called in order.
  void submit_batch(PendingOutput& pending);

  /// Stores the batch if it was reserved, and frees it. May be called from any thread.
  void flush_batch(PendingOutput& pending) const;

  void write_remaining_batches(PendingOutput& pending, const std::function<void(double)>& on_progress);

  const ExecutionContext& context_;
  OutputRequest request_;
  std::vector<PendingOutput> pending_;    // per slot
  std::vector<PendingOutput> remaining_;  // per slot of write_remaining_batches
  std::uint64_t row_count_;
  std::uint64_t byte_count_ = 0;
};

/// A likely lower bound on the size of rows [begin, end): their count times the shortest of 32 evenly spaced ones.
std::uint64_t estimate_min_bytes(const PartitionResult& result, const ConstPtr<OutputProgram>& program,
                                 std::uint64_t begin, std::uint64_t end);

}  // namespace tenon
