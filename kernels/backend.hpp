// The interface between the engine and a device. The engine calls a back end from several threads, per chunk of text
// and per partition of encoded rows. Scheduling, spilling and error messages stay in the engine.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/common/buffer.hpp"
#include "kernels/common/device_counters.hpp"
#include "kernels/common/row_block.hpp"
#include "kernels/core/aggregate/accumulator.hpp"
#include "kernels/core/output/output_program.hpp"
#include "kernels/core/row/range_partitioner.hpp"

namespace tenon {

/// The GPU is absent, has failed or is out of memory.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A specification that owns the host arrays behind its spans, each followed by kPadding bytes. A back end that copies
/// one to a device may keep the pointer as a cache key.
template <class Spec>
using ConstPtr = std::shared_ptr<const Spec>;

/// The encoded rows of one chunk, by partition and within that in file order.
struct PartitionedBatch {
  std::shared_ptr<const RowBlock> block;
  std::vector<std::uint64_t> offsets;     // where each partition starts, and the last one ends
  std::vector<std::uint32_t> row_counts;  // per partition
  std::size_t first_partition = 0;        // the partition that these start at

  /// Returns the size of its encoded rows and its arrays.
  std::uint64_t get_memory_bytes() const {
    return offsets.back() + row_counts.size() * (sizeof(std::uint64_t) + sizeof(std::uint32_t));
  }
};

struct ScanResult {
  std::size_t consumed_bytes = 0;  // the bytes of whole rows; the rest of the text belongs to an unfinished row
  std::uint64_t line_count = 0;    // the line ends among them
};

struct FlaggedRow {
  std::uint32_t begin = 0;  // in the scanned text, without the line end
  std::uint32_t size = 0;
  std::uint64_t line = 0;
  RowIssueMask issues = 0;
};

/// If a chunk has a fatal issue, only the earliest row with one is guaranteed to be recorded.
struct ChunkDiagnostics {
  std::uint64_t row_count = 0;  // blank ones too
  std::array<std::uint64_t, kRowIssueCount> counts{};
  std::array<FlaggedRow, kRowIssueCount> first_rows{};  // where counts is not 0, except of filtered rows
  std::vector<FlaggedRow> rejects;                      // in file order

  void add(const FlaggedRow& row) {
    for (RowIssueMask rest = row.issues; rest != 0; rest &= rest - 1) {
      const auto issue = static_cast<std::size_t>(__builtin_ctz(rest));
      if (counts[issue]++ == 0 || row.line < first_rows[issue].line) first_rows[issue] = row;
    }
    if ((row.issues & kRejectIssueMask) != 0) rejects.push_back(row);
  }
};

/// Processes one chunk at a time: get_buffer, find_rows (repeated if the start was misjudged), encode_rows,
/// partition_rows.
class ChunkScanner {
 public:
  virtual ~ChunkScanner() = default;

  /// Host memory for the chunk's text, with kPadding bytes after it. What it held is lost.
  virtual std::span<char> get_buffer(std::size_t size) = 0;

  /// Finds the rows of `text`, a part of the buffer that starts at a row. A CR at its end is a line end. With `last`,
  /// text after the last line end is a row too, unless it ends inside quotes.
  virtual ScanResult find_rows(const ConstPtr<ScanSpec>& spec, ByteSpan text, bool last) = 0;

  /// Validates and filters the rows that were found, the first of which is on `first_line`, and encodes those that
  /// pass.
  virtual ChunkDiagnostics encode_rows(std::uint64_t first_line) = 0;

  /// With `transient`, the batch need last only until this scanner is used again.
  virtual PartitionedBatch partition_rows(const ConstPtr<RangePartitioner>& partitioner, bool transient) = 0;

  /// The same in a batch for each of up to `range_count` ranges of partitions, whose memory can be freed range by
  /// range.
  virtual std::vector<PartitionedBatch> partition_rows_by_range(const ConstPtr<RangePartitioner>& partitioner,
                                                                std::uint32_t /*bands*/) {
    return {partition_rows(partitioner, false)};
  }
};

/// A scanner on the host, whatever the job's device: for samples, re-partitioning and the rows between stages. Its
/// find_rows accepts any text that has kPadding bytes after it, not only its own buffer.
class HostScanner : public ChunkScanner {
 public:
  /// Receives a row, whether it has only one line, and the requested fields.
  using RowVisitor = std::function<void(const Row&, bool, std::span<const Field>)>;

