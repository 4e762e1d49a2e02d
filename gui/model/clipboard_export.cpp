#include "gui/model/clipboard_export.hpp"

#include "gui/common/localization.hpp"
#include "kernels/core/output/escaping.hpp"

namespace tenon::gui {
namespace {

constexpr std::uint64_t kMaxCopiedRows = 1U << 20;  // a spreadsheet's row limit
constexpr std::size_t kMaxCopiedBytes = 64U << 20;

struct ClipboardSink {
  std::string text;

  void put(char c) { text += c; }
  void append(ByteSpan more) { text.append(more.data, more.size); }

  template <class CellOf>
  void add_row(const std::vector<std::size_t>& columns, const CellOf& get_cell) {
    for (const std::size_t& column : columns) {
      if (&column != columns.data()) put('\t');
      write_text(EscapeStyle::Excel, make_span(std::string_view("\t")), make_span(get_cell(column)), *this);
    }
    put('\n');
  }
};

[[noreturn]] void throw_selection_too_large() {
  throw_app_error(Localization::tr("That is too much for the clipboard. Select fewer cells, or export them."));
}

}  // namespace

QString format_clipboard_text(const GridData& grid_data, const CellRange& range, bool with_names,
                              const Control& control) {
  if (range.end - range.first > kMaxCopiedRows) throw_selection_too_large();
  ClipboardSink sink;
  if (with_names)
    sink.add_row(range.columns, [&](std::size_t c) -> std::string_view { return grid_data.columns[c].name; });
  const std::uint64_t step = 8 * grid_data.get_page_size();
  for (std::uint64_t first = range.first; first < range.end; first += step) {
    if (*control.cancel) throw Error(Status::Interrupted, Message("interrupted"));
    for (const ResultRow& row : grid_data.get_rows(first, std::min(step, range.end - first))) {
      sink.add_row(range.columns, [&](std::size_t c) { return row.cells[c] ? *row.cells[c] : std::string_view(); });
    }
    if (sink.text.size() > kMaxCopiedBytes) throw_selection_too_large();
  }
  if (range.end - range.first == 1 && !with_names) sink.text.pop_back();
  return to_qstring(sink.text);
}

}  // namespace tenon::gui
