#include "kernels/cpu/join/join_pipeline.hpp"

#include <mutex>

#include "kernels/common/hash.hpp"
#include "kernels/common/unicode_normalizer.hpp"
#include "kernels/cpu/join/pipeline_build_side.hpp"
#include "kernels/cpu/output/batch_formatter.hpp"

namespace tenon::cpu {
namespace {

using BuildSides = std::vector<PipelineBuildSide>;
using SlotColumn = Buffer<BuildHashTable::Slot*>;

/// The probe rows that have passed the steps so far, with their matches. All columns have one element per row.
struct JoinedRows {
  Buffer<EncodedRow> probe_rows;
  std::vector<SlotColumn> matches;  // per step; the slot is empty where a left join found no match
  Buffer<std::uint64_t> weights;    // each row's output row count; empty until a step can multiply rows

  std::size_t size() const { return probe_rows.size(); }

  /// Returns a null row if `input` has no match.
  TENON_INLINE EncodedRow get_row(std::uint32_t input, std::size_t row) const {
    return input == 0 ? probe_rows[row] : BuildHashTable::get_row(matches[input - 1][row]);
  }

  std::uint64_t count_output_rows() const {
    return weights.size() == 0 ? size() : std::ranges::fold_left(weights, std::uint64_t{0}, saturating_add);
  }

  /// Returns the total weight of the rows that have no match at the last step.
  std::uint64_t sum_unmatched_weights() const {
    std::uint64_t sum = 0;
    for (std::size_t row = 0; row < weights.size(); ++row) {
      if (BuildHashTable::get_row(matches.back()[row]).data == nullptr) sum = saturating_add(sum, weights[row]);
    }
    return sum;
  }

  /// Drops the rows that have no match at the last step.
  void drop_unmatched_rows() {
    const auto compact = [last = matches.back().data()](auto& column) {
      std::size_t kept_count = 0;
      for (std::size_t row = 0, count = column.size(); row < count; ++row) {
        const bool is_matched = BuildHashTable::get_row(last[row]).data != nullptr;
        column[kept_count] = column[row];
        kept_count += is_matched ? 1 : 0;
      }
      if (kept_count != column.size()) column.resize(kept_count);
    };
    compact(probe_rows);
    compact(weights);
    for (SlotColumn& column : matches) compact(column);
  }
};

/// Divides rows into runs of consecutive rows that can share a lookup.
class LookupRuns {
 public:
  /// `continues_run(i)` returns true if row i, which is not 0, has the same key as row i - 1.
  template <class Predicate>
  LookupRuns(std::size_t row_count, const Predicate& continues_run) {
    first_rows_.reset(row_count + 1);
    row_runs_.reset(row_count + 1);
    std::uint32_t* first_rows = first_rows_.data();
    std::uint32_t* row_runs = row_runs_.data();
    std::uint32_t run = first_rows[0] = row_runs[0] = 0;
    for (std::uint32_t row = 1; row < row_count; ++row) {
      first_rows[run + 1] = row;
      row_runs[row] = run += continues_run(row) ? 0 : 1;
    }
    first_rows_.resize(row_count == 0 ? 0 : run + 1);
    row_runs_.resize(row_count);
  }

  const Buffer<std::uint32_t>& get_first_rows() const { return first_rows_; }

  /// Converts a column with one element per run into one with an element per row.
  SlotColumn expand(SlotColumn run_slots) const {
    if (first_rows_.size() == row_runs_.size()) return run_slots;
    SlotColumn row_slots;
    row_slots.reset(row_runs_.size());
    std::ranges::transform(row_runs_, row_slots.data(),
                           [slots = run_slots.data()](std::uint32_t run) { return slots[run]; });
    return row_slots;
  }

