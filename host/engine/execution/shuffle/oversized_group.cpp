#include "host/engine/execution/shuffle/oversized_group.hpp"

#include "host/engine/backend_factory.hpp"
#include "host/engine/execution/shuffle/asof_matches.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {
namespace {

/// A multiple of any page size.
constexpr std::uint64_t kAlignment = 64 << 10;

/// Writes an array of row pointers, valid in the file's mapping, and after it the encoded rows. Records each input's
/// run.
class OversizedGroupWriter {
 public:
  OversizedGroupWriter(TempFile& file, std::uint64_t offset, const char* mapping, std::uint64_t rows,
                       Buffer<KeyRun>& runs)
      : file_(file), offset_(offset), mapping_(mapping), row_offset_(rows * sizeof(EncodedRow)), runs_(runs) {}

  /// Appends `text`, and pointers to `rows`, which lie in it, in their order.
  void add(ByteSpan text, Span<const EncodedRow> rows) {
    addresses_.reset(0);
    for (const EncodedRow row : rows) {
      if (runs_.size() == 0 || runs_.end()[-1].input != row.get_input()) {
        const EncodedRow* first = reinterpret_cast<const EncodedRow*>(mapping_) + pointer_count_ + addresses_.size();
        runs_.push_back({first, 0, row.get_input(), row.has_null_key()});
      }
      ++runs_.end()[-1].count;
      addresses_.push_back({mapping_ + row_offset_ + (row.data - text.data)});
    }
    file_.write(offset_ + pointer_count_ * sizeof(EncodedRow),
                {reinterpret_cast<const char*>(addresses_.data()), rows.size * sizeof(EncodedRow)});
    file_.write(offset_ + row_offset_, to_string_view(text));
    pointer_count_ += rows.size;
    row_offset_ += text.size;
  }

  void pad() { file_.write(offset_ + row_offset_, std::string(kPadding, '\0')); }

 private:
  TempFile& file_;
  std::uint64_t offset_;
  const char* mapping_;
  std::uint64_t pointer_count_ = 0;
  std::uint64_t row_offset_;
  Buffer<KeyRun>& runs_;
  Buffer<EncodedRow> addresses_;
};

void add_sorted_rows(const PartitionRef& part, OversizedGroupWriter& writer) {
  const std::shared_ptr<HostRowBlock> block = make_host_block(part.size().bytes);
  std::uint64_t size = 0;
  for (const RowBlockSlice& slice : part.shuffle_buffer->get_slices(part.index)) {
    slice.block->copy_to_host(slice.offset, {block->data() + size, slice.size});
    size += slice.size;
  }
  writer.add({block->data(), size}, make_span(sort_host_rows({block, 0, size}, part.size().rows)));
}

}  // namespace

MappedRange map_new_range(const ExecutionContext& context, TempFile& file, std::uint64_t size) {
  const std::uint64_t aligned_size = (size + kAlignment - 1) / kAlignment * kAlignment;
  const std::uint64_t offset = file.reserve(aligned_size);
  return {offset, context.get_resources().memory_manager->map(file, offset, aligned_size)};
}

std::shared_ptr<const SortedPartition> OversizedGroupFile::add(const ExecutionContext& context,
                                                               const std::vector<PartitionRef>& parts,
                                                               std::uint32_t suffix_bytes, const ReduceSpec& spec) {
  ShuffleBuffer::Size all;
  for (const PartitionRef& part : parts) all = {all.bytes + part.size().bytes, all.rows + part.size().rows};
  const auto [offset, mapping] = map_new_range(context, file_, all.rows * sizeof(EncodedRow) + all.bytes + kPadding);
  HostKeyGroup group{.suffix_bytes = suffix_bytes, .owner = mapping};
  OversizedGroupWriter writer(file_, offset, mapping.get(), all.rows, group.runs);
  Buffer<EncodedRow> rows;
  for (const PartitionRef& part : parts) {
    context.get_cancellation().throw_if_cancelled();
    if (part.size().get_cost() <= context.get_resources().sizes.max_partition_bytes) {
      add_sorted_rows(part, writer);
      continue;
    }
    part.shuffle_buffer->for_each_chunk(context, part.index, [&](ByteSpan encoded_rows, std::uint64_t /*count*/) {
      rows.reset(0);
      for_each_row(encoded_rows, [&](EncodedRow row) { rows.push_back(row); });
      writer.add(encoded_rows, make_span(rows));
    });
  }
  writer.pad();
  if (spec.asof) precompute_asof_matches(context, spec, all.bytes, file_, group);
  return make_host_partition(std::move(group));
}

}  // namespace tenon
