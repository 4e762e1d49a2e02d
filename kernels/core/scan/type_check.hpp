// Checks, during the scan, the fields whose values a job uses. Every error about a value is found here, at its line, so
// later stages parse without failing and the first error does not depend on the plan, the device or the thread count.
#pragma once

#include "kernels/core/aggregate/aggregate_state.hpp"
#include "kernels/core/scan/row_issue.hpp"

namespace tenon {

/// What becomes of a field that is not of the column's type.
enum class MalformedPolicy : std::uint8_t {
  Invalid,    // the job fails, or the row is rejected
  Ignore,     // it is text, as in a sort column
  Warn,       // it is text, with a warning, as in a key column
  WarnForAll  // the same even if another format would read it, as in a key column that is mostly text
};

struct TypeCheckRules {
  MalformedPolicy on_malformed = MalformedPolicy::Invalid;
  bool is_summed = false;              // the value must fit a SumState
  bool is_min_max = false;             // the value's digits must fit a Decimal
  bool is_asof_value = false;          // the value must fit an AsofValue
  bool requires_one_currency = false;  // any of the column's values may be compared with any other
  bool is_filtered_by_value = false;   // the format is also checked in rows that a filter on this column rejects

  bool operator==(const TypeCheckRules&) const = default;
};

struct TypeCheck {
  std::uint32_t column = 0;
  ParseOptions parse_options;
  TypeCheckRules rules;
};

/// Returns the issues of a trimmed `text` for which parse_value returned a `status` other than Value and Null.
TENON_OUTLINED inline RowIssueMask find_value_issues(const TypeCheck& check, ByteSpan text, ParseStatus status,
                                                     bool skip_invalid) {
  const TypeCheckRules& rules = check.rules;
  if (status == ParseStatus::NullWord && (check.parse_options.has_null_words || text[0] == '#'))
    return to_issue_mask(kNullWordValue);
  if (status >= ParseStatus::NullWord) {
    if (status >= ParseStatus::Ambiguous && rules.on_malformed != MalformedPolicy::WarnForAll)
      return to_issue_mask(kFormatMismatch);
    if (rules.on_malformed == MalformedPolicy::Invalid)
      return to_issue_mask(skip_invalid ? kRejectedValue : kInvalidValue);
    return rules.on_malformed == MalformedPolicy::Ignore ? 0 : to_issue_mask(kUnreadableKey);
  }
  const NumberFormat& format = check.parse_options.number;
  if (rules.requires_one_currency &&
      merge_currencies(format.currency, scan_amount(text, format).currency) == kMixedCurrencies) {
    return to_issue_mask(kCurrencyMismatch);
  }
  const bool is_too_long = status != ParseStatus::OtherCurrency &&
                           (rules.is_asof_value || (rules.is_min_max && status == ParseStatus::TooLong) ||
                            (rules.is_summed && parse_sum_state(text, format).has_overflowed()));
  return is_too_long ? to_issue_mask(kValueTooLong) : 0;
}

}  // namespace tenon
