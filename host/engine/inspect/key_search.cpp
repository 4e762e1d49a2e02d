#include "host/engine/inspect/key_search.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tenon::inspection {
namespace {

constexpr std::size_t kMaxKeyColumnCount = 5;
constexpr std::size_t kMaxSeedCount = 12;
constexpr std::size_t kBeamWidth = 4;
constexpr std::size_t kMaxRescanCount = 2;

JoinKey make_join_key(const Reference& reference, bool is_left_child) {
  JoinKey key{.left = reference.child,
              .right = reference.parent,
              .score = reference.score,
              .overlap = reference.containment.key_fraction,
              .is_left_unique = reference.is_child_unique,
              .is_right_unique = reference.is_parent_unique,
              .fanout = reference.fanout,
              .plausibility = reference.plausibility,
              .are_names_related = reference.are_names_related};
  if (is_left_child) return key;
  std::swap(key.left, key.right);
  std::swap(key.is_left_unique, key.is_right_unique);
  return key;
}

JoinKey merge_directions(const Reference& left_to_right, const Reference& right_to_left) {
  const bool is_left_child = left_to_right.score >= right_to_left.score;
  JoinKey key = make_join_key(is_left_child ? left_to_right : right_to_left, is_left_child);
  key.overlap = std::max(left_to_right.containment.key_fraction, right_to_left.containment.key_fraction);
  return key;
}

Reference try_reference(KeySide child, KeySide parent) {
  const SampleOverlap overlap = intersect_samples(*child.stats, *parent.stats);
  return score_reference(std::move(child), std::move(parent), overlap);
}

double get_seed_priority(const Reference& pair) {
  const ColumnStats& parent = *pair.parent.stats;
  if (!parent.has_duplicates() || parent.distinct.size() < 2) return 0;
  // Samples of clustered columns underestimate containment, which a lookup of the whole key then corrects.
  const bool is_uncertain = pair.child.stats->sample_fraction < 1 && parent.coverage < 1 &&
                            (pair.are_names_related || pair.containment.key_fraction > 0);
  const double containment = std::max(pair.containment.row_fraction, is_uncertain ? 0.5 : 0);
  return containment < 0.3 ? 0 : containment * get_pair_evidence(*pair.child.columns[0], *pair.parent.columns[0]);
}

/// Returns up to `max_count` of the pairs whose priority is at least `min_priority`, highest first.
std::vector<Reference> select_pairs(const std::vector<Reference>& pairs, double (*get_priority)(const Reference&),
                                    double min_priority, std::size_t max_count) {
  std::vector<std::pair<double, const Reference*>> ranked;
  for (const Reference& pair : pairs) {
    if (const double priority = get_priority(pair); priority >= min_priority) ranked.emplace_back(-priority, &pair);
  }
  std::ranges::sort(ranked);
  std::vector<Reference> selected;
  for (std::size_t i = 0; i < std::min(max_count, ranked.size()); ++i) selected.push_back(*ranked[i].second);
  return selected;
}

using ColumnPairs = std::set<std::pair<const CandidateColumn*, const CandidateColumn*>>;

struct SearchHistory {
  std::set<ColumnPairs> tried;
  std::vector<ColumnPairs> unique;  // those whose parent side has no duplicates
};

/// Returns nothing if `seed` reuses a column, or gives a key that was tried, that contains a unique one, or that tells
/// no more parent rows apart.
std::optional<Reference> extend_reference(const Reference& key, const Reference& seed, SearchHistory& history) {
  const CandidateColumn& child = *seed.child.columns[0];
  const CandidateColumn& parent = *seed.parent.columns[0];
  ColumnPairs pairs{{&child, &parent}};
  for (std::size_t i = 0; i < key.child.columns.size(); ++i) {
    if (key.child.columns[i] == &child || key.parent.columns[i] == &parent) return std::nullopt;
    pairs.emplace(key.child.columns[i], key.parent.columns[i]);
  }
  const auto is_subset = [&](const ColumnPairs& other) { return std::ranges::includes(pairs, other); };
  if (!history.tried.insert(pairs).second || std::ranges::any_of(history.unique, is_subset)) return std::nullopt;
  KeySide parent_side = extend_key_side(key.parent, parent);
  const std::size_t distinct_count = std::max(key.parent.stats->distinct.size(), parent.stats->distinct.size());
  if (parent_side.stats->distinct.size() <= distinct_count) return std::nullopt;
  if (!parent_side.stats->has_duplicates()) history.unique.push_back(std::move(pairs));
  return try_reference(extend_key_side(key.child, child), std::move(parent_side));
}

std::vector<Reference> search_composites(const std::vector<Reference>& pairs, CancellationToken cancel) {
  const std::vector<Reference> seeds = select_pairs(pairs, get_seed_priority, 0.1, kMaxSeedCount);
  std::vector<Reference> beam(seeds.begin(), seeds.begin() + std::min(kBeamWidth, seeds.size()));
  std::vector<Reference> found;
  SearchHistory history;
  double best_unique_score = 0;
  for (std::size_t column_count = 2; column_count <= kMaxKeyColumnCount && !beam.empty(); ++column_count) {
    std::vector<Reference> next;
    for (const Reference& key : beam) {
      for (const Reference& seed : seeds) {
        cancel.throw_if_cancelled();
        std::optional<Reference> extended = extend_reference(key, seed, history);
        if (!extended || extended->plausibility < kMinScore) continue;
        if (extended->parent.stats->has_duplicates()) {
          next.push_back(std::move(*extended));
        } else {
          best_unique_score = std::max(best_unique_score, extended->score);
          found.push_back(std::move(*extended));
        }
      }
    }
    std::erase_if(next, [&](const Reference& key) { return key.plausibility <= best_unique_score; });
    std::ranges::stable_sort(next, std::greater{}, [](const Reference& key) {
      return key.plausibility * std::pow(key.parent.stats->uniqueness, 0.1);
    });
    next.resize(std::min(kBeamWidth, next.size()));
    found.append_range(next);
    beam = std::move(next);
  }
  return found;
}

double get_rescan_priority(const Reference& pair) {
  const CandidateColumn& child = *pair.child.columns[0];
  const CandidateColumn& parent = *pair.parent.columns[0];
  const bool is_compatible = child.integers.empty() == parent.integers.empty() &&
                             child.min_length <= parent.max_length && parent.min_length <= child.max_length;
  if (pair.containment.is_decided || !is_compatible || !parent.sample->table) return 0;
  const auto key_count = static_cast<double>(child.stats->distinct.size());
  return get_pair_evidence(child, parent) * key_count / (key_count + 1) * std::sqrt(child.stats->uniqueness);
}

}  // namespace

