#include "host/engine/planner/total_matcher.hpp"

#include <algorithm>
#include <cmath>

namespace tenon {
namespace {

/// If a label has at least this many rows and under half of them equal a sum, those matches are coincidental, as for a
/// company named Total.
constexpr std::uint64_t kMinRowsForChance = 8;

long double get_unit(int scale) {
  static const auto units = [] {
    std::array<long double, kMaxDecimalDigits + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] / 10;
    return powers;
  }();
  return units[static_cast<std::size_t>(scale)];
}

long double to_real(const Decimal& value) {
  const long double magnitude = value.magnitude >> 64 == 0
                                    ? static_cast<long double>(static_cast<std::uint64_t>(value.magnitude))
                                    : static_cast<long double>(value.magnitude);
  return (value.negative ? -magnitude : magnitude) * get_unit(value.scale);
}

/// Returns true if `total` can be the sum of `row_count` values with `row_scale` decimals that add up to `sum`. Each
/// value may have a rounding error of half a unit. The tolerance is capped, because small integers such as 5, 7 and 13
/// are exact counts.
bool equals_when_rounded(const Decimal& total, long double sum, std::uint64_t row_count, int row_scale) {
  const long double value = to_real(total);
  const long double of_rows = std::min(get_unit(row_scale) * static_cast<long double>(row_count + 1) / 2,
                                       std::abs(value) * (row_scale == 0 ? 0.01L : 0.05L));
  const long double of_total = total.scale < row_scale ? get_unit(total.scale) / 2 : 0;
  return std::abs(value - sum) <= std::max(of_rows, of_total) + std::abs(value) * 1e-12L + get_unit(row_scale) * 1e-3L;
}

}  // namespace

TotalMatcher::TotalMatcher(std::size_t column_count)
    : now_{0, std::vector<ColumnSum>(column_count)},
      file_start_(now_),
      last_gap_(now_),
      last_group_(now_),
      last_total_(now_),
      scales_(column_count) {
  last_of_level_.fill(now_);
}

void TotalMatcher::add_data_row(const Values& values, bool starts_group) {
  if (starts_group) last_group_ = now_;
  if (level_ > 0 && !open_rows_.empty() && open_rows_.back().index + 1 == rows_.size())
    open_rows_.back().has_own_rows = true;
  level_ = 0;
  ++now_.row_count;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!values[i]) continue;
    now_.sums[i].data += to_real(*values[i]);
    scales_[i] = std::max(scales_[i], values[i]->scale);
  }
}

void TotalMatcher::add_gap(bool is_row) {
  now_.row_count += is_row ? 1 : 0;
  last_gap_ = now_;
  if (open_rows_.empty() || !open_rows_.back().has_own_rows) return;
  OpenRow& open = open_rows_.back();
  if (!std::exchange(open.has_passed_gap, true) && match_run(rows_[open.index], open.start)) open_rows_.pop_back();
}

bool TotalMatcher::totals_run(const LabelledRow& row, const Snapshot& start, bool is_inside_run) const {
  const std::uint64_t row_count = now_.row_count - start.row_count;
  if (row_count < (row.allows_one_row ? 1 : 2)) return false;
  // One matching column is sufficient, since a total row may hold the mean of another column. A zero counts only if
  // every column matches.
  bool are_all_equal = true;
  for (std::size_t i = 0; i < row.values.size(); ++i) {
    if (!row.values[i]) continue;
    const Decimal& total = *row.values[i];
    const long double data = now_.sums[i].data - start.sums[i].data;
    const long double labelled = now_.sums[i].labelled - start.sums[i].labelled - (is_inside_run ? to_real(total) : 0);
    const bool is_equal = equals_when_rounded(total, data, row_count, scales_[i]) ||
                          equals_when_rounded(total, data + labelled, row_count, scales_[i]);
    if (is_equal && total.magnitude != 0) return true;
    are_all_equal &= is_equal;
  }
  return are_all_equal;
}

bool TotalMatcher::match_run(LabelledRow& row, const Snapshot& start, bool is_inside_run) {
  if (row.is_total || !totals_run(row, start, is_inside_run)) return row.is_total;
  row.values = Values();
  return row.is_total = true;
}

void TotalMatcher::close_open_rows() {
  std::erase_if(open_rows_,
                [&](const OpenRow& open) { return match_run(rows_[open.index], open.start) || open.has_own_rows; });
  if (open_rows_.size() > last_of_level_.size()) open_rows_.erase(open_rows_.begin() + 1);
}

void TotalMatcher::add_labelled_row(TotalRow row, const io::TotalLabel& label, bool names_row_above,
                                    const Values& values) {
  close_open_rows();
  const auto label_class = label_classes_.try_emplace({label.word, label.form}, label_classes_.size()).first->second;
  // `Total South` is a total label, unlike `Total Recall`, if the previous labelled row `Total North` was a total.
  const bool follows_its_kind = !rows_.empty() && rows_.back().is_total && rows_.back().label_class == label_class;
  const bool is_certain = label.is_certain(names_row_above) || follows_its_kind;
  // Any row is a group of one, so a total of a single row must name that row in its label.
  LabelledRow& added = rows_.emplace_back(std::move(row), false, is_certain, names_row_above, label_class, values);
  match_run(added, last_group_);
  added.allows_one_row |= label.form != io::TotalLabel::Form::Bare && is_certain;
  for (const Snapshot& start : last_of_level_) match_run(added, start);
  for (const Snapshot* start : {&std::as_const(last_gap_), &std::as_const(last_total_), &file_start_})
    match_run(added, *start);
  if (added.is_total) {
    last_total_ = now_;
  } else {
    for (std::size_t i = 0; i < values.size(); ++i) now_.sums[i].labelled += values[i] ? to_real(*values[i]) : 0;
    open_rows_.push_back({rows_.size() - 1, now_});
  }
  last_of_level_[std::min(level_++, last_of_level_.size() - 1)] = now_;
}

std::vector<TotalMatcher::LabelledRow> TotalMatcher::finish() && {
  close_open_rows();
  std::vector<std::uint64_t> row_counts(label_classes_.size());
  std::vector<std::uint64_t> total_counts(label_classes_.size());
  for (LabelledRow& row : rows_) {
    ++row_counts[row.label_class];
    total_counts[row.label_class] += match_run(row, file_start_, true) ? 1 : 0;
  }
  for (LabelledRow& row : rows_) {
    const std::uint64_t row_count = row_counts[row.label_class];
    row.is_total &= row_count < kMinRowsForChance || 2 * total_counts[row.label_class] >= row_count;
  }
  return std::move(rows_);
}

}  // namespace tenon
