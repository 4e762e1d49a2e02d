// How a job is executed: trees of stages, and what becomes of their rows. Immutable and serializable.
#pragma once

#include <optional>
#include <ranges>

#include "host/engine/plan/output_format.hpp"
#include "host/engine/plan/schema.hpp"
#include "host/engine/plan/stage_plan.hpp"
#include "host/engine/report.hpp"

namespace tenon {

/// The rows of a stage as a relation.
struct ResultPlan {
  ConstPtr<StagePlan> stage;
  Schema schema;  // over the stage's inputs; empty unless the stage is retained
  std::uint64_t limit = kNoLimit;
  bool has_null_padding = false;  // an input may be absent from a row
  bool has_header = false;
};

/// The rows of a stage as a file.
struct OutputPlan {
  ConstPtr<StagePlan> stage;
  std::vector<OutputColumn> outputs;
  std::vector<std::string> names;
  std::uint64_t limit = kNoLimit;
  OutputOptions options;
  OutputFormat format;
  bool writes_header = false;
  OutputSchema schema;
};

/// Where the count of each input's matched rows comes from.
enum class MatchCountSource : std::uint8_t {
  Stats,    // the statistics of partitions
  Bitmap,   // the rows that MatchTracking has marked
  AllRows,  // every row that was neither filtered nor rejected
};

struct PhysicalPlan {
  Device device = Device::Cpu;
  std::string device_reason;  // empty if there was no choice

  ResultPlan result;
  std::optional<OutputPlan> output;   // for ResultMode::Stream
  std::vector<OutputPlan> unmatched;  // per --unmatched file; they run after the result
  std::optional<OutputPlan> rejects;

  MatchCountSource match_count_source = MatchCountSource::Stats;
  std::vector<std::size_t> tracked_inputs;  // those that need a bitmap of matched rows
  bool counts_distinct_keys = false;
  bool shows_column_names = false;           // so the user sees which row was taken for a header
  ConstPtr<StagePlan> key_count_stage;       // counts the first input's distinct keys if no other stage sorts them
  std::vector<StagePlan> suggestion_stages;  // not executed: their keys are sampled for match suggestions
  std::vector<Message> warnings;
  std::vector<std::vector<ColumnFormat>> formats;  // per input, for the report
};

inline std::string_view get_device_name(Device device) {
  return device == Device::Cpu ? "cpu" : device == Device::Gpu ? "gpu" : "emulated gpu";
}

/// Marks the matched rows of job inputs, in a stage whose inputs have the same indexes.
inline MatchTracking make_row_id_tracking(const std::vector<std::size_t>& inputs) {
  return {{std::from_range, inputs | std::views::transform(make_row_id_output)}, inputs};
}

/// The stage that computes the join, aggregate or union below `stage`, or null.
inline ConstPtr<StagePlan> find_core_stage(ConstPtr<StagePlan> stage) {
  while (stage && !stage->is_core) stage = stage->inputs[0].upstream;
  return stage;
}

}  // namespace tenon