  /// Discards the encoded rows, and returns `size` bytes that the caller fills with `row_count` encoded rows for
  /// partition_rows.
  virtual std::span<char> load_rows(std::size_t size, std::uint64_t row_count) = 0;

  /// Calls `visitor` with each row that find_rows found, without validating it, and with its fields at `columns`.
  virtual void visit_rows(std::uint64_t first_line, std::span<const std::uint32_t> columns,
                          const RowVisitor& visitor) const = 0;
};

inline constexpr std::size_t kMaxHotKeys = 10;

/// A description of one key group, in host memory.
struct KeyGroupInfo {
  struct Input {
    std::uint32_t input = 0;
    std::uint64_t count = 0;
    std::vector<Buffer<char>> encoded_rows;  // copies of its first two
  };
  std::string key;
  std::uint64_t output_row_count = 0;
  std::vector<Input> inputs;
};

/// The counts of one partition under one ReduceSpec. Key groups are identified by their index.
struct PartitionStats {
  struct Input {
    std::uint64_t matched = 0;   // by count_matched_rows; in an as-of join, the rows that have or are a match
    std::uint64_t distinct = 0;  // its runs whose key is not null
    std::optional<std::uint64_t> repeated;  // the first matchable key group in which it has several rows
  };
  struct HotGroup {
    std::uint64_t group = 0;
    std::uint64_t output_row_count = 0;
  };
  std::uint64_t output_row_count = 0;  // saturates at kCountSaturated
  std::vector<Input> inputs;           // ReduceSpec::input_count of them

  // For joins other than as-of: key groups with more than one joined row. Ties go to the first.
  std::vector<HotGroup> hot_groups;  // the kMaxHotKeys largest, the largest first
  std::optional<HotGroup> worst_many_to_many;
  std::uint64_t many_to_many_keys = 0;
};

struct WriteResult {
  std::uint64_t row_count = 0;  // at least one, unless the first has an error
  WriteError error;             // of the row after them
};

/// Output text that stays in device memory until it is read. One thread uses it at a time.
class DeviceText {
 public:
  virtual ~DeviceText() = default;
  virtual std::uint64_t size() const = 0;

  /// Calls `callback` with consecutive fragments of at most `max_bytes`, in pinned memory. They may end inside a row.
  virtual void for_each_fragment(std::uint64_t max_bytes, const std::function<void(std::string_view)>& callback) = 0;
};

/// A partition's output rows, counted and not made. Any thread may call it.
class PartitionResult {
 public:
  virtual ~PartitionResult() = default;
  virtual const PartitionStats& get_stats() const = 0;
  virtual KeyGroupInfo get_key_group_info(std::uint64_t group) const = 0;

  /// A hint that most of its rows are about to be written, long after they were sorted.
  virtual void prefetch_rows() const {}

  /// Appends rows from `begin` towards `end`. It may stop once it has added `bytes`, and must not add many times that.
  virtual WriteResult write(const ConstPtr<OutputProgram>& program, std::uint64_t begin, std::uint64_t end,
                            std::uint64_t bytes, Buffer<char>& out) const = 0;

