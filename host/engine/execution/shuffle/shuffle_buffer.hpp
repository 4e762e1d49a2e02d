// Stores the encoded rows of a shuffle by partition: in device memory until it is full, then in host memory up to a
// budget, then in a temporary file.
#pragma once

#include <map>

#include "host/engine/execution/execution_context.hpp"
#include "host/io/filesystem/random_access_source.hpp"

namespace tenon {

class FileBlock;

/// Returns the complete encoded rows at the start of `text`, and sets `rows` to their count.
ByteSpan get_whole_rows(ByteSpan text, std::uint64_t& rows);

/// Written by one thread, then read concurrently.
class ShuffleBuffer {
 public:
  struct Size {
    std::uint64_t bytes = 0;
    std::uint64_t rows = 0;

    /// Returns the memory needed to sort and reduce the partition.
    std::uint64_t get_cost() const { return bytes + rows * Backend::kRowOverhead; }
  };

  using Blocks = std::vector<std::shared_ptr<const RowBlock>>;

  /// Spills when host memory exceeds `budget` bytes. Shares the spill file of `parent`, if given.
  ShuffleBuffer(std::shared_ptr<const ExecutionResources> resources, std::uint64_t budget,
                ShuffleBuffer* parent = nullptr);

  /// The partition ranges of any two batches must be identical or disjoint.
  void add(const ExecutionContext& context, PartitionedBatch batch);

  /// Removes and returns the host blocks that hold only partitions below `partition`. Other threads may read later
  /// partitions concurrently.
  Blocks release_before(std::size_t partition);

  /// Writes the rows in host memory to the spill file, grouped by partition.
  void spill(const ExecutionContext& context);

  bool has_spilled() const { return spilled_; }
  std::size_t get_partition_count() const { return sizes_.size(); }
  Size size(std::size_t partition) const { return sizes_[partition]; }

  /// Returns the partition's slices in insertion order. They must not outlive this buffer.
  std::vector<RowBlockSlice> get_slices(std::size_t partition) const;

  /// Calls `use` with the partition's rows and their count, in order and in host memory, about one chunk at a time.
  void for_each_chunk(const ExecutionContext& context, std::size_t partition,
                      const std::function<void(ByteSpan, std::uint64_t)>& use) const;

 private:
  /// Batches keyed by their first partition.
  using BatchesByPartition = std::map<std::size_t, std::vector<PartitionedBatch>>;

  static std::span<const PartitionedBatch> get_batches(const BatchesByPartition& batches_by_partition,
                                                       std::size_t partition);

  /// The location of one partition's rows from one spill. In the file, the rows are preceded by the partition's
  /// previous Extent, forming a linked list, so that memory does not grow with the spill count.
  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  const std::shared_ptr<FileBlock>& file();
  void write_extents(std::size_t begin, std::size_t end, const std::vector<std::uint64_t>& offsets,
                     Buffer<char>& buffer) const;

  std::shared_ptr<const ExecutionResources> resources_;
  std::uint64_t budget_;
  std::shared_ptr<FileBlock> file_;
  std::vector<Size> sizes_;
  BatchesByPartition device_batches_;
  std::vector<Extent> last_extents_;
  BatchesByPartition in_memory_;
  std::size_t released_ = 0;
  std::vector<std::uint64_t> unspilled_;  // bytes per partition
  std::uint64_t device_bytes_ = 0;
  std::uint64_t memory_bytes_ = 0;
  bool has_device_room_ = true;
  bool spilled_ = false;
};

}  // namespace tenon
