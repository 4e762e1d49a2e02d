#include "kernels/cuda/primitives.hpp"
#include "kernels/cuda/runtime/atomic.cuh"
#include "kernels/cuda/runtime/launch.cuh"
#include "kernels/cuda/sort.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

/// A row whose position is not final. It belongs to a tie: adjacent rows whose keys are equal in the bytes sorted so
/// far.
struct TiedRow {
  std::uint32_t slot;  // index in the partition
  std::uint32_t tie;   // ascending id
};

/// The rows of one pass. In the first pass, the whole partition is one tie.
struct Ties {
  EncodedRow* encoded_rows;
  const TiedRow* tied_rows;                // null in the first pass
  const AtomicMin<std::uint32_t>* depths;  // per tie, the length of its keys' common prefix; no value if they are equal

  TENON_INLINE TiedRow get_tied_row(std::uint64_t i) const {
    return tied_rows == nullptr ? TiedRow{static_cast<std::uint32_t>(i), 0} : tied_rows[i];
  }
  TENON_INLINE EncodedRow& get_row(std::uint64_t i) const { return encoded_rows[get_tied_row(i).slot]; }
  TENON_INLINE std::uint32_t get_depth(std::uint64_t i) const { return depths[get_tied_row(i).tie].value(); }
};

constexpr std::uint32_t kSameKey = ~std::uint32_t{0};

/// Returns the length of the common prefix of keys `i` and `i - 1`, which is at least `depth`, or kSameKey.
TENON_INLINE std::uint32_t get_common_prefix_with_previous(const Ties& ties, std::uint64_t i, std::uint32_t depth) {
  const ByteSpan key = ties.get_row(i).get_key();
  const ByteSpan previous = ties.get_row(i - 1).get_key();
  const std::size_t common_bytes = get_common_prefix_size(previous, key, depth);
  return common_bytes == key.size && common_bytes == previous.size ? std::uint32_t{kSameKey}
                                                                   : static_cast<std::uint32_t>(common_bytes);
}

struct FindCommonPrefix {
  Ties ties;
  AtomicMin<std::uint32_t>* depth;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const std::uint32_t common_bytes = i == 0 ? std::uint32_t{kSameKey} : get_common_prefix_with_previous(ties, i, 0);
    if (common_bytes != kSameKey) depth->update(common_bytes);
  }
};

struct PassSummary {
  std::uint64_t ones;  // the bits that are set in any prefix, and those that are clear in any
  std::uint64_t zeros;
  std::uint32_t truncated;  // nonzero if a key extends past its prefix
  std::uint32_t tied;       // nonzero if different keys have the same prefix
};

struct ExtractKeyPrefixes {
  Ties ties;
  EncodedRow* unsorted;
  std::uint64_t* sort_keys;
  std::uint32_t* order;
  PassSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    unsorted[i] = ties.get_row(i);
    const std::uint64_t prefix = get_key_prefix(unsorted[i].get_key(), ties.get_depth(i));
    sort_keys[i] = prefix;
    order[i] = static_cast<std::uint32_t>(i);
    atomic_or(summary->ones, prefix);
    atomic_or(summary->zeros, ~prefix);
    if (unsorted[i].get_key().size > std::uint64_t{ties.get_depth(i)} + sizeof prefix) atomic_or(summary->truncated, 1);
  }
};

/// A stable sort by tie id after the sort by prefix restores each tie's position and orders it by prefix.
struct ExtractTieIds {
  Ties ties;
  const std::uint32_t* order;
  std::uint64_t* sort_keys;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const { sort_keys[i] = ties.get_tied_row(order[i]).tie; }
};

struct PermuteRows {
  Ties ties;
  const EncodedRow* unsorted;
  const std::uint32_t* order;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const { ties.get_row(i) = unsorted[order[i]]; }
};

/// A row whose prefix differs from the previous row's starts a new tie.
struct MarkTies {
  Ties ties;
  std::uint64_t* heads;
  std::uint32_t* common_bytes;  // with the previous row of its new tie
  PassSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const bool follows = i > 0 && ties.get_tied_row(i).tie == ties.get_tied_row(i - 1).tie;
    const std::uint32_t bytes = follows ? get_common_prefix_with_previous(ties, i, ties.get_depth(i)) : 0;
    const bool head = !follows || bytes < std::uint64_t{ties.get_depth(i)} + sizeof(std::uint64_t);
    heads[i] = head ? 1 : 0;
    common_bytes[i] = head ? std::uint32_t{kSameKey} : bytes;
    if (common_bytes[i] != kSameKey) atomic_or(summary->tied, 1);
  }
};

