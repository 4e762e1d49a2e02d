// The states of sums, means, minimums and maximums. Merging is associative, so every schedule gives the same digits
// and the same errors.
#pragma once

#include "kernels/core/output/byte_sink.hpp"
#include "kernels/core/row/encoded_row.hpp"
#include "kernels/core/types/value_parser.hpp"

namespace tenon {

inline constexpr int kMaxSumDigits = 76;

/// Returns 10^kMaxSumDigits, at which sums saturate.
TENON_INLINE UInt256 get_sum_limit() {
  return {UInt128{0x7775A5F171951000} << 64, UInt128{0x161BCCA7119915B5} << 64 | 0x0764B4ABE8652979};
}

/// Returns magnitude * 10 + digit, saturating. Ten times the limit still fits 256 bits.
TENON_INLINE UInt256 append_sum_digit(UInt256 magnitude, unsigned digit) {
  magnitude.append_digit(digit);
  return min_value(magnitude, get_sum_limit());
}

/// Returns magnitude * 10^places, saturating.
TENON_OUTLINED inline UInt256 scale_up_sum(UInt256 magnitude, int places) {
  if (magnitude.fits_64_bits() && places <= 18) return scale_up(magnitude.get_low(), places);
  for (places = min_value(places, kMaxSumDigits); places > 0; --places) magnitude = append_sum_digit(magnitude, 0);
  return magnitude;
}

/// Positive and negative values are summed separately. Both sums only grow, so overflow does not depend on the order.
struct SumState {
  static constexpr unsigned kShortBits = 62;

  UInt256 positive_sum;
  UInt256 negative_sum;
  std::uint64_t count = 0;
  int scale = 0;
  // Values in the column's own currency leave these two at 0, so that fast paths need not know of currencies.
  Currency other_currency = kNoCurrency;
  std::uint64_t other_currency_count = 0;

  TENON_INLINE static SumState from_value(const Decimal& value) {
    return {value.negative ? 0 : value.magnitude, value.negative ? value.magnitude : 0, 1, value.scale};
  }

  /// For sums that were added in 64 bits, of values in the column's currency.
  TENON_INLINE static SumState from_short(std::uint64_t positive, std::uint64_t negative, std::uint64_t count,
                                          int scale) {
    return {UInt128{positive}, UInt128{negative}, count, scale};
  }

  /// Returns true if both sums fit kShortBits, a Decimal allows the scale, and all values are in the column's currency.
  TENON_INLINE bool is_short() const {
    return positive_sum.fits_64_bits() && negative_sum.fits_64_bits() &&
           (positive_sum.limbs[0] | negative_sum.limbs[0]) >> kShortBits == 0 && scale <= kMaxDecimalDigits &&
           other_currency == kNoCurrency;
  }

  TENON_INLINE bool has_overflowed() const {
    return !(positive_sum < get_sum_limit() && negative_sum < get_sum_limit()) || scale > kMaxSumDigits;
  }

  /// Returns the currency of all its values, or kMixedCurrencies.
  TENON_INLINE Currency get_currency(Currency column_currency) const {
    return other_currency_count == count ? other_currency : merge_currencies(other_currency, column_currency);
  }

  TENON_INLINE void add(const SumState& later) {
    if (scale == later.scale && is_short() && later.is_short()) {
      positive_sum.limbs[0] += later.positive_sum.limbs[0];
      negative_sum.limbs[0] += later.negative_sum.limbs[0];
      count += later.count;
    } else {
      *this = count == 0 ? later : merge_generic(*this, later);
    }
  }

  TENON_INLINE SumState merge(const SumState& later) const {
    SumState merged = *this;
    merged.add(later);
    return merged;
  }

