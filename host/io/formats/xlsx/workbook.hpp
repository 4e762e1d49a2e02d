// What a workbook's cells refer to: its sheets, number formats and shared strings.
#pragma once

#include <vector>

#include "host/io/formats/xlsx/number_format.hpp"
#include "host/io/formats/xlsx/package.hpp"

namespace tenon::io {

struct Sheet {
  std::string name;
  std::string part;
  bool is_hidden = false;
};

/// Collects the text of a string's `t` elements, without phonetic runs (`rPh`).
class RichText {
 public:
  void start(std::string_view name) {
    phonetic_ |= name == "rPh";
    is_in_text_ = (name == "t" || name == "v") && !phonetic_;
  }

  void end(std::string_view name) {
    phonetic_ &= name != "rPh";
    is_in_text_ = false;
  }

  void text(std::string_view text) {
    if (is_in_text_) value_ += text;
  }

  void clear() { value_.clear(); }
  std::string_view get_raw_text() const { return value_; }

  /// Writes the text as a CSV field, decoding escapes such as `_x000D_`.
  void write_field(Writer& out);

 private:
  std::string value_;
  bool is_in_text_ = false;
  bool phonetic_ = false;
};

class Workbook {
 public:
  explicit Workbook(const Package& package);

  /// Returns the worksheets, without chart sheets.
  const std::vector<Sheet>& get_sheets() const { return sheets_; }
  bool uses_1904_epoch() const { return uses_1904_epoch_; }

  /// Whether the workbook asks for its formulas to be calculated when it is opened.
  bool needs_calculation() const { return needs_calculation_; }

  /// Whether Tenon wrote it and no other program has saved it since, so that its empty rows and columns are data.
  bool is_tenon_result() const { return is_tenon_result_; }

  void load_formats_and_strings();

  const NumberFormat& get_number_format(std::size_t style) const {
    return formats_[style < formats_.size() ? style : 0];
  }

  /// Returns the string as a CSV field, followed by readable padding.
  ByteSpan get_shared_string(std::size_t index) const;

 private:
  class SharedStringChunkReader;

  const Package& package_;
  std::vector<Sheet> sheets_;
  bool uses_1904_epoch_ = false;
  bool needs_calculation_ = false;
  bool is_tenon_result_ = false;
  std::string styles_part_;
  std::string strings_part_;
  std::vector<NumberFormat> formats_;
  Buffer<char> strings_;
  std::vector<std::uint32_t> string_bounds_ = {0};
};

inline bool is_true(std::string_view value) { return value == "1" || value == "true"; }

/// Parses `text` as an unsigned integer, or returns `default_value`.
std::size_t parse_unsigned(std::string_view text, std::size_t default_value);

}  // namespace tenon::io
