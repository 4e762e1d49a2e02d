#include "host/engine/execution/output/result_writer.hpp"

namespace tenon {
namespace {

/// The minimum output row count of a partition for which the sink first checks its capacity.
constexpr std::uint64_t kCapacityCheckMinRows = 1 << 20;

std::string_view get_aggregate_name(const WriteError& error, const OutputRequest& request) {
  const OutputProgram& program = *request.program;
  const auto* instruction = std::ranges::find(program.instructions, error.column, &OutputInstruction::column);
  return to_string_view(program.text[program.operands[instruction->operands.begin].name]);
}

/// The rows of an intermediate stage have no column names, and their index means nothing to the user.
Error make_sum_error(const WriteError& error, const OutputRequest& request, std::uint64_t row_index) {
  if (!request.names.empty()) {
    return {Status::Failed, Message("the sum in column {} of result row {} needs more than 76 digits",
                                    quote_value(request.names[error.column]), row_index + 1)};
  }
  return {Status::Failed,
          Message("a sum in column {} needs more than 76 digits", quote_value(get_aggregate_name(error, request)))};
}

Error make_write_error(const WriteError& error, const OutputRequest& request, std::uint64_t row_index) {
  if (error.kind == WriteError::Kind::SumTooLong) return make_sum_error(error, request, row_index);
  if (error.kind == WriteError::Kind::MixedCurrencies) {
    return {Status::Failed, Message("the aggregate {} combines amounts in two currencies; group by the currency too",
                                    quote_value(get_aggregate_name(error, request)))};
  }
  const std::string column =
      error.column < request.names.size() ? quote_value(request.names[error.column]) : std::to_string(error.column + 1);
  return {Status::Failed, Message("column {} of result row {} holds a tab, the delimiter or a line end, which --format "
                                  "hadoop cannot write; --format tsv quotes such cells",
                                  column, row_index + 1)
                              .with_suggested_option("--format")};
}

}  // namespace

void OutputBatch::for_each_fragment(const std::function<void(std::string_view)>& callback) const {
  if (!device_text) return callback(view());
  device_text->for_each_fragment(max_fragment_bytes, [&](std::string_view fragment) {
    cancel.throw_if_cancelled();
    callback(fragment);
  });
}

std::uint64_t estimate_min_bytes(const PartitionResult& result, const ConstPtr<OutputProgram>& program,
                                 std::uint64_t begin, std::uint64_t end) {
  constexpr std::uint64_t kSampleCount = 32;
  Buffer<char> text;
  std::uint64_t min_bytes = kCountSaturated;
  for (std::uint64_t sample = 0; sample < kSampleCount && begin < end; ++sample) {
    const std::uint64_t row =
        begin + static_cast<std::uint64_t>(UInt128{end - begin - 1} * sample / (kSampleCount - 1));
    text.reset(0);
    result.write(program, row, row + 1, 1, text);
    min_bytes = std::min<std::uint64_t>(min_bytes, text.size());
  }
  return saturating_multiply(min_bytes, end - begin);
}

ResultWriter::ResultWriter(const ExecutionContext& context, OutputRequest request, std::uint64_t first_row)
    : context_(context),
      request_(std::move(request)),
      pending_(context.get_resources().sizes.workers),
      remaining_(pending_.size()),
      row_count_(first_row) {}

void ResultWriter::add_result(WorkItem item, std::shared_ptr<const PartitionResult> result,
                              std::uint64_t max_row_count) {
  PendingOutput& pending = pending_[item.slot];
  pending.first_row = row_count_;
  row_count_ = saturating_add(row_count_, result ? std::min(result->get_stats().output_row_count, max_row_count) : 0);
  if (row_count_ == kCountSaturated)
    throw Error(Status::Failed, Message("the result has too many rows to count: 2^63 or more"));
  const auto get_local_row = [&](std::uint64_t row_index) {
    return std::clamp(row_index, pending.first_row, row_count_) - pending.first_row;
  };
  pending.end = request_.sink == nullptr || request_.sink->is_finished() ? 0 : get_local_row(request_.end);
  pending.begin = std::min(get_local_row(request_.first), pending.end);
  pending.result = std::move(result);
}

void ResultWriter::format_batch(PendingOutput& pending) const {
  OutputBatch& batch = pending.batch;
  batch.text.reset(0);
  batch.row_count = 0;
  if (pending.begin == pending.end) return;
  const Backend::Sizes& sizes = context_.get_resources().sizes;
  batch.max_fragment_bytes = sizes.chunk_bytes;
  batch.cancel = context_.get_cancellation();
  const std::optional<WriteResult> on_device =
      request_.sink->accepts_fragments()
          ? pending.result->write_on_device(request_.program, pending.begin, pending.end,
                                            sizes.device_output_batch_bytes, batch.device_text)
          : std::nullopt;
  const WriteResult written = on_device ? *on_device
                                        : pending.result->write(request_.program, pending.begin, pending.end,
                                                                sizes.output_batch_bytes, batch.text);
  if (written.error.kind != WriteError::Kind::None) {
    throw make_write_error(written.error, request_, pending.first_row + pending.begin + written.row_count);
  }
  batch.row_count = written.row_count;
  request_.sink->prepare_batch(batch);
}

void ResultWriter::submit_batch(PendingOutput& pending) {
  if (pending.batch.row_count == 0) return;
  pending.reserved_offset = request_.sink->reserve_batch(pending.batch);
  if (!pending.reserved_offset) request_.sink->write_batch(pending.batch);
  byte_count_ += pending.batch.size();
  pending.begin += pending.batch.row_count;
}

void ResultWriter::flush_batch(PendingOutput& pending) const {
  OutputBatch& batch = pending.batch;
  if (const std::optional<std::uint64_t> offset = std::exchange(pending.reserved_offset, {}))
    request_.sink->write_batch_at(*offset, batch);
  batch.device_text.reset();
  if (batch.text.size() > 2 * context_.get_resources().sizes.output_batch_bytes + (1 << 20)) batch.text = {};
}

void ResultWriter::write_remaining_batches(PendingOutput& pending, const std::function<void(double)>& on_progress) {
  const std::uint64_t rows = pending.end - pending.begin;
  if (rows >= kCapacityCheckMinRows)
    request_.sink->check_capacity(rows,
                                  estimate_min_bytes(*pending.result, request_.program, pending.begin, pending.end));
  flush_batch(pending);
  const std::uint64_t rows_per_part = pending.batch.row_count - pending.batch.row_count / 4;
  const auto format_part = [&](WorkItem item) {
    PendingOutput& part = remaining_[item.slot];
    part.result = pending.result;
    part.first_row = pending.first_row;
    part.begin = pending.begin + item.index * rows_per_part;
    part.end = std::min(part.begin + rows_per_part, pending.end);
    format_batch(part);
  };
  const auto submit_part = [&](WorkItem item) {
    PendingOutput& part = remaining_[item.slot];
    for (submit_batch(part); part.begin != part.end; submit_batch(part)) {
      flush_batch(part);
      context_.get_cancellation().throw_if_cancelled();
      format_batch(part);
    }
    part.result.reset();
    on_progress(static_cast<double>(part.end) / static_cast<double>(pending.end));
  };
  struct SinkFinished {};
  try {
    context_.run_pipeline((rows + rows_per_part - 1) / rows_per_part,
                          {{PipelineStep::Parallel, format_part},
                           {PipelineStep::Ordered,
                            [&](WorkItem item) {
                              submit_part(item);
                              if (request_.sink->is_finished()) throw SinkFinished{};
                            }},
                           {PipelineStep::Parallel, [&](WorkItem item) { flush_batch(remaining_[item.slot]); }}});
  } catch (const SinkFinished&) {
    remaining_ = std::vector<PendingOutput>(remaining_.size());
  }
}

void ResultWriter::report_progress(double done, double total) const {
  if (request_.sink == nullptr)
    return context_.report_progress("counting", static_cast<std::uint64_t>(done), static_cast<std::uint64_t>(total));
  if (done <= 0) return;
  const std::uint64_t written = std::max<std::uint64_t>(byte_count_, 1000);
  const double expected = static_cast<double>(written) * std::max(total / done, 1.0);
  context_.report_progress("writing", written, static_cast<std::uint64_t>(std::min(expected, 0x1p62)));
}

void ResultWriter::add_steps(std::vector<PipelineStep>& steps, ProgressCallback on_progress) {
  steps.push_back({PipelineStep::Parallel, [this](WorkItem item) {
                     PendingOutput& pending = pending_[item.slot];
                     format_batch(pending);
                     if (pending.begin + pending.batch.row_count == pending.end) pending.result.reset();
                   }});
  steps.push_back({PipelineStep::Ordered, [this, on_progress = std::move(on_progress)](WorkItem item) {
                     PendingOutput& pending = pending_[item.slot];
                     submit_batch(pending);
                     if (pending.begin != pending.end)
                       write_remaining_batches(pending, [&](double done) { on_progress(item, done); });
                     pending.result.reset();
                     on_progress(item, 1);
                   }});
  steps.push_back({PipelineStep::Parallel, [this](WorkItem item) { flush_batch(pending_[item.slot]); }});
}

}  // namespace tenon
