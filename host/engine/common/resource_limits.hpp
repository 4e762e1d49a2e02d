// The threads and memory that a job may use, and how the memory is divided.
#pragma once

#include "host/engine/job.hpp"
#include "host/io/spill_context.hpp"

namespace tenon {

std::shared_ptr<SpillContext> make_spill_context(const Resources& resources);

std::uint32_t get_thread_count(const Resources& resources);

/// The memory for encoded rows that await a sort or are held in a hash table: 40% of that for rows.
inline std::uint64_t get_shuffle_budget(const SpillContext& context) { return context.get_row_memory_bytes() / 5 * 2; }

/// The memory for the chunks, partitions and output batches in flight: a quarter of that for rows.
inline std::uint64_t get_work_budget(const SpillContext& context) { return context.get_row_memory_bytes() / 4; }

}  // namespace tenon
