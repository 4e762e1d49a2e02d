#include "kernels/cpu/join/semi_join_filter.hpp"

#include "kernels/cpu/scan/encode_rows.hpp"

namespace tenon::cpu {

std::uint64_t HashSemiJoinFilter::filter_rows(ChunkScanner& scanner, bool keep_matches) {
  EncodedRows& encoded = get_encoded_rows(scanner);
  if (encoded.count == 0 || EncodedRow{encoded.bytes.data()}.get_input() != 0) return 0;
  encoded.scratch.reset(encoded.bytes.size());
  char* end = encoded.scratch.data();
  std::uint64_t dropped_count = 0;
  table_.probe_rows(make_span(encoded.bytes), [&](Span<EncodedRow> rows, BuildHashTable::Slot** slots) {
    BuildHashTable::mark_matched({slots, rows.size});
    std::size_t kept_count = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      rows[kept_count] = rows[i];
      kept_count += (BuildHashTable::get_row(slots[i]).data != nullptr) == keep_matches ? 1 : 0;
    }
    RawWriter sink{end};
    for (const EncodedRow row : rows.first(kept_count)) sink.append({row.data, row.size()});
    end = sink.cursor;
    dropped_count += rows.size - kept_count;
  });
  encoded.scratch.resize(static_cast<std::size_t>(end - encoded.scratch.data()));
  std::swap(encoded.bytes, encoded.scratch);
  encoded.count -= dropped_count;
  return dropped_count;
}

std::vector<bool> HashSemiJoinFilter::contains_keys(ByteSpan rows, std::uint64_t row_count) const {
  std::vector<bool> is_found;
  is_found.reserve(row_count);
  table_.probe_rows(rows, [&](Span<EncodedRow> batch, BuildHashTable::Slot** slots) {
    for (std::size_t i = 0; i < batch.size; ++i) is_found.push_back(BuildHashTable::get_row(slots[i]).data != nullptr);
  });
  TENON_ASSERT(is_found.size() == row_count);
  return is_found;
}

}  // namespace tenon::cpu
