#include "host/engine/planner/value_binder.hpp"

#include <algorithm>
#include <ranges>

#include "host/engine/plan/constant_pool.hpp"
#include "host/engine/planner/currency_check.hpp"

namespace tenon {
namespace {

bool compares_dates(const Job& job) {
  return std::ranges::any_of(job.inputs, [](const Input& input) { return input.dates != DateOrder::None; });
}

std::uint64_t count_values(const InferredFormat& format) {
  return format.number_count + format.time_count + format.address_count + format.text_count;
}

bool is_value_type(InferredType type) { return type == InferredType::Number || type == InferredType::Time; }

/// Returns the table columns whose fields `output` passes on. Counts and sums have none: they are plain numbers.
std::vector<ColumnRef> list_source_columns(const OutputColumn& output) {
  if (output.kind > OutputOpcode::UnionColumn && output.kind < OutputOpcode::Min) return {};
  return {std::from_range, output.refs | std::views::filter([](ColumnRef ref) { return ref.column < kNoColumn; })};
}

/// Returns the one format that reads each column's fields as its own format does, if there is one. A column whose
/// sample settles nothing takes the others' decimal mark, and its own format is changed to match.
std::optional<ValueFormat> unify_formats(std::span<ValueFormat> formats) {
  ValueFormat unified = formats[0];
  ParseOptions& options = unified.options;
  for (const ValueFormat& format : formats.subspan(1)) {
    const NumberFormat& number = format.options.number;
    if (options.number.is_comma_ambiguous && !number.is_comma_ambiguous) {
      options.number.point = number.point;
      options.number.is_comma_ambiguous = options.number.is_point_ambiguous = false;
    }
    if (options.number.thousands != number.thousands) options.number.thousands = NumberFormat::kAnyThousands;
    if (options.date_order == DateOrder::None) options.date_order = format.options.date_order;
    // A scan checks its fields against its own format, so the unified one need not reject them again.
    options.number.is_point_ambiguous = false;
  }
  for (const ValueFormat& format : formats) {
    const ParseOptions& own = format.options;
    const bool has_other_point = !own.number.is_comma_ambiguous && own.number.point != options.number.point;
    const bool has_other_order = own.date_order != DateOrder::None && own.date_order != options.date_order;
    if ((own.kind != ValueKind::Time && has_other_point) || (own.kind != ValueKind::Number && has_other_order))
      return std::nullopt;
  }
  for (ValueFormat& format : formats) {
    NumberFormat& number = format.options.number;
    if (!number.is_comma_ambiguous || number.point == options.number.point) continue;
    number.point = options.number.point;
    number.is_point_ambiguous = true;
  }
  return unified;
}

/// Returns true for numbers like 20240314, or as large as times in milliseconds.
bool is_unlike_seconds(std::string_view text) {
  Decimal value;
  if (text.empty() || parse_decimal(PaddedString(text).text(), {}, value) != ParseStatus::Value || value.scale != 0)
    return false;
  if (value.magnitude >= 100'000'000) return value.magnitude >= 100'000'000'000;
  const auto digits = static_cast<int>(value.magnitude);
  return digits >= 19'000'000 && digits < 22'000'000 &&
         Date{digits / 10000, digits / 100 % 100, digits % 100}.is_valid();
}

/// Returns the kind of a column that must hold only numbers or only times.
ValueKind choose_ordered_kind(const InferredFormat& format) {
  return format.number_count + format.time_count == 0 ? ValueKind::NumberOrTime
         : format.time_count > format.number_count    ? ValueKind::Time
                                                      : ValueKind::Number;
}

}  // namespace

void throw_mixed_formats(const std::string& column_name) {
  throw Error(Status::Usage, Message("the inputs write the values of column {} in different formats, so it cannot be "
                                     "sorted or matched as one; name one input's column, as in INPUT.COLUMN",
                                     quote_value(column_name)));
}

ValueBinder::ValueBinder(const Job& job, const Tables& tables)
    : job_(job), tables_(tables), compares_dates_(compares_dates(job)), inputs_(tables.size()) {
  for (std::size_t input = 0; input < tables.size(); ++input) samplers_.emplace_back(job, input, *tables[input]);
}

ValueFormat ValueBinder::get_inferred_format(ColumnRef column) {
  return {job_.inputs[column.input].read.nulls, infer(column).options};
}

std::optional<ValueFormat> ValueBinder::unify_column_formats(std::span<const ColumnRef> columns,
                                                             std::vector<ValueFormat>& formats) {
  if (std::optional<ValueFormat> unified = unify_formats(formats)) return unified;
  // Options that differ between the inputs do not matter to a column of integers or of ISO 8601 dates.
  std::vector<ValueFormat> relaxed = formats;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    ParseOptions& options = relaxed[i].options;
    const auto has_mark = [](std::string_view value) { return value.find_first_of(".,") != std::string_view::npos; };
    if (std::ranges::none_of(samplers_[columns[i].input].get_values(columns[i].column), has_mark))
      options.number.is_comma_ambiguous = options.number.is_point_ambiguous = true;
    const InferredFormat& inferred = infer(columns[i]);
    if (inferred.time_count == 0 || (inferred.options.kind == ValueKind::Time && inferred.description.empty()))
      options.date_order = DateOrder::None;
  }
  std::optional<ValueFormat> unified = unify_formats(relaxed);
  if (unified) formats = std::move(relaxed);
  return unified;
}

