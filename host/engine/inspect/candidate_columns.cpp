#include "host/engine/inspect/candidate_columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace tenon::inspection {
namespace {

constexpr std::size_t kMaxCandidateColumns = 24;

/// The effective number of symbols in a short text code: below 26, since letters are not equally frequent.
constexpr double kAlphabetSize = 22;

double get_key_likelihood(const ColumnProfile& column) {
  const double by_type = column.kind == "number" ? 0.3 : column.kind == "empty" ? 0 : 1;
  return by_type * (1 - column.missing / 2) * (column.example.size() > 100 ? 0.5 : 1);
}

/// Prefers the first columns, names that another input has or that suggest a key, and many distinct values.
void keep_best_columns(std::vector<CandidateColumn>& columns,
                       const std::unordered_map<std::string, std::size_t>& stem_counts) {
  const auto get_merit = [&](const CandidateColumn& column) {
    const ColumnName& name = column.name;
    const bool is_shared = !name.text.empty() && (stem_counts.at(name.stem) > 1 || !name.referenced_table_stem.empty());
    return column.key_likelihood *
           (column.stats->uniqueness + (is_shared ? 1 : 0) + (name.is_key_like ? 1 : 0) + (column.index < 4 ? 2 : 0));
  };
  std::erase_if(columns, [](const CandidateColumn& column) { return column.key_likelihood == 0; });
  if (columns.size() <= kMaxCandidateColumns) return;
  std::ranges::stable_sort(columns, std::greater{}, get_merit);
  columns.resize(kMaxCandidateColumns);
  std::ranges::sort(columns, {}, &CandidateColumn::index);
}

void measure_domain(CandidateColumn& column) {
  const ColumnStats& stats = *column.stats;
  const InputSample& sample = *column.sample;
  column.min_length = std::numeric_limits<std::size_t>::max();
  for (std::size_t row = 0; row < stats.row_hashes.size(); ++row) {
    if (stats.row_hashes[row] == 0) continue;
    const std::string_view field = column.get_field(row);
    column.min_length = std::min(column.min_length, field.size());
    column.max_length = std::max(column.max_length, field.size());
    if (const auto value = parse_plain_integer(field)) column.integers.push_back(*value);
  }
  if (column.integers.size() * 4 < stats.non_null_count * 3) column.integers.clear();
  std::ranges::sort(column.integers);
  column.integers.erase(std::ranges::unique(column.integers).begin(), column.integers.end());

  // The head of a sorted table has every value of its range.
  const bool is_sorted_head =
      sample.preview.head_only && !sample.sort_order.empty() && sample.sort_order[0].index == column.index;
  column.distinct_scale = (is_sorted_head ? kAssumedHeadFraction : 1) / stats.coverage;
  const double distinct_count = static_cast<double>(stats.distinct.size()) * column.distinct_scale;
  const double domain_size =
      !column.integers.empty()
          ? static_cast<double>(column.integers.back()) - static_cast<double>(column.integers.front()) + 1
          : std::pow(kAlphabetSize, static_cast<double>(std::min<std::size_t>(column.max_length, 16)));
  // Unrelated tables cover the same days.
  const bool is_date = sample.preview.columns[column.index].kind == "time" && column.max_length <= 11;
  column.density = is_date ? 1 : std::min(1.0, distinct_count / domain_size);
}

}  // namespace

std::vector<std::vector<CandidateColumn>> select_candidate_columns(const std::vector<InputSample>& samples,
                                                                   CancellationToken cancel) {
  constexpr std::size_t kMaxReferencedTables = 16;
  std::vector<std::string> table_stems;
  table_stems.reserve(samples.size());
  for (const InputSample& sample : samples) table_stems.push_back(get_table_stem(sample.preview.name));
  const auto referenced_tables = std::span(table_stems).first(std::min(samples.size(), kMaxReferencedTables));

  std::vector<std::vector<CandidateColumn>> inputs(samples.size());
  std::unordered_map<std::string, std::size_t> stem_counts;
  for (std::size_t input = 0; input < samples.size(); ++input) {
    const Preview& preview = samples[input].preview;
    for (std::size_t index = 0; index < preview.columns.size(); ++index) {
      const ColumnProfile& profile = preview.columns[index];
      inputs[input].push_back(
          {.sample = &samples[input],
           .input = input,
           .index = index,
           .stats = samples[input].column_stats[index],
           .name = parse_column_name(preview.has_header ? profile.name : "", table_stems[input], referenced_tables),
           .key_likelihood = get_key_likelihood(profile)});
      ++stem_counts[inputs[input].back().name.stem];
    }
  }
  for (std::vector<CandidateColumn>& columns : inputs) {
    keep_best_columns(columns, stem_counts);
    for (CandidateColumn& column : columns) {
      cancel.throw_if_cancelled();
      measure_domain(column);
    }
  }
  return inputs;
}

KeySide extend_key_side(const KeySide& side, const CandidateColumn& column) {
  std::vector<std::uint64_t> hashes(side.stats->row_hashes.size());
  std::ranges::transform(side.stats->row_hashes, column.stats->row_hashes, hashes.begin(), combine_hashes);
  KeySide extended{side.columns, compute_hash_stats(std::move(hashes), side.stats->sample_fraction)};
  extended.columns.push_back(&column);
  return extended;
}

}  // namespace tenon::inspection