  /// As `write`, but leaves the text on the device. Returns nothing, and does nothing, if the rows are on the host,
  /// or if a row may consist of white space and delimiters only, since the host quotes such rows.
  virtual std::optional<WriteResult> write_on_device(const ConstPtr<OutputProgram>& /*program*/,
                                                     std::uint64_t /*begin*/, std::uint64_t /*end*/,
                                                     std::uint64_t /*bytes*/,
                                                     std::unique_ptr<DeviceText>& /*out*/) const {
    return std::nullopt;
  }
};

/// Its results keep it alive.
class SortedPartition {
 public:
  virtual ~SortedPartition() = default;
  virtual std::shared_ptr<const PartitionResult> reduce(const ConstPtr<ReduceSpec>& spec) const = 0;
};

/// The right row that a left row of an as-of join matches.
struct AsofMatch {
  EncodedRow row{};               // a copy of the right row; null if there is no match
  std::uint64_t right_index = 0;  // its index in the right run
};

/// A single key group that the engine has laid out in host memory or in a mapped file.
struct HostKeyGroup {
  Buffer<KeyRun> runs;
  std::uint32_t suffix_bytes = 0;           // as for Backend::sort
  const AsofMatch* asof_matches = nullptr;  // per left row, if precomputed
  std::shared_ptr<const void> owner;        // keeps alive what `runs` and `asof_matches` point to
};

/// The optional operators that a back end implements. The planner uses only these.
struct BackendCapabilities {
  bool broadcast_join = false;
  bool join_pipeline = false;
  bool semi_join_filter = false;
  bool partial_aggregate = false;
};

/// Calls the function with each index below the count, on the job's threads. It may throw to cancel.
using ParallelFor = std::function<void(std::uint64_t, const std::function<void(std::uint64_t)>&)>;

/// The encoded rows of a join's build side in file order: one slice per chunk, in any kind of block. There is at least
/// one slice, and some may be empty.
struct BuildRows {
  std::vector<RowBlockSlice> slices;
  std::uint64_t row_count = 0;
};

/// A hash join on one key whose build side, every input but the first, fits in memory. The output keeps the order of
/// the probe side, so no shuffle is needed.
class BroadcastJoin {
 public:
  /// The maximum memory per build row, beyond its encoded bytes.
  static constexpr std::uint64_t kRowOverheadBytes = 128;

  virtual ~BroadcastJoin() = default;

  /// Returns a key group for each probe row of `slice`, with the build side's runs of its key. `slice` is not empty,
  /// and is in any kind of block. Thread-safe.
  virtual std::shared_ptr<const SortedPartition> probe(RowBlockSlice slice, std::uint64_t row_count) = 0;

  /// Returns the build side's key groups, each with a run that represents the probe rows that matched it and whose rows
  /// must not be read. That run's count is exact under `counts_every_match` or if a build run has several rows, and is
  /// otherwise only zero or not zero. With `once` it is at most 1.
  virtual std::shared_ptr<const SortedPartition> get_build_side_matches(bool once) const = 0;
};

/// An exact set of a build side's keys, which drops probe rows before they are shuffled.
class SemiJoinFilter {
 public:
  /// The maximum memory per build row, beyond its encoded bytes.
  static constexpr std::uint64_t kRowOverheadBytes = 24;

  virtual ~SemiJoinFilter() = default;

  /// Of the rows that `scanner`, which is this back end's, has just encoded, keeps those whose key is in the set or, if
  /// `keep_matches` is false, the others. Leaves a chunk of any input but 0 unchanged. Returns the number of dropped
  /// rows. Thread-safe.
  virtual std::uint64_t filter_rows(ChunkScanner& scanner, bool keep_matches) = 0;

  /// For samples: returns whether each of the encoded `rows`, in host memory, has a key in the set. Records no match.
  virtual std::vector<bool> contains_keys(ByteSpan rows, std::uint64_t row_count) const = 0;

  /// Returns the number of build rows whose key some row given to filter_rows had.
  virtual std::uint64_t count_matched_build_rows(const ParallelFor& parallel_for) const = 0;
};

/// How to pre-aggregate the rows of one input.
struct PartialAggregateSpec {
  ConstPtr<OutputProgram> sums;         // one instruction per accumulated sum
  std::vector<std::uint32_t> checks;    // per sum, the index of its column's type check in the scan spec
  std::uint32_t field_group_count = 0;  // of a row before its accumulators are appended

  std::uint32_t get_accumulator_bytes() const {
    return static_cast<std::uint32_t>(sizeof(AccumulatorHeader) + sums->instructions.size * sizeof(SumAccumulator));
  }

