#include "kernels/common/unicode_normalizer.hpp"

#include <utf8proc.h>

#include "kernels/common/key_punctuation.hpp"

namespace tenon {
namespace {

int get_combining_class(std::int32_t code_point) {
  constexpr std::int32_t kFirstCombiningMark = 0x300;
  return code_point < kFirstCombiningMark ? 0 : utf8proc_get_property(code_point)->combining_class;
}

/// Canonical ordering. utf8proc_decompose does it by exchanging neighbours, which is quadratic in a run of marks.
void sort_combining_marks(Buffer<std::int32_t>& code_points) {
  for (std::int32_t* run = code_points.begin(); run != code_points.end();) {
    std::int32_t* run_end = std::ranges::find(run, code_points.end(), 0, get_combining_class);
    if (run_end - run > 1) std::ranges::stable_sort(run, run_end, {}, get_combining_class);
    run = std::max(run_end, run + 1);
  }
}

/// Returns true for the combining diacritics of Latin, Greek and Cyrillic, and for Hebrew and Arabic vowel points. The
/// marks of other scripts, such as Japanese voicing marks and Indic vowel signs, distinguish words and are kept.
bool is_accent(std::int32_t code_point) {
  const auto is_within = [&](std::int32_t first, std::int32_t last) {
    return code_point >= first && code_point <= last;
  };
  constexpr std::int32_t kNegationSlash = 0x338;  // of the decomposed ≠
  return (is_within(0x300, 0x36F) && code_point != kNegationSlash) || is_within(0x1AB0, 0x1AFF) ||
         is_within(0x1DC0, 0x1DFF) || is_within(0xFE20, 0xFE2F) ||
         (is_within(0x591, 0x670) && get_combining_class(code_point) != 0);
}

/// `code_points` must be decomposed. Also replaces the letters with a stroke, which have no decomposition.
void remove_accents(Buffer<std::int32_t>& code_points) {
  constexpr std::u32string_view kStroked = U"ØøŁłĐđĦħŦŧı";
  constexpr std::string_view kPlain = "OoLlDdHhTti";
  code_points.resize(code_points.size() - std::ranges::remove_if(code_points, is_accent).size());
  for (std::int32_t& code_point : code_points) {
    const std::size_t index = kStroked.find(static_cast<char32_t>(code_point));
    if (index != std::u32string_view::npos) code_point = static_cast<std::int32_t>(to_byte(kPlain[index]));
  }
}

/// Returns true if the key encoder reads `text` as a number or a date, whose punctuation is then syntax.
bool is_parsed_value(const KeyColumnSpec& spec, ByteSpan text) {
  CountingSink sink;
  return try_encode_value(spec, text, 0, sink);
}

}  // namespace

bool UnicodeNormalizer::normalize_key(const KeyColumnSpec& spec, const Dialect& dialect, Field& field) {
  value_.reset(0);
  for_each_byte(dialect, field, [&](char c) { value_.push_back(c); });
  const bool is_ascii = std::ranges::all_of(value_, [](char c) { return to_byte(c) < 0x80; });
  const std::optional<ByteSpan> text = is_ascii && spec.ignore_punctuation ? make_span(value_) : normalize_value(spec);
  if (!text) return true;
  field = {*text};
  if (!spec.ignore_punctuation || is_parsed_value(spec, trim_key_padding(*text))) return true;
  const NumberFormat& format = spec.parse_options.number;
  remove_punctuation(*text, format, spec.numeric ? format.point : '.', without_punctuation_);
  field = {make_span(without_punctuation_)};
  return true;
}

std::optional<ByteSpan> UnicodeNormalizer::normalize_value(const KeyColumnSpec& spec) {
  constexpr utf8proc_ssize_t kMaxExpansion = 32;  // Unicode's longest decomposition has 18 code points
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | (spec.ignore_case ? UTF8PROC_CASEFOLD : 0) |
                                     (spec.ignore_width ? UTF8PROC_COMPAT : 0));
  code_points_.reset(0);
  code_points_.reserve(value_.size() + kMaxExpansion + 1);
  for (ByteSpan rest = make_span(value_); !rest.empty();) {
    const CodePoint code_point = decode_code_point(rest);
    if (code_point.size == 0) return std::nullopt;
    code_points_.reserve(code_points_.size() + kMaxExpansion + 1);  // utf8proc_reencode appends a terminator
    const utf8proc_ssize_t count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code_point.value),
                                                           code_points_.end(), kMaxExpansion, options, nullptr);
    if (count < 0 || count > kMaxExpansion) return std::nullopt;
    code_points_.resize(code_points_.size() + count);
    rest = rest.subspan(code_point.size);
  }
  if (spec.ignore_accents) remove_accents(code_points_);
  sort_combining_marks(code_points_);
  const utf8proc_ssize_t size = utf8proc_reencode(code_points_.data(), std::ssize(code_points_), options);
  if (size < 0) return std::nullopt;
  return ByteSpan{reinterpret_cast<const char*>(code_points_.data()), static_cast<std::size_t>(size)};
}

}  // namespace tenon
