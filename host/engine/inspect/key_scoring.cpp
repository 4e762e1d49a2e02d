#include "host/engine/inspect/key_scoring.hpp"

#include <algorithm>
#include <cmath>

namespace tenon::inspection {
namespace {

/// The score of joining a table to itself on the same columns, which always matches and is only a last resort.
constexpr double kIdentityScore = 0.04;

bool can_identify_rows(const CandidateColumn& column) {
  const bool is_counter = !column.integers.empty() && column.index > 0 && !column.name.is_key_like;
  return column.stats->uniqueness > 0.9 && !is_counter;
}

NameAffinity compare_column_names(const CandidateColumn& child, const CandidateColumn& parent) {
  return compare_names(child.name, can_identify_rows(child), parent.name, can_identify_rows(parent));
}

/// Where the child's integers lie among the parent's.
struct RangeFit {
  double spread = 1;  // the fraction of the parent's keys that the child's range spans
  double density = 0;
};

RangeFit fit_range(const CandidateColumn& child, const CandidateColumn& parent) {
  if (child.integers.empty() || parent.integers.empty()) return {.density = parent.density};
  const std::size_t outlier_count = child.integers.size() / 20;
  const std::int64_t min = child.integers[outlier_count];
  const std::int64_t max = child.integers[child.integers.size() - 1 - outlier_count];
  const auto spanned_count = static_cast<double>(std::ranges::upper_bound(parent.integers, max) -
                                                 std::ranges::lower_bound(parent.integers, min));
  const double kept_fraction = 1 - 2 * static_cast<double>(outlier_count) / static_cast<double>(child.integers.size());
  const double local_density =
      spanned_count * parent.distinct_scale / (static_cast<double>(max) - static_cast<double>(min) + 1);
  return {std::min(1.0, spanned_count / kept_fraction / static_cast<double>(parent.integers.size())),
          std::clamp(local_density, parent.density, 1.0)};
}

/// Two tables' own row numbers match whether or not the tables are related, so they count only if the sets are equal.
double get_row_number_factor(const CandidateColumn& child, const CandidateColumn& parent) {
  if (child.integers.empty() || child.stats->has_duplicates() || child.density < 0.5) return 1;
  const auto [fewer, more] = std::minmax(child.sample->preview.rows, parent.sample->preview.rows);
  return static_cast<double>(fewer) >= 0.98 * static_cast<double>(more) ? 0.7 : 0.3;
}

/// Any small integer is among a table's surrogate keys, so containment is evidence only as far as it exceeds the
/// parent's density. For the rest, a real foreign key is recognized by matching completely and by spanning the
/// parent's range, as a quantity or another table's key rarely does.
double get_value_evidence(const CandidateColumn& child, const CandidateColumn& parent, double containment) {
  const NameAffinity names = compare_column_names(child, parent);
  const RangeFit range = fit_range(child, parent);
  const double specificity = std::max(0.0, 1 - range.density / containment);
  const double by_shape =
      0.8 * range.spread * std::pow(containment, 3) * get_row_number_factor(child, parent) * names.chance_prior;
  const double evidence = specificity + (1 - specificity) * by_shape;
  const double type_factor = child.integers.empty() == parent.integers.empty() ? 1 : 0.7;
  return names.weight * (names.is_related ? (1 + evidence) / 2 : evidence) * type_factor *
         std::min(child.key_likelihood, parent.key_likelihood);
}

double get_plausibility(const Reference& reference) {
  const auto& children = reference.child.columns;
  const auto& parents = reference.parent.columns;
  const double containment = (reference.containment.key_fraction + reference.containment.row_fraction) / 2;
  if (containment == 0) return 0;
  // A few values can agree by chance.
  const double match_count =
      std::max(1.0, reference.containment.key_fraction * static_cast<double>(reference.child.stats->distinct.size()));
  const double count_factor = match_count / (match_count + 1);
  if (children.size() == 1) {
    return count_factor * std::pow(containment, 0.7) * get_value_evidence(*children[0], *parents[0], containment);
  }
  double evidence = 0;
  for (std::size_t i = 0; i < children.size(); ++i) evidence += get_pair_evidence(*children[i], *parents[i]);
  const auto column_count = static_cast<double>(children.size());
  return count_factor * std::pow(containment, reference.are_names_related ? 1.5 : 2) * evidence / column_count *
         std::pow(0.95, column_count - 1);
}

/// A complete sample may repeat keys that the join never uses, such as a placeholder for null.
bool is_unique_side(const ColumnStats& stats, double matched_row_count, double matched_key_count) {
  return !stats.has_duplicates() ||
         (stats.sample_fraction == 1 && matched_row_count == matched_key_count && stats.uniqueness >= 0.5);
}

double get_fanout(const ColumnStats& stats, double matched_row_count, double matched_key_count) {
  return std::max(matched_row_count / std::max(matched_key_count, 1.0), 1 / stats.uniqueness);
}

double get_uniqueness_factor(const Reference& reference) {
  const ColumnStats& parent = *reference.parent.stats;
  if (reference.is_parent_unique) return parent.has_duplicates() ? 0.85 * parent.uniqueness : 1;
  return reference.is_child_unique ? 0.6 : 0.1 + 0.65 / (reference.fanout * reference.fanout);
}

}  // namespace

bool is_same_table(const CandidateColumn& a, const CandidateColumn& b) {
  return a.sample->path == b.sample->path && a.sample->preview.detected.sheet == b.sample->preview.detected.sheet;
}

double get_pair_evidence(const CandidateColumn& child, const CandidateColumn& parent) {
  return get_value_evidence(child, parent, 1);
}

Reference score_reference(KeySide child, KeySide parent, const SampleOverlap& overlap) {
  Reference reference{.containment = estimate_containment(child, parent, overlap)};
  reference.is_child_unique = is_unique_side(*child.stats, overlap.child_row_count, overlap.key_count);
  reference.is_parent_unique = is_unique_side(*parent.stats, overlap.parent_row_count, overlap.key_count);
  reference.fanout = std::min(get_fanout(*child.stats, overlap.child_row_count, overlap.key_count),
                              get_fanout(*parent.stats, overlap.parent_row_count, overlap.key_count));
  reference.are_names_related = std::ranges::equal(
      child.columns, parent.columns, [](auto* a, auto* b) { return compare_column_names(*a, *b).is_related; });
  const bool is_identity = std::ranges::equal(
      child.columns, parent.columns, [](auto* a, auto* b) { return a->index == b->index && is_same_table(*a, *b); });
  const double key_likelihood = child.columns[0]->key_likelihood;
  reference.child = std::move(child);
  reference.parent = std::move(parent);
  reference.plausibility = is_identity ? kIdentityScore * key_likelihood : get_plausibility(reference);
  if (reference.plausibility > 0) reference.score = reference.plausibility * get_uniqueness_factor(reference);
  return reference;
}

}  // namespace tenon::inspection
