#include "kernels/common/row_block.hpp"
#include "kernels/cpu/output/format_rows.hpp"

namespace tenon::cpu {
namespace {

class CpuPartitionResult final : public PartitionResult {
 public:
  CpuPartitionResult(std::shared_ptr<const KeyGroups> groups, ConstPtr<ReduceSpec> spec)
      : groups_(std::move(groups)), spec_(std::move(spec)), stats_(count_output_rows(*spec_, *groups_, ranges_)) {}

  const PartitionStats& get_stats() const override { return stats_; }
  void prefetch_rows() const override { prefetch_slices(groups_->slices); }

  KeyGroupInfo get_key_group_info(std::uint64_t index) const override {
    return make_key_group_info(*spec_, (*groups_)[index], groups_->suffix_bytes);
  }

  WriteResult write(const ConstPtr<OutputProgram>& program, std::uint64_t begin, std::uint64_t end, std::uint64_t bytes,
                    Buffer<char>& out) const override {
    if (begin == end) return {};
    const OutputRange* after =
        std::upper_bound(ranges_.begin(), ranges_.end(), begin,
                         [](std::uint64_t rank, const OutputRange& range) { return rank < range.first_rank; });
    return format_output_rows({*spec_, *groups_, *program, after - 1, begin, end, bytes}, out);
  }

 private:
  std::shared_ptr<const KeyGroups> groups_;
  ConstPtr<ReduceSpec> spec_;
  Buffer<OutputRange> ranges_;
  PartitionStats stats_;
};

}  // namespace

std::shared_ptr<const PartitionResult> KeyGroups::reduce(const ConstPtr<ReduceSpec>& spec) const {
  return std::make_shared<CpuPartitionResult>(shared_from_this(), spec);
}

}  // namespace tenon::cpu
