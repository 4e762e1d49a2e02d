#include "host/io/formats/xlsx/sheet.hpp"

#include "host/io/formats/blank_rows.hpp"
#include "host/io/formats/csv_utils.hpp"
#include "host/io/formats/xlsx/merge_filler.hpp"

namespace tenon::io {
namespace {

constexpr std::size_t kMaxSheetRows = 1 << 24;  // LibreOffice's very large sheets; Excel has 2^20

/// The columns from the first that has a value to the last, so that a table may start anywhere on its sheet.
struct ColumnRange {
  std::size_t begin = kMaxSheetColumns;
  std::size_t end = 0;

  bool empty() const { return end == 0; }
  bool contains(ColumnRange other) const { return begin <= other.begin && other.end <= end; }
  void add(ColumnRange other) { *this = {min_value(begin, other.begin), max_value(end, other.end)}; }
};

struct CellKind {
  std::uint16_t column;
  ColumnKind kind;
};

struct SheetRow {
  std::size_t number = 0;  // 0 if implicit: the previous row's number plus one
  std::size_t end = 0;     // of its text, which stops after its last value
  ColumnRange columns;
  std::vector<std::size_t> uncalculated_columns;  // of formulas that were saved without their value
  bool is_hidden = false;
  std::size_t cell_count = 0;  // of cells with a value
};

/// Receives the chunks of rows in order, and pads each row to the table's column count.
class SheetWriter {
 public:
  SheetWriter(const Package& package, const ConverterRequest& request, std::uint32_t file, ColumnRange columns,
              std::vector<MergedRange> merges, bool keeps_blank_rows)
      : package_(package),
        request_(request),
        file_(file),
        head_bytes_(request.head_bytes),
        columns_(columns),
        filler_(std::move(merges)),
        keeps_blank_rows_(keeps_blank_rows) {}

  ColumnRange get_columns() const { return columns_; }

  /// Returns whether a row arrived that is wider than those already sent.
  bool has_wider_row() const { return has_wider_row_; }

  /// Whether rows were left out because of the request's `head_bytes`.
  bool is_truncated() const { return is_truncated_; }

  bool add_rows(const Buffer<char>& text, const std::vector<SheetRow>& rows, std::span<const CellKind> cell_kinds,
                const SheetSettings& settings) {
    if (keeps_blank_rows_ && settings.described_columns != 0) columns_.add({0, settings.described_columns});
    for (const SheetRow& row : rows) {
      has_wider_row_ |= !columns_.contains(row.columns) && sent_ > 0;
      columns_.add(row.columns);
    }
    is_truncated_ = sent_ >= head_bytes_;
    if (sent_ >= head_bytes_ || has_wider_row_) return sent_ < head_bytes_;
    lines_.reset(0);
    notes_.resize(max_value(notes_.size(), columns_.end));
    Writer out(lines_);
    std::size_t begin = 0;
    for (const SheetRow& row : rows) {
      track_row(row, sent_ + out.position());
      if (!row.columns.empty() || keeps_blank_rows_)
        put_line(out, {text.data() + begin, row.end - begin}, row.columns.end);
      for (const auto [column, kind] : cell_kinds.first(row.cell_count))
        notes_[column].kind_end_offsets[std::to_underlying(kind)] = sent_ + out.position();
      cell_kinds = cell_kinds.subspan(row.cell_count);
      if (out.position() >= (256 << 10)) flush(out);
      begin = row.end;
    }
    flush(out);
    return true;
  }

  /// Sends the frames that follow the text.
  void send_notes(const SheetSettings& settings) {
    if (is_truncated_) send_frame(Frame::Kind::Boundary, file_, 0);
    notes_.resize(columns_.end);
    for (const MergedRange& merge : settings.merges) {
      if (merge.column < notes_.size()) ++notes_[merge.column].merge_count;
    }
    std::vector<SheetColumnNote> notes(notes_.begin() + static_cast<std::ptrdiff_t>(columns_.begin), notes_.end());
    for (std::uint32_t cell = 0; cell < notes.size(); ++cell) notes[cell].cell = cell;
    send_frame(Frame::Kind::Notes, file_, 0, get_array_bytes(notes));
    std::uint64_t hidden_columns = 0;
    for (const auto& [begin, end] : settings.hidden_columns)
      hidden_columns +=
          min_value(end, columns_.end) - min_value(max_value(begin, columns_.begin), min_value(end, columns_.end));
    send_frame(Frame::Kind::Hidden, file_, hidden_rows_, get_array_bytes(std::vector{hidden_columns}));
    if (uncached_ == 0) return;
    send_warning(
        file_, Message("a formula was saved without its value, and is read as empty ({} in all); open the workbook in "
                       "a spreadsheet and save it to compute them",
                       uncached_)
                   .with_location("", first_uncached_));
  }

