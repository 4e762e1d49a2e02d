// The normalized keys of times and addresses. They are built by functions that are neither inlined nor templates.
#pragma once

#include "kernels/core/output/byte_sink.hpp"
#include "kernels/core/row/key_type_codes.hpp"
#include "kernels/core/types/date_time.hpp"
#include "kernels/core/types/ip_address.hpp"

namespace tenon {

/// A sink for one short key. It is empty if the field is not of the key's type.
class TypedKey {
 public:
  TENON_INLINE bool empty() const { return size_ == 0; }
  TENON_INLINE void put(char byte) { bytes_[size_++] = byte; }

  TENON_INLINE void put_word(std::uint64_t word, std::uint32_t size) {
    memcpy(bytes_ + size_, &word, 8);
    size_ += size;
  }

  TENON_INLINE void put_big_endian(std::uint64_t value, std::uint32_t size) {
    put_word(swap_bytes(value << (64 - 8 * size)), size);
  }

  /// `invert_mask` is 0, or all ones to invert every byte.
  template <class Sink>
  TENON_INLINE void write(std::uint64_t invert_mask, Sink& sink) const {
    for (std::uint32_t offset = 0; offset < size_; offset += 8)
      sink.put_word(load<std::uint64_t>(bytes_ + offset) ^ invert_mask, min_value(size_ - offset, 8U));
  }

 private:
  alignas(8) char bytes_[56] = {};
  std::uint32_t size_ = 0;
};

/// Returns the eight bytes `aa-bb-cc` for the last six of eight digit characters, with `separator` for each dash.
TENON_INLINE std::uint64_t separate_digit_pairs(std::uint64_t digits, char separator) {
  return (digits >> 16 & 0xFFFF) | (digits >> 32 & 0xFFFF) << 24 | digits >> 48 << 48 |
         to_byte(separator) * std::uint64_t{0x010000010000};
}

/// Writes the text key of the ISO 8601 form of `time` in UTC. Midnight is the date alone.
TENON_INLINE void encode_iso_time(const DateTime& time, TypedKey& key) {
  const auto to_digits = [](int value) {
    return to_digit_bytes(static_cast<std::uint64_t>(value)) + '0' * kByteBroadcast;
  };
  Date date = time.date;
  int seconds = time.seconds - time.zone_offset;
  for (; seconds < 0; seconds += kSecondsPerDay) date = date.get_previous_day();
  // The last day of year 9999 keeps its excess hours, so that the year has four digits.
  for (; seconds >= kSecondsPerDay && date.get_next_day().year <= 9999; seconds -= kSecondsPerDay)
    date = date.get_next_day();

  const std::uint64_t date_digits = to_digits(date.year * 10000 + date.month * 100 + date.day);
  key.put_word(kTextTypeCode | date_digits << 8, 3);
  key.put_word(separate_digit_pairs(date_digits, '-'), 8);
  if (seconds != 0 || time.fraction != 0) {
    key.put('T');
    key.put_word(separate_digit_pairs(to_digits(seconds / 3600 * 10000 + seconds / 60 % 60 * 100 + seconds % 60), ':'),
                 8);
  }
  if (time.fraction != 0) key.put('.');
  auto unit = static_cast<std::uint64_t>(scale_up(1, time.scale));
  for (std::uint64_t rest = time.fraction; rest != 0; rest %= unit) {
    unit /= 10;
    key.put(static_cast<char>('0' + rest / unit));
  }
  key.put(0);
}

/// A sort key is binary and sorts before all text. A join key is text, and so keeps its order among other keys.
TENON_OUTLINED inline TypedKey make_time_key(ByteSpan text, DateOrder order, bool is_sort_key) {
  TypedKey key;
  DateTime time;
  if (parse_date_time(text, order, time) != ParseStatus::Value) return key;
  if (!is_sort_key) {
    encode_iso_time(time, key);
    return key;
  }
  const bool has_fraction = time.fraction != 0;
  key.put_big_endian(std::uint64_t{kTimeTypeCode} << 40 | time.get_utc_seconds() << 1 | (has_fraction ? 1 : 0), 6);
  if (has_fraction) key.put_big_endian(static_cast<std::uint64_t>(scale_up(time.fraction, 18 - time.scale)), 8);
  return key;
}

TENON_OUTLINED inline TypedKey make_address_key(ByteSpan text) {
  TypedKey key;
  UInt128 address = 0;
  if (!parse_ip_address(text, address)) return key;
  const bool is_ipv4 = address >> 32 == kMappedIpv4Prefix;
  key.put(static_cast<char>(is_ipv4 ? kIpv4TypeCode : kIpv6TypeCode));
  if (!is_ipv4) key.put_big_endian(static_cast<std::uint64_t>(address >> 64), 8);
  key.put_big_endian(static_cast<std::uint64_t>(address), is_ipv4 ? 4 : 8);
  return key;
}

}  // namespace tenon
