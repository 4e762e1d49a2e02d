#include <mutex>

#include "kernels/core/aggregate/accumulator.hpp"
#include "kernels/cuda/chunk_scanner.hpp"
#include "kernels/cuda/hash_table.cuh"
#include "kernels/cuda/partial_aggregator.hpp"
#include "kernels/cuda/runtime/launch.cuh"
#include "kernels/cuda/runtime/shared_tile.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

/// A SumAccumulator whose members are aligned for atomic updates.
struct AlignedSum {
  std::uint64_t magnitudes[2];
  std::uint32_t count;
  std::uint32_t scale;
};

struct LeaderState {
  std::uint32_t row_count;
  std::uint32_t may_overflow;  // if nonzero, the totals are invalid and the key's rows are not merged
};

/// The working arrays of one chunk, each indexed by row.
struct ChunkGroups {
  Span<EncodedRow> rows;  // null if dropped
  std::uint32_t sum_count;
  std::uint32_t* leaders;
  LeaderState* leader_states;
  AlignedSum* sums;  // an array of each sum's row values, followed by an array of its leaders' totals

  TENON_INLINE AlignedSum& get_value(std::uint64_t sum, std::uint64_t row) const {
    return sums[2 * sum * rows.size + row];
  }
  TENON_INLINE AlignedSum& get_total(std::uint64_t sum, std::uint64_t row) const {
    return sums[(2 * sum + 1) * rows.size + row];
  }

  // These three require that AddValues has run.
  TENON_INLINE bool is_merged(std::uint64_t row) const { return leader_states[leaders[row]].may_overflow == 0; }
  TENON_INLINE std::uint32_t get_row_count(std::uint64_t row) const {
    return is_merged(row) ? leader_states[row].row_count : 1;
  }
  TENON_INLINE SumAccumulator get_accumulator(std::uint64_t sum, std::uint64_t row) const {
    const AlignedSum& source = is_merged(row) ? get_total(sum, row) : get_value(sum, row);
    return {{source.magnitudes[0], source.magnitudes[1]}, source.count, static_cast<std::uint8_t>(source.scale)};
  }
};

struct ParseValues {
  OutputProgram program;
  ChunkGroups groups;
  RowHashTable table;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    if (groups.rows[row].data == nullptr) return;
    groups.leader_states[row] = {};
    for (std::uint32_t sum = 0; sum < groups.sum_count; ++sum) {
      const SumAccumulator value =
          SumAccumulator::from_state(make_sum_state(program, program.instructions[sum], groups.rows[row]));
      groups.get_value(sum, row) = {{value.magnitudes[0], value.magnitudes[1]}, value.count, value.scale};
      groups.get_total(sum, row) = {};
    }
    table.insert(row);
  }
};

/// Also counts each key's rows and finds its maximum scales, among which kOverflowScale is the largest.
struct FindLeaders {
  ChunkGroups groups;
  RowHashTable table;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    if (groups.rows[row].data == nullptr) return;
    const std::uint32_t leader = table.find(groups.rows[row].get_key());
    groups.leaders[row] = leader;
    atomic_add(groups.leader_states[leader].row_count, 1);
    for (std::uint32_t sum = 0; sum < groups.sum_count; ++sum) {
      atomic_max(groups.get_total(sum, leader).scale, groups.get_value(sum, row).scale);
    }
  }
};

struct AddValues {
  ChunkGroups groups;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    if (groups.rows[row].data == nullptr) return;
    const std::uint32_t leader = groups.leaders[row];
    LeaderState& state = groups.leader_states[leader];
    // The total of a key's values fits an accumulator if each is below this. It does not depend on the other values.
    const std::uint64_t limit =
        (std::uint64_t{1} << SumState::kShortBits) >> (64 - count_leading_zeros(state.row_count));
    for (std::uint32_t sum = 0; sum < groups.sum_count; ++sum) {
      const AlignedSum& value = groups.get_value(sum, row);
      AlignedSum& total = groups.get_total(sum, leader);
      if (total.scale == SumAccumulator::kOverflowScale) return atomic_or(state.may_overflow, 1);
      if (value.count != 0) atomic_add(total.count, value.count);
      for (std::uint32_t sign = 0; sign < 2; ++sign) {
        if (value.magnitudes[sign] == 0) continue;
        const UInt128 magnitude =
            scale_up(UInt128{value.magnitudes[sign]}, static_cast<int>(total.scale - value.scale));
        if (magnitude >= limit) return atomic_or(state.may_overflow, 1);
        atomic_add(total.magnitudes[sign], static_cast<std::uint64_t>(magnitude));
      }
    }
  }
};

/// The rows retained from other chunks. `rows` is null if there are none.
struct RetainedRows {
  const EncodedRow* rows;
  RowHashTable table;
};

