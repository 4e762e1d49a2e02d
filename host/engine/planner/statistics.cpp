#include "host/engine/planner/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "host/engine/common/row_sample.hpp"
#include "kernels/common/hash.hpp"

namespace tenon {

KeyEstimate estimate_keys(const Table& table, const StagePlan& stage, std::uint32_t index) {
  const std::uint64_t text_row_bytes = estimate_row_bytes(table);
  const std::uint64_t table_row_count = table.get_data_size() / (text_row_bytes + 1);
  const auto sample_row_count = static_cast<std::uint64_t>(4 * std::sqrt(static_cast<double>(table_row_count))) + 16;
  const RowSample sample(table, text_row_bytes, std::min<std::uint64_t>(sample_row_count * text_row_bytes, 1 << 20),
                         128);
  std::vector<std::uint64_t> hashes;
  double row_bytes = 0;
  double key_bytes = 0;
  sample.for_each_row(stage, index, [&](EncodedRow row) {
    hashes.push_back(hash_key(row.get_key()));
    row_bytes += row.size();
    key_bytes += static_cast<double>(row.get_key().size);
  });
  if (hashes.empty()) return {};
  std::ranges::sort(hashes);
  std::array<double, 4> key_counts{};  // by how often the key occurs: once, twice, or more
  for (const auto group : hashes | std::views::chunk_by(std::equal_to{}))
    ++key_counts[std::min<std::size_t>(group.size(), 3)];
  // Chao's estimator: the keys seen once and twice predict how many were not seen.
  const double unseen_count =
      sample.get_fraction() == 1 ? 0 : key_counts[1] * (key_counts[1] - 1) / (2 * (key_counts[2] + 1));
  const auto sampled_count = static_cast<double>(hashes.size());
  const double row_count = sampled_count / sample.get_fraction();
  return {row_count, std::min(row_count, key_counts[1] + key_counts[2] + key_counts[3] + unseen_count),
          row_bytes / sampled_count, key_bytes / sampled_count};
}

}  // namespace tenon