JoinKey try_join_key(const KeySide& left, const KeySide& right) {
  return merge_directions(try_reference(left, right), try_reference(right, left));
}

KeySearch::KeySearch(std::span<const CandidateColumn> left, std::span<const CandidateColumn> right,
                     CancellationToken cancel)
    : cancel_(cancel) {
  for (const CandidateColumn& a : left) {
    for (const CandidateColumn& b : right) {
      cancel.throw_if_cancelled();
      const SampleOverlap overlap = intersect_samples(*a.stats, *b.stats);
      left_to_right_.push_back(score_reference(make_key_side(a), make_key_side(b), overlap));
      right_to_left_.push_back(score_reference(make_key_side(b), make_key_side(a), overlap.swap_sides()));
    }
  }
}

void KeySearch::append_single_column_keys(std::vector<JoinKey>& keys) const {
  for (std::size_t i = 0; i < left_to_right_.size(); ++i) {
    JoinKey key = merge_directions(left_to_right_[i], right_to_left_[i]);
    if (key.score >= kMinScore) keys.push_back(std::move(key));
  }
}

void KeySearch::append_composite_keys(std::vector<JoinKey>& keys) const {
  for (const bool is_left_child : {true, false}) {
    for (const Reference& reference : search_composites(is_left_child ? left_to_right_ : right_to_left_, cancel_)) {
      if (reference.score >= kMinScore) keys.push_back(make_join_key(reference, is_left_child));
    }
  }
}

void KeySearch::append_rescanned_keys(std::vector<JoinKey>& keys) const {
  for (const bool is_left_child : {true, false}) {
    const std::vector<Reference>& pairs = is_left_child ? left_to_right_ : right_to_left_;
    for (const Reference& pair : select_pairs(pairs, get_rescan_priority, 0.3, kMaxRescanCount)) {
      Reference retried =
          try_reference(pair.child, {pair.parent.columns, scan_key_column(*pair.parent.columns[0], cancel_)});
      retried.parent = pair.parent;
      if (!retried.containment.is_decided && retried.are_names_related) retried.score = kMinScore;
      if (retried.score >= kMinScore) keys.push_back(make_join_key(retried, is_left_child));
    }
  }
}

}  // namespace tenon::inspection
