// Selects the specialization of the row encoder for a scan.
#pragma once

#include <algorithm>

#include "kernels/core/row/row_encoder.hpp"
#include "kernels/cpu/scan/structural_index.hpp"

namespace tenon::cpu {

inline bool can_use_fast_path(const ScanSpec& spec) {
  const auto is_in_row = [&](const ColumnCopyRange& copy) {
    return copy.first < spec.column_count || copy.first == kRowIdColumn;
  };
  const auto is_field = [&](const KeyColumnSpec& part) { return part.column < spec.column_count; };
  return is_single_byte_delimited(spec.dialect) && spec.skip_lines.empty() &&
         std::ranges::all_of(spec.copies, is_in_row) && std::ranges::all_of(spec.key, is_field) &&
         std::ranges::all_of(spec.checks, [&](const TypeCheck& check) { return check.column < spec.column_count; });
}

/// Returns the lowest and the highest index of the fields that `spec` reads. The first is greater if it reads none.
inline std::pair<std::uint32_t, std::uint32_t> get_read_field_range(const ScanSpec& spec) {
  std::uint32_t first = spec.column_count + 1;
  std::uint32_t last = 0;
  const auto add_columns = [&](std::uint32_t column, std::uint32_t count) {
    if (column >= spec.column_count) return;
    first = std::min(first, column);
    last = std::max(last, std::min(column + count, spec.column_count) - 1);
  };
  for (const KeyColumnSpec& key : spec.key) add_columns(key.column, 1);
  for (const ColumnCopyRange& copy : spec.copies) add_columns(copy.first, copy.count);
  for (const Filter& filter : spec.filters) add_columns(filter.key.column, filter.column_count);
  for (const TypeCheck& check : spec.checks) add_columns(check.column, 1);
  return {first, last};
}

/// A scan that has filters gets ProjectionShape::Any, so that the other loops need not test for them.
inline ProjectionShape get_projection_shape(const ScanSpec& spec) {
  if (spec.key.size != 1 || !spec.filters.empty() || spec.asof != AsofRole::None) return ProjectionShape::Any;
  if (spec.copies.empty()) return ProjectionShape::None;
  const auto row_id_count =
      static_cast<std::size_t>(std::ranges::count(spec.copies, kRowIdColumn, &ColumnCopyRange::first));
  const auto is_field_group = [](const ColumnCopyRange& copy) {
    return copy.starts_field_group && !copy.is_group_per_column;
  };
  if (row_id_count == 0 && spec.copies.size <= 2 && std::ranges::all_of(spec.copies, is_field_group))
    return spec.copies.size == 1 ? ProjectionShape::One : ProjectionShape::Two;
  const bool is_row_id_last = row_id_count == 0 || spec.copies.end()[-1].first == kRowIdColumn;
  return is_row_id_last && spec.copies.size - row_id_count - 1 < 2 ? ProjectionShape::Few : ProjectionShape::Any;
}

}  // namespace tenon::cpu