 private:
  void track_row(const SheetRow& row, std::uint64_t offset) {
    if (row.number != 0 && row.number <= row_number_) throw_invalid_workbook("the rows are out of order");
    row_number_ = row.number == 0 ? row_number_ + 1 : row.number;
    if (uncached_ == 0) first_uncached_ = row_number_;
    uncached_ += row.uncalculated_columns.size();
    hidden_rows_ += row.is_hidden && !row.columns.empty() ? 1 : 0;
    for (const std::size_t column : row.uncalculated_columns) {
      notes_.resize(max_value(notes_.size(), column + 1));
      SheetColumnNote& note = notes_[column];
      note.last_uncalculated = {row_number_, offset};
      if (note.first_uncalculated.row == 0) note.first_uncalculated = note.last_uncalculated;
    }
  }

  void put_line(Writer& out, ByteSpan text, std::size_t cells) {
    for (; written_rows_ + 1 < row_number_; ++written_rows_) out.put('\n');
    ++written_rows_;
    const std::uint64_t begin = out.position();
    if (filler_.advance_to(row_number_)) {
      put_filled_cells(out, text.subspan(columns_.begin));
    } else {
      out.append(text.subspan(columns_.begin));
      for (cells = max_value<std::size_t>(cells, 1); cells < columns_.end; ++cells) out.put(',');
    }
    out.put('\n');
    if (keeps_blank_rows_) quote_if_blank(out, begin);
  }

  void put_filled_cells(Writer& out, ByteSpan text) {
    cells_.resize(columns_.end - columns_.begin);
    for (std::string_view& cell : cells_) cell = to_string_view(take_stored_field(text, ','));
    const bool is_data = sent_ + out.position() >= request_.unfilled_from;
    filler_.fill_cells(cells_, columns_.begin,
                       is_data ? std::span(request_.unfilled_cells) : std::span<const std::uint32_t>());
    for (const std::string_view& cell : cells_) {
      if (&cell != cells_.data()) out.put(',');
      std::ranges::copy(cell, out.take(cell.size()));
    }
  }

  void flush(Writer& out) {
    package_.require_within_limit(sent_ += out.position());
    if (out.position() > 0) send_frame(Frame::Kind::Text, file_, 0, {lines_.data(), out.position()});
    out.rewind(0);
  }

  const Package& package_;
  const ConverterRequest& request_;
  std::uint32_t file_;
  std::uint64_t head_bytes_;
  ColumnRange columns_;
  MergeFiller filler_;
  bool keeps_blank_rows_;
  bool has_wider_row_ = false;
  bool is_truncated_ = false;
  std::vector<std::string_view> cells_;
  std::vector<SheetColumnNote> notes_;  // by column
  std::uint64_t hidden_rows_ = 0;
  Buffer<char> lines_;
  std::uint64_t sent_ = 0;
  std::size_t row_number_ = 0;
  std::size_t written_rows_ = 0;
  std::size_t uncached_ = 0;
  std::size_t first_uncached_ = 0;
};

class RowChunkReader final : public XmlChunkReader {
 public:
  /// With `needs_calculation`, a formula's value of 0 is a placeholder. `settings` receives those that the chunk has
  /// seen.
  RowChunkReader(const Package& package, const Workbook& workbook, bool needs_calculation, SheetWriter& writer,
                 SheetSettings& settings)
      : package_(package),
        workbook_(workbook),
        needs_calculation_(needs_calculation),
        writer_(writer),
        delivered_settings_(settings),
        out_(text_) {}

  void start(std::string_view name, const char** attributes) override {
    if (in_cell_) {
      start_in_cell(name);
    } else if (name == "c" && in_row_) {
      start_cell(attributes);
    } else if (name == "row" && in_data_) {
      row_ = {.number = parse_unsigned(get_attribute(attributes, "r"), 0),
              .is_hidden = is_true(get_attribute(attributes, "hidden"))};
      if (row_.number > kMaxSheetRows) throw_invalid_workbook("a row number is too large");
      next_column_ = 0;
      in_row_ = true;
    } else {
      in_data_ |= name == "sheetData";
      if (!in_data_) settings_.start(name, attributes);
    }
  }

  void text(std::string_view text) override { value_.text(text); }

  void end(std::string_view name) override {
    if (in_cell_) {
      value_.end(name);
      if (name == "c") end_cell();
    } else if (name == "row" && std::exchange(in_row_, false)) {
      row_.end = out_.position();
      rows_.push_back(std::exchange(row_, {}));
    } else {
      in_data_ &= name != "sheetData";
    }
  }

  /// Every chunk has the settings above the rows, and the last one also has those below.
  bool commit_chunk() override {
    delivered_settings_ = std::move(settings_);
    return writer_.add_rows(text_, rows_, cell_kinds_, delivered_settings_);
  }

 private:
  enum class Type : std::uint8_t { Number, Shared, Boolean, Date, String };

  /// An inline string replaces a `v` element before it, and hides one after it.
  void start_in_cell(std::string_view name) {
    has_formula_ |= name == "f";
    has_value_ |= name == "v" || name == "is";
    if (name == "is") {
      has_inline_string_ = true;
      type_ = Type::String;
      value_.clear();
    }
    if (name != "v" || !has_inline_string_) value_.start(name);
  }

