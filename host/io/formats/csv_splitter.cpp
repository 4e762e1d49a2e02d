#include "host/io/formats/csv_splitter.hpp"

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/csv_utils.hpp"

namespace tenon::io {
namespace {

/// Parquet page sizes have 31 bits, and must allow for codec overhead.
constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

/// Bit i of the result is the parity of bits 0 to i.
std::uint64_t compute_prefix_xor(std::uint64_t bits) {
  for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

/// Appends the offset after each field terminator, and returns whether `text` has quotes.
TENON_CLONED bool find_field_starts(std::string_view text, Buffer<std::uint32_t>& starts) {
  constexpr unsigned kGroup = 4;  // offsets are written in groups, so that the loop branch is predictable
  std::uint64_t any_quotes = 0;
  std::uint64_t inside = 0;
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t stop = min_value<std::size_t>(position + (16 << 10), text.size());
    starts.reserve(starts.size() + (stop - position) + 2 * kGroup);
    std::uint32_t* out = starts.end();
    for (; position < stop; position += 64) {
      const std::uint64_t quotes = find_matching_bytes<64>(&text[position], stop - position, is_quote);
      std::uint64_t ends = find_matching_bytes<64>(&text[position], stop - position, is_field_end);
      any_quotes |= quotes;
      if (any_quotes != 0) {
        inside = compute_prefix_xor(quotes) ^ (0 - (inside >> 63));
        ends &= ~inside;
      }
      std::uint32_t* const end = out + std::popcount(ends);
      const auto put_group = [&]() __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < kGroup; ++i, ends &= ends - 1) *out++ = position + 1 + std::countr_zero(ends);
      };
      put_group();
      do put_group();
      while (out < end);
      out = end;
    }
    starts.resize(out - starts.data());
  }
  return any_quotes != 0;
}

}  // namespace

void CsvSplitter::split_fields() {
  if (text_.size() > kMaxBytes) throw_error(Message("a row exceeds the limit of 1 GiB for this output format"));
  starts_.reset(0);
  starts_.push_back(0);
  if (find_field_starts({text_.data(), text_.size()}, starts_)) unquote_fields();
}

/// The bytes between two quoted fields are moved with one memmove.
void CsvSplitter::unquote_fields() {
  char* const text = text_.data();
  std::uint32_t* const last = starts_.end() - 1;
  std::uint32_t unmoved = 0;
  std::uint32_t removed_count = 0;
  const auto move_up_to = [&](std::uint32_t end) {
    memmove(text + unmoved - removed_count, text + unmoved, end - unmoved);
  };
  for (std::uint32_t* start = starts_.begin(); start < last; ++start) {
    const std::uint32_t begin = std::exchange(*start, *start - removed_count);
    if (text[begin] != '"') continue;
    const std::uint32_t closing = start[1] - 2;
    for (std::uint32_t quote = begin; true;) {
      move_up_to(quote);
      unmoved = quote + 1;
      ++removed_count;
      if (quote == closing) break;
      const std::uint32_t next = unmoved + (quote == begin ? 0 : 1);  // the second of a pair stays
      quote = std::string_view(text, closing + 1).find('"', next);
    }
  }
  move_up_to(*last);
  *last -= removed_count;
}

}  // namespace tenon::io
