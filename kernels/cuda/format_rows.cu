#include "kernels/core/output/row_formatter.hpp"
#include "kernels/cuda/format_rows.hpp"
#include "kernels/cuda/runtime/atomic.cuh"
#include "kernels/cuda/runtime/shared_tile.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

constexpr std::uint32_t kErrorRowShift = 40;

/// The leading rows of a batch that are written.
struct BatchLimit {
  AtomicMin<std::uint64_t> first_error;  // packs the row index, the error kind and the column
  std::uint64_t rows;
  std::uint64_t bytes;
  WriteError error;
  AtomicMin<std::uint64_t> first_blank_row;  // the first that may be blank
};

/// One thread per output row, so that a hot key is spread over all threads.
struct FindSourceRows {
  OutputItems items;
  std::uint64_t begin;
  SourceRowTable table;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const std::uint64_t item = find_upper_bound(items.ends, begin + row);
    KeyRun pair[2];
    const KeyGroup group = items.get_group(item, pair);
    SourceRows sources{table.runs + row, table.rows, 0};
    for_each_source_row(items.spec, group, compute_cardinality(items.spec, group),
                        begin + row - get_start_offset(items.ends.data, item),
                        [&](const KeyRun& run) { sources[sources.count++] = run; });
    table.counts[row] = sources.count;
    // for_each_source_row yields them by ascending or by descending input.
    if (sources[0].input <= sources[sources.count - 1].input) return;
    for (std::uint32_t low = 0, high = sources.count - 1; low < high; ++low, --high) {
      const KeyRun run = sources[low];
      sources[low] = sources[high];
      sources[high] = run;
    }
  }
};

/// True of ASCII letters and digits, and of the first byte of most other letters. No white space has such a byte.
TENON_INLINE bool is_content_byte(char c) {
  const unsigned byte = to_byte(c);
  return is_digit(c) || (byte | 0x20) - 'a' < 26 || (byte > 0xC2 && byte != 0xE3);
}

/// A sink that measures a row, and records whether it has a content byte.
struct ContentCountingSink {
  std::uint64_t size = 0;
  bool has_content = false;

  TENON_INLINE void put(char byte) {
    ++size;
    has_content |= is_content_byte(byte);
  }

  TENON_INLINE void put_word(std::uint64_t word, std::uint32_t bytes) {
    size += bytes;
    has_content |= bytes != 0 && is_content_byte(static_cast<char>(word));
  }

  TENON_INLINE void append(ByteSpan text) {
    size += text.size;
    for (std::size_t i = 0; !has_content && i < text.size; ++i) has_content = is_content_byte(text[i]);
  }
};

/// Stands in for BatchAggregates in the kernels that only copy fields.
struct NoAggregates {
  TENON_INLINE CopyOnly operator[](std::uint64_t /*row*/) const { return {}; }
};

/// `Aggregates` is BatchAggregates or NoAggregates.
template <class Aggregates>
struct MeasureRows {
  OutputProgram program;
  Aggregates aggregates;
  SourceRowTable sources;
  std::uint64_t* sizes;
  BatchLimit* limit;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    ContentCountingSink measure;
    const WriteError error = format_row(program, sources[row], aggregates[row], measure);
    sizes[row] = measure.size;
    bool may_be_blank = !measure.has_content;
    for (const char c : program.text[program.delimiter]) may_be_blank |= is_content_byte(c);
    if (may_be_blank && program.style <= EscapeStyle::Excel) limit->first_blank_row.update(row);
    if (error.kind == WriteError::Kind::None) return;
    limit->first_error.update(row << kErrorRowShift |
                              pack_halves(static_cast<std::uint64_t>(error.kind), error.column));
  }
};

struct FindBatchLimit {
  Span<const std::uint64_t> ends;
  std::uint64_t bytes;
  BatchLimit* limit;

  TENON_HOST_DEVICE void operator()(std::uint64_t /*item*/) const {
    limit->rows = min_value(find_upper_bound(ends, bytes - 1) + 1, ends.size);
    const std::uint64_t error = limit->first_error.value();
    if (limit->first_error.has_value() && error >> kErrorRowShift < limit->rows) {
      limit->rows = error >> kErrorRowShift;
      limit->error = {static_cast<WriteError::Kind>(get_high_half(error) & 0xFF), get_low_half(error)};
    }
    limit->bytes = get_start_offset(ends.data, limit->rows);
  }
};

template <class Aggregates>
struct WriteRows {
  using SharedMemory = SharedTile<kMaxSharedBytes>;

  OutputProgram program;
  Aggregates aggregates;
  SourceRowTable sources;
  Span<const std::uint64_t> ends;
  char* text;

  TENON_HOST_DEVICE void load(ThreadIndex /*thread*/, SharedMemory& /*tile*/) const {}

  TENON_HOST_DEVICE void work(ThreadIndex thread, SharedMemory& tile) const {
    char* row = tile.get_pointer(text, get_block_range(ends, thread), get_start_offset(ends.data, thread.get_item()));
    if constexpr (std::is_same_v<Aggregates, NoAggregates>) {
      ExactWordSink sink(row);
      format_row(program, sources[thread.get_item()], aggregates[thread.get_item()], sink);
      sink.finish();
    } else {
      ExactSink sink{row};
      format_row(program, sources[thread.get_item()], aggregates[thread.get_item()], sink);
    }
  }

  TENON_HOST_DEVICE void store(ThreadIndex thread, SharedMemory& tile) const {
    tile.store(text, get_block_range(ends, thread), thread);
  }
};

}  // namespace

FormattedBatch format_row_batch(Stream& stream, const FormatRequest& request, std::uint64_t begin, std::uint64_t rows,
                                std::uint64_t bytes) {
  const DeviceArray<KeyRun> runs(stream, rows * request.max_source_rows);
  const DeviceArray<std::uint32_t> source_counts(stream, rows);
  const DeviceArray<std::uint64_t> ends(stream, rows);
  DeviceArray<BatchLimit> device_limit(stream);
  device_limit.reset_filled(0, 1);
  const SourceRowTable sources{runs.data(), source_counts.data(), rows};
  launch(stream, rows, FindSourceRows{request.items, begin, sources});
  const BatchAggregates aggregates = request.aggregator->compute_batch(sources);
  if (request.copy_only) {
    launch(stream, rows, MeasureRows<NoAggregates>{request.program, {}, sources, ends.data(), device_limit.data()});
  } else {
    launch(stream, rows,
           MeasureRows<BatchAggregates>{request.program, aggregates, sources, ends.data(), device_limit.data()});
  }
  inclusive_scan(stream, ends.span());
  launch(stream, 1, FindBatchLimit{ends.view(), max_value<std::uint64_t>(bytes, 1), device_limit.data()});
  const BatchLimit limit = copy_to_host(stream, device_limit.data());

  FormattedBatch batch{
      {limit.rows, limit.error}, DeviceArray<char>(stream, limit.bytes), limit.first_blank_row.has_value()};
  const Span<const std::uint64_t> limited_ends = ends.view().first(limit.rows);
  char* text = batch.text.data();
  if (request.copy_only && limit.bytes >> 32 == 0) {
    launch_staged(stream, limit.rows, WriteRows<NoAggregates>{request.program, {}, sources, limited_ends, text});
  } else {
    launch_staged(stream, limit.rows,
                  WriteRows<BatchAggregates>{request.program, aggregates, sources, limited_ends, text});
  }
  return batch;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
