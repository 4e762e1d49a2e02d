// Validates and encodes the rows of a chunk, with one thread per row. A chunk of the regular parser takes one pass,
// which writes each row into a slot sized from its text. Any other chunk takes two: measure, prefix sum, write.
// Memory: 20 bytes per row, and the encoded rows or their slots.
#pragma once

#include "kernels/cuda/host_fallback.hpp"
#include "kernels/cuda/parse.hpp"
#include "kernels/cuda/runtime/atomic.cuh"
#include "kernels/cuda/runtime/word_sink.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The encoded rows of a chunk, in device memory.
struct EncodedRows {
  Span<EncodedRow> encoded_rows;  // per input row; null if it is dropped
  std::uint64_t kept_count = 0;
  std::uint64_t bytes = 0;
};

/// The sizes of a chunk's rows after a kernel has dropped or changed some.
class RowSizes {
 public:
  /// Requires row_count > 0. `storage` holds the sizes and then a flag per row, so that one scan sums both.
  RowSizes(DeviceArray<std::uint64_t>& storage, std::uint64_t row_count) : row_count_(row_count) {
    check_item_count(2 * row_count);
    storage.reset(2 * row_count);
    values_ = storage.data();
  }

  /// `size` is 0 for a dropped row.
  TENON_INLINE void set_size(std::uint64_t row, std::uint64_t size) const {
    values_[row] = size;
    values_[row_count_ + row] = size != 0 ? 1 : 0;
  }

  /// Replaces the sizes by their prefix sums, and sets the row and byte counts of `rows`. Waits for the stream.
  void update_totals(Stream& stream, EncodedRows& rows) const {
    inclusive_scan(stream, {values_, 2 * row_count_});
    stream.download({{&rows.bytes, values_ + row_count_ - 1, sizeof rows.bytes},
                     {&rows.kept_count, values_ + 2 * row_count_ - 1, sizeof rows.kept_count}});
    rows.kept_count -= rows.bytes;
  }

 private:
  std::uint64_t* values_ = nullptr;
  std::uint64_t row_count_;
};

/// The issues for which a row is copied to the host.
inline constexpr RowIssueMask kHostListedIssueMask = kRejectIssueMask | 1U << kNeedsHost;

struct EncodeSummary {
  std::uint32_t counts[kRowIssueCount];
  AtomicMin<std::uint32_t> first_rows[kRowIssueCount];
  FlaggedRow first[kRowIssueCount];
  std::uint32_t dropped;
  std::uint32_t listed;
  std::uint32_t overflowed;  // nonzero if a row did not fit its slot
  std::uint64_t bytes;

  /// Called by each thread whose row has an issue.
  TENON_INLINE void add_row(std::uint32_t row, RowIssueMask issues) {
    if ((issues & kHostListedIssueMask) != 0) atomic_add(listed, 1);
    if ((issues & kDropIssueMask) != 0) atomic_add(dropped, 1);
    if ((issues & to_issue_mask(kNeedsHost)) != 0) return;
    for (RowIssueMask rest = issues; rest != 0; rest &= rest - 1) {
      atomic_add(counts[find_lowest_bit(rest)], 1);
      first_rows[find_lowest_bit(rest)].update(row);
    }
  }
};

class RowEncoder {
 public:
  explicit RowEncoder(Stream& stream);

  /// `spec` and `rows` point to device memory; `host_spec` and `host_text` are their host copies. Kernels that read
  /// them may still be queued on return.
  ChunkDiagnostics encode_rows(const ScanSpec& spec, const RowTable& rows, const ScanSpec& host_spec,
                               ByteSpan host_text);

  EncodedRows& get_encoded_rows() { return encoded_; }

 private:
  /// Encodes a chunk of the regular parser in one pass. Returns nullopt if slots are unsuitable for it. Waits for the
  /// stream.
  std::optional<EncodeSummary> encode_in_slots(const ScanSpec& spec, const RowTable& rows);

  /// Waits for the sizes, and leaves the writing kernel queued.
  EncodeSummary measure_and_write(const ScanSpec& spec, const RowTable& rows);

  /// Computes the prefix sums of `ends_` and completes the summary. Waits for the stream.
  EncodeSummary fetch_summary(const RowTable& rows);

  /// Returns the `count` rows that are rejected or need the host. Waits for the stream.
  std::vector<ListedRow> list_rows(const RowTable& rows, std::uint64_t count);
  void add_host_rows(const HostEncodedRows& encoded_rows);

  Stream* stream_;
  EncodedRows encoded_;
  DeviceArray<RowIssueMask> row_issues_;
  DeviceArray<std::uint64_t> ends_;
  DeviceArray<EncodeSummary> summary_;
  DeviceArray<char> bytes_;
  DeviceArray<char> host_bytes_;
  DeviceArray<EncodedRow> encoded_rows_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
