#include "host/engine/execution/output/file_sink.hpp"

#include <algorithm>

#include "host/io/formats/blank_rows.hpp"

namespace tenon {

FileSink::FileSink(const OutputPlan& plan, const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancel,
                   bool outlives_reader)
    : outlives_reader_(outlives_reader) {
  const EscapeStyle style = plan.format.style;
  if (style == EscapeStyle::Delimited || style == EscapeStyle::Excel) blank_row_delimiter_ = plan.format.delimiter;
  if (style == EscapeStyle::Excel) preamble_ = "\xEF\xBB\xBF";
  if (plan.writes_header) preamble_ += plan.format.format_row(plan.names);

  output_ = open_output(plan.options, plan.schema, plan.writes_header, spill_context, cancel);
}

void FileSink::write_bytes(std::string_view bytes) {
  try {
    if (!is_closed_ && !bytes.empty()) output_->write(bytes);
  } catch (const ReaderClosed&) {
    is_closed_ = true;
    if (!outlives_reader_) throw;
  }
}

void FileSink::start_part() {
  if (std::exchange(is_part_started_, true)) return;
  rows_before_part_ = row_count_;
  bytes_before_part_ = std::exchange(byte_count_, byte_count_ + preamble_.size());
  positional_ = writes_in_parallel_ ? output_->get_positional() : nullptr;
  if (positional_ == nullptr) return write_bytes(preamble_);
  positional_->extend(preamble_.size());
  positional_->write_at(0, preamble_);
}

void FileSink::prepare_batch(OutputBatch& batch) const {
  if (blank_row_delimiter_) io::quote_blank_rows(batch.text, *blank_row_delimiter_);
}

void FileSink::write_batch(const OutputBatch& batch) {
  std::uint64_t position = byte_count_;
  batch.for_each_fragment([&](std::string_view fragment) {
    write_bytes(fragment.substr(std::clamp(sent_bytes_, position, position + fragment.size()) - position));
    sent_bytes_ = std::max(sent_bytes_, position += fragment.size());
  });
  row_count_ += batch.row_count;
  byte_count_ = position;
}

std::optional<std::uint64_t> FileSink::reserve_batch(const OutputBatch& batch) {
  start_part();
  if (positional_ == nullptr) return std::nullopt;
  const std::uint64_t offset = byte_count_ - bytes_before_part_;
  positional_->extend(offset + batch.size());
  row_count_ += batch.row_count;
  byte_count_ += batch.size();
  return offset;
}

void FileSink::write_batch_at(std::uint64_t offset, const OutputBatch& batch) const {
  batch.for_each_fragment([&](std::string_view fragment) {
    positional_->write_at(std::exchange(offset, offset + fragment.size()), fragment);
  });
}

std::uint64_t FileSink::write_rows(Executor& executor, const OutputPlan& plan) {
  // Two CPU threads stay busy while one of them writes, and sequential writes cost less.
  const ExecutionResources& resources = executor.get_context().get_resources();
  writes_in_parallel_ = resources.thread_count > 2 || resources.device != Device::Cpu;
  if (is_part_started_ && positional_ != nullptr) {
    // An attempt that failed may have left reserved ranges unwritten, so the part is written again.
    row_count_ = rows_before_part_;
    byte_count_ = bytes_before_part_ + preamble_.size();
  }
  const std::uint64_t part_count = plan.options.parts.value_or(1);
  OutputRequest request{.sink = this, .first = row_count_, .end = plan.limit, .names = plan.names};
  if (part_count == 1) {
    const std::uint64_t row_count = executor.run(plan.stage, plan.outputs, plan.format, request);
    start_part();
    return std::min(row_count, plan.limit);
  }
  request.program = compile_output_program(*plan.stage, plan.outputs, plan.format);
  const std::shared_ptr<const MaterializedStage> stage = executor.materialize(plan.stage);
  const std::uint64_t row_count = std::min(stage->get_row_count(), plan.limit);
  check_capacity(row_count / part_count, stage->estimate_min_bytes(request.program, row_count));
  for (;; ++part_index_, is_part_started_ = false) {
    request.first = row_count_;
    request.end = static_cast<std::uint64_t>((UInt128{row_count} * (part_index_ + 1) + part_count - 1) / part_count);
    stage->write(executor.get_context(), request);
    start_part();
    if (part_index_ + 1 == part_count) return row_count;
    output_->start_next_part();
  }
}

}  // namespace tenon
