#include "kernels/cuda/encode_rows.hpp"
#include "kernels/cuda/runtime/shared_tile.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

using RowTile = SharedTile<kMaxSharedBytes / 2>;

TENON_INLINE ByteRange get_text_range(const RowTable& rows, ThreadIndex thread) {
  const std::uint64_t last_row = min_value<std::uint64_t>(thread.get_first_item() + kBlockThreads, rows.ends.size) - 1;
  return {rows.get_begin(thread.get_first_item()), rows.ends[last_row].last};
}

TENON_INLINE Row get_row(RowTile& tile, const RowTable& rows, ThreadIndex thread) {
  const std::uint64_t row = thread.get_item();
  return {{tile.get_pointer(rows.text.data, get_text_range(rows, thread), rows.get_begin(row)), rows.get_size(row)},
          rows.get_line(row)};
}

/// The result of one pass over a row's bytes, which lets most rows skip the checks of encoding, line ends and quotes.
struct RowFlags {
  bool is_ascii = true;
  bool is_single_line = true;
  bool has_quotes = false;

  TENON_INLINE RowFlags(const Dialect& dialect, ByteSpan row) {
    for (const char c : row) {
      is_ascii &= to_byte(c) < 0x80;
      is_single_line &= !is_newline_byte(c);
      has_quotes |= dialect.is_quote(c);
    }
  }
};

struct FlaggedFieldReader : ScalarFieldReader {
  bool has_quotes;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the rules are templates
  TENON_INLINE bool may_have_irregular_quotes() const { return has_quotes; }
};

/// An ExactSink that only counts if it has no destination.
struct OptionalSink {
  ExactSink sink;

  TENON_INLINE std::uint64_t position() const { return sink.size; }
  TENON_INLINE void skip(std::uint64_t bytes) { sink.skip(bytes); }
  TENON_INLINE void put(char byte) { sink.begin == nullptr ? skip(1) : sink.put(byte); }
  TENON_INLINE void append(ByteSpan text) { sink.begin == nullptr ? skip(text.size) : sink.append(text); }
  TENON_INLINE void put_word(std::uint64_t word, std::uint32_t bytes) {
    sink.begin == nullptr ? skip(bytes) : sink.put_word(word, bytes);
  }

  template <class T>
  TENON_INLINE void patch(std::uint64_t position, T value) {
    if (sink.begin != nullptr) sink.patch(position, value);
  }
};

/// Validates and measures rows if `bytes` is null, and otherwise writes them. Both passes share this kernel, so that
/// the row encoder, which is large, is compiled once.
struct MeasureOrWriteRows {
  struct SharedMemory {
    RowTile text;
    RowTile encoded_rows;
  };

  ScanSpec spec;
  RowTable rows;
  Span<std::uint64_t> ends;  // the first pass stores sizes, and the second reads their prefix sums
  RowIssueMask* row_issues;
  EncodeSummary* summary;
  char* bytes;
  EncodedRow* encoded_rows;

  TENON_HOST_DEVICE void load(ThreadIndex thread, SharedMemory& memory) const {
    memory.text.load(rows.text.data, get_text_range(rows, thread), thread);
  }

  TENON_HOST_DEVICE void work(ThreadIndex thread, SharedMemory& memory) const {
    const std::uint64_t index = thread.get_item();
    const Row row = get_row(memory.text, rows, thread);
    FlaggedFieldReader fields{{spec.dialect, row.text}, true};
    bool is_wide = row.text.size >= kMinWideRowBytes;
    RowIssueMask issues = 0;
    char* destination = nullptr;
    if (bytes == nullptr) {
      const RowFlags flags(spec.dialect, row.text);
      fields.has_quotes = flags.has_quotes;
      issues = validate_row(spec, row, fields, flags.is_ascii, flags.is_single_line);
    } else {
      const std::uint64_t begin = get_start_offset(ends.data, index);
      encoded_rows[index] = {ends[index] == begin ? nullptr : bytes + begin};
      if (ends[index] == begin) return;
      is_wide |= ends[index] - begin > EncodedRow::kMaxNarrowBytes;
      destination = memory.encoded_rows.get_pointer(bytes, get_output_range(thread), begin);
    }

    std::uint64_t size = 0;
    NullNormalizer normalizer;
    for (; (issues & kDropIssueMask) == 0; is_wide = true) {
      OptionalSink sink{{destination}};
      issues |= encode_row(spec, row.line, fields, is_wide, normalizer, sink);
      size = sink.position();
      if (is_wide || size <= EncodedRow::kMaxNarrowBytes) break;
    }
    if (bytes != nullptr) return;
    row_issues[index] = issues;
    ends[index] = (issues & to_issue_mask(kNeedsHost)) != 0 ? 0 : size;
    if (issues != 0) summary->add_row(static_cast<std::uint32_t>(index), issues);
  }

  TENON_HOST_DEVICE void store(ThreadIndex thread, SharedMemory& memory) const {
    if (bytes != nullptr) memory.encoded_rows.store(bytes, get_output_range(thread), thread);
  }

  TENON_INLINE ByteRange get_output_range(ThreadIndex thread) const {
    return get_block_range({ends.data, ends.size}, thread);
  }
};

