// What the coordinator of a cluster job sends to its tasks, and what they return.
#pragma once

#include <format>
#include <optional>

#include "host/engine/execution/stage_context.hpp"
#include "host/engine/plan/physical_plan.hpp"
#include "host/engine/plan/serialization.hpp"

namespace tenon::cluster {

/// Whole rows of one file of a stage input: text from `file.data_begin` to `end`, all of a converted file, or blocks of
/// encoded rows.
struct Split {
  std::uint32_t input = 0;
  TableFile file;
  std::string location;  // an absolute path or URI; empty for SourceKind::EmptyRow
  std::uint64_t end = 0;
  std::uint64_t line_limit = 0;  // the `line_base` of the next file
  std::uint64_t weight = 0;      // about its size in bytes
  bool converted = false;
  bool guessed = false;  // for an Align task: it starts with the row after the one that holds `file.data_begin`
  std::vector<EncodedBlock> blocks;
  std::vector<std::uint64_t> matched_lines;  // a bit per line of the file, from the word that has its first line
};

/// A serializable RangePartitioner. Each reduce task takes a range of its partitions.
struct PartitionBounds {
  std::vector<PartitionerNode> nodes;
  std::vector<std::uint64_t> bounds;
  std::vector<std::uint32_t> targets;
  std::string text;
  std::uint32_t partition_count = 1;
  std::uint32_t task_count = 1;
};

enum class TaskType : std::uint8_t {
  Align,  // find where a split's rows begin and end, and count its lines
  Map,    // send the encoded rows of its splits to the shuffle
  Count,  // count the stage's output for its splits, or for the rows that the shuffle brings
  Write,  // write that output to a file in the staging directory
};

/// A stage, identified by what reads its rows: the job's output, or else input `input` of `consumer`.
struct StageTarget {
  std::optional<OutputPlan> output;
  ConstPtr<StagePlan> consumer;
  std::uint32_t input = 0;

  const ConstPtr<StagePlan>& get_stage() const { return output ? output->stage : consumer->inputs[input].upstream; }
};

/// The same for all tasks of one round. It carries the plan, so no task plans or samples anything.
struct TaskDescriptor {
  std::string version;  // first, so that any version can read it
  std::string job;      // as a job file, for its resources and read options
  Tables tables;        // without their sources
  std::string staging_directory;
  std::vector<std::vector<NumberFormat>> aggregated_formats;  // per input, for find_total_rows
  std::size_t stage_number = 0;
  StageTarget target;
  TaskType type = TaskType::Align;
  PartitionBounds bounds;
};

struct SplitBounds {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t lines = 0;
};

struct TaskResult {
  std::uint32_t task = 0;
  std::optional<Message> error;  // one that a retry would repeat
  Status status = Status::Failed;
  SplitBounds bounds;

  std::string path;
  std::vector<EncodedBlock> blocks;  // of that file, unless it is a part of the job's output
  std::string match_log_path;
  std::uint64_t row_count = 0;
  std::uint64_t byte_count = 0;
  std::uint64_t spilled_bytes = 0;
  bool used_gpu = false;

  JobCounts counts;
  std::vector<std::string> rejects;            // per job input, as CSV
  std::vector<std::uint64_t> converted_bytes;  // per job input
  KeyStats key_stats;
};

inline std::string get_part_name(std::uint32_t task) { return std::format("part-r-{:05}", task); }

}  // namespace tenon::cluster
