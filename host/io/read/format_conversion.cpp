#include "host/io/read/format_conversion.hpp"

#include <map>

#include "host/io/filesystem/remote_file_system.hpp"
#include "host/io/formats/ipc/converter_client.hpp"
#include "host/io/read/decoded_text_cache.hpp"
#include "host/io/read/input_stream.hpp"
#include "host/io/read/text_source.hpp"

namespace tenon::io {
namespace {

struct SpooledRange {
  std::shared_ptr<Spool> spool;
  std::uint64_t offset;
  std::uint64_t size;
};

/// A file's text frames, by chunk index.
using RangesByChunk = std::multimap<std::uint64_t, SpooledRange>;

/// Returns the size of a file that must be proxied, or 0 if the converter can open its path.
std::uint64_t get_proxied_size(const TextSource& text, const RemoteFileSystem* remote) {
  const bool has_path = text.source == text.original && text.path != "stdin" && !parse_descriptor_path(text.path) &&
                        !is_remote(text.path, remote);
  return has_path ? 0 : text.source->size();
}

std::vector<std::uint32_t> get_field_indexes(std::string_view is_sent) {
  std::vector<std::uint32_t> cells;
  std::uint32_t next = 0;
  for (const char sent : is_sent) cells.push_back(sent != 0 ? next++ : kUnreadField);
  return cells;
}

void answer_fetch(ConverterProcess& converter, const RandomAccessSource& proxied_source, std::uint64_t offset,
                  std::uint64_t size) {
  Buffer<char> bytes;
  bytes.reset(size);
  proxied_source.read(offset, bytes);
  converter.send_frame(Frame::Kind::Fetch, {bytes.data(), bytes.size()});
}

}  // namespace

std::vector<SheetNotes> convert_to_csv(Format format, const std::vector<TextSource*>& texts, const OpenContext& context,
                                       std::uint64_t head_bytes, const UnfilledCells& unfilled) {
  std::vector<SheetNotes> notes(texts.size());
  for (TextSource* text : texts) text->storage_description = format == Format::Parquet ? "Parquet" : "";
  // With one spool per converter thread, adjacent bytes of a spool are read and released together.
  std::map<std::uint16_t, std::shared_ptr<Spool>> spools;
  std::vector<RangesByChunk> ranges(texts.size());
  std::optional<ConverterProcess> converter;
  const auto receive = [&](const Frame& frame, std::string_view bytes) {
    using Kind = Frame::Kind;
    TextSource& text = *texts.at(frame.file);
    if (frame.kind == Kind::Error || frame.kind == Kind::UsageError) throw_converter_error(frame, bytes, text.path);
    if (frame.kind == Kind::Warning)
      text.warnings.push_back(decode_message(bytes).with_location(text.path, frame.offset));
    if (frame.kind == Kind::Description) text.storage_description = bytes;
    if (frame.kind == Kind::Columns) text.field_index_by_name = get_field_indexes(bytes);
    if (frame.kind == Kind::Type) {
      const auto kind = static_cast<ColumnKind>(frame.offset);
      text.column_types.push_back(
          {kind, std::string(bytes), context.hints.escapes_strings && kind == ColumnKind::String});
    }
    if (frame.kind == Kind::Name) notes[frame.file].other_sheets.emplace_back(bytes);
    if (frame.kind == Kind::Notes) text.sheet_columns = decode_array<SheetColumnNote>(bytes);
    if (frame.kind == Kind::Hidden) {
      notes[frame.file].hidden_rows = frame.offset;
      notes[frame.file].hidden_columns = load<std::uint64_t>(bytes.data());
    }
    if (frame.kind == Kind::Boundary) text.is_truncated = true;
    if (frame.kind == Kind::Restart) ranges[frame.file].clear();
    if (frame.kind == Kind::Fetch)
      answer_fetch(*converter, *text.source, frame.offset, load<std::uint64_t>(bytes.data()));
    if (frame.kind != Kind::Text) return;
    std::shared_ptr<Spool>& spool = spools[frame.thread];
    if (!spool) spool = std::make_shared<Spool>(context.spill_context);
    ranges[frame.file].emplace(frame.offset, SpooledRange{spool, spool->size(), bytes.size()});
    spool->append(bytes);
  };
  converter.emplace(ConverterTask{format, "read", texts[0]->path, context.spill_context->memory_limit, head_bytes,
                                  context.options.sheet},
                    receive, context.cancellation);
  for (const TextSource* text : texts)
    converter->send_frame(Frame::Kind::Name, text->path, get_proxied_size(*text, context.get_remote()));
  if (context.hints.escapes_strings) converter->send_frame(Frame::Kind::EscapeStrings, "");
  if (context.hints.used_columns) {
    for (const std::string& name : *context.hints.used_columns) converter->send_frame(Frame::Kind::Columns, name);
  }
  if (!unfilled.cells.empty())
    converter->send_frame(Frame::Kind::Unfilled, get_array_bytes(unfilled.cells), unfilled.from_offset);
  converter->finish();

  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::shared_ptr<const RandomAccessSource>& original = texts[i]->original;
    if (original && original->has_changed()) throw_file_changed(texts[i]->path);
    const auto converted = std::make_shared<DecodedTextCache>(
        original, original ? make_reload_function(texts[i]->path, context) : nullptr);
    for (const auto& [chunk_index, frame] : ranges[i]) converted->add_segment(frame.spool, frame.offset, frame.size);
    texts[i]->source = converted;
  }
  return notes;
}

}  // namespace tenon::io

std::vector<std::string> tenon::list_sheet_names(const std::string& path) {
  using namespace io;
  std::vector<std::string> names;
  const auto status = get_file_status(path);
  if (!status || !S_ISREG(status->st_mode)) return names;
  try {
    const auto spill_context = std::make_shared<SpillContext>();
    spill_context->memory_limit = get_default_memory_limit();
    const TextSource text = open_unconverted(path, {.spill_context = spill_context}, 0);
    if (text.converted_from != Format::Xlsx) return names;
    std::optional<ConverterProcess> converter;
    const auto receive = [&](const Frame& frame, std::string_view bytes) {
      if (frame.kind == Frame::Kind::Name) names.emplace_back(bytes);
      if (frame.kind == Frame::Kind::Fetch)
        answer_fetch(*converter, *text.source, frame.offset, load<std::uint64_t>(bytes.data()));
    };
    converter.emplace(ConverterTask{Format::Xlsx, "list", path}, receive, CancellationToken{});
    converter->send_frame(Frame::Kind::Name, path, get_proxied_size(text, nullptr));
    converter->finish();
  } catch (const Error&) {
    names.clear();
  }
  return names;
}
