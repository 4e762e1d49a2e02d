// Recognizes fields that label a row as a total.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tenon::io {

struct TotalLabel {
  enum class Form : std::uint8_t {
    Bare,    // `State`, `Grand State`, `合计`
    Suffix,  // `North State`, `华北小计`
    Prefix,  // `State for North`, but also `State Recall`
  };

  Form form = Form::Bare;
  std::string_view word;  // the word for a total that it has
  std::string group;      // the rest of a label that is not Bare, normalized like a column name

  /// Returns whether `group` equals one of `fields`, those of the preceding row.
  bool matches_any_field(std::span<const std::string_view> fields) const;

  /// Whether it is a label, and not just a name that starts like one.
  bool is_certain(bool names_row_above) const { return form != Form::Prefix || names_row_above; }
};

/// No label has more bytes.
inline constexpr std::size_t kMaxTotalLabelBytes = 120;

std::optional<TotalLabel> parse_total_label(std::string_view field);

/// Every label contains one of these, ignoring ASCII case.
std::span<const std::string_view> get_total_label_stems();

}  // namespace tenon::io
