// Normalized keys: an encoding of key fields whose byte order is their sort order. No key is a prefix of another.
// key_type_codes.hpp has the layout of each type.
#pragma once

#include "kernels/core/output/byte_sink.hpp"
#include "kernels/core/row/key_compare.hpp"
#include "kernels/core/row/key_text.hpp"
#include "kernels/core/row/typed_key.hpp"
#include "kernels/core/types/value_parser.hpp"

namespace tenon {

inline constexpr int kExponentBias = 128;

struct KeyColumnSpec {
  std::uint32_t column = 0;
  ParseOptions parse_options;  // its kind says whether times are compared by value
  OffsetRange prefix;          // common prefix of most text keys; only if has_fast_encoding

  bool exact = false;           // compare the field's bytes: no trimming, normalization or null detection
  bool encode_integers = true;  // integers are ordered by value, before text
  bool numeric = false;
  bool ignore_case = false;
  bool ignore_width = false;
  bool ignore_accents = false;
  bool ignore_punctuation = false;
  bool descending = false;
  bool is_sort_key = false;  // times and addresses come before text

  TENON_INLINE bool has_times() const {
    return parse_options.kind == ValueKind::Time || parse_options.kind == ValueKind::NumberOrTime;
  }
};

enum class KeyStatus : std::uint8_t { Present, Null, NullWord, ScientificNotation, NeedsHost };

/// Normalizer for a device, which has no Unicode tables: it always fails, and the host encodes the row again.
struct NullNormalizer {
  TENON_INLINE bool normalize_key(const KeyColumnSpec& /*spec*/, const Dialect& /*dialect*/, Field& /*field*/) const {
    return false;
  }
};

/// Parses a canonical integer: an optional minus and up to 18 digits with no leading zero. Requires non-empty `text`.
TENON_INLINE bool parse_integer(ByteSpan text, std::uint64_t& magnitude, bool& negative) {
  negative = text[0] == '-';
  if (negative) text = text.subspan(1);
  if (text.size - 1 >= 18 || ((text[0] | text.end()[-1]) & 0xC0) != 0) return false;
  const std::size_t head = (text.size - 1) % 8 + 1;
  if (!parse_digits(load<std::uint64_t>(text.data), head, magnitude)) return false;
  for (std::size_t offset = head; offset < text.size; offset += 8) {
    std::uint64_t group = 0;
    if (!parse_digits(load<std::uint64_t>(text.data + offset), 8, group)) return false;
    magnitude = magnitude * 100'000'000 + group;
  }
  return text[0] != '0' || (!negative && text.size == 1);
}

/// Unicode quick check: returns true if normalization leaves `code` unchanged in any context. False is always safe.
TENON_INLINE bool is_normalization_stable(std::uint32_t code, const KeyColumnSpec& spec) {
  const auto within = [code](std::uint32_t first, std::uint32_t last) { return code - first <= last - first; };
  if (code < 0x80 || within(0x4E00, 0x9FFF) || within(0x3400, 0x4DBF) || within(0xAC00, 0xD7A3) ||
      within(0x3041, 0x3096) || within(0x30A1, 0x30FA)) {
    return true;
  }
  if (spec.ignore_accents || spec.ignore_punctuation) return false;
  // CJK punctuation, and lower-case Latin-1 and Cyrillic.
  if (within(0x30FB, 0x30FC) || within(0x3001, 0x3029) || within(0xE0, 0xFF) || within(0x430, 0x45F)) return true;
  if (spec.ignore_case || spec.ignore_width) return false;
  return code < 0x300 || within(0x391, 0x3CE) || within(0x400, 0x482) || within(0x2010, 0x2027) || code == 0x3000 ||
         within(0xFF01, 0xFF5E);
}

enum class TextClass : std::uint8_t { Clean, HasControlBytes, NeedsNormalization };

TENON_HOST_DEVICE inline TextClass classify_text_generic(ByteSpan text, const KeyColumnSpec& spec) {
  TextClass text_class = TextClass::Clean;
  while (!text.empty()) {
    const CodePoint code = decode_code_point(text);
    if (code.size != 0 && code.value < 2) text_class = TextClass::HasControlBytes;
    if (code.size != 0 && !spec.exact && !is_normalization_stable(code.value, spec))
      return TextClass::NeedsNormalization;
    text = text.subspan(max_value<std::uint32_t>(code.size, 1));
  }
  return text_class;
}

TENON_HOST_DEVICE inline bool has_ascii_punctuation(ByteSpan text) {
  for (const char c : text) {
    if (to_byte(c) < 0x80 && !is_digit(c) && to_byte(to_ascii_lower(c)) - 'a' >= 26U) return true;
  }
  return false;
}

TENON_INLINE TextClass classify_text(ByteSpan text, const KeyColumnSpec& spec) {
  std::uint64_t unusual = 0;  // a byte's top bit is set if the byte is below 2 or not ASCII
  for (std::size_t offset = 0; offset < text.size; offset += 8) {
    const std::uint64_t word = load_filled(text.data + offset, min_value<std::size_t>(text.size - offset, 8), ' ');
    unusual |= word | (word - 2 * kByteBroadcast);
  }
  return (unusual & (0x80 * kByteBroadcast)) == 0 ? TextClass::Clean : classify_text_generic(text, spec);
}

/// Detects an id that a spreadsheet rounded to scientific notation, such as `4.4E+17`. The rarest character is tested
/// first, so that the branch is predictable.
TENON_INLINE bool is_scientific_notation_id(ByteSpan text) {
  return text[max_value<std::size_t>(text.size, 3) - 3] == '+' && text.size >= 5 && text.end()[-4] == 'E' &&
         is_digit(text[0]) && (text.size == 5 || text[1] == '.' || text[1] == ',') && is_digit(text.end()[-2]) &&
         is_digit(text.end()[-1]);
}

/// `invert_mask` is 0, or all ones to invert every byte.
template <class Sink>
TENON_INLINE void encode_integer(std::uint64_t magnitude, bool negative, std::uint64_t invert_mask, Sink& sink) {
  const std::uint32_t bytes = 8 - count_leading_zeros(magnitude | 1) / 8;
  sink.put(static_cast<char>((negative ? kIntegerTypeCode - bytes : kIntegerTypeCode + bytes) ^ invert_mask));
  sink.put_word(swap_bytes((negative ? ~magnitude : magnitude) << (64 - 8 * bytes)) ^ invert_mask, bytes);
}

template <class Sink>
TENON_HOST_DEVICE void encode_decimal(const NumberText& number, std::uint64_t invert_mask, Sink& sink) {
  const auto put = [&](std::uint64_t byte) { sink.put(static_cast<char>(byte ^ invert_mask)); };
  ByteSpan digits = number.mantissa;
  int exponent = number.integer_digits + number.exponent;
  for (; !digits.empty() && get_mantissa_digit(digits.data) <= 0; digits = digits.subspan(1))
    exponent -= get_mantissa_digit(digits.data) == 0 ? 1 : 0;
  if (digits.empty()) return put(kZeroDecimalTypeCode);
  while (get_mantissa_digit(digits.end() - 1) <= 0) --digits.size;

  put(number.negative ? kNegativeDecimalTypeCode : kPositiveDecimalTypeCode);
  if (number.negative) invert_mask = ~invert_mask;
  const int biased = exponent + kExponentBias;
  put(biased < 0 ? 0 : min_value(biased, 0xFF));
  if (biased <= 0 || biased >= 0xFF) {
    sink.put_word(swap_bytes(std::uint64_t{static_cast<std::uint32_t>(exponent) ^ 0x80000000U} << 32) ^ invert_mask, 4);
  }
  int tens = -1;
  for (const char& byte : digits) {
    const int digit = get_mantissa_digit(&byte);
    if (digit < 0) continue;
    if (tens >= 0) put(1 + tens * 10 + digit);
    tens = tens >= 0 ? -1 : digit;
  }
  if (tens >= 0) put(1 + tens * 10);
  put(0);
}

/// Equivalent to encode_decimal for a positive number from parse_short_decimal.
template <class Sink>
TENON_INLINE void encode_short_decimal(std::uint64_t magnitude, int scale, std::uint64_t invert_mask, Sink& sink) {
  std::uint64_t digits = to_digit_bytes(magnitude);
  const unsigned zeros = count_leading_zeros(swap_bytes(digits)) / 8;
  digits >>= 8 * zeros;
  const std::uint32_t pairs = 4 - count_leading_zeros(digits) / 16;
  std::uint64_t word = ((digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF) + 0x0001000100010001;
  word = (word | word >> 8) & 0x0000FFFF0000FFFF;
  word = (word | word >> 16) & ~(~std::uint64_t{0} << 8 * pairs);
  const auto exponent = static_cast<std::uint64_t>(kExponentBias + 8 - static_cast<int>(zeros) - scale);
  sink.put_word((kPositiveDecimalTypeCode | exponent << 8 | word << 16) ^ invert_mask, pairs + 3);
}

/// Encodes `text` if it is a time, an address or a number that `spec` compares by value, and returns whether it was.
template <class Sink>
TENON_OUTLINED bool try_encode_value(const KeyColumnSpec& spec, ByteSpan text, std::uint64_t invert_mask, Sink& sink) {
  const ParseOptions& options = spec.parse_options;
  const bool is_address = spec.is_sort_key && options.kind == ValueKind::Address;
  if (spec.has_times() || is_address) {
    const TypedKey key =
        is_address ? make_address_key(text) : make_time_key(text, options.date_order, spec.is_sort_key);
    key.write(invert_mask, sink);
    if (!key.empty()) return true;
  }
  if (!spec.numeric) return false;
  const NumberText number = scan_amount(text, options.number);
  if (!number.valid || number.is_ambiguous_in(options.number)) return false;
  encode_decimal(number, invert_mask, sink);
  return true;
}

/// Encodes a text that has no byte below 2, one word at a time. `lower` converts ASCII letters to lower case.
template <class Sink>
TENON_INLINE void encode_clean_text(ByteSpan text, bool lower, std::uint64_t invert_mask, Sink& sink) {
  for (std::size_t offset = 0; offset < text.size; offset += 8) {
    const auto word = load<std::uint64_t>(text.data + offset);
    const std::uint64_t low = word & (0x7F * kByteBroadcast);
    const std::uint64_t capitals = (low + (0x80 - 'A') * kByteBroadcast) & ~(low + (0x7F - 'Z') * kByteBroadcast) &
                                   ~word & (0x80 * kByteBroadcast);
    sink.put_word((word | (lower ? capitals >> 2 : 0)) ^ invert_mask,
                  static_cast<std::uint32_t>(min_value<std::size_t>(text.size - offset, 8)));
  }
}

/// Returns the type code of a text key when keys are stored without `prefix`.
TENON_INLINE unsigned get_prefixed_type_code(ByteSpan prefix, const Dialect& dialect, const Field field) {
  unsigned type_code = kPrefixedTextTypeCode;
  std::size_t offset = 0;
  for_each_byte(dialect, field, [&](char c) {
    if (type_code == kPrefixedTextTypeCode && offset < prefix.size && c != prefix[offset])
      type_code = to_byte(c) < to_byte(prefix[offset]) ? kTextTypeCode : kAbovePrefixTypeCode;
    ++offset;
  });
  return type_code == kPrefixedTextTypeCode && offset < prefix.size ? kTextTypeCode : type_code;
}

/// Generic path for any key column. encode_key_column handles the common cases without it.
template <class Normalizer, class Sink>
TENON_HOST_DEVICE KeyStatus encode_key_column_generic(const KeyColumnSpec& spec, const Dialect& dialect,
                                                      ByteSpan prefix, const Field& raw_field, Normalizer& normalizer,
                                                      Sink& sink) {
  const std::uint64_t invert_mask = spec.descending ? ~std::uint64_t{0} : 0;
  // Copied member by member: one wide load would stall on the caller's narrow stores.
  Field field{raw_field.text.first(raw_field.text.size), raw_field.is_quoted, raw_field.has_escapes};
  if (spec.numeric) {
    ByteSpan digits = field.text;
    while (digits.size > 8 && digits[0] == '0') digits = digits.subspan(1);
    std::uint64_t magnitude = 0;
    if (int scale = 0;
        parse_short_decimal(digits, spec.parse_options.number.point, magnitude, scale) && magnitude != 0) {
      encode_short_decimal(magnitude, scale, invert_mask, sink);
      return KeyStatus::Present;
    }
  }
  const bool is_word_for_null = !spec.exact && is_null_word(field.text);
  if (is_word_for_null && (spec.parse_options.has_null_words || field.text[0] == '#')) {
    sink.put(static_cast<char>(kNullTypeCode));
    return KeyStatus::Null;
  }
  const auto get_status = [&] {
    return is_word_for_null                                       ? KeyStatus::NullWord
           : !spec.exact && is_scientific_notation_id(field.text) ? KeyStatus::ScientificNotation
                                                                  : KeyStatus::Present;
  };
  // Before normalization too, so that a device needs no host for `€5`.
  const bool compares_values = spec.numeric || spec.has_times();
  if (compares_values && try_encode_value(spec, field.text, invert_mask, sink)) return get_status();
  const TextClass text_class = spec.ignore_punctuation && has_ascii_punctuation(field.text)
                                   ? TextClass::NeedsNormalization
                                   : classify_text(field.text, spec);
  if (text_class == TextClass::NeedsNormalization) {
    if (!normalizer.normalize_key(spec, dialect, field)) return KeyStatus::NeedsHost;
    field.text = trim_key_padding(field.text);
    if (compares_values && try_encode_value(spec, field.text, invert_mask, sink)) return get_status();
  }
  const KeyStatus status = get_status();
  if (!spec.numeric && spec.encode_integers && !field.text.empty()) {
    std::uint64_t magnitude = 0;
    if (bool negative = false; parse_integer(field.text, magnitude, negative)) {
      encode_integer(magnitude, negative, invert_mask, sink);
      return status;
    }
  }

  const unsigned type_code = prefix.empty() ? kTextTypeCode : get_prefixed_type_code(prefix, dialect, field);
  sink.put(static_cast<char>(spec.descending ? kDescendingTextTypeCode : type_code));
  if (text_class == TextClass::Clean && !field.has_escapes) {
    encode_clean_text(field.text.subspan(type_code == kPrefixedTextTypeCode ? prefix.size : 0), spec.ignore_case,
                      invert_mask, sink);
    sink.put(static_cast<char>(invert_mask));
    return status;
  }
  for_each_byte(dialect, field, [&, skip = type_code == kPrefixedTextTypeCode ? prefix.size : 0](char c) mutable {
    if (skip != 0) return static_cast<void>(--skip);
    if (to_byte(c) < 2) {
      sink.put(static_cast<char>(1 ^ invert_mask));
      ++c;
    }
    sink.put(static_cast<char>((spec.ignore_case ? to_ascii_lower(c) : c) ^ invert_mask));
  });
  sink.put(static_cast<char>(invert_mask));
  return status;
}

/// Returns true if the column's integers and clean texts are encoded without conversion.
TENON_INLINE bool has_fast_encoding(const KeyColumnSpec& spec) {
  return !spec.numeric && !spec.descending && !spec.ignore_case && !spec.ignore_punctuation && !spec.has_times();
}

/// Encodes a trimmed `value` if it is an integer, or a text that `is_clean` accepts and that starts with `prefix`.
/// Otherwise writes nothing and returns false. Requires has_fast_encoding.
template <class IsClean, class Sink>
TENON_INLINE bool try_encode_key_column_fast(bool encode_integers, ByteSpan prefix, ByteSpan value, IsClean&& is_clean,
                                             Sink& sink) {
  std::uint64_t magnitude = 0;
  if (bool negative = false; encode_integers && parse_integer(value, magnitude, negative)) {
    encode_integer(magnitude, negative, 0, sink);
    return true;
  }
  if (!is_clean() || is_scientific_notation_id(value) || is_null_word(value)) return false;
  if (prefix.size != 0 && get_common_prefix_size(value, prefix, 0) != prefix.size) return false;
  sink.put(static_cast<char>(prefix.size != 0 ? kPrefixedTextTypeCode : kTextTypeCode));
  sink.append(value.subspan(prefix.size));
  sink.put(0);
  return true;
}

template <class Normalizer, class Sink>
TENON_INLINE KeyStatus encode_key_column(const KeyColumnSpec& spec, const Dialect& dialect, ByteSpan pool, Field field,
                                         Normalizer& normalizer, Sink& sink) {
  if (!spec.exact) {
    field.text = get_key_text(dialect, field);
    if (is_null_field(dialect, field, pool[spec.parse_options.nulls])) {
      sink.put(static_cast<char>(kNullTypeCode));
      return KeyStatus::Null;
    }
  }
  const auto is_clean = [&] { return !field.has_escapes && classify_text(field.text, spec) == TextClass::Clean; };
  const ByteSpan prefix = pool[spec.prefix];
  if (has_fast_encoding(spec) && try_encode_key_column_fast(spec.encode_integers, prefix, field.text, is_clean, sink))
    return KeyStatus::Present;
  return call_with_sink_copy(
      sink, [&](Sink& copy) { return encode_key_column_generic(spec, dialect, prefix, field, normalizer, copy); });
}

}  // namespace tenon
