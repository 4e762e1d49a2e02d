#include "kernels/cuda/primitives.hpp"
#include "kernels/cuda/row_block.hpp"
#include "kernels/cuda/runtime/launch.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct SliceView {
  const char* bytes;               // of its block
  Span<const std::uint64_t> ends;  // of its block's rows
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t first_row;
};

struct LocateSlices {
  SliceView* slices;
  std::uint64_t* counts;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    SliceView& slice = slices[i];
    slice.first_row = find_upper_bound(slice.ends, slice.begin);
    counts[i] = find_upper_bound(slice.ends, slice.end) - slice.first_row;
  }
};

struct ListEncodedRows {
  const SliceView* slices;
  Span<const std::uint64_t> ends;
  EncodedRow* encoded_rows;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const std::uint64_t i = find_upper_bound(ends, row);
    const SliceView& slice = slices[i];
    encoded_rows[row] = {slice.bytes +
                         get_start_offset(slice.ends.data, slice.first_row + row - get_start_offset(ends.data, i))};
  }
};

/// Queues the upload of `slice` to `offset` in `block`, and appends the end offset of each of its rows to `ends`.
void upload_slice(Stream& stream, const RowBlockSlice& slice, DeviceRowBlock& block, std::uint64_t offset,
                  Buffer<std::uint64_t>& ends) {
  Buffer<char> copy;
  const char* bytes = slice.block->get_host_data();
  if (bytes != nullptr) {
    bytes += slice.offset;
  } else {
    copy.reset(slice.size);
    slice.block->copy_to_host(slice.offset, {copy.data(), copy.size()});
    bytes = copy.data();
  }
  stream.upload(block.bytes.data() + offset, bytes, slice.size);
  for (std::uint64_t at = 0; at < slice.size;) {
    at += EncodedRow{bytes + at}.size();
    ends.push_back(offset + at);
  }
}

/// Returns the same rows as slices of DeviceRowBlocks, without the empty ones.
std::vector<RowBlockSlice> copy_to_device(const std::shared_ptr<DeviceContext>& context, Stream& stream,
                                          const std::vector<RowBlockSlice>& slices) {
  const auto is_on_device = [&](const RowBlockSlice& slice) {
    const auto* block = dynamic_cast<const DeviceRowBlock*>(slice.block.get());
    return block != nullptr && block->context == context;
  };
  std::uint64_t size = 0;
  for (const RowBlockSlice& slice : slices) size += is_on_device(slice) ? 0 : slice.size;
  const auto block = std::make_shared<DeviceRowBlock>(context, stream);
  if (size != 0) block->bytes.reset(size);

  std::vector<RowBlockSlice> device_slices;
  Buffer<std::uint64_t> ends;
  std::uint64_t offset = 0;
  for (const RowBlockSlice& slice : slices) {
    if (slice.size == 0) continue;
    if (is_on_device(slice)) {
      device_slices.push_back(slice);
    } else {
      upload_slice(stream, slice, *block, offset, ends);
      device_slices.push_back({block, std::exchange(offset, offset + slice.size), slice.size});
    }
  }
  if (size != 0) block->ends.assign({ends.data(), ends.size()});
  return device_slices;
}

}  // namespace

void DeviceRowBlock::copy_to_host(std::uint64_t offset, std::span<char> out) const {
  const ProfileRange range("copy out");
  ScopedStreamLease(*context).get_stream().download({{out.data(), bytes.data() + offset, out.size()}});
}

void list_encoded_rows(Stream& stream, std::span<const RowBlockSlice> slices, Span<EncodedRow> out) {
  if (out.empty()) return;
  std::vector<SliceView> views;
  views.reserve(slices.size());
  for (const RowBlockSlice& slice : slices) {
    const auto& block = dynamic_cast<const DeviceRowBlock&>(*slice.block);
    views.push_back({block.bytes.data(), block.ends.view(), slice.offset, slice.offset + slice.size, 0});
  }
  DeviceArray<SliceView> device_views(stream);
  device_views.assign(views);
  const DeviceArray<std::uint64_t> ends(stream, views.size());
  launch(stream, views.size(), LocateSlices{device_views.data(), ends.data()});
  inclusive_scan(stream, ends.span());
  launch(stream, out.size, ListEncodedRows{device_views.data(), ends.view(), out.data});
}

DeviceRows::DeviceRows(const std::shared_ptr<DeviceContext>& context, Stream& stream,
                       const std::vector<RowBlockSlice>& source, std::uint64_t row_count)
    : pointers(stream) {
  if (row_count == 0) return;
  check_item_count(row_count);
  slices = copy_to_device(context, stream, source);
  pointers.reset(row_count);
  list_encoded_rows(stream, slices, pointers.span());
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