/// One thread per kind of issue.
struct FinishSummary {
  RowTable rows;
  const RowIssueMask* row_issues;
  const std::uint64_t* ends;
  EncodeSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t issue) const {
    if (issue == 0) summary->bytes = ends[rows.ends.size - 1];
    const AtomicMin<std::uint32_t> first = summary->first_rows[issue];
    if (first.has_value()) summary->first[issue] = rows.make_flagged_row(first.value(), row_issues[first.value()]);
  }
};

struct MarkListedRows {
  const RowIssueMask* row_issues;
  std::uint64_t* marks;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    marks[row] = (row_issues[row] & kHostListedIssueMask) != 0 ? 1 : 0;
  }
};

struct ListRows {
  RowTable rows;
  const RowIssueMask* row_issues;
  const std::uint64_t* ends;
  ListedRow* list;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    if ((row_issues[row] & kHostListedIssueMask) != 0)
      list[ends[row] - 1] = {rows.make_flagged_row(row, row_issues[row]), row};
  }
};

struct LinkHostRows {
  const HostEncodedRows::RowOffset* offsets;
  const char* bytes;
  EncodedRow* encoded_rows;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    encoded_rows[offsets[i].row] = {bytes + offsets[i].offset};
  }
};

}  // namespace

RowEncoder::RowEncoder(Stream& stream)
    : stream_(&stream),
      row_issues_(stream),
      ends_(stream),
      summary_(stream),
      bytes_(stream),
      host_bytes_(stream),
      encoded_rows_(stream) {}

ChunkDiagnostics RowEncoder::encode_rows(const ScanSpec& spec, const RowTable& rows, const ScanSpec& host_spec,
                                         ByteSpan host_text) {
  ChunkDiagnostics diagnostics{.row_count = rows.ends.size};
  encoded_ = {};
  if (diagnostics.row_count == 0) return diagnostics;
  row_issues_.reset(diagnostics.row_count);
  ends_.reset(diagnostics.row_count);
  encoded_rows_.reset(diagnostics.row_count);
  const std::optional<EncodeSummary> single_pass_summary = encode_in_slots(spec, rows);
  const EncodeSummary summary = single_pass_summary ? *single_pass_summary : measure_and_write(spec, rows);
  std::copy_n(summary.counts, kRowIssueCount, diagnostics.counts.begin());
  std::copy_n(summary.first, kRowIssueCount, diagnostics.first_rows.begin());
  const std::vector<ListedRow> listed = list_rows(rows, summary.listed);
  encoded_ = {encoded_rows_.span(), diagnostics.row_count - summary.dropped, summary.bytes};

  for (const ListedRow& row : listed) {
    if ((row.flagged.issues & kRejectIssueMask) != 0) diagnostics.rejects.push_back(row.flagged);
  }
  if (diagnostics.rejects.size() < listed.size())
    add_host_rows(encode_rows_on_host(host_spec, host_text, listed, diagnostics));
  return diagnostics;
}

EncodeSummary RowEncoder::measure_and_write(const ScanSpec& spec, const RowTable& rows) {
  summary_.reset_filled(0, 1);
  MeasureOrWriteRows kernel{
      spec, rows, ends_.span(), row_issues_.data(), summary_.data(), nullptr, encoded_rows_.data()};
  launch_staged<kAllRegisters>(*stream_, rows.ends.size, kernel);
  const EncodeSummary summary = fetch_summary(rows);
  bytes_.reset(summary.bytes);
  kernel.bytes = bytes_.data();
  launch_staged<kAllRegisters>(*stream_, rows.ends.size, kernel);
  return summary;
}

EncodeSummary RowEncoder::fetch_summary(const RowTable& rows) {
  inclusive_scan(*stream_, ends_.span());
  launch(*stream_, kRowIssueCount, FinishSummary{rows, row_issues_.data(), ends_.data(), summary_.data()});
  return copy_to_host(*stream_, summary_.data());
}

std::vector<ListedRow> RowEncoder::list_rows(const RowTable& rows, std::uint64_t count) {
  if (count == 0) return {};
  const DeviceArray<std::uint64_t> ends(*stream_, rows.ends.size);
  const DeviceArray<ListedRow> list(*stream_, count);
  launch(*stream_, ends.size(), MarkListedRows{row_issues_.data(), ends.data()});
  inclusive_scan(*stream_, ends.span());
  launch(*stream_, ends.size(), ListRows{rows, row_issues_.data(), ends.data(), list.data()});
  return copy_array_to_host(*stream_, list.view());
}

void RowEncoder::add_host_rows(const HostEncodedRows& encoded_rows) {
  DeviceArray<HostEncodedRows::RowOffset> offsets(*stream_);
  offsets.assign(encoded_rows.offsets);
  host_bytes_.assign({encoded_rows.bytes.data(), encoded_rows.bytes.size()});
  launch(*stream_, offsets.size(), LinkHostRows{offsets.data(), host_bytes_.data(), encoded_rows_.data()});
  encoded_.bytes += encoded_rows.bytes.size();
  encoded_.kept_count -= encoded_rows.dropped_count;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
