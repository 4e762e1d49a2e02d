// Currency signs and ISO 4217 codes.
#pragma once

#include "kernels/core/types/value_cursor.hpp"

namespace tenon {

/// An ISO 4217 code as three letters of five bits, or one of the constants below.
using Currency = std::uint16_t;

inline constexpr Currency kNoCurrency = 0;
// Signs that several currencies share.
inline constexpr Currency kDollarSign = 1;
inline constexpr Currency kYenSign = 2;
inline constexpr Currency kKronaSign = 3;
/// The result of merging two different currencies.
inline constexpr Currency kMixedCurrencies = 0xFFFF;

TENON_INLINE constexpr Currency make_currency(const char* code) {
  return static_cast<Currency>((code[0] & 31) << 10 | (code[1] & 31) << 5 | (code[2] & 31));
}

/// Binary search in `codes`, a sorted concatenation of three-letter codes.
template <std::size_t kSize>
TENON_INLINE bool contains_currency(const char (&codes)[kSize], Currency currency) {
  const char* first = codes;
  for (std::size_t count = kSize / 3; count > 1; count -= count / 2) {
    if (make_currency(first + count / 2 * 3) <= currency) first += count / 2 * 3;
  }
  return make_currency(first) == currency;
}

/// Returns the currency that a word from ValueCursor::take_word denotes, or kNoCurrency.
TENON_OUTLINED inline Currency find_currency(std::uint64_t word) {
  switch (word) {
    case pack_word(U"$"): return kDollarSign;
    case pack_word(U"¥"):
    case pack_word(U"￥"): return kYenSign;
    case pack_word(U"kr"): return kKronaSign;
    case pack_word(U"€"): return make_currency("EUR");
    case pack_word(U"£"):
    case pack_word(U"￡"): return make_currency("GBP");
    case pack_word(U"元"):
    case pack_word(U"CN¥"):
    case pack_word(U"RMB"): return make_currency("CNY");
    case pack_word(U"円"):
    case pack_word(U"JP¥"): return make_currency("JPY");
    case pack_word(U"₩"):
    case pack_word(U"￦"):
    case pack_word(U"원"): return make_currency("KRW");
    case pack_word(U"US$"): return make_currency("USD");
    case pack_word(U"A$"):
    case pack_word(U"AU$"): return make_currency("AUD");
    case pack_word(U"C$"):
    case pack_word(U"CA$"): return make_currency("CAD");
    case pack_word(U"HK$"): return make_currency("HKD");
    case pack_word(U"MX$"): return make_currency("MXN");
    case pack_word(U"NT$"): return make_currency("TWD");
    case pack_word(U"NZ$"): return make_currency("NZD");
    case pack_word(U"R$"): return make_currency("BRL");
    case pack_word(U"S$"): return make_currency("SGD");
    case pack_word(U"zł"): return make_currency("PLN");
    case pack_word(U"Kč"): return make_currency("CZK");
    case pack_word(U"₹"): return make_currency("INR");
    case pack_word(U"₽"): return make_currency("RUB");
    case pack_word(U"₺"): return make_currency("TRY");
    case pack_word(U"₪"): return make_currency("ILS");
    case pack_word(U"₫"): return make_currency("VND");
    case pack_word(U"₱"): return make_currency("PHP");
    case pack_word(U"₴"): return make_currency("UAH");
    case pack_word(U"₦"): return make_currency("NGN");
    case pack_word(U"฿"): return make_currency("THB");
    default: break;
  }
  // Any other sign of Unicode's Currency Symbols block is a currency of its own, numbered below the codes.
  if (word - 0x20A0 < 0x30) return static_cast<Currency>(word - 0x2000);

  char code[3] = {};
  for (int i = 2; i >= 0; --i, word >>= 21) {
    if ((word & 0x1FFFFF) - 'A' >= 26) return kNoCurrency;
    code[i] = static_cast<char>(word & 0x7F);
  }
  const bool is_known = contains_currency(
      "AEDAFNALLAMDANGAOAARSAUDAWGAZNBAMBBDBDTBGNBHDBIFBMDBNDBOBBRLBSDBTNBWPBYNBZDCADCDFCHFCLPCNHCNYCOPCRCCUPCVECZK"
      "DJFDKKDOPDZDEGPERNETBEURFJDFKPGBPGELGHSGIPGMDGNFGTQGYDHKDHNLHRKHTGHUFIDRILSINRIQDIRRISKJMDJODJPYKESKGSKHRKMF"
      "KPWKRWKWDKYDKZTLAKLBPLKRLRDLSLLYDMADMDLMGAMKDMMKMNTMOPMRUMURMVRMWKMXNMYRMZNNADNGNNIONOKNPRNZDOMRPABPENPGKPHP"
      "PKRPLNPYGQARRONRSDRUBRWFSARSBDSCRSDGSEKSGDSHPSLESOSSRDSSPSTNSVCSYPSZLTHBTJSTMTTNDTOPTRYTTDTWDTZSUAHUGXUSDUYU"
      "UZSVEDVESVNDVUVWSTXAFXCDXCGXDRXOFXPFYERZARZMWZWGZWL",
      make_currency(code));
  return is_known ? make_currency(code) : Currency{kNoCurrency};
}

/// Returns the currency that a shared `sign` and another `currency` have in common, or kMixedCurrencies.
TENON_OUTLINED inline Currency resolve_currency_sign(Currency sign, Currency currency) {
  const bool is_compatible =
      (sign == kDollarSign && contains_currency("ARSAUDCADCLPCOPHKDMXNNZDSGDTWDUSD", currency)) ||
      (sign == kYenSign && contains_currency("CNYJPY", currency)) ||
      (sign == kKronaSign && contains_currency("DKKISKNOKSEK", currency));
  return is_compatible ? currency : Currency{kMixedCurrencies};
}

/// Returns the most specific currency that both can denote: `$` and USD give USD. Associative and commutative.
TENON_INLINE Currency merge_currencies(Currency a, Currency b) {
  if (a == b || a == kNoCurrency || b == kNoCurrency) return max_value(a, b);
  return resolve_currency_sign(min_value(a, b), max_value(a, b));
}

}  // namespace tenon
