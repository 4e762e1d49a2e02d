#include "kernels/cuda/host_fallback.hpp"

#include <algorithm>

#include "kernels/common/unicode_normalizer.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

HostEncodedRows encode_rows_on_host(const ScanSpec& spec, ByteSpan text, std::span<const ListedRow> rows,
                                    ChunkDiagnostics& diagnostics) {
  HostEncodedRows encoded_rows;
  UnicodeNormalizer normalizer;
  Writer writer(encoded_rows.bytes);
  for (ListedRow listed : rows) {
    FlaggedRow& flagged = listed.flagged;
    if ((flagged.issues & to_issue_mask(kNeedsHost)) == 0) continue;
    const std::uint64_t begin = writer.position();
    const Row row{text.subspan(flagged.begin).first(flagged.size), flagged.line};
    ScalarFieldReader fields(spec.dialect, row.text);
    flagged.issues = validate_row(spec, row, fields, true, false, normalizer);
    if ((flagged.issues & kDropIssueMask) != 0) {
      diagnostics.add(flagged);
      ++encoded_rows.dropped_count;
      continue;
    }
    for (bool is_wide = flagged.size >= kMinWideRowBytes;; is_wide = true) {
      flagged.issues |= encode_row(spec, flagged.line, fields, is_wide, normalizer, writer);
      if (is_wide || writer.position() - begin <= EncodedRow::kMaxNarrowBytes) break;
      writer.rewind(begin);
    }
    diagnostics.add(flagged);
    encoded_rows.offsets.push_back({listed.row, begin});
  }
  writer.finish();
  std::ranges::sort(diagnostics.rejects, {}, &FlaggedRow::line);
  return encoded_rows;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
