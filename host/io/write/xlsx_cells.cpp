#include "host/io/write/xlsx_cells.hpp"

#include <format>

#include "host/io/formats/value_decoding.hpp"
#include "host/io/write/cell_formats.hpp"

namespace tenon::io {
namespace {

/// Excel accepts 200 to 250 custom number formats, depending on its language.
constexpr std::size_t kMaxCustomFormats = 200;
constexpr std::size_t kFirstCustomFormatId = 164;

/// A serial number resolves about a microsecond, and Excel displays milliseconds.
constexpr int kMaxSecondDecimals = 6;

void append_second_decimals(std::size_t count, std::string& code) {
  if (count > 0) code.append(".").append(std::min<std::size_t>(count, 3), '0');
}

bool try_put_boolean_cell(Writer& out, std::string_view text) {
  const std::optional<bool> value = decode_boolean(text);
  if (value) put_markup(out, *value ? R"( t="b"><v>1)" : R"( t="b"><v>0)");
  return value.has_value();
}

}  // namespace

bool XlsxCellWriter::try_put_typed_cell(Writer& out, const TypedColumn& column, std::size_t column_index,
                                        ByteSpan field) {
  using enum ColumnKind;
  if (column.kind == String) return false;
  const ByteSpan text = column.is_lenient ? trim_whitespace(field) : field;
  if (column.is_null(text)) return false;
  column_index_ = column_index;
  const auto allows = [&](ColumnKind kind) { return column.kind == kind || column.kind == Mixed; };
  const bool is_typed = (allows(Number) && try_put_number(out, column, text)) ||
                        (allows(Date) && try_put_date(out, column, text)) ||
                        (allows(Time) && try_put_time(out, to_string_view(text))) ||
                        (allows(Boolean) && try_put_boolean_cell(out, to_string_view(text)));
  if (is_typed) put_markup(out, "</v></c>");
  return is_typed;
}

bool XlsxCellWriter::try_put_number(Writer& out, const TypedColumn& column, ByteSpan text) {
  const NumberField number = column.parse_number(text);
  const NumberText& parts = number.parts;
  const bool is_long_integer = number.is_integer_text() && parts.integer_digits > kExcelDigits;
  if (!number.is_number() || number.has_leading_zero() || (is_long_integer && !column.is_computed)) return false;
  // In a mixed column, only the canonical spelling can have been a number cell.
  const bool is_mixed = column.kind == ColumnKind::Mixed;
  if ((is_mixed || number.status > ParseStatus::OtherCurrency) && !number.is_canonical()) return false;
  if (is_mixed && !number.suffix.empty() && !number.suffix.starts_with("E+") && !number.suffix.starts_with("E-"))
    return false;
  if (std::abs(parts.integer_digits + parts.exponent) > 308) return false;
  if (number.prefix.find_first_of("='`") == std::string_view::npos && is_displayable(number)) {
    derive_number_format(number, code_);
  } else {
    code_.clear();
    if (parts.exponent == 0 && parts.decimals <= kExcelDigits)
      code_.append(parts.decimals == 0 ? "0" : "0.").append(parts.decimals, '0');
  }
  start_value(out, kGeneralStyle);
  number.put_canonical(out, text);
  return true;
}

bool XlsxCellWriter::try_put_date(Writer& out, const TypedColumn& column, ByteSpan text) {
  DateTime time;
  const DateOrder order = column.parse_options.date_order;
  if (parse_date_time(text, order, time) != ParseStatus::Value || time.scale > kMaxSecondDecimals) return false;
  const std::optional<int> day = get_serial_day(time.date);
  if (!day) return false;
  if (!derive_date_format(to_string_view(text), time, order, code_)) {
    code_ = time.has_time ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd";
    append_second_decimals(time.scale, code_);
    if (time.has_zone) code_ += "\\Z";
  }
  start_value(out, time.has_time ? kDateTimeStyle : kDateStyle);
  const double fraction = static_cast<double>(time.fraction) / static_cast<double>(get_power_of_ten(time.scale));
  put_real(out, *day + (time.seconds - time.zone_offset + fraction) / kSecondsPerDay);
  return true;
}

bool XlsxCellWriter::try_put_time(Writer& out, std::string_view text) {
  constexpr auto kDayTicks = static_cast<double>(kSecondsPerDay * get_power_of_ten(kMaxSecondDecimals));
  const std::optional<WideTicks> ticks = decode_time(text, kMaxSecondDecimals);
  const std::string_view clock = text.substr(0, text.find('.'));
  // Excel cannot display a negative time.
  if (!ticks || *ticks < 0 || clock.size() < 8 || clock.end()[-3] != ':' || clock.end()[-6] != ':') return false;
  const double days = static_cast<double>(*ticks) / kDayTicks;
  code_ = days < 1 ? "hh:mm:ss" : "[hh]:mm:ss";
  append_second_decimals(text.size() - std::min(text.size(), clock.size() + 1), code_);
  start_value(out, kDateTimeStyle);
  put_real(out, days);
  return true;
}

/// Appends the style for `code_`, and opens the value. `fallback_style` is used once no more formats can be added.
void XlsxCellWriter::start_value(Writer& out, Style fallback_style) {
  CellFormat& format = recent_formats_[column_index_];
  if (format.code != code_) {
    if (!code_.empty() && styles_by_code_.size() < kMaxCustomFormats)
      styles_by_code_.try_emplace(code_, kFixedStyleCount + styles_by_code_.size());
    const auto found = styles_by_code_.find(code_);
    format.code = code_;
    format.style = found != styles_by_code_.end() ? found->second : std::size_t{fallback_style};
  }
  put_markup(out, " s=\"");
  put_unsigned(out, format.style);
  put_markup(out, "\"><v>");
}

std::string XlsxCellWriter::make_styles() const {
  const auto make_style = [](std::size_t format_id, int font_id) {
    return std::format(
        R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>)",
        format_id, font_id);
  };
  std::string formats;
  std::string styles = make_style(0, 0) + make_style(49, 0) + make_style(49, 1) + make_style(14, 0) + make_style(22, 0);
  for (const auto& [code, style] : styles_by_code_) {
    formats += std::format(R"(<numFmt numFmtId="{}" formatCode=")", kFirstCustomFormatId + style - kFixedStyleCount);
    for (const char c : code) formats += c == '"' ? "&quot;" : std::string(1, c);
    formats += "\"/>";
  }
  for (std::size_t i = 0; i < styles_by_code_.size(); ++i) styles += make_style(kFirstCustomFormatId + i, 0);
  return (formats.empty() ? "" : std::format(R"(<numFmts count="{}">{}</numFmts>)", styles_by_code_.size(), formats)) +
         R"(<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>)"
         R"(<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">)"
         R"(<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>)"
         R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
         R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)" +
         std::format(R"(<cellXfs count="{}">{}</cellXfs>)", kFixedStyleCount + styles_by_code_.size(), styles) +
         R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)";
}

}  // namespace tenon::io
