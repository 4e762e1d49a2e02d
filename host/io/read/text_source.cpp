#include "host/io/read/text_source.hpp"

#include "host/io/parallel.hpp"
#include "host/io/read/content.hpp"
#include "host/io/read/decoded_text_cache.hpp"
#include "host/io/read/format_conversion.hpp"
#include "host/io/read/input_stream.hpp"
#include "host/io/read/zip_archive.hpp"

namespace tenon::io {
namespace {

/// The total decoded size of a preview, over all of a table's compressed or converted files.
constexpr std::uint64_t kPreviewBytes = 4 << 20;

/// Returns false if it stopped at a line end soon after `max_bytes`.
bool fill_spool(Spool& spool, InputStream& stream, std::uint64_t max_bytes, CancellationToken cancellation) {
  for (std::string_view block = stream.read_block(); !block.empty(); block = stream.read_block()) {
    cancellation.throw_if_cancelled();
    const std::size_t line_end = spool.size() < max_bytes ? std::string_view::npos : block.find_last_of("\r\n");
    spool.append(block.substr(0, line_end));
    if (line_end != std::string_view::npos) return false;
  }
  return true;
}

/// A stream whose first block can be seen before it is read.
class PeekableStream final : public InputStream {
 public:
  explicit PeekableStream(std::unique_ptr<InputStream> stream)
      : stream_(std::move(stream)), first_(stream_->read_block()) {}

  std::string_view get_first_block() const { return first_; }
  std::string_view read_block() override { return first_.empty() ? stream_->read_block() : std::exchange(first_, {}); }

 private:
  std::unique_ptr<InputStream> stream_;
  std::string_view first_;
};

/// Removes a file's layers from the outside in: zip archive, compression, encoding.
class FileUnwrapper {
 public:
  FileUnwrapper(const std::string& path, const OpenContext& context)
      : path_(path), context_(context), content_(open_raw_file(path, context.cancellation, context.get_remote())) {
    text_.path = text_.name = path == "-" ? "stdin" : path;
    text_.original = content_.source;
    read_head();
  }

  TextSource unwrap(std::uint64_t head_bytes) && {
    // A damaged archive under a workbook's name is reported as a damaged workbook.
    if (has_zip_signature(head_) && get_format_by_extension(text_.name) != Format::Xlsx) unzip();
    decompress();
    if (has_zip_signature(head_)) return finish_binary(Format::Xlsx);
    if (has_parquet_signature(head_)) return finish_binary(Format::Parquet);
    const Format named_format = get_format_by_extension(text_.name);
    if (named_format == Format::Csv) decode();
    reject_non_table_content(head_, text_.name, text_.path);
    if (named_format != Format::Csv) return finish_binary(named_format);
    if (is_json(head_, text_.name, context_.options)) text_.converted_from = Format::Jsonl;
    text_.source = content_.source ? content_.source : spool_text(head_bytes);
    return std::move(text_);
  }

 private:
  void read_head() {
    if (content_.source) {
      head_.resize(min_value<std::uint64_t>(kContentHeadBytes, content_.source->size()));
      return content_.source->read(0, head_);
    }
    auto peeked = std::make_unique<PeekableStream>(std::move(content_.stream));
    head_ = peeked->get_first_block().substr(0, kContentHeadBytes);
    content_.stream = std::move(peeked);
  }

  std::unique_ptr<InputStream> take_stream() {
    return content_.source ? make_input_stream(content_.source) : std::move(content_.stream);
  }

  void replace_content(std::unique_ptr<InputStream> stream, std::string_view removed_layer) {
    text_.storage_description =
        std::string(removed_layer) + (text_.storage_description.empty() ? "" : ", ") + text_.storage_description;
    content_ = {nullptr, std::move(stream)};
    read_head();
  }

  /// For formats that keep their directory at the end.
  const std::shared_ptr<const RandomAccessSource>& make_seekable() {
    if (content_.source) return content_.source;
    const auto spool = std::make_shared<Spool>(context_.spill_context);
    fill_spool(*spool, *content_.stream, kCountSaturated, context_.cancellation);
    return content_.source = spool;
  }

