#include "host/engine/cluster/exchange.hpp"

#include <algorithm>
#include <map>

#include "host/engine/backend_factory.hpp"
#include "host/engine/execution/operators/scan_source.hpp"
#include "host/engine/execution/shuffle/range_bounds.hpp"
#include "host/engine/plan/constant_pool.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon::cluster {
namespace {

constexpr std::uint64_t kShuffleBlockBytes = 1 << 20;
constexpr std::uint64_t kMaxTaskCount = 100'000;
constexpr std::uint64_t kMaxPartitionsPerTask = 2048;

/// Bounds separate keys by their first bytes only, which limits the memory of a sample.
constexpr std::size_t kMaxSampledKeyBytes = 512;

/// The memory that a row takes beside its bytes.
constexpr std::uint64_t kShuffledRowOverhead = 16;

struct BlockTrailer {
  std::uint32_t task = 0;
  std::uint32_t index = 0;  // among the task's blocks
  std::uint64_t row_count = 0;
};

void add_sampled_key(KeySample& sample, EncodedRow row, std::uint32_t suffix_bytes, double weight) {
  const ByteSpan key = row.get_match_key(suffix_bytes);
  sample.add(key.first(std::min(key.size, kMaxSampledKeyBytes)), weight);
}

ConstPtr<RangePartitioner> make_partitioner(const PartitionBounds& bounds, std::uint32_t suffix_bytes) {
  struct Storage {
    RangePartitioner plan;
    StringPool pool;
    Buffer<PartitionerNode> nodes;
    Buffer<std::uint64_t> bounds;
    Buffer<std::uint32_t> targets;
  };
  const auto storage = std::make_shared<Storage>();
  const auto copy_items = [](const auto& items, auto& buffer) {
    buffer.reset(items.size());
    std::ranges::copy(items, buffer.data());
    return make_span(buffer);
  };
  storage->pool.add(bounds.text);
  storage->plan = {copy_items(bounds.nodes, storage->nodes),
                   copy_items(bounds.bounds, storage->bounds),
                   copy_items(bounds.targets, storage->targets),
                   storage->pool.text(),
                   bounds.partition_count,
                   suffix_bytes};
  return alias_spec(storage);
}

/// Buffers the rows for each reduce task until they fill a block.
class ShuffleWriter {
 public:
  ShuffleWriter(const PartitionBounds& bounds, std::uint64_t budget, std::uint32_t task, JvmChannel& channel)
      : partition_count_(std::max(bounds.partition_count, bounds.task_count)),
        block_bytes_(std::min(kShuffleBlockBytes, budget / 2 / bounds.task_count)),
        task_(task),
        channel_(channel),
        blocks_(bounds.task_count),
        row_counts_(bounds.task_count) {}

  void add_batch(const PartitionedBatch& batch) {
    const RowBlockSlice slice = ensure_host_resident({{batch.block, 0, batch.offsets.back()}})[0];
    const ByteSpan rows = get_host_rows(slice);
    for (std::size_t partition = 0; partition < batch.row_counts.size(); ++partition) {
      const std::size_t target = partition * blocks_.size() / partition_count_;
      blocks_[target].append(rows.data + batch.offsets[partition], rows.data + batch.offsets[partition + 1]);
      row_counts_[target] += batch.row_counts[partition];
      if (blocks_[target].size() >= block_bytes_) send_block(target);
    }
  }

  void flush() {
    for (std::size_t target = 0; target < blocks_.size(); ++target) send_block(target);
  }

 private:
  void send_block(std::size_t target) {
    if (row_counts_[target] == 0) return;
    std::string& block = blocks_[target];
    block += serialize(BlockTrailer{task_, sent_count_++, std::exchange(row_counts_[target], 0)});
    channel_.send_request(RequestType::Emit, block, nullptr, static_cast<std::int64_t>(target));
    block.clear();
    if (block.capacity() > 4 * block_bytes_) block.shrink_to_fit();
  }

  std::uint32_t partition_count_;
  std::uint64_t block_bytes_;
  std::uint32_t task_;
  JvmChannel& channel_;
  std::vector<std::string> blocks_;
  std::vector<std::uint64_t> row_counts_;
  std::uint32_t sent_count_ = 0;
};

/// Spools blocks in the order of their arrival, and samples their keys.
class ShuffleReader {
 public:
  ShuffleReader(const ExecutionContext& context, std::uint32_t suffix_bytes)
      : context_(context), suffix_bytes_(suffix_bytes), spool_(context.get_resources().spill_context) {}

  void add_block(std::string_view block) {
    const auto trailer = deserialize<BlockTrailer>(block.substr(block.size() - sizeof(BlockTrailer)));
    block.remove_suffix(sizeof trailer);
    blocks_[{trailer.task, trailer.index}] = {spool_.size(), block.size(), trailer.row_count};
    spool_.append(block);
    const std::uint64_t key_count = std::min<std::uint64_t>(trailer.row_count, 1 + block.size() / (8 << 10));
    const double weight =
        static_cast<double>(block.size() + trailer.row_count * kShuffledRowOverhead) / static_cast<double>(key_count);
    EncodedRow row{block.data()};
    for (std::uint64_t i = 0; i < key_count; ++i, row.data += row.size())
      add_sampled_key(sample_, row, suffix_bytes_, weight);
  }

