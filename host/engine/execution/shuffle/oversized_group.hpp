// Key groups that do not fit in memory. Each is laid out in a temporary file and mapped, so that the usual kernels read
// it. Memory: one chunk or one sorted partition at a time. Disk: the rows, and 8 bytes for each.
#pragma once

#include "host/engine/execution/shuffle/shuffle_buffer.hpp"

namespace tenon {

/// A partition of a shuffle buffer.
struct PartitionRef {
  std::shared_ptr<ShuffleBuffer> shuffle_buffer;
  std::size_t index = 0;

  ShuffleBuffer::Size size() const { return shuffle_buffer->size(index); }
};

struct MappedRange {
  std::uint64_t offset;  // in the file
  std::shared_ptr<char> memory;
};

/// Reserves at least `size` bytes of the file and maps them. Only bytes that are then written to the file may be read.
MappedRange map_new_range(const ExecutionContext& context, TempFile& file, std::uint64_t size);

class OversizedGroupFile {
 public:
  explicit OversizedGroupFile(const std::shared_ptr<SpillContext>& spill_context) : file_(spill_context) {}

  /// Returns the single key group that the partitions hold, in order. Each fits in memory, or its rows have one whole
  /// key.
  std::shared_ptr<const SortedPartition> add(const ExecutionContext& context, const std::vector<PartitionRef>& parts,
                                             std::uint32_t suffix_bytes, const ReduceSpec& spec);

 private:
  TempFile file_;
};

}  // namespace tenon
