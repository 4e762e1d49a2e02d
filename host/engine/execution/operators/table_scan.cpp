#include "host/engine/execution/operators/table_scan.hpp"

#include <algorithm>
#include <array>

#include "host/engine/plan/kernel_specs.hpp"
#include "host/engine/plan/output_format.hpp"

namespace tenon {
namespace {

/// How far past a chunk's nominal end a row start is searched for.
constexpr std::uint64_t kLookAheadBytes = 2048;

/// A short row of a wide table is stored with a delimiter for each field that it lacks. This much text of such rows, at
/// eight bytes each, stays near a slot's part of the work budget.
std::uint64_t get_max_padded_chunk_bytes(const ExecutionResources& resources, std::size_t field_count) {
  const std::uint64_t slot_budget = resources.get_work_budget() / resources.sizes.workers / 2 + (1 << 20);
  return std::max<std::uint64_t>(8 * slot_budget / (field_count + 1), 8192);
}

/// The fatal issue on the earliest line, if any.
std::optional<RowIssue> find_fatal_issue(const ChunkDiagnostics& diagnostics) {
  std::optional<RowIssue> issue;
  for (std::uint32_t i = kRowTooLong; i < kNeedsHost; ++i) {
    if (diagnostics.counts[i] != 0 && (!issue || diagnostics.first_rows[i].line < diagnostics.first_rows[*issue].line))
      issue = RowIssue{i};
  }
  return issue;
}

}  // namespace

TableScan::TableScan(const StageContext& stage, std::uint32_t first, std::uint32_t end, std::uint64_t max_chunk_bytes)
    : stage_(stage),
      resources_(stage.get_resources()),
      slots_(resources_.sizes.workers),
      chunk_bytes_(std::min(resources_.sizes.chunk_bytes, max_chunk_bytes)),
      input_(first) {
  for (std::uint32_t input = first; input < end; ++input)
    chunk_bytes_ = std::min(chunk_bytes_,
                            get_max_padded_chunk_bytes(resources_, stage.plan.layout.get_stored_columns(input).size()));
  std::uint64_t chunk_count = 0;
  for (std::uint32_t input = first; input < end; ++input) {
    for (const TableFile& file : stage.inputs[input].table->files)
      chunk_count += std::max<std::uint64_t>(1, (file.get_data_size() + chunk_bytes_ - 1) / chunk_bytes_);
    input_chunk_ends_.push_back(chunk_count);
  }
}

std::vector<PipelineStep> TableScan::make_steps(ChunkConsumer consumer) {
  return make_steps_with_encoder(
      [consumer = std::move(consumer)](WorkItem item, ChunkScanner* scanner, std::uint64_t first_line) {
        ChunkDiagnostics diagnostics = scanner == nullptr ? ChunkDiagnostics{} : scanner->encode_rows(first_line);
        consumer(item, diagnostics.row_count != 0 && !find_fatal_issue(diagnostics) ? scanner : nullptr);
        return diagnostics;
      });
}

std::vector<PipelineStep> TableScan::make_steps_with_encoder(ChunkEncoder encoder) {
  const auto encode_chunk = [this, encoder = std::move(encoder)](WorkItem item) {
    Chunk& chunk = slots_[item.slot];
    chunk.diagnostics =
        encoder(item, chunk.found.consumed_bytes == 0 ? nullptr : chunk.scanner.get(), chunk.first_line);
  };
  const auto commit_chunk = [this](WorkItem item) {
    const Chunk& chunk = slots_[item.slot];
    throw_if_invalid(chunk);
    const StageInput& input = stage_.plan.inputs[chunk.input];
    if (input.is_counted) record_chunk_stats(chunk, stage_.stats.get_scan_stats(*input.input));
  };
  return {{PipelineStep::Ordered, [this](WorkItem item) { assign_range(slots_[item.slot]); }},
          {PipelineStep::Parallel, [this](WorkItem item) { read_chunk(slots_[item.slot]); }},
          {PipelineStep::Ordered, [this](WorkItem item) { verify_chunk_boundary(slots_[item.slot]); }},
          {PipelineStep::Parallel, encode_chunk},
          {PipelineStep::Ordered, commit_chunk}};
}

void TableScan::assign_range(Chunk& chunk) {
  for (; file_ == stage_.inputs[input_].table->files.size(); ++input_) file_ = 0;
  const InputRows& rows = stage_.inputs[input_];
  const TableFile& file = rows.table->files[file_];
  chunk.starts_file = !offset_;
  if (chunk.starts_file)
    spec_ = compile_scan_spec(stage_.plan, input_, file, resources_.max_row_bytes, rows.skipped_lines);
  chunk.input = input_;
  chunk.file = &file;
  chunk.spec = spec_;
  chunk.begin = offset_.value_or(file.data_begin);
  offset_ = chunk.end = chunk.nominal_end = std::min(chunk.begin + chunk_bytes_, file.get_data_end());
  if (chunk.end == file.get_data_end()) {
    ++file_;
    offset_.reset();
  }
}

void TableScan::read_chunk(Chunk& chunk) const {
  const std::uint64_t file_end = chunk.file->get_data_end();
  const std::uint64_t origin = chunk.begin;
  // A scanner that has grown for a long row is replaced, or in time every slot would hold as much.
  if (!chunk.scanner || chunk.text.size > 2 * chunk_bytes_ + (1 << 20))
    chunk.scanner = resources_.backend->make_scanner();
  const std::span<char> buffer = chunk.scanner->get_buffer(std::min(chunk.end + kLookAheadBytes, file_end) - origin);
  chunk.file->read_rows(origin, buffer);

  // Both chunks at a boundary move it in the same way, and never to between a CR and its LF.
  const auto align_boundary = [&](std::uint64_t offset) {
    const ByteSpan ahead{buffer.data() + (offset - origin), std::min(kLookAheadBytes, file_end - offset)};
    const std::size_t start = guess_row_start(chunk.spec->dialect, ahead);
    return start == 0 && offset + ahead.size == file_end ? file_end : offset + start;
  };
  if (!chunk.starts_file) chunk.begin = align_boundary(chunk.begin);
  chunk.end = std::max(chunk.begin, align_boundary(chunk.end));
  chunk.text = {buffer.data() + (chunk.begin - origin), chunk.end - chunk.begin};
  chunk.found =
      chunk.text.empty() ? ScanResult{} : chunk.scanner->find_rows(chunk.spec, chunk.text, chunk.end == file_end);
}

void TableScan::verify_chunk_boundary(Chunk& chunk) {
  if (chunk.starts_file) {
    // A cluster task's files are splits, whose lines the coordinator has numbered.
    const bool continues_table = verified_input_ == chunk.input && stage_.worker == nullptr;
    file_start_ = continues_table ? line_ : chunk.file->line_base;
    verified_input_ = chunk.input;
    line_ = file_start_ + chunk.file->lines_before + 1;
    next_row_offset_ = chunk.file->data_begin;
    unfinished_bytes_ = 0;
  }
  const bool is_last = chunk.end == chunk.file->get_data_end();
  const std::uint64_t max_row_bytes = chunk.spec->is_trusted ? kMaxChunkTextBytes : chunk.spec->max_row_bytes;
  if (chunk.begin != next_row_offset_) {
    // A long row is tokenized again only once its text has doubled, so that its cost stays linear.
    const std::uint64_t size = chunk.end - std::min(chunk.end, next_row_offset_);
    chunk.text = {};
    chunk.found = {};
    if (size > 0 && (is_last || size >= 2 * unfinished_bytes_ || size > max_row_bytes + 1)) {
      // Every later step holds this row whole too.
      if (size > 2 * chunk_bytes_)
        resources_.memory_manager->limit_concurrency(resources_.count_affordable_chunks(size));
      const std::span<char> buffer = chunk.scanner->get_buffer(size);
      chunk.file->read_rows(next_row_offset_, buffer);
      chunk.text = {buffer.data(), size};
      chunk.found = chunk.scanner->find_rows(chunk.spec, chunk.text, is_last);
    }
  }
  const std::uint64_t remaining_bytes = chunk.text.size - chunk.found.consumed_bytes;
  if (!chunk.text.empty()) unfinished_bytes_ = remaining_bytes;
  chunk.has_unfinished_row = remaining_bytes > max_row_bytes + 1 || (is_last && remaining_bytes > 0);
  chunk.file_start = file_start_;
  chunk.first_line = line_;
  chunk.first_row_offset = next_row_offset_;
  next_row_offset_ =
      chunk.has_unfinished_row ? chunk.file->get_data_end() : next_row_offset_ + chunk.found.consumed_bytes;
  line_ += chunk.found.line_count;
  chunk.file->source->release_before(std::min(next_row_offset_, chunk.nominal_end));
}

RowErrorContext TableScan::make_error_context(const Chunk& chunk, const FlaggedRow& row) const {
  return {stage_.plan.inputs[chunk.input],
          *stage_.inputs[chunk.input].table,
          *chunk.file,
          *chunk.spec,
          chunk.text.subspan(row.begin).first(row.size),
          row.line - chunk.file_start};
}

void TableScan::throw_if_invalid(const Chunk& chunk) const {
  if (const std::optional<RowIssue> issue = find_fatal_issue(chunk.diagnostics))
    throw Error(Status::Failed,
                format_row_issue(*issue, make_error_context(chunk, chunk.diagnostics.first_rows[*issue])));
  if (!chunk.has_unfinished_row) return;
  const auto begin = static_cast<std::uint32_t>(chunk.found.consumed_bytes);
  const FlaggedRow row{begin, static_cast<std::uint32_t>(chunk.text.size - begin),
                       chunk.first_line + chunk.found.line_count};
  throw Error(Status::Failed,
              format_unfinished_row(make_error_context(chunk, row), chunk.end == chunk.file->get_data_end()));
}

void TableScan::record_chunk_stats(const Chunk& chunk, ScanStats& stats) const {
  const ChunkDiagnostics& diagnostics = chunk.diagnostics;
  const TableFile& file = *chunk.file;
  if (chunk.starts_file) {
    stats.file_starts.push_back(chunk.file_start);
    stats.skipped += file.lines_above;
    stats.skipped += file.lines_below;
    stats.row_warnings[ScanStats::kRejectedTotals] += file.rejected_totals;
    stats.row_warnings[ScanStats::kKeptTotals] += file.kept_totals;
  }
  // The kernels have seen the total rows as blank lines.
  const std::span totals =
      chunk.found.consumed_bytes == 0
          ? std::span<const TotalRow>()
          : file.get_total_rows(chunk.first_row_offset, chunk.first_row_offset + chunk.found.consumed_bytes);
  stats.lines = chunk.first_line + chunk.found.line_count;
  stats.rows += diagnostics.row_count - diagnostics.counts[kBlank] + totals.size();
  stats.blank += diagnostics.counts[kBlank] - totals.size();
  stats.filtered += diagnostics.counts[kFiltered];
  stats.rejected += diagnostics.rejects.size() + totals.size();
  for (std::uint32_t i = kRepeatedHeader; i < kRowTooLong; ++i) {
    RowWarning& warning = stats.row_warnings[i];
    if (warning.row_count == 0 && diagnostics.counts[i] != 0)
      warning.first = format_row_issue(RowIssue{i}, make_error_context(chunk, diagnostics.first_rows[i]));
    warning.row_count += diagnostics.counts[i];
  }
  if (stage_.stats.keeps_rejects() && (!diagnostics.rejects.empty() || !totals.empty()))
    record_rejects(chunk, totals, stats);
}

void TableScan::record_rejects(const Chunk& chunk, std::span<const TotalRow> totals, ScanStats& stats) const {
  if (!stats.rejects) stats.rejects = std::make_shared<Spool>(resources_.spill_context);
  const auto add_reject = [&](std::uint64_t line, const std::string& reason, std::string_view text) {
    stats.rejects->append(
        OutputFormat{}.format_row(std::array{chunk.file->path, std::to_string(line), reason, std::string(text)}));
  };
  const auto add_totals_before = [&](std::uint64_t line) {
    for (; !totals.empty() && totals[0].line < line; totals = totals.subspan(1))
      add_reject(totals[0].line, "total of other rows", totals[0].text);
  };
  for (const FlaggedRow& row : chunk.diagnostics.rejects) {
    const RowErrorContext context = make_error_context(chunk, row);
    add_totals_before(context.line);
    add_reject(context.line, format_reject_reason(row.issues, context), to_string_view(context.row));
  }
  add_totals_before(kNoLimit);
}

}  // namespace tenon
