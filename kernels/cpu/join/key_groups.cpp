#include "kernels/cpu/join/key_groups.hpp"

#include "kernels/cpu/join/binary_key_groups.hpp"
#include "kernels/cpu/sort.hpp"

namespace tenon::cpu {
namespace {

/// Branch-free: writes every row as the start of a run and of a key group, and advances only if it is one.
void build_runs(const SortedRowFlags* flags, KeyGroups& groups) {
  struct Start {
    std::uint32_t row;
    std::uint32_t header_flags;
  };
  const EncodedRow* rows = groups.rows.data();
  const auto count = static_cast<std::uint32_t>(groups.rows.size());
  Buffer<Start> buffer;
  buffer.reset(count + 1);
  groups.first_runs.reset(count + 1);
  Start* starts = buffer.data();
  std::uint32_t* first_runs = groups.first_runs.data();

  std::uint32_t runs = 0;
  std::uint32_t keys = 0;
  std::uint32_t previous_flags = 0;
  for (std::uint32_t row = 0; row < count; ++row) {
    const std::uint32_t header_flags = flags[row].header_flags;
    const std::uint32_t is_group_start = flags[row].is_group_start;
    starts[runs] = {row, header_flags};
    first_runs[keys] = runs;
    keys += is_group_start;
    runs += is_group_start | (header_flags != previous_flags ? 1 : 0);
    previous_flags = header_flags;
  }
  starts[runs].row = count;
  first_runs[keys] = runs;
  groups.first_runs.resize(keys + 1);
  groups.runs.reset(runs);
  KeyRun* run = groups.runs.data();
  for (const Start* start = starts; start != starts + runs; ++start) {
    *run++ = {rows + start->row, start[1].row - start->row, start->header_flags & ~EncodedRow::kNullKeyBit,
              start->header_flags >= EncodedRow::kNullKeyBit};
  }
}

/// As build_runs, for rows of the first two inputs.
void build_binary_groups(const SortedRowFlags* flags, std::uint32_t keys, BinaryKeyGroups::Arrays& groups) {
  const auto count = static_cast<std::uint32_t>(groups.rows.size());
  groups.starts.reset(keys + 1);
  BinaryKeyGroups::Start* start = groups.starts.data();
  std::uint32_t rights = 0;
  for (std::uint32_t row = 0; row < count; ++row) {
    const SortedRowFlags row_flags = flags[row];
    *start = {row, rights << 1 | row_flags.header_flags / EncodedRow::kNullKeyBit};
    start += row_flags.is_group_start;
    rights += row_flags.header_flags & 1;
  }
  *start = {count, rights << 1};
}

std::shared_ptr<KeyGroups> make_key_groups(SortedRows sorted, std::uint32_t suffix_bytes) {
  auto groups = std::make_shared<KeyGroups>();
  groups->slices = std::move(sorted.slices);
  groups->rows = std::move(sorted.rows);
  groups->suffix_bytes = suffix_bytes;
  const Buffer<EncodedRow>& rows = groups->rows;
  for (std::uint64_t i = 1; suffix_bytes != 0 && i < rows.size(); ++i)
    sorted.flags[i].is_group_start =
        is_equal_key(rows[i].get_match_key(suffix_bytes), rows[i - 1].get_match_key(suffix_bytes)) ? 0 : 1;
  build_runs(sorted.flags.data(), *groups);
  return groups;
}

}  // namespace

std::shared_ptr<const SortedPartition> sort_partition(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                                      std::uint32_t suffix_bytes) {
  SortedRows sorted = sort_encoded_rows(std::move(slices), rows);
  if (suffix_bytes != 0 || sorted.last_input > 1) return make_key_groups(std::move(sorted), suffix_bytes);
  BinaryKeyGroups::Arrays arrays{std::move(sorted.rows)};
  build_binary_groups(sorted.flags.data(), sorted.key_count, arrays);
  return BinaryKeyGroups::from_arrays(std::move(sorted.slices), std::move(arrays));
}

std::shared_ptr<KeyGroups> sort_into_key_groups(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                                std::uint32_t suffix_bytes) {
  return make_key_groups(sort_encoded_rows(std::move(slices), rows), suffix_bytes);
}

}  // namespace tenon::cpu