 private:
  /// Takes copies, so that the callers' states can stay in registers.
  TENON_OUTLINED static SumState merge_generic(SumState sum, SumState later) {
    if (sum.scale != later.scale) {
      const int scale = max_value(sum.scale, later.scale);
      SumState& coarser = sum.scale < scale ? sum : later;
      coarser.positive_sum = scale_up_sum(coarser.positive_sum, scale - coarser.scale);
      coarser.negative_sum = scale_up_sum(coarser.negative_sum, scale - coarser.scale);
      sum.scale = scale;
    }
    return {min_value(sum.positive_sum + later.positive_sum, get_sum_limit()),
            min_value(sum.negative_sum + later.negative_sum, get_sum_limit()),
            sum.count + later.count,
            sum.scale,
            merge_currencies(sum.other_currency, later.other_currency),
            sum.other_currency_count + later.other_currency_count};
  }
};

/// Returns the state for one number of any length and currency. Requires a `text` that scan_amount accepts.
TENON_OUTLINED inline SumState parse_sum_state(ByteSpan text, const NumberFormat& format) {
  const NumberText number = scan_amount(text, format);
  UInt256 magnitude;
  for (const char& byte : number.mantissa) {
    if (const int digit = get_mantissa_digit(&byte); digit >= 0)
      magnitude = append_sum_digit(magnitude, static_cast<unsigned>(digit));
  }
  const int scale = number.decimals - number.exponent;
  SumState sum{{}, {}, 1, max_value(scale, 0)};
  (number.negative ? sum.negative_sum : sum.positive_sum) = scale_up_sum(magnitude, -scale);
  if (merge_currencies(format.currency, number.currency) != format.currency) {
    sum.other_currency = number.currency;
    sum.other_currency_count = 1;
  }
  return sum;
}

/// Writes a state for a later stage, as `positive_sum:negative_sum:count:scale:currency`. Nothing is netted or checked
/// here, so the final sum does not depend on how the rows were divided.
template <class Sink>
TENON_HOST_DEVICE void write_partial_sum(const SumState& sum, Currency column_currency, Sink& sink) {
  const UInt256 numbers[] = {sum.positive_sum, sum.negative_sum, UInt128{sum.count}, static_cast<UInt128>(sum.scale),
                             UInt128{sum.get_currency(column_currency)}};
  for (const UInt256& number : numbers) {
    if (&number != numbers) sink.put(':');
    sink.append(DigitString(number).get_text());
  }
}

/// The inverse of write_partial_sum, for a column without a currency of its own. An empty `text` has no values.
TENON_OUTLINED inline SumState parse_partial_sum(ByteSpan text) {
  UInt256 numbers[5];
  UInt256* number = numbers;
  for (const char c : text) {
    if (c == ':') {
      ++number;
    } else {
      number->append_digit(static_cast<unsigned>(c - '0'));
    }
  }
  return {numbers[0], numbers[1], numbers[2].limbs[0], static_cast<int>(numbers[3].limbs[0]),
          static_cast<Currency>(numbers[4].limbs[0])};
}

/// The minimum or maximum value; of equal values, the first.
struct MinMaxState {
  Decimal value;                    // of any scale
  ByteSpan field;                   // as stored; empty if there is no value
  Currency currency = kNoCurrency;  // of all the values

  TENON_INLINE MinMaxState merge(const MinMaxState& later, bool is_max) const {
    if (field.empty() || later.field.empty()) return field.empty() ? later : *this;
    MinMaxState merged = (is_max ? is_less(value, later.value) : is_less(later.value, value)) ? later : *this;
    merged.currency = merge_currencies(currency, later.currency);
    return merged;
  }
};

/// Formats a sum or a mean in decimal.
class SumFormatter {
 public:
  static constexpr int kMeanExtraDigits = 6;

  /// Requires a `sum` that has values and has not overflowed.
  TENON_OUTLINED SumFormatter(const SumState& sum, bool is_mean) {
    const bool negative = sum.positive_sum < sum.negative_sum;
    UInt256 magnitude = negative ? sum.negative_sum - sum.positive_sum : sum.positive_sum - sum.negative_sum;
    const std::uint64_t extra = is_mean ? divide_rounded(magnitude, sum.count) : 0;
    if (negative && (!magnitude.is_zero() || extra != 0)) put('-');

    const DigitString digits(magnitude);
    const int integer_digits = static_cast<int>(digits.get_text().size) - sum.scale;
    integer_digits > 0 ? put(digits.get_text().first(static_cast<std::size_t>(integer_digits))) : put('0');
    if (is_mean || sum.scale > 0) put('.');
    for (int i = integer_digits; i < 0; ++i) put('0');
    if (sum.scale > 0) put(digits.get_text().subspan(static_cast<std::size_t>(max_value(integer_digits, 0))));
    if (!is_mean) return;

    const DigitString extra_digits(UInt128{kMeanUnit + extra});
    put(extra_digits.get_text().subspan(1));
    while (bytes_[size_ - 1] == '0') --size_;
    if (bytes_[size_ - 1] == '.') --size_;
  }

  TENON_INLINE ByteSpan get_text() const { return {bytes_, size_}; }

 private:
  static constexpr std::uint64_t kMeanUnit = 1'000'000;

  /// Divides `magnitude` in place, and returns kMeanExtraDigits more digits of the quotient, rounded half to even.
  TENON_INLINE static std::uint64_t divide_rounded(UInt256& magnitude, std::uint64_t count) {
    UInt256 fraction = UInt128{magnitude.divide(count)} * kMeanUnit;
    const UInt128 twice_remainder = UInt128{fraction.divide(count)} * 2;
    std::uint64_t extra = fraction.limbs[0];
    if (twice_remainder > count || (twice_remainder == count && extra % 2 == 1)) ++extra;
    if (extra != kMeanUnit) return extra;
    magnitude = magnitude + UInt128{1};
    return 0;
  }

  TENON_INLINE void put(char c) { bytes_[size_++] = c; }

  TENON_INLINE void put(ByteSpan digits) {
    for (std::size_t offset = 0; offset < digits.size; offset += 8)
      memcpy(bytes_ + size_ + offset, digits.data + offset, 8);
    size_ += digits.size;
  }

  char bytes_[kMaxSumDigits + kMeanExtraDigits + 4 + kPadding];
  std::size_t size_ = 0;
};

}  // namespace tenon
