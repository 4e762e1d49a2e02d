#include "host/engine/execution/executor.hpp"

#include <algorithm>
#include <filesystem>

#include "host/engine/execution/operators/preaggregated_suggestions.hpp"
#include "host/engine/execution/operators/streaming_stage.hpp"
#include "host/engine/execution/output/encoded_row_sink.hpp"
#include "host/engine/plan/kernel_specs.hpp"

namespace tenon {
namespace {

std::shared_ptr<const Table> make_trusted_table(std::span<const std::shared_ptr<Spool>> spools,
                                                std::size_t column_count) {
  const auto table = std::make_shared<Table>();
  table->columns.resize(column_count);
  for (const std::shared_ptr<Spool>& spool : spools) {
    if (spool) table->files.emplace_back(make_trusted_file(column_count, ',')).source = spool;
  }
  return table;
}

class SpoolSink final : public EncodedRowSink {
 public:
  SpoolSink(const ExecutionResources& resources, const StagePlan& consumer, std::uint32_t index)
      : EncodedRowSink(resources, consumer, index),
        spool_(std::make_shared<Spool>(resources.spill_context)),
        spill_context_(*resources.spill_context) {}

  EncodedRowFile finish() { return {spool_, take_blocks()}; }

 private:
  void append(std::string_view bytes) override { spool_->append(bytes); }

  /// The rows are stored once here, and once more in the next stage's shuffle.
  void check_capacity(std::uint64_t row_count, std::uint64_t bytes) override {
    std::error_code error;
    const std::uint64_t available = std::filesystem::space(spill_context_.temp_dir, error).available;
    const std::uint64_t needed = saturating_multiply(bytes, 2);
    if (error || needed <= saturating_add(available, spill_context_.memory_limit)) return;
    throw Error(Status::Failed,
                Message("holding {} rows for the next step needs at least {} of temporary space, and {} has {}; "
                        "--temp-dir names another folder",
                        row_count, format_byte_size(needed), spill_context_.temp_dir, format_byte_size(available))
                    .with_suggested_option("--temp-dir"));
  }

  std::shared_ptr<Spool> spool_;
  const SpillContext& spill_context_;
};

}  // namespace

InputRows open_table_input(const StageInput& input, const JobStats& stats,
                           const std::shared_ptr<SpillContext>& spill_context) {
  if (input.source == SourceKind::Table) return {stats.get_tables()[*input.input]};
  std::vector<std::shared_ptr<Spool>> spools;
  if (input.source == SourceKind::EmptyRow) {
    spools.emplace_back(std::make_shared<Spool>(spill_context))->append("\n");
    return {make_trusted_table(spools, 1)};
  }
  TENON_ASSERT(input.source == SourceKind::Rejects);
  for (std::size_t i = 0; i < stats.get_tables().size(); ++i) spools.push_back(stats.get_scan_stats(i).rejects);
  return {make_trusted_table(spools, 4)};
}

StageContext Executor::open_inputs(const StagePlan& plan) {
  StageContext stage{context_, plan, stats_, {}, worker_};
  if (worker_ != nullptr) {
    stage.inputs = worker_->inputs;
    return stage;
  }
  for (const StageInput& input : plan.inputs) {
    if (input.source != SourceKind::Upstream) {
      stage.inputs.push_back(open_table_input(input, stats_, stage.get_resources().spill_context));
      if (input.skips_matched_rows) stage.inputs.back().skipped_lines = stats_.get_match_bitmap(*input.input);
      continue;
    }
    SpoolSink sink(stage.get_resources(), plan, static_cast<std::uint32_t>(stage.inputs.size()));
    const std::uint64_t row_count =
        run(input.upstream, input.outputs, sink.get_format(), {.sink = &sink, .end = input.max_upstream_rows});
    stage.inputs.push_back({.encoded = {sink.finish()}, .is_empty_upstream = row_count == 0});
  }
  add_preaggregated_suggestions(stage);
  return stage;
}

std::uint64_t Executor::run(const ConstPtr<StagePlan>& plan, std::span<const OutputColumn> outputs,
                            const OutputFormat& format, OutputRequest request) {
  request.program = compile_output_program(*plan, outputs, format);  // reports a usage error before any row is read
  const bool has_checks = plan->validate || (plan->max_row_count && worker_ == nullptr);
  if (plan->is_retained || (has_checks && request.sink != nullptr)) {
    const std::shared_ptr<const MaterializedStage> materialized = materialize(plan);
    if (request.sink == nullptr) return materialized->get_row_count();
    const std::uint64_t row_count = std::min(materialized->get_row_count(), request.end);
    request.sink->check_capacity(row_count, materialized->estimate_min_bytes(request.program, row_count));
    materialized->write(context_, request);
    return materialized->get_row_count();
  }
  StageContext stage = open_inputs(*plan);
  ResultWriter writer(context_, std::move(request));
  if (plan->strategy == StageStrategy::SortMerge) {
    reduce_partitions(stage, ShuffleOutput(stage, false), writer);
  } else {
    run_streaming_stage(stage, writer);
  }
  return writer.get_row_count();
}

std::shared_ptr<const MaterializedStage> Executor::materialize(const ConstPtr<StagePlan>& plan) {
  const auto found = std::ranges::find(retained_, plan, &MaterializedStage::get_plan);
  if (found != retained_.end()) return *found;
  StageContext stage = open_inputs(*plan);
  auto shuffle_output = std::make_shared<ShuffleOutput>(stage, true);
  auto materialized = std::make_shared<const MaterializedStage>(plan, stage, std::move(shuffle_output));
  if (plan->is_retained) retained_.push_back(materialized);
  return materialized;
}

}  // namespace tenon