  /// Returns the maximum growth of a row, including a change to the wide format, but excluding its raw key.
  std::uint64_t get_max_added_bytes() const {
    return get_accumulator_bytes() + EncodedRow::kWideHeaderBytes + sizeof(std::uint32_t) * field_group_count + 1;
  }
};

struct PartialAggregateOptions {
  std::vector<PartialAggregateSpec> inputs;
  ConstPtr<RangePartitioner> partitioner;
  std::uint64_t expected_key_count = 0;
  std::uint64_t chunk_bytes = 0;
  std::uint32_t slot_count = 1;  // the maximum number of chunks in flight
  std::uint32_t thread_count = 1;
};

/// Hash pre-aggregation before the shuffle: retains one row per key, with the accumulators of all its rows appended.
class PartialAggregator {
 public:
  virtual ~PartialAggregator() = default;

  /// Reserves `count` more chunks, and returns the index of the first. Not concurrent with aggregate_rows.
  virtual std::uint64_t reserve_chunks(std::uint64_t count) = 0;

  /// Replaces the scanner's encode_rows and partition_rows. Thread-safe for different slots. All chunks between two
  /// flushes are of one input.
  virtual ChunkDiagnostics aggregate_rows(std::uint32_t slot, std::uint64_t chunk, ChunkScanner& scanner,
                                          std::uint64_t first_line) = 0;

  /// Returns the size of the retained rows and their hash table. Not concurrent with aggregate_rows.
  virtual std::uint64_t get_memory_bytes() const = 0;

  /// Returns the retained rows with their accumulators, in chunk order, and starts again with no chunk.
  virtual std::vector<PartitionedBatch> flush() = 0;
};

/// A column of a join step's probe key: one stored field of an earlier input.
struct ProbeKeyColumn {
  std::uint32_t input = 0;
  FieldGroupRange field;
  KeyColumnSpec spec;  // its `column` is unused
};

struct JoinStep {
  JoinKind kind = JoinKind::Inner;  // Inner or Left
  std::vector<ProbeKeyColumn> key;  // empty for step 0, which uses the probe row's own key
};

/// Input 0 is the probe side, and step s joins the build input s + 1.
struct JoinPipelineSpec {
  std::vector<JoinStep> steps;
  DuplicateMatchPolicy multiple = DuplicateMatchPolicy::All;  // All, First or Last
  bool match_nulls = false;
  bool counts_every_match = false;  // if false, hot keys cover only keys that have several build rows
  char stored_delimiter = ',';
  ByteSpan text;  // the pool behind the offset ranges of the key columns
};

/// The statistics of one step, as a two-input join of the earlier steps' result with the step's build input.
struct JoinStepStats {
  std::uint64_t probe_row_count = 0;       // rows of the earlier steps' result; saturates at kCountSaturated
  bool has_match = false;                  // some of them matched at this step
  std::uint64_t unmatched_probe_rows = 0;  // how many of them did not
  std::uint64_t matched_build_rows = 0;    // build rows that are in at least one row of the final result
  std::uint64_t distinct_build_keys = 0;   // without null keys
  std::uint64_t many_to_many_keys = 0;

  // As in PartitionStats, with ties in key order. Each has the inputs 0 and 1, without rows.
  std::vector<KeyGroupInfo> hot_keys;
  std::optional<KeyGroupInfo> worst_many_to_many;
};

/// A sequence of inner or left broadcast joins as one operator, with no intermediate result. A key field of an input
/// that has no match is empty.
class JoinPipeline {
 public:
  /// The maximum memory per build row, beyond its encoded bytes.
  static constexpr std::uint64_t kRowOverheadBytes = 64;

  virtual ~JoinPipeline() = default;

  /// Returns the output rows of `slice`, counted but not formatted: in probe order, and then in each build input's file
  /// order, the earlier input varying slowest. Its statistics have only the output row count and, as inputs[0].matched,
  /// the number of probe rows that matched at every step. A program for it has one input per step and the probe input.
  /// Called once per slice. Thread-safe.
  virtual std::shared_ptr<const PartitionResult> probe(RowBlockSlice slice, std::uint64_t row_count) = 0;

