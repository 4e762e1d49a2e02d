#include "host/engine/plan/kernel_specs.hpp"

#include <algorithm>
#include <ranges>

#include "host/engine/plan/constant_pool.hpp"
#include "host/engine/plan/output_format.hpp"
#include "kernels/common/key_constants.hpp"

namespace tenon {

KeyColumnSpec compile_key_column(const KeyColumn& column, StringPool& pool) {
  KeyColumnSpec spec = column.part;
  spec.parse_options = pool.add(*column.value_format);
  spec.prefix = pool.add(*column.prefix);
  return spec;
}

namespace {

struct ScanSpecStorage {
  ScanSpec plan;
  StringPool pool;
  Buffer<OffsetRange> constants;
  Buffer<KeyColumnSpec> key;
  Buffer<KeyColumnSpec> normalized_columns;
  Buffer<ColumnCopyRange> copies;
  Buffer<Filter> filters;
  Buffer<TypeCheck> checks;
};

void add_key(const StageInput& input, const TableFile& file, ScanSpecStorage& storage) {
  for (const KeyColumn& column : input.key) {
    KeyColumnSpec spec = compile_key_column(column, storage.pool);
    if (spec.column == kNoColumn) {
      spec.column = file.column_count + static_cast<std::uint32_t>(storage.constants.size());
      storage.constants.push_back(storage.pool.add(*column.constant));
    } else {
      spec.column = file.get_field_index(spec.column);
    }
    storage.key.push_back(spec);
  }
}

/// Returns the ScanSpec column of a stage input's column.
std::uint32_t get_scan_column(const TableFile& file, std::uint32_t column) {
  const auto table_column_count = static_cast<std::uint32_t>(file.field_index_by_column.size());
  if (column == kRowIdColumn) return kRowIdColumn;
  return column < table_column_count ? file.get_field_index(column)
                                     : kFirstNormalizedColumn + column - table_column_count;
}

/// Merges stored fields that are also adjacent in the file into one copy.
void add_copies(std::uint32_t input, const TableFile& file, const RowLayout& layout, Buffer<ColumnCopyRange>& copies) {
  const std::vector<std::uint32_t>& columns = layout.get_stored_columns(input);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::uint32_t field = get_scan_column(file, columns[index]);
    const bool starts_group = layout.starts_field_group(input, index);
    const bool is_key_field = layout.is_key_field({input, columns[index]});
    ColumnCopyRange* last = index == 0 ? nullptr : copies.end() - 1;
    const bool is_adjacent = last != nullptr && field < file.column_count && last->first != kRowIdColumn &&
                             last->first + last->count == field && !is_key_field && !last->is_key_field;
    if (is_adjacent && (last->count == 1 || last->is_group_per_column == starts_group)) {
      ++last->count;
      last->is_group_per_column = starts_group;
    } else {
      copies.push_back({field, 1, starts_group, is_key_field});
    }
  }
}

void add_filters(const StageInput& input, const TableFile& file, ScanSpecStorage& storage) {
  for (const ScanFilter& filter : input.filters) {
    KeyColumnSpec key = compile_key_column(filter.key, storage.pool);
    key.column = file.get_field_index(key.column);
    const std::string text = filter.test == Filter::Test::Contains
                                 ? filter.texts[0]
                                 : encode_key_constants(key, storage.pool.text(), filter.texts);
    storage.filters.push_back({key, filter.column_count, storage.pool.add(text), filter.test});
  }
}

}  // namespace

ConstPtr<ScanSpec> compile_scan_spec(const StagePlan& stage, std::uint32_t index, const TableFile& file,
                                     std::uint32_t max_row_bytes, std::span<const std::uint64_t> skipped_lines) {
  const StageInput& input = stage.inputs[index];
  const auto storage = std::make_shared<ScanSpecStorage>();
  for (const std::string& value : file.partition_values) storage->constants.push_back(storage->pool.add(value));
  add_key(input, file, *storage);
  for (const KeyColumn& column : input.normalized_columns) {
    KeyColumnSpec spec = compile_key_column(column, storage->pool);
    spec.column = file.get_field_index(spec.column);
    storage->normalized_columns.push_back(spec);
  }
  add_copies(index, file, stage.layout, storage->copies);
  add_filters(input, file, *storage);
  for (const ScanTypeCheck& check : input.checks) {
    storage->checks.push_back({file.get_field_index(check.column), storage->pool.add(check.value_format), check.rules});
  }
  const OffsetRange header = storage->pool.add(file.header);
  storage->plan = {.dialect = file.dialect,
                   .column_count = file.column_count,
                   .input = index,
                   .row_id_input = input.row_ids_include_input ? index : 0,
                   .field_group_count = stage.layout.get_field_group_count(index),
                   .max_row_bytes = max_row_bytes,
                   .stored_delimiter = stage.layout.get_delimiter(),
                   .trailing_field_count = file.trailing_field_count,
                   .pad_short = input.ragged == Ragged::Pad,
                   .skip_ragged = input.ragged == Ragged::Skip,
                   .skip_invalid = input.skip_invalid,
                   .is_trusted = input.source != SourceKind::Table,
                   .asof = input.asof,
                   .header = header,
                   .text = storage->pool.text(),
                   .constants = make_span(storage->constants),
                   .key = make_span(storage->key),
                   .normalized_columns = make_span(storage->normalized_columns),
                   .copies = make_span(storage->copies),
                   .filters = make_span(storage->filters),
                   .checks = make_span(storage->checks),
                   .skip_lines = make_span(skipped_lines)};
  return alias_spec(storage);
}