struct InsertRetainedRows {
  RowHashTable table;
  std::uint64_t first_row;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const { table.insert(first_row + row); }
};

/// Adds leaders to retained rows, and measures the rows that remain. A chunk has one leader per key, so no two threads
/// update the same retained row.
struct MergeLeaders {
  ChunkGroups groups;
  RetainedRows retained;
  std::uint32_t chunk_index;
  std::uint32_t field_group_count;
  std::uint32_t accumulator_bytes;
  RowSizes sizes;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const bool is_dropped = groups.rows[row].data == nullptr ||
                            (groups.is_merged(row) && (groups.leaders[row] != row || try_add_to_retained(row)));
    sizes.set_size(row, is_dropped ? 0 : RowWithTrailer(groups.rows[row], field_group_count, accumulator_bytes).size());
  }

  TENON_INLINE bool try_add_to_retained(std::uint64_t row) const {
    if (retained.rows == nullptr) return false;
    const std::uint32_t index = retained.table.find(groups.rows[row].get_key());
    if (index == RowHashTable::kNotFound) return false;
    AccumulatorHeader& header = AccumulatorHeader::from_row(retained.rows[index]);
    // The first row of a key supplies its fields, so it must never be added to a later one.
    if (header.chunk_index > chunk_index || header.row_count > kMaxItemCount) return false;
    SumAccumulator totals[kMaxPartialSums];
    for (std::uint32_t sum = 0; sum < groups.sum_count; ++sum) totals[sum] = groups.get_accumulator(sum, row);
    return header.try_add_rows({totals, groups.sum_count}, groups.get_row_count(row));
  }
};

/// Copies each remaining row with its accumulators, and points `groups.rows` to the copy.
struct AppendAccumulators {
  ChunkGroups groups;
  std::uint32_t chunk_index;
  std::uint32_t field_group_count;
  std::uint32_t accumulator_bytes;
  const std::uint64_t* ends;
  char* bytes;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const std::uint64_t begin = get_start_offset(ends, row);
    if (begin == ends[row]) {
      groups.rows[row].data = nullptr;
      return;
    }
    ExactSink sink{bytes + begin};
    RowWithTrailer(groups.rows[row], field_group_count, accumulator_bytes).write(sink);
    AccumulatorHeader& header = AccumulatorHeader::from_address(bytes + ends[row] - sizeof(AccumulatorHeader));
    header = {groups.get_row_count(row), chunk_index, 0};
    for (std::uint32_t sum = 0; sum < groups.sum_count; ++sum) header.get_sum(sum) = groups.get_accumulator(sum, row);
    groups.rows[row].data = bytes + begin;
  }
};

/// A hash table over a growing list of row blocks. It is not thread-safe.
class RetainedRowIndex {
 public:
  void add_slice(RowBlockSlice slice, std::uint64_t row_count) {
    slices_.push_back(std::move(slice));
    row_count_ += row_count;
  }

  std::uint64_t get_memory_bytes() const {
    return arrays_ ? arrays_->rows.size() * sizeof(EncodedRow) + arrays_->slots.size() * sizeof(std::uint64_t) : 0;
  }

  /// Queues the insertion of the slices added since the last call, and passes the table to `callback`, which must wait
  /// for `stream`. After an exception, the next call rebuilds the table.
  template <class Callback>
  void use_table(Stream& stream, const Callback& callback) {
    if (row_count_ == 0) return callback(RetainedRows{});
    std::unique_ptr<Arrays> arrays = std::move(arrays_);
    const ScopedDrain drain(stream);
    if (!arrays || arrays->rows.size() < row_count_) {
      check_item_count(2 * row_count_);
      arrays.reset();
      arrays = std::make_unique<Arrays>(stream, 2 * row_count_);
    }
    const Span<EncodedRow> new_rows = arrays->rows.span().first(row_count_).subspan(arrays->row_count);
    list_encoded_rows(stream, std::span(slices_).subspan(arrays->slice_count), new_rows);
    launch(stream, new_rows.size, InsertRetainedRows{arrays->table, arrays->row_count});
    callback(RetainedRows{arrays->rows.data(), arrays->table});
    arrays->slice_count = slices_.size();
    arrays->row_count = row_count_;
    arrays_ = std::move(arrays);
  }

 private:
  struct Arrays {
    Arrays(Stream& stream, std::uint64_t capacity)
        : rows(stream, capacity), slots(stream), table(slots, rows.data(), capacity) {}

    DeviceArray<EncodedRow> rows;
    DeviceArray<std::uint64_t> slots;
    RowHashTable table;
    std::size_t slice_count = 0;  // of the slices that are in the table
    std::uint64_t row_count = 0;
  };

  std::vector<RowBlockSlice> slices_;
  std::uint64_t row_count_ = 0;
  std::unique_ptr<Arrays> arrays_;
};

