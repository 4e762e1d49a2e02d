#include "host/engine/execution/operators/scan_source.hpp"

#include <algorithm>

#include "host/engine/common/row_sample.hpp"
#include "host/engine/execution/operators/encoded_row_scan.hpp"
#include "host/engine/execution/operators/table_scan.hpp"

namespace tenon {

StageScan::StageScan(const StageContext& stage, std::uint32_t first, std::uint32_t end, std::uint64_t max_chunk_bytes)
    : context_(stage.execution), chunks_(context_.get_slot_count()) {
  for (std::uint32_t run_end = first; first < end; first = run_end) {
    const bool is_table = stage.inputs[first].table != nullptr;
    for (; run_end < end && (stage.inputs[run_end].table != nullptr) == is_table; ++run_end)
      byte_count_ += stage.inputs[run_end].get_byte_count();
    if (is_table) {
      sources_.push_back(std::make_unique<TableScan>(stage, first, run_end, max_chunk_bytes));
    } else {
      sources_.push_back(std::make_unique<EncodedRowScan>(stage, first, run_end, max_chunk_bytes));
    }
    chunk_count_ += sources_.back()->get_chunk_count();
  }
}

void StageScan::run(const ChunkConsumer& consumer, const std::vector<PipelineStep>& later_steps,
                    bool reports_progress) {
  std::uint64_t scanned_bytes = 0;
  for (std::unique_ptr<ScanSource>& source : sources_) {
    std::vector<PipelineStep> steps = source->make_steps(consumer);
    steps.push_back({PipelineStep::Ordered, [&](WorkItem item) {
                       chunks_[item.slot] = {scanned_bytes, source->get_byte_count(item)};
                       scanned_bytes += chunks_[item.slot].size;
                       row_count_ += source->get_row_count(item);
                       if (reports_progress) context_.report_progress("reading", scanned_bytes, byte_count_);
                     }});
    steps.append_range(later_steps);
    context_.run_pipeline(source->get_chunk_count(), steps);
    source.reset();
  }
}

std::uint64_t estimate_input_row_bytes(const InputRows& rows) {
  if (rows.table) return estimate_row_bytes(*rows.table);
  std::uint64_t row_count = 0;
  for (const EncodedRowFile& file : rows.encoded) {
    for (const EncodedBlock& block : file.blocks) row_count += block.row_count;
  }
  return rows.get_byte_count() / std::max<std::uint64_t>(row_count, 1);
}

void sample_input(const StageContext& stage, std::uint32_t index, std::uint64_t bytes, std::uint64_t rows_per_range,
                  const std::function<void(EncodedRow, double)>& callback) {
  const InputRows& rows = stage.inputs[index];
  if (!rows.table) return sample_encoded_rows(rows, bytes, rows_per_range * estimate_input_row_bytes(rows), callback);
  const RowSample sample(*rows.table, estimate_row_bytes(*rows.table), bytes, rows_per_range);
  sample.for_each_row(stage.plan, index, [&](EncodedRow row) { callback(row, 1 / sample.get_fraction()); });
}

}  // namespace tenon