struct MeasureTies {
  const std::uint64_t* heads;  // after the prefix sum
  const std::uint32_t* common_bytes;
  AtomicMin<std::uint32_t>* depths;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    if (common_bytes[i] != kSameKey) depths[heads[i] - 1].update(common_bytes[i]);
  }
};

struct MarkTiedRows {
  const std::uint64_t* heads;
  const AtomicMin<std::uint32_t>* depths;
  std::uint64_t* marks;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const { marks[i] = depths[heads[i] - 1].has_value() ? 1 : 0; }
};

struct CompactTiedRows {
  Ties ties;
  const std::uint64_t* heads;
  const std::uint64_t* ends;
  TiedRow* next;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    if (ends[i] != get_start_offset(ends, i))
      next[ends[i] - 1] = {ties.get_tied_row(i).slot, static_cast<std::uint32_t>(heads[i] - 1)};
  }
};

/// Each pass skips the common prefix of each tie, so a long common prefix needs no extra passes.
class MultiPassSorter {
 public:
  MultiPassSorter(Stream& stream, Span<EncodedRow> encoded_rows)
      : stream_(stream),
        encoded_rows_(encoded_rows.data),
        rows_(encoded_rows.size),
        tied_rows_(stream),
        depths_(stream),
        summary_(stream),
        sorter_(stream),
        unsorted_(stream),
        heads_(stream),
        common_bytes_(stream) {}

  void run() {
    depths_.reset_filled(0, 1);
    launch(stream_, rows_, FindCommonPrefix{get_ties(), depths_.data()});
    while (sort_by_prefix() && mark_ties()) compact_tied_rows();
  }

 private:
  Ties get_ties() const { return {encoded_rows_, tied_rows_.data(), depths_.data()}; }

  /// Returns false if the order is final: all keys are equal, or all end within their prefixes.
  bool sort_by_prefix() {
    summary_.reset_filled(0, 1);
    unsorted_.reset(rows_);
    sorter_.reset(rows_);
    launch(stream_, rows_,
           ExtractKeyPrefixes{get_ties(), unsorted_.data(), sorter_.get_keys(), sorter_.get_order(), summary_.data()});
    const PassSummary summary = copy_to_host(stream_, summary_.data());
    if ((summary.ones & summary.zeros) == 0) return false;
    sorter_.sort(summary.ones & summary.zeros);
    if (depths_.size() > 1) {
      launch(stream_, rows_, ExtractTieIds{get_ties(), sorter_.get_order(), sorter_.get_keys()});
      sorter_.sort(get_varying_bits(depths_.size() - 1));
    }
    launch(stream_, rows_, PermuteRows{get_ties(), unsorted_.data(), sorter_.get_order()});
    return summary.truncated != 0;
  }

  /// Returns false if the order is final.
  bool mark_ties() {
    heads_.reset(rows_);
    common_bytes_.reset(rows_);
    launch(stream_, rows_, MarkTies{get_ties(), heads_.data(), common_bytes_.data(), summary_.data()});
    return copy_to_host(stream_, summary_.data()).tied != 0;
  }

  void compact_tied_rows() {
    const Span<std::uint64_t> ends{sorter_.get_keys(), rows_};
    inclusive_scan(stream_, heads_.span());
    depths_.reset_filled(0, rows_);
    launch(stream_, rows_, MeasureTies{heads_.data(), common_bytes_.data(), depths_.data()});
    launch(stream_, rows_, MarkTiedRows{heads_.data(), depths_.data(), ends.data});
    inclusive_scan(stream_, ends);
    DeviceArray<TiedRow> next(stream_, copy_to_host(stream_, ends.end() - 1));
    launch(stream_, rows_, CompactTiedRows{get_ties(), heads_.data(), ends.data, next.data()});
    rows_ = next.size();
    tied_rows_ = std::move(next);
  }

  Stream& stream_;
  EncodedRow* encoded_rows_;
  std::uint64_t rows_;
  DeviceArray<TiedRow> tied_rows_;
  DeviceArray<AtomicMin<std::uint32_t>> depths_;
  DeviceArray<PassSummary> summary_;
  RadixSorter sorter_;
  DeviceArray<EncodedRow> unsorted_;
  DeviceArray<std::uint64_t> heads_;
  DeviceArray<std::uint32_t> common_bytes_;
};

}  // namespace

void sort_encoded_rows(Stream& stream, Span<EncodedRow> rows) {
  if (rows.size > 1) MultiPassSorter(stream, rows).run();
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
