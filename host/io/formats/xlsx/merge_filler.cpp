#include "host/io/formats/xlsx/merge_filler.hpp"

#include <algorithm>

namespace tenon::io {

MergeFiller::MergeFiller(std::vector<MergedRange> merges) : merges_(std::move(merges)) {
  std::ranges::stable_sort(merges_, {}, &MergedRange::first_row);
}

bool MergeFiller::advance_to(std::size_t row_number) {
  row_number_ = row_number;
  for (; next_merge_ < merges_.size() && merges_[next_merge_].first_row <= row_number; ++next_merge_)
    open_ranges_[merges_[next_merge_].column] = {merges_[next_merge_]};
  std::erase_if(open_ranges_, [&](const auto& entry) { return entry.second.range.last_row < row_number; });
  return !open_ranges_.empty();
}

void MergeFiller::fill_cells(std::span<std::string_view> cells, std::size_t first_column,
                             std::span<const std::uint32_t> unfilled_cells) {
  for (auto& [column, open] : open_ranges_) {
    if (column < first_column || column - first_column >= cells.size()) continue;
    const std::size_t index = column - first_column;
    if (open.range.first_row == row_number_) {
      open.value = cells[index];
    } else if (!open.value.empty()) {
      cells[index] = std::ranges::contains(unfilled_cells, index) ? std::string_view() : open.value;
    }
  }
}

}  // namespace tenon::io
