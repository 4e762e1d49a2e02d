// Writes the typed cells of a worksheet, and the style sheet with their number formats.
#pragma once

#include <map>

#include "host/io/write/typed_column.hpp"

namespace tenon::io {

class XlsxCellWriter {
 public:
  /// The styles that every workbook has. Text keeps a cell from turning into a formula when it is edited.
  enum Style : std::uint8_t { kGeneralStyle, kTextStyle, kHeaderStyle, kDateStyle, kDateTimeStyle, kFixedStyleCount };

  explicit XlsxCellWriter(std::size_t column_count) : recent_formats_(column_count) {}

  /// Appends a `c` element from its `s` attribute on. Returns false, and appends nothing, if `field` must be text.
  bool try_put_typed_cell(Writer& out, const TypedColumn& column, std::size_t column_index, ByteSpan field);

  /// Returns the children of the `styleSheet` element.
  std::string make_styles() const;

 private:
  struct CellFormat {
    std::string code;
    std::size_t style = kGeneralStyle;
  };

  bool try_put_number(Writer& out, const TypedColumn& column, ByteSpan text);
  bool try_put_date(Writer& out, const TypedColumn& column, ByteSpan text);
  bool try_put_time(Writer& out, std::string_view text);
  void start_value(Writer& out, Style fallback_style);

  std::map<std::string, std::size_t> styles_by_code_;
  std::vector<CellFormat> recent_formats_;  // by column, to save most lookups
  std::size_t column_index_ = 0;
  std::string code_;  // the number format of the current cell; empty for General
};

/// Appends `text`, which needs no padding.
inline void put_markup(Writer& out, std::string_view text) { memcpy(out.take(text.size()), text.data(), text.size()); }

}  // namespace tenon::io
