// Infers how a column writes its numbers and dates from a sample of its values.
//
// Each value is parsed under every decimal mark and date order that the options leave open. A value that only some of
// them read is evidence for those. The format is the reading with the most evidence, and is settled only if no other
// reading accepts all the same values. The parser then rejects what contradicts the format or what an unsettled format
// leaves ambiguous, so a sample that is not representative can cause an error, but never a wrong value.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/core/types/value_parser.hpp"

namespace tenon {

/// What the user has said about the format, as in Input.
struct FormatOptions {
  std::optional<std::string> thousands;  // one character, or "none"
  bool decimal_comma = false;
  DateOrder dates = DateOrder::None;
  bool is_typed = false;  // the source writes its numbers with a decimal point and no thousands separator

  bool operator==(const FormatOptions&) const = default;
};

enum class InferredType : std::uint8_t { Empty, Number, Time, Address, Text };

struct InferredFormat {
  InferredType type = InferredType::Empty;  // of at least half of the values, else Text
  ParseOptions options;                     // `nulls` is left empty

  // Nulls and null words are in none of the counts.
  std::uint64_t number_count = 0;
  std::uint64_t time_count = 0;
  std::uint64_t address_count = 0;
  std::uint64_t text_count = 0;
  std::uint64_t fraction_count = 0;     // numbers with decimals or a negative exponent
  std::uint64_t time_of_day_count = 0;  // times that are more than a date
  std::uint64_t zone_count = 0;         // times that name a zone

  bool has_mixed_currencies = false;  // `options` then has no currency
  Currency first_currency = kNoCurrency;
  std::string ambiguous_value;  // the first value that the format does not decide, if any
  std::string description;      // "1,234.5", "1234,5" or "mdy"; empty for plain numbers and dates that need no order
};

/// Trims `values` and skips the empty ones and `\N`. They need no padding.
InferredFormat infer_format(std::span<const std::string_view> values, const FormatOptions& options = {});

}  // namespace tenon
