// The oracle's own idea of keys and numbers. It is exact for the cells that random_job.cpp draws, and for no others.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tenon::oracle {

__extension__ using Int128 = __int128;

/// Enough for a mean, which has six more than its values.
inline constexpr int kScale = 12;

/// In units of its last possible place, with the decimals that it was written with.
struct Number {
  Int128 units = 0;
  int decimals = 0;
};

std::string trim(std::string text);
bool is_null(const std::string& field, const std::vector<std::string>& nulls);

/// Returns true for the spellings that are null among numbers and dates.
bool is_null_word(const std::string& field);

/// Needs no column format: each generated field that has separators settles them by itself.
std::optional<Number> parse_number(const std::string& field);

/// Returns a number itself, or the seconds of a time.
Int128 parse_ordering_value(const std::string& field);

std::string format_sum(const std::vector<std::string>& fields);
std::string format_mean(const std::vector<std::string>& fields);

struct KeyOptions {
  std::vector<std::string> nulls;
  bool integers = true;
  bool numeric = false;
  bool ignore_case = false;
  bool ignore_width = false;
  bool ignore_accents = false;
  bool ignore_punctuation = false;
  bool dates = false;
  bool month_first = false;
  bool is_sort_key = false;
};

/// Its members stand in the order that they sort by.
struct KeyPart {
  enum class Kind { Number, Time, Text, Null };

  Kind kind = Kind::Null;
  Int128 value = 0;
  std::string text;

  auto operator<=>(const KeyPart&) const = default;
};

using Key = std::vector<KeyPart>;

KeyPart make_key_part(const std::string& field, const KeyOptions& options);
bool is_non_null_key(const Key& key);

}  // namespace tenon::oracle