  void unzip() {
    std::optional<ZipMember> member =
        open_zip_member(make_seekable(), text_.path, context_.spill_context->memory_limit);
    if (!member) return;
    text_.name = member->name;
    replace_content(std::move(member->stream), "zip");
  }

  void decompress() {
    const Compression compression = detect_compression(head_, text_.name);
    if (compression == Compression::None) return;
    replace_content(open_decompressor(take_stream(), compression, text_.path, context_.spill_context->memory_limit),
                    get_compression_name(compression));
  }

  void decode() {
    const std::string encoding = context_.options.encoding.value_or("utf-8");
    if (is_utf8(encoding)) return;
    // A byte-order mark overrides --encoding, which may be meant for the other files.
    if (strip_byte_order_mark(make_span(head_)).size != head_.size())
      return replace_content(take_stream(), "UTF-8 by its byte-order mark");
    replace_content(open_decoder(take_stream(), encoding, text_.path), encoding);
  }

  TextSource finish_binary(Format format) {
    if (head_.empty()) throw_error(Message("the file is empty").with_location(text_.path));
    text_.source = make_seekable();
    text_.converted_from = format;
    return std::move(text_);
  }

  std::shared_ptr<const RandomAccessSource> spool_text(std::uint64_t head_bytes) {
    const auto spool = std::make_shared<Spool>(context_.spill_context);
    text_.is_truncated = !fill_spool(*spool, *content_.stream, head_bytes, context_.cancellation);
    const auto converted = std::make_shared<DecodedTextCache>(
        text_.original, text_.original ? make_reload_function(path_, context_) : nullptr);
    for (std::uint64_t position = 0; position < spool->size(); position += kStreamBlockBytes)
      converted->add_segment(spool, position, min_value<std::uint64_t>(kStreamBlockBytes, spool->size() - position));
    return converted;
  }

  const std::string& path_;
  const OpenContext& context_;
  RawFile content_;   // without the layers removed so far
  std::string head_;  // the first bytes of `content_`
  TextSource text_;
};

}  // namespace

TextSource open_unconverted(const std::string& path, const OpenContext& context, std::uint64_t head_bytes) {
  return FileUnwrapper(path, context).unwrap(head_bytes);
}

ReloadFunction make_reload_function(const std::string& path, const OpenContext& context) {
  if (!context.spill_context->reads_once) return nullptr;
  return [path, context](const RandomAccessSource& original) {
    std::shared_ptr<const RandomAccessSource> text = open_text_sources({path}, context)[0].source;
    if (original.has_changed()) throw_file_changed(path);
    return text;
  };
}

std::vector<TextSource> open_text_sources(const std::vector<std::string>& paths, const OpenContext& context) {
  const std::uint64_t head_bytes =
      context.read_scope == ReadScope::Preview ? kPreviewBytes / paths.size() + 1 : kCountSaturated;
  std::vector<TextSource> texts(paths.size());
  for_each_index(paths.size(), [&](std::size_t i) { texts[i] = open_unconverted(paths[i], context, head_bytes); });
  for (const Format format : {Format::Xlsx, Format::Parquet, Format::Jsonl}) {
    std::vector<TextSource*> stored;
    for (TextSource& text : texts) {
      if (text.converted_from == format) stored.push_back(&text);
    }
    if (stored.empty()) continue;
    // If other files are mixed in, columns may be matched by position, so none can be pruned.
    OpenContext format_context = context;
    if (stored.size() != texts.size()) format_context.hints.used_columns.reset();
    if (format == Format::Xlsx) convert_workbooks(stored, format_context, head_bytes);
    if (format == Format::Parquet) convert_to_csv(format, stored, format_context, head_bytes);
    if (format == Format::Jsonl) convert_json(stored, format_context, head_bytes);
  }
  return texts;
}

}  // namespace tenon::io