 private:
  Buffer<std::uint32_t> first_rows_;
  Buffer<std::uint32_t> row_runs_;
};

/// Returns the slot of each of `keys`, which it overwrites.
SlotColumn find_key_slots(const BuildHashTable& table, Buffer<ByteSpan>& keys) {
  // No key is a prefix of another, so a key of up to eight bytes is identified by its zero-padded prefix.
  std::uint64_t previous_prefix = keys.size() == 0 ? 0 : get_key_prefix(keys[0], 0);
  const LookupRuns runs(keys.size(), [&, key = keys.data()](std::uint32_t row) {
    const std::uint64_t prefix = get_key_prefix(key[row], 0);
    const bool has_same_prefix = std::exchange(previous_prefix, prefix) == prefix;
    return key[row].size <= 8 ? has_same_prefix : has_same_prefix && is_equal_short_key(key[row], key[row - 1]);
  });
  const Buffer<std::uint32_t>& first_rows = runs.get_first_rows();
  for (std::size_t run = 0; run < first_rows.size(); ++run) keys[run] = keys[first_rows[run]];
  SlotColumn slots;
  slots.reset(first_rows.size());
  table.find_slots({keys.data(), first_rows.size()}, slots.data());
  return runs.expand(std::move(slots));
}

/// Returns the slot of each of `rows` at a step after the first, whose key is encoded from their stored fields.
SlotColumn find_step_slots(const JoinPipelineSpec& spec, const JoinStep& step, const BuildHashTable& table,
                           const JoinedRows& rows) {
  std::uint32_t min_input = ~std::uint32_t{0};
  std::uint32_t max_input = 0;
  for (const ProbeKeyColumn& column : step.key) {
    min_input = std::min(min_input, column.input);
    max_input = std::max(max_input, column.input);
  }
  const bool reads_one_build_input = min_input == max_input && min_input != 0;
  BuildHashTable::Slot* const* sources = reads_one_build_input ? rows.matches[min_input - 1].data() : nullptr;
  const LookupRuns runs(
      rows.size(), [sources](std::uint32_t row) { return sources != nullptr && sources[row] == sources[row - 1]; });

  Dialect stored;
  stored.set_delimiter({&spec.stored_delimiter, 1});
  UnicodeNormalizer normalizer;
  Buffer<char> key_bytes;
  key_bytes.reserve(16 * runs.get_first_rows().size());
  Writer sink(key_bytes);
  Buffer<ByteSpan> keys;
  keys.reset(runs.get_first_rows().size());
  ByteSpan* key = keys.data();
  for (const std::uint32_t row : runs.get_first_rows()) {
    const std::uint64_t begin = sink.position();
    for (const ProbeKeyColumn& column : step.key) {
      const EncodedRow source = rows.get_row(column.input, row);
      const ByteSpan text =
          source.data != nullptr ? source.get_fields(column.field) : ByteSpan{rows.probe_rows[row].data, 0};
      encode_key_column(column.spec, stored, spec.text, decode_stored_field(text), normalizer, sink);
    }
    key++->size = sink.position() - begin;
  }
  // The buffer may have moved while it grew, so the addresses are assigned afterwards.
  const char* next = key_bytes.data();
  for (ByteSpan& encoded_key : keys) encoded_key.data = std::exchange(next, next + encoded_key.size);
  return runs.expand(find_key_slots(table, keys));
}

class JoinPipelineResult final : public PartitionResult {
 public:
  JoinPipelineResult(std::shared_ptr<const BuildSides> build_sides, RowBlockSlice slice, JoinedRows rows,
                     std::uint64_t matched_row_count)
      : build_sides_(std::move(build_sides)),
        slice_(std::move(slice)),
        rows_(std::move(rows)),
        stats_{.output_row_count = rows_.count_output_rows(),
               .inputs = std::vector<PartitionStats::Input>(build_sides_->size() + 1)},
        output_offsets_(std::exchange(rows_.weights, {})) {
    stats_.inputs[0].matched = matched_row_count;
    std::uint64_t offset = 0;
    for (std::uint64_t& element : output_offsets_) element = std::exchange(offset, saturating_add(offset, element));
  }

  const PartitionStats& get_stats() const override { return stats_; }

  KeyGroupInfo get_key_group_info(std::uint64_t /*group*/) const override {
    throw std::logic_error("the statistics of a join pipeline's result name no key group");
  }

  WriteResult write(const ConstPtr<OutputProgram>& program, std::uint64_t begin, std::uint64_t end, std::uint64_t bytes,
                    Buffer<char>& out) const override {
    TENON_ASSERT(begin <= end && end <= stats_.output_row_count && program->input_count == stats_.inputs.size());
    BatchFormatter formatter(*program, false, bytes, out);
    for (std::size_t count = 0; begin < end; begin += count) {
      count = std::min<std::uint64_t>(end - begin, formatter.get_capacity());
      output_offsets_.size() == 0 ? gather_rows(begin, count, formatter) : gather_combinations(begin, count, formatter);
      if (!formatter.format_batch(count)) break;
    }
    return formatter.get_result();
  }