void ValueBinder::add_check(ColumnRef column, ValueFormat format, TypeCheckRules rules) {
  InputChecks& input = inputs_[column.input];
  const auto [first, last] = input.indexes_by_column.equal_range(column.column);
  for (const std::size_t index : std::ranges::subrange(first, last) | std::views::values) {
    ScanTypeCheck& check = input.checks[index];
    if (check.value_format != format || check.rules.on_malformed != rules.on_malformed) continue;
    check.rules.is_summed |= rules.is_summed;
    check.rules.is_min_max |= rules.is_min_max;
    check.rules.requires_one_currency |= rules.requires_one_currency;
    check.rules.is_filtered_by_value |= rules.is_filtered_by_value;
    return;
  }
  input.indexes_by_column.emplace(column.column, input.checks.size());
  input.checks.push_back({column.column, std::move(format), rules});
}

ValueFormat ValueBinder::bind_aggregate(ColumnRef column, AggregateKind kind) {
  if (kind > AggregateKind::Max) {
    const bool is_distinct = kind >= AggregateKind::ListDistinct;
    ValueFormat format = is_distinct ? get_key_format(column) : ValueFormat{job_.inputs[column.input].read.nulls};
    format.options.has_null_words = is_value_type(infer(column).type);
    if (is_distinct) add_key_check(column, format, format.options.number.currency);
    // The key encoder takes it for null by itself; the aggregate must agree.
    if (is_distinct) format.nulls.emplace_back("#N/A");
    return format;
  }
  const bool is_summed = kind <= AggregateKind::Mean;
  ValueFormat format = get_inferred_format(column);
  format.options.kind = is_summed ? ValueKind::Number : choose_ordered_kind(infer(column));
  format.options.has_null_words = true;
  add_check(column, format, {.is_summed = is_summed, .is_min_max = !is_summed, .requires_one_currency = true});
  return format;
}

