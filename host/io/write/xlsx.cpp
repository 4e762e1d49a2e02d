// Writes a workbook of one sheet. The parts that depend on the rows follow the sheet in the archive.
#include <algorithm>
#include <array>
#include <format>

#include "host/io/formats/csv_splitter.hpp"
#include "host/io/formats/value_formatting.hpp"
#include "host/io/write/output_decorators.hpp"
#include "host/io/write/xlsx_cells.hpp"
#include "host/io/write/zip.hpp"
#include "kernels/core/types/string_utils.hpp"

namespace tenon::io {
namespace {

constexpr std::uint64_t kMaxSheetRows = 1 << 20;
constexpr std::size_t kMaxSheetColumns = 1 << 14;
constexpr std::size_t kMaxCellLength = 32'767;
constexpr std::size_t kFlushBytes = 256 << 10;

// In character cells.
constexpr std::size_t kMinSheetColumnWidth = 9;
constexpr std::size_t kMaxSheetColumnWidth = 80;
constexpr std::size_t kFilterButtonWidth = 2;

// In these, `@` stands for the common prefix of the namespace URIs.
constexpr std::array<std::pair<const char*, const char*>, 3> kFixedParts = {{
    {"[Content_Types].xml",
     R"(<Types xmlns="@/package/2006/content-types">)"
     R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
     R"(<Default Extension="xml" ContentType="application/xml"/>)"
     R"(<Override PartName="/xl/workbook.xml" )"
     R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>)"
     R"(<Override PartName="/xl/worksheets/sheet1.xml" )"
     R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/>)"
     R"(<Override PartName="/xl/styles.xml" )"
     R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/></Types>)"},
    {"_rels/.rels",
     R"(<Relationships xmlns="@/package/2006/relationships"><Relationship Id="rId1" )"
     R"(Type="@/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>)"},
    {"xl/_rels/workbook.xml.rels",
     R"(<Relationships xmlns="@/package/2006/relationships">)"
     R"(<Relationship Id="rId1" Type="@/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/>)"
     R"(<Relationship Id="rId2" Type="@/officeDocument/2006/relationships/styles" Target="styles.xml"/></Relationships>)"},
}};

std::string make_xml_document(std::string_view body) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
  for (const char c : body) text += c == '@' ? "http://schemas.openxmlformats.org" : std::string(1, c);
  return text;
}