 private:
  /// Fills the formatter's source columns with `count` output rows from `begin`, where each probe row gives one.
  void gather_rows(std::uint64_t begin, std::size_t count, BatchFormatter& formatter) const {
    std::copy_n(rows_.probe_rows.data() + begin, count, formatter.get_source_column(0));
    for (std::uint32_t step = 0; step < rows_.matches.size(); ++step) {
      std::ranges::transform(std::span(rows_.matches[step].data() + begin, count),
                             formatter.get_source_column(step + 1),
                             [](BuildHashTable::Slot* slot) { return BuildHashTable::get_row(slot); });
    }
  }

  /// As gather_rows, where a probe row gives every combination of its matches. An output row's index among those is a
  /// mixed-radix number with one digit per step, the last step's being the least significant.
  void gather_combinations(std::uint64_t begin, std::size_t count, BatchFormatter& formatter) const {
    std::size_t row = find_upper_bound(make_span(output_offsets_), begin) - 1;
    std::uint64_t first_index = begin - output_offsets_[row];
    for (std::size_t filled = 0; filled < count; ++row, first_index = 0) {
      const std::uint64_t row_end = row + 1 < rows_.size() ? output_offsets_[row + 1] : stats_.output_row_count;
      const std::size_t size = std::min<std::uint64_t>(row_end - (begin + filled), count - filled);
      std::fill_n(formatter.get_source_column(0) + filled, size, rows_.probe_rows[row]);
      std::uint64_t digit_weight = 1;
      for (auto step = static_cast<std::uint32_t>(rows_.matches.size()); step-- > 0;) {
        EncodedRow* column = formatter.get_source_column(step + 1) + filled;
        const PipelineBuildSide& side = (*build_sides_)[step];
        if (!side.can_multiply()) {
          std::fill_n(column, size, rows_.get_row(step + 1, row));
          continue;
        }
        const Span<const EncodedRow> matches = side.get_matches(rows_.matches[step][row]);
        std::size_t digit = first_index == 0 ? 0 : first_index / digit_weight % matches.size;
        std::uint64_t repetition = first_index == 0 ? 0 : first_index % digit_weight;
        for (std::size_t i = 0; i < size; ++i) {
          column[i] = matches[digit];
          if (++repetition < digit_weight) continue;
          repetition = 0;
          digit = digit + 1 == matches.size ? 0 : digit + 1;
        }
        digit_weight = saturating_multiply(digit_weight, matches.size);
      }
      filled += size;
    }
  }

  std::shared_ptr<const BuildSides> build_sides_;
  RowBlockSlice slice_;
  JoinedRows rows_;
  PartitionStats stats_;
  Buffer<std::uint64_t> output_offsets_;  // each probe row's first output row; empty if each gives one
};

class HashJoinPipeline final : public JoinPipeline {
 public:
  HashJoinPipeline(ConstPtr<JoinPipelineSpec> spec, BuildSides build_sides)
      : spec_(std::move(spec)),
        build_sides_(std::make_shared<BuildSides>(std::move(build_sides))),
        step_counts_(build_sides_->size()) {}

  std::shared_ptr<const PartitionResult> probe(RowBlockSlice slice, std::uint64_t row_count) override {
    if (slice.size != 0 && slice.block->get_host_data() == nullptr) slice = ensure_host_resident({slice})[0];
    JoinedRows rows;
    rows.probe_rows.reset(row_count);
    Buffer<ByteSpan> keys;
    keys.reset(row_count);
    std::size_t index = 0;
    for_each_row(slice.size == 0 ? ByteSpan{} : get_host_rows(slice), [&](EncodedRow row) {
      rows.probe_rows[index] = row;
      keys[index++] = row.get_key();
    });
    TENON_ASSERT(index == row_count);

    for (std::size_t step = 0; step < build_sides_->size(); ++step) {
      const BuildHashTable& table = (*build_sides_)[step].get_table();
      rows.matches.push_back(step == 0 ? find_key_slots(table, keys)
                                       : find_step_slots(*spec_, spec_->steps[step], table, rows));
      apply_step(step, rows);
    }
    const std::uint64_t matched_row_count = mark_matches(rows);
    return std::make_shared<JoinPipelineResult>(build_sides_, std::move(slice), std::move(rows), matched_row_count);
  }

  std::vector<JoinStepStats> finish(const ParallelFor& parallel_for) override {
    std::vector<JoinStepStats> all_stats;
    for (std::size_t step = 0; step < build_sides_->size(); ++step) {
      JoinStepStats& stats = all_stats.emplace_back((*build_sides_)[step].compute_stats(parallel_for));
      stats.probe_row_count = step_counts_[step].probe_row_count;
      stats.has_match = step_counts_[step].has_match;
      stats.unmatched_probe_rows = step_counts_[step].unmatched_probe_rows;
    }
    return all_stats;
  }