void ValueBinder::bind_asof(ColumnRef left, ColumnRef right, std::vector<Message>& warnings) {
  asof_columns_ = {left, right};
  const ColumnRef first = choose_ordered_kind(infer(left)) == ValueKind::NumberOrTime ? right : left;
  const ValueKind kind = choose_ordered_kind(infer(first));
  for (const ColumnRef column : asof_columns_) {
    ValueFormat format = get_inferred_format(column);
    format.options.kind = kind;
    format.options.has_null_words = true;
    TENON_ASSERT(inputs_[column.input].checks.empty());
    add_check(column, std::move(format), {.is_asof_value = true, .requires_one_currency = true});
  }

  const std::uint64_t zone_count = infer(left).zone_count + infer(right).zone_count;
  if (zone_count != 0 && zone_count != infer(left).time_count + infer(right).time_count)
    warnings.emplace_back(
        "some times of the as-of join name a zone and others do not; those without one are taken as UTC");
  if (!job_.tolerance || job_.tolerance->empty() || is_digit(job_.tolerance->back())) return;
  const auto unlike_count = std::ranges::count_if(samplers_[first.input].get_values(first.column), is_unlike_seconds);
  if (2 * static_cast<std::uint64_t>(unlike_count) > infer(first).number_count + infer(first).time_count) {
    warnings.push_back(
        Message("--tolerance {} takes the times for seconds, and they do not look it; give it as a plain "
                "number in their own unit, or write them in ISO 8601",
                *job_.tolerance)
            .with_suggested_option("--tolerance"));
  }
}

bool compares_key_values(const Job& job) { return job.numeric || compares_dates(job); }

ValueFormat make_key_format(const Job& job, std::size_t input, const InferredFormat& inferred) {
  if (!compares_key_values(job)) return {job.inputs[input].read.nulls};
  ValueFormat format{job.inputs[input].read.nulls, inferred.options};
  format.options.kind = !compares_dates(job) ? ValueKind::Number
                        : job.numeric        ? ValueKind::NumberOrTime
                                             : ValueKind::Time;
  format.options.has_null_words = false;
  if (inferred.type != InferredType::Number) format.options.number.is_point_ambiguous = false;
  return format;
}

ValueFormat ValueBinder::get_key_format(ColumnRef column) {
  return make_key_format(job_, column.input, job_.numeric || compares_dates_ ? infer(column) : InferredFormat{});
}

void ValueBinder::add_key_check(ColumnRef column, ValueFormat format, Currency currency) {
  if (!job_.numeric && !compares_dates_) return;
  const InferredFormat& inferred = infer(column);
  const std::uint64_t number_count = job_.numeric ? inferred.number_count : 0;
  const std::uint64_t time_count = compares_dates_ ? inferred.time_count : 0;
  if (number_count + time_count == 0) return;
  const bool is_mostly_text = 2 * (number_count + time_count) < count_values(inferred);
  if (number_count == 0) format.options.kind = ValueKind::Time;  // which the warning then names
  format.options.number.currency = currency;
  add_check(column, std::move(format),
            {.on_malformed = is_mostly_text ? MalformedPolicy::WarnForAll : MalformedPolicy::Warn,
             .requires_one_currency = !is_mostly_text});
}

Currency ValueBinder::choose_currency(std::span<const ColumnRef> columns) {
  for (const ColumnRef column : columns) {
    const InferredFormat& inferred = infer(column);
    if (inferred.type != InferredType::Number || inferred.first_currency == kNoCurrency) continue;
    const LogicalNode& scan = *scan_nodes_[column.input];
    const bool is_filtered = scan.get_if<LogicalFilter>() != nullptr;
    const Currency currency =
        is_filtered ? find_first_currency(*tables_[column.input], scan, {column.column, get_inferred_format(column)})
        : inferred.has_mixed_currencies ? inferred.first_currency
                                        : inferred.options.number.currency;
    if (currency != kNoCurrency) return currency;
  }
  return kNoCurrency;
}

void ValueBinder::bind_filter(LogicalNode& node) {
  auto* filter = std::get_if<LogicalFilter>(&node.operation);
  if (filter == nullptr || (!job_.numeric && !compares_dates_)) return;
  const auto input = static_cast<std::uint32_t>(get_scan(node).input);
  for (ScanFilter& condition : filter->conditions) {
    const ColumnRef column{input, condition.key.part.column};
    condition.key.value_format = get_key_format(column);
    const InferredType type = infer(column).type;
    if (type == InferredType::Number ? job_.numeric : type == InferredType::Time && compares_dates_) {
      add_check(column, get_key_format(column),
                {.on_malformed = MalformedPolicy::Ignore, .is_filtered_by_value = true});
    }
  }
}

