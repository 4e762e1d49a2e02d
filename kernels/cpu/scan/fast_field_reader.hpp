// The field reader and the sink with which RowEncoder runs on the fast path.
#pragma once

#include "kernels/cpu/scan/indexed_field_reader.hpp"

namespace tenon::cpu {

/// Reads a row of valid UTF-8 that FastRowValidator has accepted, in a scan for which can_use_fast_path is true.
/// `TextTest::is_normalization_stable` is called only for a chunk that is not simple ASCII.
template <bool kQuoteFree, bool kSimpleAscii, class TextTest>
class FastFieldReader {
 public:
  static constexpr bool kHasAllColumns = true;

  TENON_INLINE explicit FastFieldReader(const IndexedFieldReader<kQuoteFree, kSimpleAscii>& fields) : fields_(fields) {}

  TENON_INLINE Field get_field(std::uint32_t column) const { return fields_.get_existing_field(column); }

  template <class Sink>
  TENON_INLINE bool try_copy_verbatim(std::uint32_t first, std::uint32_t count, char stored, Sink& sink) const {
    return fields_.copy_existing_fields(first, count, stored, sink);
  }

  TENON_INLINE static bool is_normalized_text(ByteSpan text) {
    return kSimpleAscii || TextTest::is_normalization_stable(text);
  }

  TENON_INLINE std::uint32_t get_field_distance(std::uint32_t first, std::uint32_t last) const
    requires kQuoteFree
  {
    return fields_.separators[last] - fields_.separators[first];
  }

 private:
  IndexedFieldReader<kQuoteFree, kSimpleAscii> fields_;
};

/// Writes one row at `row`, into memory that is known to be large enough.
struct UncheckedRowSink : RawWriter {
  char* row;

  TENON_INLINE std::uint64_t position() const { return static_cast<std::uint64_t>(cursor - row); }
  TENON_INLINE void skip(std::uint64_t bytes) { cursor += bytes; }

  template <class T>
  TENON_INLINE void patch(std::uint64_t position, T value) {
    memcpy(row + position, &value, sizeof value);
  }
};

}  // namespace tenon::cpu
