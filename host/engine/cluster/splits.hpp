// Divides tables into input splits for map tasks. All tasks guess the first row boundary of their split in parallel. A
// split is aligned again if the end of the previous split contradicts its guess. Every split therefore starts at a row
// boundary with a known line number.
#pragma once

#include <functional>

#include "host/engine/cluster/task_messages.hpp"

namespace tenon::cluster {

using Splits = std::vector<Split>;

/// Runs `align_split` on each split, in distributed tasks.
using SplitAligner = std::function<std::vector<SplitBounds>(const Splits&)>;

/// Assigns each file a disjoint range of the table's line numbers, so that no task needs another file's line count.
void number_lines(Table& table, io::RemoteFileSystem* remote);

/// Returns one split per file of `table`.
Splits make_file_splits(const Table& table, std::uint32_t input, io::RemoteFileSystem* remote);

/// Divides the blocks of a file of encoded rows into splits of at most about `bytes` bytes.
Splits make_block_splits(std::span<const EncodedBlock> blocks, const std::string& path, std::uint32_t input,
                         std::uint64_t bytes);

/// Divides each splittable file into splits of at most about `bytes` bytes.
Splits cut_splits(const Splits& files, std::uint64_t bytes, const SplitAligner& align_all);

/// Partitions `splits` into exactly `tasks` contiguous groups of about equal weight. Some may be empty.
std::vector<Splits> assign_splits(const Splits& splits, std::uint64_t tasks);

std::uint64_t get_total_weight(const Splits& splits);

/// Returns the bounds of the rows from the split's start through the row that contains the byte at `split.end`.
SplitBounds align_split(const Split& split, CancellationToken cancel, io::RemoteFileSystem* remote);

/// Opens `split` as a TableFile that a table scan can read.
TableFile open_split(const Split& split, const ReadOptions& options, const std::shared_ptr<SpillContext>& spill_context,
                     CancellationToken cancel);

}  // namespace tenon::cluster