ConstPtr<ReduceSpec> compile_reduce_spec(const StagePlan& stage) {
  struct Storage {
    ReduceSpec plan;
    Buffer<ComparedColumn> compared;
  };
  const auto storage = std::make_shared<Storage>(stage.reduce);
  for (const DiffColumn& column : stage.compared) {
    storage->compared.push_back({stage.layout.get_range(column.before), stage.layout.get_range(column.after)});
  }
  storage->plan.has_accumulators = stage.layout.get_partial_aggregate().has_value();
  storage->plan.left_field_group_count = stage.layout.get_field_group_count(0);
  storage->plan.compared = make_span(storage->compared);
  return alias_spec(storage);
}

ConstPtr<ReduceSpec> compile_match_spec(const StagePlan& stage, bool once) {
  ReduceSpec spec = stage.reduce;
  spec.left_field_group_count = stage.layout.get_field_group_count(0);
  spec.matched_only = true;
  spec.max_rows_per_key = kNoLimit;
  if (once && spec.multiple == DuplicateMatchPolicy::All) spec.multiple = DuplicateMatchPolicy::First;
  return std::make_shared<ReduceSpec>(spec);
}

ConstPtr<JoinPipelineSpec> compile_join_pipeline_spec(const StagePlan& stage) {
  struct Storage {
    JoinPipelineSpec plan;
    StringPool pool;
  };
  const auto storage = std::make_shared<Storage>(JoinPipelineSpec{.multiple = stage.reduce.multiple,
                                                                  .match_nulls = stage.reduce.match_nulls,
                                                                  .counts_every_match = stage.counts_every_match,
                                                                  .stored_delimiter = stage.layout.get_delimiter()});
  for (const JoinStepPlan& step : stage.join_steps) {
    JoinStep& compiled = storage->plan.steps.emplace_back(step.kind);
    for (const auto& [field, key] : step.key) {
      compiled.key.push_back({field.input, stage.layout.get_range(field), compile_key_column(key, storage->pool)});
    }
  }
  storage->plan.text = storage->pool.text();
  return alias_spec(storage);
}

PartialAggregateSpec compile_partial_aggregate_spec(const StagePlan& stage, std::uint32_t index) {
  const std::span<const OutputColumn> sums = stage.layout.get_sums(index);
  const std::vector<ScanTypeCheck>& checks = stage.inputs[index].checks;
  // The program reads rows that have no accumulators yet.
  StagePlan unaggregated{.inputs = std::vector<StageInput>(stage.inputs.size()), .layout = stage.layout};
  unaggregated.layout.set_partial_aggregate(std::nullopt);
  PartialAggregateSpec spec{
      .sums = compile_output_program(unaggregated, sums, make_stored_format(stage.layout.get_delimiter(), "")),
      .field_group_count = stage.layout.get_field_group_count(index)};
  for (const OutputColumn& sum : sums) {
    const auto check = std::ranges::find_if(checks, [&](const ScanTypeCheck& candidate) {
      return candidate.column == sum.refs[0].column && candidate.value_format == sum.details->value_format;
    });
    TENON_ASSERT(check != checks.end());
    spec.checks.push_back(static_cast<std::uint32_t>(check - checks.begin()));
  }
  return spec;
}

TableFile make_trusted_file(std::size_t column_count, char delimiter) {
  const auto count = static_cast<std::uint32_t>(column_count);
  TableFile file{.path = "an intermediate result",
                 .column_count = count,
                 .field_index_by_column = {std::from_range, std::views::iota(0U, count)}};
  file.dialect.set_delimiter({&delimiter, 1});
  return file;
}

}  // namespace tenon