void ValueBinder::bind_keys(std::vector<KeyExpressions>& keys) {
  if (!job_.numeric && !compares_dates_) return;
  for (std::size_t part = 0; part < keys[0].size(); ++part) {
    std::vector<ColumnRef> compared;
    for (const KeyExpressions& key : keys) compared.append_range(list_source_columns(key[part].source));
    const Currency currency = job_.numeric ? choose_currency(compared) : kNoCurrency;
    for (KeyExpressions& key : keys) {
      const std::vector<ColumnRef> columns = list_source_columns(key[part].source);
      std::vector<ValueFormat> formats;
      formats.reserve(columns.size());
      for (const ColumnRef column : columns) formats.push_back(get_key_format(column));
      const std::optional<ValueFormat> unified = unify_column_formats(columns, formats);
      if (!unified) throw_mixed_formats(tables_[columns[0].input]->columns[columns[0].column]);
      key[part].key.value_format = *unified;
      for (std::size_t i = 0; i < columns.size(); ++i) add_key_check(columns[i], formats[i], currency);
    }
  }
}

std::vector<ValueFormat> ValueBinder::get_sort_formats(std::span<const ColumnRef> columns) {
  std::map<ValueKind, std::uint64_t> counts;  // of the values of each column's own kind
  std::uint64_t value_count = 0;
  std::uint64_t time_count = 0;
  for (const ColumnRef column : columns) {
    const InferredFormat& inferred = infer(column);
    const ValueKind kind = inferred.options.kind;
    counts[kind] += kind == ValueKind::Time      ? inferred.time_count
                    : kind == ValueKind::Address ? inferred.address_count
                                                 : inferred.number_count;
    value_count += count_values(inferred);
    time_count += inferred.time_count;
  }
  const auto [kind, count] = *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  const bool is_mostly_text = 2 * count < value_count;
  std::vector<ValueFormat> formats;
  for (const ColumnRef column : columns) {
    ParseOptions& options = formats.emplace_back(get_inferred_format(column)).options;
    options.kind = kind == ValueKind::Number && compares_dates_ && time_count != 0 ? ValueKind::NumberOrTime : kind;
    options.has_null_words = !is_mostly_text;
    options.number.is_point_ambiguous &= !is_mostly_text;
  }
  return formats;
}

void ValueBinder::bind_view_columns(std::vector<Column>& columns) {
  constexpr std::size_t kMaxColumnCount = 1024;
  // An empty column is skipped, since it would be sampled again.
  const auto is_empty = [&](ColumnRef source) {
    return std::ranges::all_of(samplers_[source.input].get_values(source.column), &std::string_view::empty);
  };
  for (Column& column : columns | std::views::take(kMaxColumnCount)) {
    const std::vector<ColumnRef> sources = list_source_columns(column.output);
    if (std::ranges::all_of(sources, is_empty)) continue;
    std::vector<ValueFormat> formats = get_sort_formats(sources);
    column.value_format = unify_column_formats(sources, formats).value_or(ValueFormat{formats[0].nulls});
  }
}

