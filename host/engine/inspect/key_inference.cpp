#include "host/engine/inspect/key_inference.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "host/engine/inspect/join_path.hpp"
#include "host/io/column_names.hpp"

namespace tenon::inspection {
namespace {

constexpr std::size_t kMaxCandidates = 5;
constexpr double kMinUniqueness = 0.95;

/// A many-to-one key with this score ends the search for more expensive kinds of key.
constexpr double kConclusiveScore = 0.75;

/// The column's name if that identifies it, else its position.
std::string get_column_reference(const CandidateColumn& column) {
  const Preview& preview = column.sample->preview;
  const std::string& name = preview.columns[column.index].name;
  const bool is_unambiguous = preview.has_header && name != io::make_positional_name(column.index) &&
                              std::ranges::count(preview.columns, name, &ColumnProfile::name) == 1;
  return is_unambiguous ? name : std::to_string(column.index + 1);
}

std::string get_result_reference(const CandidateColumn& column) {
  const Preview& preview = column.sample->preview;
  return (column.input == 0 && preview.has_header ? "" : preview.name + ".") + get_column_reference(column);
}

/// Writes a chain whose steps all use the same columns of the first input as a shared key.
KeyCandidate describe_path(const JoinPath& path) {
  KeyCandidate candidate{.keys = {{}},
                         .chain_keys = {{}},
                         .overlap = 1,
                         .uniqueness = 1,
                         .is_many_to_many = path.is_many_to_many(),
                         .is_good = path.is_good()};
  std::vector<std::string> first_keys;
  bool is_shared = true;
  for (const JoinKey& step : path.get_steps()) {
    const auto get_left = [&](std::size_t i) -> auto& { return *path.find_root_column(step.left.columns[i]); };
    std::vector<std::size_t> order(step.left.columns.size());
    std::ranges::iota(order, 0U);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(get_left(i).input, get_left(i).index); });
    auto& left_keys = candidate.chain_keys.emplace_back();
    auto& right_keys = candidate.keys.emplace_back();
    for (const std::size_t i : order) {
      left_keys.push_back(get_result_reference(get_left(i)));
      right_keys.push_back(get_column_reference(*step.right.columns[i]));
      if (candidate.keys.size() == 2) first_keys.push_back(get_column_reference(get_left(i)));
    }
    is_shared = is_shared && left_keys == candidate.chain_keys[1];
    candidate.overlap = std::min(candidate.overlap, step.overlap);
    candidate.uniqueness =
        std::min(candidate.uniqueness, std::max(step.left.stats->uniqueness, step.right.stats->uniqueness));
  }
  if (is_shared) {
    candidate.keys[0] = std::move(first_keys);
    candidate.chain_keys.clear();
  }
  return candidate;
}

RankedKeys rank_unique_columns(std::vector<CandidateColumn> columns) {
  const auto get_score = [](const CandidateColumn& column) { return column.stats->uniqueness * column.key_likelihood; };
  std::erase_if(columns, [](const CandidateColumn& column) { return column.stats->uniqueness < kMinUniqueness; });
  std::ranges::stable_sort(columns, std::greater{}, get_score);
  RankedKeys ranked{.best_score = columns.empty() ? 0 : get_score(columns[0])};
  for (const CandidateColumn& column : std::span(columns).first(std::min(columns.size(), kMaxCandidates))) {
    ranked.candidates.push_back(
        {.keys = {{get_column_reference(column)}}, .uniqueness = column.stats->uniqueness, .is_good = true});
  }
  return ranked;
}

class KeyInference {
 public:
  KeyInference(const std::vector<InputSample>& samples, CancellationToken cancel)
      : samples_(samples), columns_(select_candidate_columns(samples, cancel)), cancel_(cancel) {}

  RankedKeys rank_paths() {
    const JoinPath start(samples_[0]);
    std::vector<JoinKey> first_keys = find_next_keys(start);
    std::vector<JoinPath> paths;
    for (const JoinKey& key : std::span(first_keys).first(std::min(first_keys.size(), 2 * kMaxCandidates))) {
      JoinPath path = start;
      if (!path.try_append(key)) continue;
      const bool is_best = &key == first_keys.data();
      if (is_best && samples_.size() > 2 && samples_.size() <= kMaxSearchedInputs) complete_chain(path, paths);
      complete_shared_key(std::move(path), paths);
    }
    if (std::ranges::any_of(paths, [](const JoinPath& path) { return path.is_good() && !path.is_many_to_many(); })) {
      std::erase_if(paths, [](const JoinPath& path) { return path.is_many_to_many(); });
    }
    std::ranges::stable_sort(paths, std::greater{}, &JoinPath::get_score);

    RankedKeys ranked{.best_score = paths.empty() ? 0 : paths[0].get_score()};
    for (const JoinPath& path : paths) {
      if (ranked.candidates.size() == kMaxCandidates || path.get_score() < ranked.best_score / 8) break;
      KeyCandidate candidate = describe_path(path);
      const auto is_same = [&](const KeyCandidate& other) {
        return other.keys == candidate.keys && other.chain_keys == candidate.chain_keys;
      };
      if (std::ranges::none_of(ranked.candidates, is_same)) ranked.candidates.push_back(std::move(candidate));
    }
    return ranked;
  }

