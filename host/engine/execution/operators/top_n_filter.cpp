#include "host/engine/execution/operators/top_n_filter.hpp"

#include <algorithm>

#include "kernels/common/row_block.hpp"

namespace tenon {

std::string TopNFilter::get_threshold() const {
  return smallest_keys_.empty() || smallest_keys_.size() < row_limit_ ? std::string(kMaxKeyBytes, '\xFF')
                                                                      : smallest_keys_.front();
}

void TopNFilter::prune_rows(RowBlockSlice& slice, std::uint64_t& row_count) {
  if (kept_count_ > kTrialRowCount + seen_count_ / 2) return;
  std::unique_lock lock(mutex_);
  std::string threshold = get_threshold();
  lock.unlock();

  const auto get_short_key = [](EncodedRow row) { return to_string_view(row.get_key()).substr(0, kMaxKeyBytes); };
  const std::uint64_t threshold_prefix = get_key_prefix(make_span(threshold + std::string(8, '\0')), 0);
  std::vector<EncodedRow> candidates;
  std::vector<std::string_view> smaller_keys;
  for_each_row(get_host_rows(slice), [&](EncodedRow row) {
    if (get_key_prefix(row.get_key(), 0) > threshold_prefix || get_short_key(row) > threshold) return;
    candidates.push_back(row);
    if (get_short_key(row) < threshold) smaller_keys.push_back(get_short_key(row));
  });
  const std::size_t inserted_count = std::min<std::uint64_t>(smaller_keys.size(), row_limit_);
  std::ranges::nth_element(smaller_keys, smaller_keys.begin() + static_cast<std::ptrdiff_t>(inserted_count));

  lock.lock();
  for (const std::string_view key : std::span(smaller_keys).first(inserted_count)) {
    smallest_keys_.emplace_back(key);
    std::ranges::push_heap(smallest_keys_);
    if (smallest_keys_.size() <= row_limit_) continue;
    std::ranges::pop_heap(smallest_keys_);
    smallest_keys_.pop_back();
  }
  threshold = get_threshold();
  lock.unlock();

  std::erase_if(candidates, [&](EncodedRow row) { return get_short_key(row) > threshold; });
  seen_count_ += row_count;
  kept_count_ += candidates.size();
  if (std::exchange(row_count, candidates.size()) == candidates.size()) return;
  std::uint64_t size = 0;
  for (const EncodedRow row : candidates) size += row.size();
  const std::shared_ptr<HostRowBlock> block = make_host_block(size);
  char* cursor = block->data();
  for (const EncodedRow row : candidates) cursor = std::copy_n(row.data, row.size(), cursor);
  slice = {block, 0, size};
}

}  // namespace tenon