  bool is_uncalculated(std::string_view raw) const {
    if (!has_formula_) return false;
    if (type_ != Type::Number) return !has_value_;
    return raw.empty() || (needs_calculation_ && raw.find_first_not_of("0.") == raw.npos);
  }

  void start_cell(const char** attributes) {
    std::size_t column = next_column_;
    type_ = Type::Number;
    style_ = 0;
    for (; *attributes != nullptr; attributes += 2) {
      const char name = attributes[0][1] == '\0' ? attributes[0][0] : '\0';
      const char* value = attributes[1];
      if (name == 'r') column = parse_column_reference(value);
      if (name == 's') style_ = parse_unsigned(value, 0);
      if (name == 't') type_ = parse_cell_type(value);
    }
    if (column < next_column_ || column >= kMaxSheetColumns) throw_invalid_workbook("the cells are out of order");
    next_column_ = column + 1;
    value_.clear();
    has_formula_ = has_value_ = has_inline_string_ = false;
    in_cell_ = true;
  }

  /// Errors such as #N/A are strings. A Date cell holds ISO 8601 text.
  static Type parse_cell_type(std::string_view code) {
    return code == "s"                   ? Type::Shared
           : code == "b"                 ? Type::Boolean
           : code == "d"                 ? Type::Date
           : code == "n" || code.empty() ? Type::Number
                                         : Type::String;
  }

  void end_cell() {
    in_cell_ = false;
    const std::string_view raw = value_.get_raw_text();
    if (is_uncalculated(raw)) return row_.uncalculated_columns.push_back(next_column_ - 1);
    if (raw.empty()) return;
    const std::uint64_t before = out_.position();
    for (std::size_t cells = max_value<std::size_t>(row_.columns.end, 1); cells < next_column_; ++cells) out_.put(',');
    const std::uint64_t begin = out_.position();
    ColumnKind kind = type_ == Type::Boolean ? ColumnKind::Boolean
                      : type_ == Type::Date  ? ColumnKind::Date
                                             : ColumnKind::String;
    if (type_ == Type::Number)
      kind = workbook_.get_number_format(style_).write_number(out_, raw, workbook_.uses_1904_epoch());
    if (type_ == Type::Shared) out_.append(workbook_.get_shared_string(parse_unsigned(raw, kCountSaturated)));
    if (type_ == Type::Boolean) write_csv_field(out_, raw == "0" || raw == "false" ? "FALSE" : "TRUE");
    if (type_ == Type::String || type_ == Type::Date) value_.write_field(out_);
    if (out_.position() == begin) return out_.rewind(before);
    row_.columns.add({next_column_ - 1, next_column_});
    cell_kinds_.push_back({static_cast<std::uint16_t>(next_column_ - 1), kind});
    ++row_.cell_count;
    // A few bytes of XML can stand for a long string or thousands of empty cells.
    if (begin > (4 << 20)) package_.require_within_limit(begin), package_.require_memory(begin);
  }

  const Package& package_;
  const Workbook& workbook_;
  bool needs_calculation_;
  SheetWriter& writer_;
  SheetSettings& delivered_settings_;
  SheetSettings settings_;
  Buffer<char> text_;
  Writer out_;
  std::vector<SheetRow> rows_;
  std::vector<CellKind> cell_kinds_;  // of all rows, in order
  SheetRow row_;
  RichText value_;
  std::size_t next_column_ = 0;
  std::size_t style_ = 0;
  Type type_ = Type::Number;
  bool has_formula_ = false;
  bool has_value_ = false;
  bool has_inline_string_ = false;
  bool in_data_ = false;
  bool in_row_ = false;
  bool in_cell_ = false;
};

}  // namespace

bool send_sheet(const Package& package, const Workbook& workbook, const Sheet& sheet, const ConverterRequest& request,
                std::uint32_t file) {
  // The size that a sheet states for itself is often wrong, so the first rows set the width. Merged ranges come after
  // the rows. If a later row is wider, or there are such ranges, the sheet is read once more.
  std::optional<SheetSettings> settings;
  const auto read_settings = [&] { package.read_skipping_element(sheet.part, "sheetData", settings.emplace()); };
  if (!request.unfilled_cells.empty()) read_settings();
  for (ColumnRange columns;; send_frame(Frame::Kind::Restart, file, 0)) {
    const bool needs_calculation = workbook.needs_calculation() || (settings && settings->needs_calculation);
    SheetWriter writer(package, request, file, columns, settings ? settings->merges : std::vector<MergedRange>{},
                       workbook.is_tenon_result());
    SheetSettings found;
    package.read_in_chunks(sheet.part, "sheetData", "row", [&] {
      return std::make_unique<RowChunkReader>(package, workbook, needs_calculation, writer, found);
    });
    columns = writer.get_columns();
    if (!settings) {
      writer.is_truncated() && !workbook.is_tenon_result() ? read_settings() : void(settings = std::move(found));
      if (!settings->merges.empty() || (settings->needs_calculation && !needs_calculation)) continue;
    }
    if (writer.has_wider_row()) continue;
    if (!columns.empty()) writer.send_notes(*settings);
    return !columns.empty();
  }
}

}  // namespace tenon::io
