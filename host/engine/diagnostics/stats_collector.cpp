#include "host/engine/diagnostics/stats_collector.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

#include "host/engine/enum_names.hpp"

namespace tenon {
namespace {

std::string format_key(std::string_view key, std::string_view prefix) {
  return {std::from_range, std::views::join_with(decode_key(key, prefix), std::string_view(", "))};
}

HotKey make_hot_key(const KeyGroupInfo& group, std::uint64_t output_row_count, std::uint32_t input_count,
                    std::string_view key_prefix) {
  constexpr std::size_t kMaxKeyBytes = 4096;
  HotKey key{truncate_utf8(format_key(group.key, key_prefix), kMaxKeyBytes), output_row_count,
             std::vector<std::uint64_t>(input_count)};
  for (const KeyGroupInfo::Input& input : group.inputs) key.rows_in[input.input] = input.count;
  return key;
}

bool must_be_unique(Cardinality cardinality, std::uint32_t input) {
  return cardinality == Cardinality::OneToOne || (cardinality == Cardinality::OneToMany) == (input == 0);
}

void warn_about_keys(const KeyStats& keys, bool expects_match, JobStats& stats) {
  if (keys.many_to_many_count != 0) {
    stats.warn(Message("the join is many-to-many on {} of its keys; {} multiplies most, {} rows giving {}; --multiple "
                       "chooses among a key's rows, and --validate refuses them",
                       keys.many_to_many_count, quote_value(keys.worst.key), format_product(keys.worst.rows_in),
                       keys.worst.rows_out)
                   .with_suggested_option("--multiple"));
  }
  if (expects_match && !keys.has_match)
    stats.warn(
        Message("nothing matched: no row found a partner; tenon inspect proposes keys").with_suggested_option("--on"));
}

}  // namespace

void StatsCollector::add_partition(const PartitionResult& result) {
  if (stage_.validate) validate_cardinality(result);
  key_stats_.matched_left_rows += result.get_stats().inputs[0].matched;
  add_inputs(result, 0);
}

void StatsCollector::add_probe_chunk(const PartitionResult& result) {
  const std::uint64_t matched_count = result.get_stats().inputs[0].matched;
  key_stats_.has_match |= matched_count != 0;
  key_stats_.matched_left_rows += matched_count;
  if (stage_.reported_inputs[0] && stage_.reports_matches)
    stats_.add_matched(*stage_.reported_inputs[0], matched_count);
}

void StatsCollector::add_inputs(const PartitionResult& result, std::uint32_t first) {
  const PartitionStats& partition = result.get_stats();
  for (std::uint32_t i = first; i < stage_.reported_inputs.size(); ++i) {
    key_stats_.has_match |= partition.inputs[i].matched != 0;
    const std::optional<std::size_t> input = stage_.reported_inputs[i];
    if (!input) continue;
    if (stage_.reports_matches) stats_.add_matched(*input, partition.inputs[i].matched);
    if (!stage_.inputs[i].key.empty() && stage_.has_user_keys && sees_all_keys_)
      stats_.add_distinct(*input, partition.inputs[i].distinct);
  }
  if (!stage_.has_user_keys || stage_.reduce.reduce_kind != ReduceKind::Join || stage_.reduce.asof) return;

  const auto describe = [&](const PartitionStats::HotGroup& hot) {
    return make_hot_key(result.get_key_group_info(hot.group), hot.output_row_count, stage_.reduce.input_count,
                        stage_.get_key_prefix());
  };
  for (const PartitionStats::HotGroup& hot : partition.hot_groups) {
    if (hot.output_row_count >= stats_.get_min_hot_rows()) stats_.add_hot_key(describe(hot));
  }
  key_stats_.many_to_many_count += partition.many_to_many_keys;
  if (partition.worst_many_to_many && partition.worst_many_to_many->output_row_count > key_stats_.worst.rows_out)
    key_stats_.worst = describe(*partition.worst_many_to_many);
}

void StatsCollector::validate_cardinality(const PartitionResult& result) const {
  const std::vector<PartitionStats::Input>& inputs = result.get_stats().inputs;
  std::optional<std::uint32_t> index;
  for (std::uint32_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].repeated || !must_be_unique(*stage_.validate, i)) continue;
    if (!index || inputs[i].repeated < inputs[*index].repeated) index = i;
  }
  if (!index) return;

  const KeyGroupInfo group = result.get_key_group_info(*inputs[*index].repeated);
  const KeyGroupInfo::Input& run = *std::ranges::find(group.inputs, *index, &KeyGroupInfo::Input::input);
  const StageInput& input = stage_.inputs[*index];
  std::string path = stats_.get_tables()[input.row_id_input]->path;
  std::vector<std::string> locations;
  for (const Buffer<char>& row : run.encoded_rows) {
    const ByteSpan field = EncodedRow{row.data()}.get_fields(stage_.layout.get_range({*index, input.row_id_column}));
    std::uint64_t row_id = 0;
    if (std::from_chars(field.begin(), field.end(), row_id).ec != std::errc{}) continue;
    const RowSource source = stats_.get_row_source(input.row_id_input, row_id);
    if (locations.empty()) path = source.file;
    locations.push_back(std::format("line {}{}", source.line, source.file == path ? "" : " of " + source.file));
  }
  if (input.upstream) {
    locations.erase(std::unique(locations.begin(), locations.end()), locations.end());
    locations.insert(locations.begin(), "after the chain's earlier steps");
  }
  const std::string option =
      stage_.reduce.join_kind == JoinKind::Diff ? "--diff" : "--validate " + std::string(to_string(*stage_.validate));
  Message message = Message("the key {} has {} rows ({}), and {} allows one",
                            quote_value(format_key(group.key, stage_.get_key_prefix())), run.count,
                            std::format("{:s}{}", std::views::join_with(locations, std::string_view(", ")),
                                        run.count > 2 ? ", ..." : ""),
                            option)
                        .with_location(path);
  message.input = input.row_id_input;
  throw Error(Status::Check, std::move(message));
}

