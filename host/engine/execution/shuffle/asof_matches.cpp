#include "host/engine/execution/shuffle/asof_matches.hpp"

#include "host/engine/execution/shuffle/oversized_group.hpp"

namespace tenon {
namespace {

struct TimedRow {
  AsofValue time;
  std::uint64_t index;  // in the batch
};

class AsofMatcher {
 public:
  AsofMatcher(const ExecutionContext& context, const ReduceSpec& spec, KeyGroup runs, TempFile& file)
      : context_(context), spec_(spec), runs_(runs), file_(file) {}

  /// Maps `size` new bytes of the file. The mapping is valid while the result of `get_mappings` is held.
  MappedRange map_range(std::uint64_t size) {
    MappedRange range = map_new_range(context_, file_, size);
    mappings_->push_back(range.memory);
    return range;
  }

  std::shared_ptr<std::vector<std::shared_ptr<const void>>> get_mappings() const { return mappings_; }

  /// Returns the matches of the left rows [first, first + count).
  const Buffer<AsofMatch>& match_batch(std::uint64_t first, std::uint64_t count) {
    const EncodedRow* left_rows = runs_[0].rows + first;
    by_time_.reset(count);
    for (std::uint64_t i = 0; i < count; ++i)
      by_time_[i] = {load_asof_value(left_rows[i].get_fields({0, 0, spec_.left_field_group_count}).data), i};
    std::ranges::sort(by_time_, {}, &TimedRow::time);
    matches_.reset(count);
    for (const TimedRow& row : by_time_) {
      const EncodedRow* match = find_asof_match(spec_, runs_, left_rows[row.index]);
      matches_[row.index] = {};
      if (match != nullptr) matches_[row.index] = {*match, static_cast<std::uint64_t>(match - runs_[1].rows)};
    }
    copy_matched_rows();
    return matches_;
  }

 private:
  /// Calls `use` with each match in ascending time order, and a flag that is true if its right row differs from the
  /// previous match's.
  template <class Use>
  void for_each_match(Use use) {
    std::uint64_t previous_index = kCountSaturated;
    for (const TimedRow& row : by_time_) {
      AsofMatch& match = matches_[row.index];
      if (match.row.data != nullptr) use(match, std::exchange(previous_index, match.right_index) != match.right_index);
    }
  }

  void copy_matched_rows() {
    constexpr std::size_t kWriteBytes = 256 << 10;
    std::uint64_t total_bytes = 0;
    for_each_match([&](const AsofMatch& match, bool is_new) { total_bytes += is_new ? match.row.size() : 0; });
    const MappedRange range = map_range(total_bytes + kPadding);
    std::string pending;
    std::uint64_t written_bytes = 0;
    EncodedRow copy{};
    const auto flush = [&] {
      file_.write(range.offset + std::exchange(written_bytes, written_bytes + pending.size()), pending);
      pending.clear();
    };
    for_each_match([&](AsofMatch& match, bool is_new) {
      if (is_new) {
        copy = {range.memory.get() + written_bytes + pending.size()};
        pending.append(match.row.data, match.row.size());
        if (pending.size() >= kWriteBytes) flush();
      }
      match.row = copy;
    });
    pending.append(kPadding, '\0');
    flush();
  }

  const ExecutionContext& context_;
  const ReduceSpec& spec_;
  KeyGroup runs_;
  TempFile& file_;
  std::shared_ptr<std::vector<std::shared_ptr<const void>>> mappings_ =
      std::make_shared<std::vector<std::shared_ptr<const void>>>();
  Buffer<TimedRow> by_time_;
  Buffer<AsofMatch> matches_;
};

}  // namespace

void precompute_asof_matches(const ExecutionContext& context, const ReduceSpec& spec, std::uint64_t row_bytes,
                             TempFile& file, HostKeyGroup& group) {
  // Each batch has its own mapping, and a process is limited to about 65,000 (vm.max_map_count).
  constexpr std::uint64_t kMaxBatchCount = 1024;
  const KeyGroup runs = make_span(group.runs);
  if (runs.size < 2) return;
  const std::uint64_t left_count = runs[0].count;
  const std::uint64_t bytes_per_row = row_bytes / (left_count + runs[1].count) + sizeof(TimedRow) + sizeof(AsofMatch);
  const std::uint64_t batch_rows =
      std::max(context.get_resources().get_work_budget() / bytes_per_row, left_count / kMaxBatchCount + 1);
  AsofMatcher matcher(context, spec, runs, file);
  const MappedRange matches = matcher.map_range(left_count * sizeof(AsofMatch));
  for (std::uint64_t first = 0; first < left_count; first += batch_rows) {
    context.get_cancellation().throw_if_cancelled();
    const Buffer<AsofMatch>& batch = matcher.match_batch(first, std::min(batch_rows, left_count - first));
    file.write(matches.offset + first * sizeof(AsofMatch),
               {reinterpret_cast<const char*>(batch.data()), batch.size() * sizeof(AsofMatch)});
  }
  matcher.get_mappings()->push_back(group.owner);
  group.owner = matcher.get_mappings();
  group.asof_matches = reinterpret_cast<const AsofMatch*>(matches.memory.get());
}

}  // namespace tenon