class GpuPartialAggregator final : public PartialAggregator {
 public:
  GpuPartialAggregator(std::shared_ptr<DeviceContext> context, const PartialAggregateOptions& options)
      : context_(std::move(context)), inputs_(options.inputs), partitioner_(options.partitioner) {}

  std::uint64_t reserve_chunks(std::uint64_t count) override {
    batches_.resize(batches_.size() + count);
    return batches_.size() - count;
  }

  ChunkDiagnostics aggregate_rows(std::uint32_t /*slot*/, std::uint64_t chunk, ChunkScanner& scanner,
                                  std::uint64_t first_line) override {
    auto& gpu_scanner = dynamic_cast<GpuChunkScanner&>(scanner);
    ChunkDiagnostics diagnostics = gpu_scanner.encode_rows(first_line);
    if (gpu_scanner.get_encoded_rows().kept_count != 0) aggregate_chunk(chunk, gpu_scanner);
    return diagnostics;
  }

  std::uint64_t get_memory_bytes() const override {
    return batch_bytes_ + batches_.size() * sizeof(PartitionedBatch) + retained_.get_memory_bytes();
  }

  std::vector<PartitionedBatch> flush() override {
    retained_ = {};
    batch_bytes_ = 0;
    std::erase_if(batches_, [](const PartitionedBatch& batch) { return batch.block == nullptr; });
    return std::exchange(batches_, {});
  }

 private:
  void aggregate_chunk(std::uint64_t chunk, GpuChunkScanner& scanner) {
    const ProfileRange range("aggregate");
    const DeviceScope scope;
    const PartialAggregateSpec& spec = inputs_[scanner.get_input()];
    const ConstPtr<OutputProgram> program = context_->upload_cached(spec.sums);
    Stream& stream = scanner.get_stream();
    const ScopedDrain drain(stream);
    EncodedRows& encoded = scanner.get_encoded_rows();
    const std::uint64_t row_count = encoded.encoded_rows.size;
    const auto sum_count = static_cast<std::uint32_t>(program->instructions.size);
    TENON_ASSERT(sum_count <= kMaxPartialSums);

    const DeviceArray<std::uint32_t> leaders(stream, row_count);
    const DeviceArray<LeaderState> leader_states(stream, row_count);
    const DeviceArray<AlignedSum> sums(stream, 2 * row_count * sum_count);
    const ChunkGroups groups{encoded.encoded_rows, sum_count, leaders.data(), leader_states.data(), sums.data()};
    DeviceArray<std::uint64_t> slots(stream);
    const RowHashTable table(slots, groups.rows.data, encoded.kept_count);
    launch<kParserRegisters>(stream, row_count, ParseValues{*program, groups, table});
    launch(stream, row_count, FindLeaders{groups, table});
    launch(stream, row_count, AddValues{groups});

    const auto chunk_index = static_cast<std::uint32_t>(chunk);
    DeviceArray<std::uint64_t> size_storage(stream);
    const RowSizes sizes(size_storage, row_count);
    const std::uint64_t previous_count = encoded.kept_count;
    std::unique_lock lock(mutex_);
    retained_.use_table(stream, [&](const RetainedRows& retained) {
      launch(stream, row_count,
             MergeLeaders{groups, retained, chunk_index, spec.field_group_count, spec.get_accumulator_bytes(), sizes});
      sizes.update_totals(stream, encoded);
    });
    lock.unlock();
    stream.get_counters().merged_rows += previous_count - encoded.kept_count;
    if (encoded.kept_count == 0) return;

    const DeviceArray<char> bytes(stream, encoded.bytes);
    launch(stream, row_count,
           AppendAccumulators{groups, chunk_index, spec.field_group_count, spec.get_accumulator_bytes(),
                              size_storage.data(), bytes.data()});
    const PartitionedBatch& batch = batches_[chunk] = scanner.partition_rows(partitioner_, false);
    lock.lock();
    batch_bytes_ += batch.get_memory_bytes() + encoded.kept_count * sizeof(std::uint64_t);
    retained_.add_slice({batch.block, 0, encoded.bytes}, encoded.kept_count);
  }

  std::shared_ptr<DeviceContext> context_;
  std::vector<PartialAggregateSpec> inputs_;
  ConstPtr<RangePartitioner> partitioner_;
  std::vector<PartitionedBatch> batches_;  // per chunk; without a block if no row of it is retained

  std::mutex mutex_;  // guards these two, and the accumulators of the retained rows
  RetainedRowIndex retained_;
  std::uint64_t batch_bytes_ = 0;
};

}  // namespace

std::unique_ptr<PartialAggregator> make_gpu_partial_aggregator(const std::shared_ptr<DeviceContext>& context,
                                                               const PartialAggregateOptions& options) {
  return std::make_unique<GpuPartialAggregator>(context, options);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
