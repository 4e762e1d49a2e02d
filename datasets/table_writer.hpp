// Writes a generated table field by field, with realistic kinds of text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>

#include "datasets/random.hpp"

namespace tenon {

struct OutputDialect {
  char delimiter = ',';
  bool quoted = false;  // quotes every field
  std::string_view line_end = "\n";
};

/// Each `append_` call extends the current field; `end_field` and `end_row` terminate it.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& path, std::initializer_list<std::string_view> columns,
              OutputDialect dialect = {});

  /// Appends `bytes` verbatim. The caller must double any quotes.
  TableWriter& append_text(std::string_view bytes);
  TableWriter& append_number(std::uint64_t value, std::size_t min_digit_count = 1);
  TableWriter& append_amount(Random& random);
  TableWriter& append_date(Random& random);
  TableWriter& append_word(Random& random);
  TableWriter& append_name(Random& random);
  TableWriter& append_chinese(Random& random, std::uint64_t characters);

  /// Random letters and digits.
  TableWriter& append_code(Random& random, std::size_t size);

  /// Appends a word that is unique to `value`.
  TableWriter& append_unique_word(std::uint64_t value);

  TableWriter& end_field();
  void end_row();
  void close();

 private:
  void append_quote();
  void flush();

  std::ofstream file_;
  OutputDialect dialect_;
  std::string buffer_;
};

}  // namespace tenon
