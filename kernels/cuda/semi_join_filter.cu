#include "kernels/common/row_block.hpp"
#include "kernels/cuda/chunk_scanner.hpp"
#include "kernels/cuda/hash_table.cuh"
#include "kernels/cuda/runtime/launch.cuh"
#include "kernels/cuda/semi_join_filter.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct InsertFilterKeys {
  const EncodedRow* rows;
  bool match_nulls;
  RowHashTable table;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    if (match_nulls || !rows[row].has_null_key()) table.insert(row);
  }
};

struct FilterRows {
  RowHashTable table;
  bool keep_matches;
  std::uint32_t* is_matched;
  EncodedRow* rows;
  RowSizes sizes;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    if (rows[row].data != nullptr) {
      const std::uint32_t build_row = table.find(rows[row].get_key());
      const bool has_match = build_row != RowHashTable::kNotFound;
      if (has_match) atomic_or(is_matched[build_row], 1);
      if (has_match != keep_matches) rows[row].data = nullptr;
    }
    sizes.set_size(row, rows[row].data == nullptr ? 0 : rows[row].size());
  }
};

/// Sets a row's flag if its key is in the table and, unless `is_matched` is null, marked as matched.
struct FlagFoundKeys {
  RowHashTable table;
  const std::uint32_t* is_matched;
  const EncodedRow* rows;
  std::uint64_t* flags;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const std::uint32_t build_row = table.find(rows[row].get_key());
    flags[row] = build_row == RowHashTable::kNotFound ? 0 : is_matched == nullptr ? 1 : is_matched[build_row];
  }
};

class GpuSemiJoinFilter final : public SemiJoinFilter {
 public:
  GpuSemiJoinFilter(const std::shared_ptr<DeviceContext>& context, Stream& stream, const BuildRows& rows,
                    bool match_nulls)
      : context_(context),
        build_rows_(context, stream, rows.slices, rows.row_count),
        rows_(build_rows_.pointers.view()),
        slots_(stream),
        table_(slots_, rows_.data, rows_.size),
        is_matched_(stream) {
    is_matched_.reset_filled(0, rows_.size);
    launch(stream, rows_.size, InsertFilterKeys{rows_.data, match_nulls, table_});
    stream.wait();
  }

  std::uint64_t filter_rows(ChunkScanner& scanner, bool keep_matches) override {
    auto& gpu_scanner = dynamic_cast<GpuChunkScanner&>(scanner);
    EncodedRows& encoded = gpu_scanner.get_encoded_rows();
    if (gpu_scanner.get_input() != 0 || encoded.kept_count == 0) return 0;
    const ProfileRange range("filter");
    const DeviceScope scope;
    Stream& stream = gpu_scanner.get_stream();
    const ScopedDrain drain(stream);
    const std::uint64_t previous_count = encoded.kept_count;
    DeviceArray<std::uint64_t> size_storage(stream);
    const RowSizes sizes(size_storage, encoded.encoded_rows.size);
    launch(stream, encoded.encoded_rows.size,
           FilterRows{table_, keep_matches, is_matched_.data(), encoded.encoded_rows.data, sizes});
    sizes.update_totals(stream, encoded);
    const std::uint64_t dropped_count = previous_count - encoded.kept_count;
    stream.get_counters().filtered_rows += dropped_count;
    return dropped_count;
  }

  std::vector<bool> contains_keys(ByteSpan rows, std::uint64_t row_count) const override {
    const RowBlockSlice host_slice{std::make_shared<HostRowBlock>(const_cast<char*>(rows.data)), 0, rows.size};
    ScopedStreamLease lease(*context_);
    Stream& stream = lease.get_stream();
    const DeviceRows device_rows(context_, stream, {host_slice}, row_count);
    const DeviceArray<std::uint64_t> flags(stream, row_count);
    launch(stream, row_count, FlagFoundKeys{table_, nullptr, device_rows.pointers.data(), flags.data()});
    const std::vector<std::uint64_t> host_flags = copy_array_to_host(stream, flags.view());
    return {host_flags.begin(), host_flags.end()};
  }

  std::uint64_t count_matched_build_rows(const ParallelFor& /*parallel_for*/) const override {
    if (rows_.empty()) return 0;
    ScopedStreamLease lease(*context_);
    Stream& stream = lease.get_stream();
    const DeviceArray<std::uint64_t> flags(stream, rows_.size);
    launch(stream, rows_.size, FlagFoundKeys{table_, is_matched_.data(), rows_.data, flags.data()});
    inclusive_scan(stream, flags.span());
    return copy_to_host(stream, flags.view().end() - 1);
  }

 private:
  std::shared_ptr<DeviceContext> context_;
  DeviceRows build_rows_;
  Span<const EncodedRow> rows_;
  DeviceArray<std::uint64_t> slots_;
  RowHashTable table_;
  DeviceArray<std::uint32_t> is_matched_;  // per build row; set only for the first row of each key
};

}  // namespace

std::unique_ptr<SemiJoinFilter> make_gpu_semi_join_filter(const std::shared_ptr<DeviceContext>& context,
                                                          const BuildRows& rows, bool match_nulls) {
  const ProfileRange range("build");
  ScopedStreamLease lease(*context);
  return std::make_unique<GpuSemiJoinFilter>(context, lease.get_stream(), rows, match_nulls);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
