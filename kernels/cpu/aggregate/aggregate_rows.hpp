// The fast path of pre-aggregation, for rows whose group exists and whose values are short decimals.
#pragma once

#include "kernels/cpu/aggregate/chunk_aggregator.hpp"

namespace tenon::cpu {

/// Updates accumulators in place for those rows. Encodes all other rows and passes them to `aggregator`.
ChunkDiagnostics aggregate_rows(ChunkAggregator& aggregator, const PartialAggregateSpec& spec, const ScannedChunk& rows,
                                std::uint64_t first_line, std::uint32_t chunk);

/// Returns the hash of a raw key, as the group table uses it.
std::uint64_t hash_raw_key(ByteSpan text);

}  // namespace tenon::cpu