 private:
  struct StepCounts {
    std::uint64_t probe_row_count = 0;
    bool has_match = false;
    std::uint64_t unmatched_probe_rows = 0;
  };

  /// Counts the matches of `step`, which are the last column of `rows`, and applies its join kind and multiplicities.
  void apply_step(std::size_t step, JoinedRows& rows) {
    PipelineBuildSide& side = (*build_sides_)[step];
    const SlotColumn& slots = rows.matches.back();
    std::size_t match_count = 0;
    for (BuildHashTable::Slot* slot : slots) match_count += BuildHashTable::get_row(slot).data != nullptr ? 1 : 0;
    side.count_probe_rows({slots.data(), slots.size()}, rows.weights.size() == 0 ? nullptr : rows.weights.data());
    const std::uint64_t probe_row_count = rows.count_output_rows();
    const std::uint64_t unmatched_row_count =
        rows.weights.size() == 0 ? rows.size() - match_count : rows.sum_unmatched_weights();
    {
      const std::lock_guard lock(mutex_);
      StepCounts& counts = step_counts_[step];
      counts = {saturating_add(counts.probe_row_count, probe_row_count), counts.has_match || match_count != 0,
                saturating_add(counts.unmatched_probe_rows, unmatched_row_count)};
    }

    if (spec_->steps[step].kind == JoinKind::Inner && match_count != rows.size()) rows.drop_unmatched_rows();
    if (!side.can_multiply()) return;
    if (rows.weights.size() == 0) {
      rows.weights.reset(rows.size());
      std::ranges::fill(rows.weights, 1);
    }
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows.weights[row] = saturating_multiply(rows.weights[row], side.get_matches(slots[row]).size);
  }

  /// Marks the build keys of the final `rows` as matched. Returns the number of rows that matched at every step.
  std::uint64_t mark_matches(const JoinedRows& rows) const {
    for (const SlotColumn& slots : rows.matches) BuildHashTable::mark_matched({slots.data(), slots.size()});
    if (!std::ranges::contains(spec_->steps, JoinKind::Left, &JoinStep::kind)) return rows.size();
    std::uint64_t matched_row_count = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      bool is_matched = true;
      for (const SlotColumn& slots : rows.matches) is_matched &= BuildHashTable::get_row(slots[row]).data != nullptr;
      matched_row_count += is_matched ? 1 : 0;
    }
    return matched_row_count;
  }

  ConstPtr<JoinPipelineSpec> spec_;
  std::shared_ptr<BuildSides> build_sides_;
  std::mutex mutex_;
  std::vector<StepCounts> step_counts_;
};

/// Returns true if some step takes a key column from `input`.
bool is_key_source(const JoinPipelineSpec& spec, std::size_t input) {
  return std::ranges::any_of(
      spec.steps, [&](const JoinStep& step) { return std::ranges::contains(step.key, input, &ProbeKeyColumn::input); });
}

}  // namespace

std::unique_ptr<JoinPipeline> build_join_pipeline(ConstPtr<JoinPipelineSpec> spec, std::vector<BuildRows> build_sides,
                                                  bool use_slabs, const ParallelFor& parallel_for) {
  TENON_ASSERT(!spec->steps.empty() && spec->steps.size() == build_sides.size());
  TENON_ASSERT(spec->multiple != DuplicateMatchPolicy::Pair);
  BuildSides sides;
  for (std::size_t step = 0; step < build_sides.size(); ++step) {
    TENON_ASSERT(spec->steps[step].kind == JoinKind::Inner || spec->steps[step].kind == JoinKind::Left);
    TENON_ASSERT(
        std::ranges::all_of(spec->steps[step].key, [&](const ProbeKeyColumn& column) { return column.input <= step; }));
    // Slot indexes have 32 bits, and a table has two slots per row.
    if (build_sides[step].row_count + PointerHashTable::kBucketSlots >= std::uint64_t{1} << 31) return nullptr;
    BuildHashTable table(std::move(build_sides[step]), spec->match_nulls, SlabAllocator(use_slabs), parallel_for);
    if (spec->multiple == DuplicateMatchPolicy::All && table.has_duplicate_keys() && is_key_source(*spec, step + 1))
      return nullptr;
    sides.emplace_back(std::move(table), *spec, parallel_for);
  }
  return std::make_unique<HashJoinPipeline>(std::move(spec), std::move(sides));
}

}  // namespace tenon::cpu