  /// Returns one element per step. Not concurrent with `probe`.
  virtual std::vector<JoinStepStats> finish(const ParallelFor& parallel_for) = 0;
};

class Backend {
 public:
  /// The sizes that suit this device. The engine lowers them to fit its memory limit.
  struct Sizes {
    std::uint64_t chunk_bytes = 0;
    std::uint64_t partition_bytes = 0;      // to aim for
    std::uint64_t max_partition_bytes = 0;  // its bytes plus kRowOverhead per row; a larger one is split again
    std::uint64_t output_batch_bytes = 0;
    std::uint64_t device_output_batch_bytes = 0;  // for PartitionResult::write_on_device
    std::uint64_t resident_bytes = 0;  // of batches that may stay on the device; 0 when they are in host memory
    std::uint32_t workers = 0;         // the most chunks or partitions in flight; 0 for no limit
  };

  /// An allowance for the working memory of sort and reduce.
  static constexpr std::uint64_t kRowOverhead = 64;

  virtual ~Backend() = default;
  virtual Sizes get_sizes() const = 0;
  virtual std::unique_ptr<ChunkScanner> make_scanner() = 0;

  /// Sorts `rows` encoded rows stably by key. They are in ascending order of input, in slices of any kind of block.
  /// A key group's rows agree on all but the last `suffix_bytes` bytes of their keys.
  virtual std::shared_ptr<const SortedPartition> sort(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                                      std::uint32_t suffix_bytes) = 0;

  /// Returns a partition that was just sorted, moved to memory that suits retaining it.
  virtual std::shared_ptr<const SortedPartition> compact_partition(std::shared_ptr<const SortedPartition> partition) {
    return partition;
  }

  // The optional operators. Each requires the corresponding member of BackendCapabilities.
  // NOLINTBEGIN(performance-unnecessary-value-param): the overrides take ownership of the rows

  virtual std::unique_ptr<BroadcastJoin> make_broadcast_join(BuildRows /*rows*/, bool /*counts_every_match*/) {
    throw std::logic_error("this back end has no broadcast join");
  }

  virtual std::unique_ptr<SemiJoinFilter> make_semi_join_filter(BuildRows /*rows*/, bool /*match_nulls*/,
                                                                const ParallelFor& /*parallel_for*/) {
    throw std::logic_error("this back end has no semi-join filter");
  }

  virtual std::unique_ptr<PartialAggregator> make_partial_aggregator(const PartialAggregateOptions& /*options*/) {
    throw std::logic_error("this back end has no partial aggregation");
  }

  /// `build_sides` has one element per step. Returns null if a build side has 2^31 rows or more, or if, under
  /// DuplicateMatchPolicy::All, an input from which a later step takes its key has several rows for one key.
  virtual std::unique_ptr<JoinPipeline> make_join_pipeline(ConstPtr<JoinPipelineSpec> /*spec*/,
                                                           std::vector<BuildRows> /*build_sides*/,
                                                           const ParallelFor& /*parallel_for*/) {
    throw std::logic_error("this back end has no join pipeline");
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// The time spent in kernels on a GPU, under GpuOptions::time_kernels.
  virtual std::optional<double> get_kernel_seconds() const { return std::nullopt; }

  /// Nothing for the CPU.
  virtual std::optional<DeviceCounters> get_device_counters() const { return std::nullopt; }
};

struct GpuOptions {
  /// The most that any device has in Backend::Sizes. They size the pinned pool before the device is known.
  static constexpr std::uint64_t kMaxChunkBytes = 32 << 20;
  static constexpr std::uint32_t kMaxWorkers = 16;

  std::uint64_t pinned_bytes = 0;      // the size of a new pinned pool
  std::uint64_t max_pinned_bytes = 0;  // an earlier job's pool is reused if its size lies between the two
  bool general_path = false;           // use only the general parser and row writer
  bool time_kernels = false;
};

/// The entry points of one build of the CUDA sources. Those that start something throw DeviceError if they cannot.
struct GpuRuntime {
  /// Creates the context, once per process. Any thread may call it, to overlap that with other work.
  void (*start_context)();
  bool (*is_context_started)();
  std::unique_ptr<Backend> (*make_backend)(const GpuOptions& options);
  BackendCapabilities capabilities;  // known without starting the device
};

/// In tenon_cuda, which defines TENON_HAS_CUDA for its users.
const GpuRuntime& get_gpu_runtime();

/// Set by register_emulated_gpu, which only the tests and tenon-bench link.
inline const GpuRuntime* emulated_gpu_runtime = nullptr;

}  // namespace tenon