void StatsCollector::finish(std::uint64_t row_count, bool all_inputs_have_rows) const {
  require_max_row_count(stage_, row_count);
  if (!stage_.has_user_keys) return;
  const ReduceSpec& reduce = stage_.reduce;
  // Of the joins, only a chain's steps leave the matched rows to the match bitmaps.
  if (reduce.reduce_kind == ReduceKind::Join && !stage_.reports_matches) {
    stats_.set_step_matches(stage_.inputs[1].row_id_input, reduce.join_kind, key_stats_.matched_left_rows);
    stats_.set_step_rows(stage_.inputs[1].row_id_input + 1, row_count);
  }
  const bool is_later_anti_step = reduce.join_kind == JoinKind::Anti && !stage_.reported_inputs[0];
  warn_about_keys(key_stats_,
                  all_inputs_have_rows && !is_later_anti_step && reduce.reduce_kind <= ReduceKind::Aggregate &&
                      reduce.input_count > 1,
                  stats_);
}

void require_max_row_count(const StagePlan& stage, std::uint64_t row_count) {
  if (!stage.max_row_count || row_count <= *stage.max_row_count) return;
  throw Error(Status::Check, Message("the result would have {} rows, and --fail-above-rows allows {}", row_count,
                                     *stage.max_row_count));
}

void add_join_step_stats(const JoinStepStats& step, std::size_t input, JoinKind kind, bool input_has_rows,
                         JobStats& stats) {
  const auto describe = [](const KeyGroupInfo& group) { return make_hot_key(group, group.output_row_count, 2, ""); };
  stats.add_matched(input, step.matched_build_rows);
  stats.add_distinct(input, step.distinct_build_keys);
  stats.set_step_rows(input, step.probe_row_count);
  stats.set_step_matches(input, kind, step.probe_row_count - step.unmatched_probe_rows);
  for (const KeyGroupInfo& group : step.hot_keys) stats.add_hot_key(describe(group));
  warn_about_keys(
      {step.has_match, step.many_to_many_keys, step.worst_many_to_many.transform(describe).value_or(HotKey{})},
      input_has_rows && step.probe_row_count != 0, stats);
}

}  // namespace tenon