  std::shared_ptr<ShuffleBuffer> partition_blocks() {
    const ExecutionResources& resources = context_.get_resources();
    const std::uint64_t partition_count =
        static_cast<std::uint64_t>(sample_.get_weight()) / resources.sizes.partition_bytes + 1;
    const ConstPtr<RangePartitioner> partitioner =
        sample_.build_partitioner(std::min(partition_count, kMaxPartitionsPerTask), suffix_bytes_);
    auto buffer = std::make_shared<ShuffleBuffer>(context_.get_shared_resources(), resources.get_shuffle_budget());
    const std::unique_ptr<HostScanner> scanner =
        make_host_scanner(resources.get_shuffle_budget() >= 8 * SlabAllocator::kSlabBytes);
    for (auto block = blocks_.begin(); block != blocks_.end();) {
      context_.get_cancellation().throw_if_cancelled();
      EncodedBlock chunk;
      auto end = block;
      for (; end != blocks_.end() && chunk.size < kShuffleBlockBytes / 2; ++end)
        chunk = {0, chunk.size + end->second.size, chunk.row_count + end->second.row_count};
      for (std::span<char> rest = scanner->load_rows(chunk.size, chunk.row_count); block != end; ++block) {
        spool_.read(block->second.offset, rest.first(block->second.size));
        rest = rest.subspan(block->second.size);
      }
      buffer->add(context_, scanner->partition_rows(partitioner, false));
    }
    return buffer;
  }

 private:
  const ExecutionContext& context_;
  std::uint32_t suffix_bytes_;
  Spool spool_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, EncodedBlock>
      blocks_;  // by map task and index, which is file order
  KeySample sample_;
};

}  // namespace

PartitionBounds choose_bounds(const StageContext& stage, const Splits& splits, std::uint64_t task_bytes,
                              std::optional<std::uint32_t> task_count) {
  constexpr std::uint64_t kSampledKeysPerTask = 256;
  constexpr std::uint64_t kMaxSampleRanges = 2048;
  const std::uint32_t suffix_bytes = stage.plan.get_key_suffix_bytes();
  const std::uint64_t bytes_per_task = task_count ? get_total_weight(splits) / *task_count + 1 : task_bytes;
  std::vector<std::uint64_t> input_bytes(stage.get_input_count());
  for (const Split& split : splits) input_bytes[split.input] += split.weight;

  KeySample sample;
  for (std::uint32_t i = 0; i < stage.get_input_count(); ++i) {
    // Of a converted file, only the start is readable here.
    const std::uint64_t readable_bytes = stage.inputs[i].get_byte_count();
    if (readable_bytes == 0 || stage.plan.inputs[i].key.empty()) continue;
    const double scale = static_cast<double>(input_bytes[i]) / static_cast<double>(readable_bytes);
    const std::uint64_t row_count = (input_bytes[i] / bytes_per_task + 1) * kSampledKeysPerTask;
    sample_input(stage, i, std::min<std::uint64_t>(row_count * estimate_input_row_bytes(stage.inputs[i]), 256 << 20),
                 std::max<std::uint64_t>(8, row_count / kMaxSampleRanges), [&](EncodedRow row, double weight) {
                   add_sampled_key(sample, row, suffix_bytes,
                                   static_cast<double>(row.size() + kShuffledRowOverhead) * weight * scale);
                 });
  }
  const std::uint64_t partition_count =
      task_count ? *task_count
                 : std::min(static_cast<std::uint64_t>(sample.get_weight()) / task_bytes + 1, kMaxTaskCount);
  const ConstPtr<RangePartitioner> partitioner = sample.build_partitioner(partition_count, suffix_bytes);
  return {{partitioner->nodes.begin(), partitioner->nodes.end()},
          {partitioner->bounds.begin(), partitioner->bounds.end()},
          {partitioner->targets.begin(), partitioner->targets.end()},
          std::string(to_string_view(partitioner->text)),
          partitioner->partition_count,
          task_count.value_or(std::min<std::uint64_t>(partitioner->partition_count, kMaxTaskCount))};
}

void send_rows(const StageContext& stage, const PartitionBounds& bounds, std::uint32_t task, JvmChannel& channel) {
  const ConstPtr<RangePartitioner> partitioner = make_partitioner(bounds, stage.plan.get_key_suffix_bytes());
  ShuffleWriter writer(bounds, stage.get_resources().get_shuffle_budget(), task, channel);
  std::vector<PartitionedBatch> batches(stage.execution.get_slot_count());
  const auto partition_chunk = [&](WorkItem item, ChunkScanner* scanner) {
    if (scanner != nullptr) batches[item.slot] = scanner->partition_rows(partitioner, true);
  };
  const auto send_chunk = [&](WorkItem item) {
    const PartitionedBatch batch = std::exchange(batches[item.slot], {});
    if (batch.block && batch.offsets.back() != 0) writer.add_batch(batch);
  };
  StageScan scan(stage, 0, stage.get_input_count());
  scan.run(partition_chunk, {{PipelineStep::Ordered, send_chunk}}, true);
  writer.flush();
  stage.stats.add_time("map", JobStats::Clock::now(), scan.get_row_count(), scan.get_byte_count());
}

std::shared_ptr<ShuffleBuffer> receive_rows(const ExecutionContext& context, const StagePlan& stage,
                                            JvmChannel& channel) {
  ShuffleReader reader(context, stage.get_key_suffix_bytes());
  channel.send_request(RequestType::Input, {}, [&](std::string_view block) { reader.add_block(block); });
  return reader.partition_blocks();
}

}  // namespace tenon::cluster
