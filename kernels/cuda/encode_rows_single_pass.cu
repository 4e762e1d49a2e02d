#include "kernels/cuda/encode_rows.hpp"
#include "kernels/cuda/masked_field_reader.cuh"
#include "kernels/cuda/runtime/launch.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

/// Gives each row a slot of twice its size, since a field may also be in the key, plus `extra_bytes`. A slot's offset
/// then needs no prefix sum.
struct SlotLayout {
  std::uint64_t extra_bytes;  // a multiple of 8

  TENON_INLINE std::uint64_t get_offset(std::uint64_t row, std::uint64_t row_begin) const {
    return row_begin / 4 * 8 + row * extra_bytes;
  }
};

/// Allows for the header, a row id, an as-of value, constants, field group offsets, and key columns that are longer
/// than their fields.
SlotLayout make_slot_layout(const ScanSpec& spec) {
  const std::uint64_t bytes = 64 + 16 * spec.key.size + 5 * std::uint64_t{spec.field_group_count} +
                              (spec.constants.empty() ? 0 : spec.text.size);
  return {bytes / 8 * 8};
}

struct EncodeRows {
  ScanSpec spec;
  RowTable rows;
  SlotLayout layout;
  char* slots;
  EncodedRow* encoded_rows;
  RowIssueMask* row_issues;
  std::uint64_t* sizes;
  EncodeSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint32_t begin = rows.get_begin(index);
    const std::uint32_t end = begin + rows.get_size(index);
    const RowEnd row_end = rows.ends[index];
    const Row row{{rows.text.data + begin, end - begin}, rows.get_line(index)};
    const bool is_single_line = row_end.last < rows.text.size && rows.first_line + row_end.lines == row.line + 1;
    MaskedFieldReader fields(spec.dialect, rows, begin, end);
    RowIssueMask issues =
        validate_row(spec, row, fields, !has_set_bit(rows.masks.non_ascii, begin, end), is_single_line);

    const std::uint64_t offset = layout.get_offset(index, begin);
    const auto capacity = static_cast<std::uint32_t>(layout.get_offset(index + 1, row_end.last) - offset);
    std::uint64_t size = 0;
    NullNormalizer normalizer;
    for (bool is_wide = row.text.size >= kMinWideRowBytes; (issues & kDropIssueMask) == 0; is_wide = true) {
      SlotSink sink(slots + offset, capacity);
      issues |= encode_row(spec, row.line, fields, is_wide, normalizer, sink);
      size = sink.position();
      if (!sink.finish()) atomic_or(summary->overflowed, 1);
      if (is_wide || size <= EncodedRow::kMaxNarrowBytes) break;
    }
    if ((issues & to_issue_mask(kNeedsHost)) != 0) size = 0;
    encoded_rows[index] = {size == 0 ? nullptr : slots + offset};
    sizes[index] = size;
    row_issues[index] = issues;
    if (issues != 0) summary->add_row(static_cast<std::uint32_t>(index), issues);
  }
};

}  // namespace

std::optional<EncodeSummary> RowEncoder::encode_in_slots(const ScanSpec& spec, const RowTable& rows) {
  // These limit the slots of very short rows to a part of a worker's memory, and an encoded row's size to 32 bits.
  constexpr std::uint64_t kMaxExpansion = 24;
  constexpr std::uint64_t kSmallBytes = 1 << 20;
  constexpr std::uint64_t kMaxTextBytes = 2 * GpuOptions::kMaxChunkBytes;
  const SlotLayout layout = make_slot_layout(spec);
  const std::uint64_t slot_bytes = layout.get_offset(rows.ends.size, rows.text.size);
  if (rows.masks.separators == nullptr || rows.text.size > kMaxTextBytes ||
      slot_bytes > max_value(kMaxExpansion * rows.text.size, kSmallBytes)) {
    return std::nullopt;
  }
  bytes_.reset(slot_bytes);
  summary_.reset_filled(0, 1);
  launch<kParserRegisters>(*stream_, rows.ends.size,
                           EncodeRows{spec, rows, layout, bytes_.data(), encoded_rows_.data(), row_issues_.data(),
                                      ends_.data(), summary_.data()});
  const EncodeSummary summary = fetch_summary(rows);
  return summary.overflowed == 0 ? std::optional(summary) : std::nullopt;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