 private:
  /// Returns the keys between the next input and the inputs of `path`, best first.
  std::vector<JoinKey> find_next_keys(const JoinPath& path) {
    const std::size_t input = path.get_steps().size() + 1;
    std::vector<JoinKey> keys;
    const auto has_score = [&](double min_score, bool must_be_unique) {
      path.rank_next_keys(keys);
      return !keys.empty() && keys[0].score >= min_score && (!must_be_unique || !keys[0].right.stats->has_duplicates());
    };
    std::vector<KeySearch> searches;
    searches.reserve(input);
    for (std::size_t earlier = 0; earlier < input; ++earlier) {
      searches.emplace_back(columns_[earlier], columns_[input], cancel_).append_single_column_keys(keys);
    }
    if (has_score(kConclusiveScore, true)) return keys;
    for (const KeySearch& search : searches) search.append_composite_keys(keys);
    if (input > 1 && !has_score(kConclusiveScore, true)) append_cross_input_keys(path, keys);
    for (const KeySearch& search : searches) {
      if (!has_score(kGoodScore, false)) search.append_rescanned_keys(keys);
    }
    path.rank_next_keys(keys);
    return keys;
  }

  /// Many-to-one keys whose left columns come from several inputs, such as a sale's date and its store's city.
  void append_cross_input_keys(const JoinPath& path, std::vector<JoinKey>& keys) {
    const std::size_t input = path.get_steps().size() + 1;
    std::vector<CandidateColumn>& gathered = gathered_columns_.emplace_back();
    for (const std::vector<CandidateColumn>& columns : std::span(columns_).first(input)) {
      for (const CandidateColumn& column : columns) {
        if (path.find_root_column(&column) == &column)
          gathered.push_back(path.get_joined_sample().gather_column(column));
      }
    }
    std::vector<JoinKey> found;
    KeySearch(gathered, columns_[input], cancel_).append_composite_keys(found);
    for (JoinKey& key : found) {
      const auto [first, last] = std::ranges::minmax(key.left.columns, {}, &CandidateColumn::input);
      if (key.is_right_unique && first->input != last->input) keys.push_back(std::move(key));
    }
  }

  /// Greedily gives each further input its best key, and appends the finished chain to `paths`.
  void complete_chain(JoinPath path, std::vector<JoinPath>& paths) {
    while (path.get_steps().size() + 1 < samples_.size()) {
      const std::vector<JoinKey> keys = find_next_keys(path);
      if (std::ranges::none_of(keys, [&](const JoinKey& key) { return path.try_append(key); })) return;
    }
    paths.push_back(std::move(path));
  }

  /// Joins each further input to the first step's left columns, and appends the finished path to `paths`.
  void complete_shared_key(JoinPath path, std::vector<JoinPath>& paths) const {
    const KeySide left = path.get_steps()[0].left;
    for (std::size_t input = 2; input < samples_.size(); ++input) {
      const std::optional<KeySide> right = find_matching_side(left, input);
      if (!right) return;
      std::vector keys{try_join_key(left, *right)};
      path.rank_next_keys(keys);
      if (keys.empty() || keys[0].score < kMinScore || !path.try_append(keys[0])) return;
    }
    paths.push_back(std::move(path));
  }

  /// Pairs each column of `left` with the column of `input` that matches it best.
  std::optional<KeySide> find_matching_side(const KeySide& left, std::size_t input) const {
    KeySide right;
    for (const CandidateColumn* left_column : left.columns) {
      cancel_.throw_if_cancelled();
      const CandidateColumn* best = nullptr;
      double best_score = 0;
      for (const CandidateColumn& column : columns_[input]) {
        if (std::ranges::contains(right.columns, &column)) continue;
        const JoinKey key = try_join_key(make_key_side(*left_column), make_key_side(column));
        const double score = left.columns.size() == 1 ? key.score : key.plausibility;
        if (score <= best_score) continue;
        best = &column;
        best_score = score;
      }
      if (best == nullptr) return std::nullopt;
      right = right.columns.empty() ? make_key_side(*best) : extend_key_side(right, *best);
    }
    return right;
  }

  const std::vector<InputSample>& samples_;
  std::vector<std::vector<CandidateColumn>> columns_;
  std::deque<std::vector<CandidateColumn>> gathered_columns_;  // referenced by the keys of append_cross_input_keys
  CancellationToken cancel_;
};

}  // namespace

RankedKeys rank_keys(const std::vector<InputSample>& samples, CancellationToken cancel) {
  if (samples.empty()) return {};
  if (samples.size() == 1) return rank_unique_columns(std::move(select_candidate_columns(samples, cancel)[0]));
  return KeyInference(samples, cancel).rank_paths();
}

}  // namespace tenon::inspection
