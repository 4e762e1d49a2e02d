// Writes a stage's rows to a file, a directory of parts or standard output.
//
// The sink outlives an attempt to run the job. After a GPU has failed, the next attempt continues with the first row
// that is not written yet.
#pragma once

#include <atomic>
#include <optional>

#include "host/engine/execution/executor.hpp"
#include "host/engine/plan/physical_plan.hpp"
#include "host/io/output.hpp"

namespace tenon {

class FileSink final : private RowSink {
 public:
  /// Opens the output. With `outlives_reader`, a closed pipe ends the writing but not the job.
  FileSink(const OutputPlan& plan, const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancel,
           bool outlives_reader = false);

  /// Writes the rows that an earlier call has not written, and returns how many rows `plan` has.
  std::uint64_t write_rows(Executor& executor, const OutputPlan& plan);

  Output& get_output() { return *output_; }
  std::uint64_t get_byte_count() const { return byte_count_; }

 private:
  bool is_finished() const override { return is_closed_; }
  bool accepts_fragments() const override { return output_->accepts_fragments(); }
  void prepare_batch(OutputBatch& batch) const override;
  void write_batch(const OutputBatch& batch) override;
  std::optional<std::uint64_t> reserve_batch(const OutputBatch& batch) override;
  void write_batch_at(std::uint64_t offset, const OutputBatch& batch) const override;
  void check_capacity(std::uint64_t row_count, std::uint64_t bytes) override {
    output_->check_capacity(row_count, bytes);
  }

  /// Chooses how the current part is written and writes its preamble, unless that is done.
  void start_part();
  void write_bytes(std::string_view bytes);

  std::optional<std::string> blank_row_delimiter_;  // set if rows that would read as blank lines must be quoted
  std::string preamble_;                            // of each part
  std::unique_ptr<Output> output_;
  bool outlives_reader_;
  std::atomic<bool> is_closed_ = false;
  bool writes_in_parallel_ = false;
  PositionalOutput* positional_ = nullptr;  // of the current part, if it is written in parallel
  bool is_part_started_ = false;
  std::uint64_t part_index_ = 0;
  std::uint64_t row_count_ = 0;
  std::uint64_t byte_count_ = 0;
  std::uint64_t rows_before_part_ = 0;
  std::uint64_t bytes_before_part_ = 0;
  std::uint64_t sent_bytes_ = 0;  // more than byte_count_ if a GPU failed within a batch
};

}  // namespace tenon
