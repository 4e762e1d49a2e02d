#include "host/io/formats/parquet/encodings.hpp"

namespace tenon::io {
namespace {

void put_varint(Writer& out, std::size_t number) {
  for (; number >= 0x80; number >>= 7) out.put(static_cast<char>(number | 0x80));
  out.put(static_cast<char>(number));
}

void put_rle_run(Writer& out, std::size_t length, std::uint16_t number, unsigned bits) {
  put_varint(out, length << 1);
  out.put_word(number, (bits + 7) / 8);
}

/// Each group of eight numbers takes `bits` bytes. The last group is padded with zeros.
TENON_CLONED void put_bit_packed(Writer& out, std::span<const std::uint16_t> numbers, unsigned bits) {
  const std::size_t groups = (numbers.size() + 7) / 8;
  put_varint(out, groups << 1 | 1);
  char* to = out.take(groups * bits);
  const auto four = [bits](const std::uint16_t* position) {
    return position[0] | std::uint64_t{position[1]} << bits | std::uint64_t{position[2]} << 2 * bits |
           std::uint64_t{position[3]} << 3 * bits;
  };
  const auto put_group = [&](const std::uint16_t* position) {
    const UInt128 group = four(position) | UInt128{four(position + 4)} << 4 * bits;
    memcpy(std::exchange(to, to + bits), &group, sizeof group);
  };
  for (; numbers.size() >= 8; numbers = numbers.subspan(8)) put_group(numbers.data());
  std::uint16_t last[8] = {};
  std::ranges::copy(numbers, last);
  if (!numbers.empty()) put_group(last);
}

/// Returns a mask in which bit 2i is set if a run ends at element i of eight. Also reads a ninth element.
std::uint32_t find_run_ends(const std::uint16_t* position) {
  using Numbers = std::uint16_t __attribute__((vector_size(sizeof(ByteVector))));
  const char* bytes = reinterpret_cast<const char*>(position);
  return to_bit_mask(std::bit_cast<ByteVector>(load<Numbers>(bytes) != load<Numbers>(bytes + sizeof *position))) &
         0x5555;
}

/// Returns false, leaving partial output, as soon as the runs take more than `max_size` bytes.
TENON_CLONED bool try_put_rle_runs(Writer& out, std::span<const std::uint16_t> numbers, unsigned bits,
                                   std::size_t max_size) {
  max_size += out.position();
  std::size_t begin = 0;
  const auto end_run = [&](std::size_t last) {
    put_rle_run(out, last + 1 - std::exchange(begin, last + 1), numbers[last], bits);
  };
  std::size_t position = 0;
  for (; position + 32 < numbers.size() && out.position() <= max_size; position += 32) {
    std::uint64_t ends = 0;
    for (unsigned i = 0; i < 32; i += 8) ends |= std::uint64_t{find_run_ends(&numbers[position + i])} << 2 * i;
    for (; ends != 0; ends &= ends - 1) end_run(position + std::countr_zero(ends) / 2);
  }
  for (; position < numbers.size() && out.position() <= max_size; ++position) {
    if (position + 1 == numbers.size() || numbers[position] != numbers[position + 1]) end_run(position);
  }
  return out.position() <= max_size;
}

}  // namespace

TENON_CLONED std::size_t put_plain(Buffer<char>& page, const StridedColumn& column) {
  Writer out(page);
  std::size_t present = 0;
  column.for_each_value([&](ByteSpan value) {
    if (value.empty()) return;
    put_plain(out, value);
    ++present;
  });
  out.finish();
  return present;
}

void put_rle_run(Buffer<char>& page, std::size_t length, std::uint16_t number, unsigned bits) {
  Writer out(page);
  put_rle_run(out, length, number, bits);
  out.finish();
}

void put_rle_hybrid(Buffer<char>& page, std::span<const std::uint16_t> numbers, unsigned bits) {
  Writer out(page);
  const std::uint64_t start = out.position();
  if (!try_put_rle_runs(out, numbers, bits, numbers.size() * bits / 8)) {
    out.rewind(start);
    put_bit_packed(out, numbers, bits);
  }
  out.finish();
}

}  // namespace tenon::io
