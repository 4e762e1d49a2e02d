#include "kernels/cuda/key_groups.hpp"
#include "kernels/cuda/runtime/atomic.cuh"
#include "kernels/cuda/runtime/launch.cuh"
#include "kernels/cuda/sort.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct MarkHeads {
  const EncodedRow* encoded_rows;
  std::uint32_t suffix_bytes;
  std::uint64_t* heads;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const bool group = i == 0 || !is_equal_key(encoded_rows[i - 1].get_match_key(suffix_bytes),
                                               encoded_rows[i].get_match_key(suffix_bytes));
    const bool run = group || encoded_rows[i - 1].get_input() != encoded_rows[i].get_input();
    heads[i] = pack_halves(group ? 1 : 0, run ? 1 : 0);
  }
};

/// Runs one more thread than there are rows, which writes the end of the last run and group.
struct ScatterHeads {
  Span<const std::uint64_t> heads;
  std::uint32_t* run_starts;
  std::uint32_t* first_runs;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const std::uint64_t before = get_start_offset(heads.data, i);
    const std::uint64_t head = i == heads.size ? pack_halves(1, 1) : heads[i] - before;
    if (get_low_half(head) != 0) run_starts[get_low_half(before)] = static_cast<std::uint32_t>(i);
    if (get_high_half(head) != 0) first_runs[get_high_half(before)] = get_low_half(before);
  }
};

struct MakeKeyRuns {
  KeyGroupTable groups;
  const std::uint32_t* run_starts;
  KeyRun* runs;
  KeyGroups::MaxSizes* max_sizes;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const EncodedRow* first = &groups.encoded_rows[run_starts[i]];
    const std::uint32_t count = run_starts[i + 1] - run_starts[i];
    runs[i] = {first, count, first->get_input(), first->has_null_key()};
    atomic_max(max_sizes->run_rows, count);
    if (i < groups.size) atomic_max(max_sizes->group_runs, static_cast<std::uint32_t>(groups[i].size));
  }
};

}  // namespace

KeyGroups::KeyGroups(std::shared_ptr<DeviceContext> context, Stream& stream, const std::vector<RowBlockSlice>& slices,
                     std::uint64_t rows, std::uint32_t suffix_bytes)
    : context_(std::move(context)),
      suffix_bytes_(suffix_bytes),
      rows_(context_, stream, slices, rows),
      heads_(stream),
      runs_(stream),
      first_runs_(stream) {
  if (rows == 0) return;
  sort_encoded_rows(stream, rows_.pointers.span());
  find_groups(stream);
}

KeyGroups::KeyGroups(std::shared_ptr<const KeyGroups> build_side, Stream& stream, DeviceRows probe_rows,
                     DeviceArray<KeyRun> runs, DeviceArray<std::uint32_t> first_runs)
    : context_(build_side->context_),
      build_side_(std::move(build_side)),
      suffix_bytes_(0),
      rows_(std::move(probe_rows)),
      heads_(stream),
      runs_(std::move(runs)),
      first_runs_(std::move(first_runs)),
      size_(first_runs_.size() - 1),
      max_sizes_{0, build_side_->max_sizes_.group_runs + 1} {}

void KeyGroups::find_groups(Stream& stream) {
  heads_.reset(rows_.pointers.size());
  launch(stream, heads_.size(), MarkHeads{rows_.pointers.data(), suffix_bytes_, heads_.data()});
  inclusive_scan(stream, heads_.span());
  const std::uint64_t counts = copy_to_host(stream, heads_.view().end() - 1);
  size_ = get_high_half(counts);
  runs_.reset(get_low_half(counts));
  first_runs_.reset(size_ + 1);
  const DeviceArray<std::uint32_t> run_starts(stream, runs_.size() + 1);
  DeviceArray<MaxSizes> max_sizes(stream);
  max_sizes.reset_filled(0, 1);
  launch(stream, heads_.size() + 1, ScatterHeads{heads_.view(), run_starts.data(), first_runs_.data()});
  launch(stream, runs_.size(), MakeKeyRuns{get_table(), run_starts.data(), runs_.data(), max_sizes.data()});
  max_sizes_ = copy_to_host(stream, max_sizes.data());
}

std::uint64_t KeyGroups::get_mean_row_bytes() const {
  std::uint64_t bytes = 0;
  for (const RowBlockSlice& slice : rows_.slices) bytes += slice.size;
  return bytes / max_value<std::uint64_t>(rows_.pointers.size(), 1) +
         (build_side_ ? build_side_->get_mean_row_bytes() : 0);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
