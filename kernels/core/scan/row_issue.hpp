// What a scan can find wrong with a row.
#pragma once

#include "kernels/core/types.hpp"

namespace tenon {

enum RowIssue : std::uint32_t {
  // The row is dropped.
  kBlank,
  kFiltered,
  kRepeatedHeader,
  kRagged,
  kRejectedValue,  // kInvalidValue under ScanSpec::skip_invalid
  // The row is kept, with a warning.
  kPadded,
  kEqualsHeader,
  kTextAfterQuote,
  kQuoteAcrossFields,
  kRowsInField,
  kUnreadableKey,
  kScientificNotationKey,
  // The row is kept, and only counted.
  kNullWordValue,
  kNullWordKey,  // and the next kNullKeyWordCount - 1, one per spelling
  // The job fails.
  kRowTooLong = kNullWordKey + 5,
  kNotUtf8,
  kTextAfterMultilineQuote,
  kWrongFieldCount,
  kInvalidValue,
  kFormatMismatch,
  kCurrencyMismatch,
  kValueTooLong,
  // The host validates and encodes the row again.
  kNeedsHost,
  kRowIssueCount,
};

inline constexpr std::uint32_t kNullKeyWordCount = kRowTooLong - kNullWordKey;

/// A set of RowIssue values, one bit each.
using RowIssueMask = std::uint32_t;
static_assert(kRowIssueCount <= 8 * sizeof(RowIssueMask));

TENON_INLINE constexpr RowIssueMask to_issue_mask(RowIssue issue) { return RowIssueMask{1} << issue; }

inline constexpr RowIssueMask kRejectIssueMask = (1U << kPadded) - (1U << kRepeatedHeader);
inline constexpr RowIssueMask kFatalIssueMask = (1U << kNeedsHost) - (1U << kRowTooLong);
inline constexpr RowIssueMask kDropIssueMask = (1U << kBlank) | (1U << kFiltered) | kRejectIssueMask | kFatalIssueMask;

}  // namespace tenon