std::string get_column_letters(std::size_t column) {
  return (column < 26 ? "" : get_column_letters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

/// XML cannot hold control characters, U+FFFE or U+FFFF, so a workbook escapes them as `_xHHHH_`. Text that already has
/// that form gets its underscore escaped.
void put_escaped(Writer& out, std::string_view text) {
  for (std::size_t position = 0; position < text.size(); ++position) {
    const char c = text[position];
    const std::string_view rest = text.substr(position);
    const bool no_character = c == '\xEF' && (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF"));
    const bool lookalike = c == '_' && rest.size() >= 7 && rest[1] == 'x' && rest[6] == '_' &&
                           rest.find_first_not_of("0123456789abcdefABCDEF", 2) == 6;
    if (c == '&' || c == '<' || c == '>' || c == '\r') {
      put_markup(out, c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&#13;");
    } else if (no_character || lookalike || (to_byte(c) < ' ' && c != '\t' && c != '\n')) {
      const CodePoint point = decode_code_point(make_span(rest));
      put_markup(out, "_x");
      for (int shift = 12; shift >= 0; shift -= 4) out.put("0123456789ABCDEF"[point.value >> shift & 15]);
      out.put('_');
      position += point.size - 1;
    } else {
      out.put(c);
    }
  }
}

/// Excel measures cell length in UTF-16 code units.
std::size_t get_utf16_length(std::string_view text) {
  std::size_t length = 0;
  for (const char c : text) length += (to_byte(c) & 0xC0) == 0x80 ? 0 : to_byte(c) >= 0xF0 ? 2 : 1;
  return length;
}

class XlsxOutput final : public OutputDecorator {
 public:
  XlsxOutput(std::unique_ptr<Output> inner, ConversionOptions conversion)
      : OutputDecorator(std::move(inner)),
        conversion_(std::move(conversion)),
        zip_(*inner_),
        cell_writer_(conversion_.columns->size()),
        out_(xml_) {
    const std::size_t column_count = conversion_.columns->size();
    if (column_count > kMaxSheetColumns)
      throw_format_limit(Message("a worksheet holds at most 16,384 columns, but the result has {}", column_count));
    for (std::size_t i = 0; i < column_count; ++i) letters_.push_back(get_column_letters(i));
  }

  void write(std::string_view block) override {
    splitter_.get_text_buffer().reset(block.size());
    block.copy(splitter_.get_text_buffer().data(), block.size());
    splitter_.split_fields();
    splitter_.get_column(0, 1).for_each_value([&](ByteSpan value) {
      if (column_ == 0) start_row();
      if (!value.empty()) write_cell(value);
      if (++column_ == letters_.size()) column_ = 0;
      if (column_ == 0) put_markup(out_, "</row>");
      if (out_.position() >= kFlushBytes) flush();
    });
  }

  void check_capacity(std::uint64_t rows, std::uint64_t /*bytes*/) override {
    if (rows > kMaxSheetRows - (conversion_.has_header ? 1 : 0)) throw_too_many_rows();
  }

  void finish() override {
    put_markup(out_, "</sheetData>");
    if (conversion_.has_header) put_markup(out_, std::format(R"(<autoFilter ref="A1:{}{}"/>)", letters_.back(), row_));
    // Otherwise Excel flags every text cell that holds digits.
    put_markup(out_, R"(<ignoredErrors><ignoredError sqref="A1:XFD1048576" numberStoredAsText="1"/>)"
                     "</ignoredErrors></worksheet>");
    flush();
    zip_.end_entry();
    write_part("xl/workbook.xml", make_workbook_part());
    write_part("xl/styles.xml", make_xml_document(R"(<styleSheet xmlns="@/spreadsheetml/2006/main">)") +
                                    cell_writer_.make_styles() + "</styleSheet>");
    zip_.finish();
    inner_->finish();
  }

 private:
  [[noreturn]] void throw_format_limit(Message message) const {
    throw_error(std::move(message).with_location(conversion_.display_path).with_suggested_option("--format"));
  }

  [[noreturn]] void throw_too_many_rows() const {
    throw_format_limit(
        Message("a worksheet holds at most 1,048,576 rows, but the result has more; choose another --format"));
  }

  void start_row() {
    if (++row_ > kMaxSheetRows) throw_too_many_rows();
    put_markup(out_, "<row r=\"");
    put_unsigned(out_, row_);
    put_markup(out_, "\">");
  }

  void write_cell(ByteSpan field) {
    const TypedColumn& column = conversion_.columns->at(column_);
    const bool is_header = row_ == 1 && conversion_.has_header;
    put_markup(out_, "<c r=\"");
    for (const char letter : letters_.at(column_)) out_.put(letter);
    put_unsigned(out_, row_);
    out_.put('"');
    if (!is_header && cell_writer_.try_put_typed_cell(out_, column, column_, field)) return;
    const std::string_view value = to_string_view(field);
    if (value.size() > kMaxCellLength && get_utf16_length(value) > kMaxCellLength) {
      throw_format_limit(Message("a worksheet cell holds at most 32,767 characters, but row {} of column {} has {}",
                                 row_, quote_value(column.name), get_utf16_length(value)));
    }
    put_markup(out_, " s=\"");
    put_unsigned(out_, is_header ? XlsxCellWriter::kHeaderStyle : XlsxCellWriter::kTextStyle);
    put_markup(out_, R"(" t="inlineStr"><is><t)");
    if (to_byte(value.front()) <= ' ' || to_byte(value.back()) <= ' ') put_markup(out_, R"( xml:space="preserve")");
    out_.put('>');
    put_escaped(out_, value);
    put_markup(out_, "</t></is></c>");
  }

  std::string make_sheet_prologue() const {
    std::string text = make_xml_document(R"(<worksheet xmlns="@/spreadsheetml/2006/main">)");
    if (conversion_.has_header) {
      text += R"(<sheetViews><sheetView workbookViewId="0">)"
              R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>)";
    }
    text += "<cols>";
    for (std::size_t number = 1; const TypedColumn& column : *conversion_.columns) {
      const std::size_t header_width =
          conversion_.has_header ? estimate_display_width(make_span(column.name)) + kFilterButtonWidth : 0;
      const std::size_t width =
          std::clamp(std::max(column.display_width, header_width) + 2, kMinSheetColumnWidth, kMaxSheetColumnWidth);
      text += std::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", number++, width);
    }
    return text + "</cols><sheetData>";
  }

  /// Spreadsheets find the range of a filter by its hidden name.
  std::string make_workbook_part() const {
    std::string text = make_xml_document(
        R"(<workbook xmlns="@/spreadsheetml/2006/main" xmlns:r="@/officeDocument/2006/relationships">)"
        R"(<fileVersion appName="Tenon"/><bookViews><workbookView/></bookViews>)"
        R"(<sheets><sheet name="Result" sheetId="1" r:id="rId1"/></sheets>)");
    if (conversion_.has_header) {
      text += std::format(R"(<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">)"
                          "Result!$A$1:${}${}</definedName></definedNames>",
                          letters_.back(), row_);
    }
    return text + "</workbook>";
  }

  void write_part(std::string name, std::string_view content) {
    zip_.start_entry(std::move(name));
    zip_.write(content);
    zip_.end_entry();
  }

  void start_file() {
    for (const auto& [name, body] : kFixedParts) write_part(name, make_xml_document(body));
    zip_.start_entry("xl/worksheets/sheet1.xml");
    zip_.write(make_sheet_prologue());
  }

  void flush() {
    if (!std::exchange(started_, true)) start_file();
    if (zip_.get_entry_size() + out_.position() > ZipWriter::kMaxEntryBytes) {
      throw_format_limit(Message(
          "a worksheet holds at most 4 GiB before compression, but the result needs more; choose another --format"));
    }
    zip_.write({xml_.data(), out_.position()});
    out_.rewind(0);
  }

  ConversionOptions conversion_;
  ZipWriter zip_;
  XlsxCellWriter cell_writer_;
  CsvSplitter splitter_;
  Buffer<char> xml_;
  Writer out_;
  std::vector<std::string> letters_;

  std::uint64_t row_ = 0;
  std::size_t column_ = 0;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Output> wrap_with_xlsx_writer(std::unique_ptr<Output> inner, const ConversionOptions& conversion) {
  return std::make_unique<XlsxOutput>(std::move(inner), conversion);
}

}  // namespace tenon::io
