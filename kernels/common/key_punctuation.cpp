#include "kernels/common/key_punctuation.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <string>

namespace tenon {
namespace {

constexpr char kLetterClass = 'a';
constexpr std::string_view kDigitClasses = "0123456789";
constexpr std::size_t kNoIndex = std::string_view::npos;

/// Returns kLetterClass for a character that is kept but is no ASCII digit, and else its closest ASCII equivalent.
char classify_code_point(std::uint32_t code_point) {
  if (code_point < 0x80) {
    const auto c = static_cast<char>(code_point);
    return to_byte(to_ascii_lower(c)) - 'a' < 26U ? kLetterClass : c;
  }
  if (code_point == 0x2212) return '-';
  if (code_point == 0x2019) return '\'';
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  if (category < UTF8PROC_CATEGORY_PC || category > UTF8PROC_CATEGORY_CF) return kLetterClass;
  return category == UTF8PROC_CATEGORY_ZS ? ' ' : '?';
}

/// What a number keeps of its punctuation.
struct NumberPunctuation {
  bool is_negative = false;
  std::size_t point_index = kNoIndex;
};

/// `classes` has one character per code point, with its digits and their separators in [begin, end).
NumberPunctuation find_number_punctuation(std::string_view classes, std::size_t begin, std::size_t end, char point) {
  const std::string_view prefix = classes.substr(0, begin);
  const std::string_view digits = classes.substr(begin, end - begin);
  const std::string_view suffix = classes.substr(end);
  const std::size_t minus = prefix.rfind('-');
  NumberPunctuation number;
  // Directly after a letter, as in PEN-1, it is a hyphen.
  number.is_negative = (minus != kNoIndex && !prefix.substr(0, minus).ends_with(kLetterClass)) ||
                       suffix.starts_with('-') || (prefix.contains('(') && suffix.contains(')'));
  const std::size_t last = digits.find_last_not_of(kDigitClasses);
  if (last == kNoIndex) {
    if (prefix.ends_with(point)) number.point_index = begin - 1;
  } else if ((digits[last] == '.' || digits[last] == ',') && digits.find(digits[last]) == last) {
    // The other mark is a thousands separator only before three digits: 9,50 is not 950.
    const bool follows_separator = digits.find_first_of(".,") != last;
    if (digits[last] == point || digits.size() - last != 4 || follows_separator) number.point_index = begin + last;
  }
  return number;
}

}  // namespace

void remove_punctuation(ByteSpan text, const NumberFormat& format, char output_point, Buffer<char>& output) {
  std::string classes;
  for (ByteSpan rest = text; !rest.empty(); rest = rest.subspan(decode_code_point(rest).size)) {
    classes += classify_code_point(decode_code_point(rest).value);
  }
  const std::size_t begin = classes.find_first_of(kDigitClasses);
  const std::size_t end = classes.find_last_of(kDigitClasses) + 1;
  const bool has_letter = classes.contains(kLetterClass);
  NumberPunctuation number;
  bool keeps_all = begin == kNoIndex && !has_letter;
  if (begin != kNoIndex && (!has_letter || scan_number(text, format).valid)) {
    if (classes.find_first_not_of("0123456789.,' ", begin) >= end) {
      number = find_number_punctuation(classes, begin, end, format.point);
    } else {
      keeps_all = has_letter;  // a number with an exponent
    }
  }

  output.reset(0);
  if (number.is_negative) output.push_back('-');
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const std::size_t size = decode_code_point(text).size;
    if (i == number.point_index) {
      output.push_back(output_point);
    } else if (keeps_all || classes[i] == kLetterClass || is_digit(classes[i])) {
      for (const char c : text.first(size)) output.push_back(c);
    }
    text = text.subspan(size);
  }
}

}  // namespace tenon
