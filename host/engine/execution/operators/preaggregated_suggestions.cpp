#include "host/engine/execution/operators/preaggregated_suggestions.hpp"

#include "host/engine/diagnostics/match_suggestions.hpp"
#include "host/engine/execution/operators/scan_source.hpp"
#include "host/engine/plan/kernel_specs.hpp"
#include "host/engine/plan/output_format.hpp"

namespace tenon {

void add_preaggregated_suggestions(const StageContext& stage) {
  constexpr std::uint64_t kMaxSampleBytes = 512 << 10;
  if (!stage.plan.suggests_from_inputs) return;
  // Each input's sampled keys are decoded to a table, which is then searched like a job's.
  StagePlan keys{.reduce = stage.plan.reduce};
  Tables tables;
  bool has_all_keys = true;
  for (std::uint32_t index = 0; index < keys.reduce.input_count; ++index) {
    const StageInput& input = stage.plan.inputs[index];
    const auto spool = std::make_shared<Spool>(stage.get_resources().spill_context);
    sample_input(stage, index, kMaxSampleBytes / keys.reduce.input_count, 128, [&](EncodedRow row, double weight) {
      spool->append(OutputFormat{}.format_row(decode_key(to_string_view(row.get_key()), "")));
      has_all_keys = has_all_keys && weight == 1;
    });
    const auto table = std::make_shared<Table>(Table{.columns = std::vector<std::string>(input.key.size())});
    table->files.emplace_back(make_trusted_file(input.key.size(), ',')).source = spool;
    tables.push_back(table);
    keys.inputs.push_back(
        {.source = SourceKind::Upstream, .input = index, .key = input.key, .row_id_input = input.row_id_input});
    for (std::uint32_t part = 0; part < input.key.size(); ++part) keys.inputs.back().key[part].part.column = part;
  }
  keys.layout = RowLayout(keys, ',');
  find_match_suggestions(keys, tables, has_all_keys, stage.execution.get_cancellation(), stage.stats);
}

}  // namespace tenon
