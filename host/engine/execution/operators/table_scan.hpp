// Scans tables of delimited text in parallel, and adds their rows to the job's statistics.
//
// A file is cut into chunks at offsets that are moved to where a row seems to start. Each chunk is tokenized at once,
// on that assumption. An ordered step then verifies it against the chunk before, tokenizes the chunk again if the guess
// was wrong, and numbers its lines. Only then are its rows validated and encoded. Memory: one scanner per slot.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "host/engine/execution/operators/scan_source.hpp"

namespace tenon {

class TableScan final : public ScanSource {
 public:
  /// Encodes the rows that a scanner has found, given the line of the first. The scanner is null for an empty chunk.
  using ChunkEncoder = std::function<ChunkDiagnostics(WorkItem, ChunkScanner*, std::uint64_t)>;

  /// Reads inputs [first, end) of the stage.
  TableScan(const StageContext& stage, std::uint32_t first, std::uint32_t end, std::uint64_t max_chunk_bytes);

  std::uint64_t get_chunk_count() const override { return input_chunk_ends_.back(); }
  std::vector<PipelineStep> make_steps(ChunkConsumer consumer) override;
  std::uint64_t get_byte_count(WorkItem item) const override { return slots_[item.slot].found.consumed_bytes; }
  std::uint64_t get_row_count(WorkItem item) const override { return slots_[item.slot].diagnostics.row_count; }

  /// As make_steps, with `encoder` instead of ChunkScanner::encode_rows. The steps may be run over the chunks in
  /// several pipelines, one after another.
  std::vector<PipelineStep> make_steps_with_encoder(ChunkEncoder encoder);

  /// Per input, the number of chunks up to its end.
  std::span<const std::uint64_t> get_input_chunk_ends() const { return input_chunk_ends_; }
  std::uint64_t get_chunk_bytes() const { return chunk_bytes_; }

 private:
  struct Chunk {
    std::uint32_t input = 0;
    const TableFile* file = nullptr;
    ConstPtr<ScanSpec> spec;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t nominal_end = 0;  // `end` before it was moved to a row start; the next chunk is read from there
    bool starts_file = false;
    std::unique_ptr<ChunkScanner> scanner;
    ByteSpan text;
    ScanResult found;
    std::uint64_t file_start = 0;  // the table's line before the file's first
    std::uint64_t first_line = 0;
    std::uint64_t first_row_offset = 0;
    bool has_unfinished_row = false;
    ChunkDiagnostics diagnostics;
  };

  void assign_range(Chunk& chunk);
  void read_chunk(Chunk& chunk) const;
  void verify_chunk_boundary(Chunk& chunk);
  void throw_if_invalid(const Chunk& chunk) const;
  void record_chunk_stats(const Chunk& chunk, ScanStats& stats) const;
  void record_rejects(const Chunk& chunk, std::span<const TotalRow> totals, ScanStats& stats) const;
  RowErrorContext make_error_context(const Chunk& chunk, const FlaggedRow& row) const;

  const StageContext& stage_;
  const ExecutionResources& resources_;
  std::vector<Chunk> slots_;
  std::uint64_t chunk_bytes_;
  std::vector<std::uint64_t> input_chunk_ends_;

  // The position of assign_range.
  std::uint32_t input_;
  std::size_t file_ = 0;
  std::optional<std::uint64_t> offset_;
  ConstPtr<ScanSpec> spec_;

  // The position of verify_chunk_boundary.
  std::optional<std::uint32_t> verified_input_;
  std::uint64_t next_row_offset_ = 0;
  std::uint64_t unfinished_bytes_ = 0;  // of the last text that held no whole row
  std::uint64_t file_start_ = 0;
  std::uint64_t line_ = 0;
};

}  // namespace tenon