void ValueBinder::bind_sort_key(KeyExpression& key) {
  const std::vector<ColumnRef> columns = list_source_columns(key.source);
  key.key.value_format = {};
  if (columns.empty()) return;
  std::vector<ValueFormat> formats = get_sort_formats(columns);
  const ParseOptions options = formats[0].options;
  const bool is_checked = options.has_null_words && options.kind != ValueKind::Address;
  if (const std::optional<ValueFormat> unified = unify_column_formats(columns, formats)) {
    key.key.value_format = *unified;
  } else if (is_checked) {
    key.name = tables_[columns[0].input]->columns[columns[0].column];
    key.input_formats.resize(tables_.size());
    for (std::size_t i = 0; i < columns.size(); ++i) key.input_formats[columns[i].input] = formats[i];
  } else {
    key.key.value_format = ValueFormat{formats[0].nulls};
  }
  // A minimum or maximum has a check already, and may be in another currency for each key.
  if (!is_checked || key.source.kind == OutputOpcode::Min || key.source.kind == OutputOpcode::Max) return;
  const Currency currency = choose_currency(columns);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    formats[i].options.number.currency = currency;
    add_check(columns[i], formats[i], {.on_malformed = MalformedPolicy::Ignore, .requires_one_currency = true});
  }
}

void ValueBinder::bind_group_keys(LogicalAggregate& aggregate) {
  std::vector<std::size_t> aggregate_check_counts;
  aggregate_check_counts.reserve(inputs_.size());
  for (const InputChecks& input : inputs_) aggregate_check_counts.push_back(input.checks.size());
  bind_keys(aggregate.keys);
  for (std::uint32_t input = 0; input < inputs_.size(); ++input) {
    const LogicalNode& scan = *scan_nodes_[input];
    for (ScanTypeCheck& check : std::span(inputs_[input].checks).first(aggregate_check_counts[input])) {
      if (check.rules.requires_one_currency && infer({input, check.column}).has_mixed_currencies)
        require_one_currency_per_key(*tables_[input], scan, aggregate.keys[input], check);
      // With a key or a filter, a second currency may be in rows that are never added to those of the first.
      check.rules.requires_one_currency &= aggregate.keys[input].empty() && scan.get_if<LogicalFilter>() == nullptr;
    }
  }
}

void ValueBinder::bind_node(LogicalNode& node) {
  for (LogicalNode& child : node.children) bind_node(child);
  if (auto* join = std::get_if<LogicalJoin>(&node.operation)) {
    bind_keys(join->keys);
    if (!join->compared_values.empty()) bind_keys(join->compared_values);
  } else if (auto* aggregate = std::get_if<LogicalAggregate>(&node.operation)) {
    bind_group_keys(*aggregate);
  } else if (auto* operation = std::get_if<LogicalUnion>(&node.operation)) {
    bind_keys(operation->keys);
  } else if (auto* sort = std::get_if<LogicalSort>(&node.operation)) {
    for (KeyExpression& key : sort->keys) bind_sort_key(key);
  }
}

void ValueBinder::bind_tree(LogicalNode& root) {
  collect_scan_nodes(root, scan_nodes_);
  TENON_ASSERT(scan_nodes_.size() == inputs_.size());
  for (LogicalNode* node : scan_nodes_) bind_filter(*node);
  const Currency asof_currency = choose_currency(asof_columns_);
  for (const ColumnRef column : asof_columns_)
    inputs_[column.input].checks[0].value_format.options.number.currency = asof_currency;
  bind_node(root);
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    LogicalScan& scan = get_scan(*scan_nodes_[input]);
    scan.checks = std::move(inputs_[input].checks);
    scan.skip_invalid = job_.invalid == InvalidValuePolicy::Skip;
  }
}

std::vector<std::vector<ColumnFormat>> ValueBinder::describe_formats() {
  std::vector<std::vector<ColumnFormat>> formats(inputs_.size());
  for (std::uint32_t input = 0; input < inputs_.size(); ++input) {
    const std::multimap<std::uint32_t, std::size_t>& checked = inputs_[input].indexes_by_column;
    for (auto entry = checked.begin(); entry != checked.end(); entry = checked.upper_bound(entry->first)) {
      const std::string& description = infer({input, entry->first}).description;
      if (!description.empty()) formats[input].push_back({tables_[input]->columns[entry->first], description});
    }
  }
  return formats;
}

}  // namespace tenon
