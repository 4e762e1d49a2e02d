#include "host/engine/inspect/join_path.hpp"

#include <algorithm>

namespace tenon::inspection {
namespace {

/// A key with a few duplicates is still the intended one.
constexpr double kMaxGoodFanout = 1.1;

bool is_same_column(const CandidateColumn& a, const CandidateColumn& b) {
  return a.input == b.input && a.index == b.index;
}

/// True if the step is many-to-one, or nearly so.
bool is_lookup(const JoinKey& key) { return key.is_right_unique || key.right.stats->uniqueness * kMaxGoodFanout > 1; }

/// True if the values alone give little evidence, and nothing else suggests the key. Tiny tables cannot give more.
bool is_likely_coincidence(const JoinKey& key) {
  constexpr std::uint64_t kTinyTableRows = 20;
  const CandidateColumn& left = *key.left.columns[0];
  const CandidateColumn& right = *key.right.columns[0];
  const bool has_equal_names = !left.name.text.empty() && left.name.text == right.name.text;
  const bool is_tiny = std::max(left.sample->preview.rows, right.sample->preview.rows) <= kTinyTableRows;
  if (key.are_names_related || has_equal_names || is_tiny || is_same_table(left, right)) return false;
  return key.plausibility < (key.is_left_unique || is_lookup(key) ? 0.2 : kGoodScore);
}

}  // namespace

const CandidateColumn* JoinPath::find_root_column(const CandidateColumn* column) const {
  if (column->input == 0) return column;
  const JoinKey& step = steps_[column->input - 1];
  const auto found = std::ranges::find(step.right.columns, column->index, &CandidateColumn::index);
  if (found == step.right.columns.end()) return column;
  return find_root_column(step.left.columns[found - step.right.columns.begin()]);
}

bool JoinPath::multiplies_rows(const JoinKey& key) const {
  const auto has_repeated_rows = [&](const CandidateColumn* column) { return bool{has_repeated_rows_[column->input]}; };
  return !key.is_right_unique && (!key.is_left_unique || std::ranges::all_of(key.left.columns, has_repeated_rows));
}

bool JoinPath::is_good_step(const JoinKey& key) const {
  const bool has_few_duplicates = key.fanout < kMaxGoodFanout && (steps_.empty() || is_lookup(key));
  return key.score >= kGoodScore && (!multiplies_rows(key) || has_few_duplicates);
}

/// A foreign key refers to one table. A table that is listed again is meant for another foreign key, to the same key.
double JoinPath::get_reuse_factor(const JoinKey& key) const {
  double factor = 1;
  for (const JoinKey& step : std::span(steps_).first(std::min(steps_.size(), kMaxSearchedInputs))) {
    const bool is_reused = std::ranges::is_permutation(key.left.columns, step.left.columns, [&](auto* a, auto* b) {
      return is_same_column(*find_root_column(a), *find_root_column(b));
    });
    if (is_same_table(*step.right.columns[0], *key.right.columns[0])) {
      const bool has_same_key = std::ranges::is_permutation(key.right.columns, step.right.columns, {},
                                                            &CandidateColumn::index, &CandidateColumn::index);
      factor = std::min(factor, is_reused ? 0.05 : has_same_key ? 1 : 0.5);
    } else if (is_reused && !step.is_left_unique && !key.are_names_related) {
      factor = std::min(factor, 0.7);
    }
  }
  return factor;
}

double JoinPath::get_preference(const JoinKey& key) const {
  // Ties go to earlier inputs, and then to earlier columns.
  const auto get_position = [](const KeySide& side) { return std::min<std::size_t>(side.columns[0]->index, 20); };
  const double position_factor = 1 - 0.02 * static_cast<double>(key.left.columns[0]->input) -
                                 0.001 * static_cast<double>(get_position(key.left) + get_position(key.right));
  return key.score * (is_lookup(key) ? 1 : 0.7) * get_reuse_factor(key) * position_factor;
}

void JoinPath::rank_next_keys(std::vector<JoinKey>& keys) const {
  std::erase_if(keys, is_likely_coincidence);
  if (std::ranges::any_of(keys, [&](const JoinKey& key) { return is_good_step(key) && !multiplies_rows(key); })) {
    std::erase_if(keys, [&](const JoinKey& key) { return multiplies_rows(key); });
  }
  std::ranges::stable_sort(keys, std::greater{}, [&](const JoinKey& key) { return get_preference(key); });
}

bool JoinPath::try_append(const JoinKey& key) {
  if (steps_.size() < kMaxSearchedInputs) {
    JoinedSample joined = joined_.join_input(key);
    if (joined.is_known_empty()) return false;
    joined_ = std::move(joined);
  }
  is_many_to_many_ |= multiplies_rows(key);
  is_good_ &= is_good_step(key);
  score_ = std::min(score_, get_preference(key));
  const bool is_right_repeated = !key.is_left_unique || has_repeated_rows_[key.left.columns[0]->input];
  if (!key.is_right_unique) has_repeated_rows_.assign(has_repeated_rows_.size(), true);
  has_repeated_rows_.push_back(is_right_repeated);
  steps_.push_back(key);
  return true;
}

}  // namespace tenon::inspection
