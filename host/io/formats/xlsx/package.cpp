#include "host/io/formats/xlsx/package.hpp"

#include <expat.h>
#include <tbb/parallel_pipeline.h>

#include "host/io/filesystem/posix.hpp"

namespace tenon::io {
namespace {

constexpr std::size_t kXmlChunkBytes = 256 << 10;

std::string_view get_local_name(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) name = *end == ':' ? end + 1 : name;
  return {name, end};
}

/// Part names ignore case, and some Windows programs write them with backslashes.
std::string normalize_part_name(std::string_view name) {
  std::string normal;
  for (const char c : name) normal += c == '\\' ? '/' : to_ascii_lower(c);
  return normal.erase(0, normal.find_first_not_of('/'));
}

/// Expat over an XmlReader. An exception must not pass through expat, so it is kept until expat has returned.
class XmlParser {
 public:
  explicit XmlParser(XmlReader& reader) : reader_(reader), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_start, on_end);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      run_guarded(self, [](XmlParser&) { throw_invalid_workbook("an XML part has a DOCTYPE declaration"); });
    });
  }

  int get_depth() const { return depth_; }

  void feed(std::string_view text, bool last) {
    const bool parsed =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), last ? 1 : 0) == XML_STATUS_OK;
    if (exception_) std::rethrow_exception(exception_);
    if (!parsed) throw_invalid_workbook(XML_ErrorString(XML_GetErrorCode(parser_.get())));
  }

 private:
  template <class Action>
  static void run_guarded(void* self, const Action& action) {
    XmlParser& parser = *static_cast<XmlParser*>(self);
    try {
      if (!parser.exception_) action(parser);
    } catch (...) {
      parser.exception_ = std::current_exception();
      XML_StopParser(parser.parser_.get(), XML_FALSE);
    }
  }

  static void on_start(void* self, const char* name, const char** attributes) {
    run_guarded(self, [&](XmlParser& parser) {
      if (++parser.depth_ > 100) throw_invalid_workbook("XML elements are nested more than 100 levels deep");
      if (parser.skipped_depth_ != 0) return;
      const std::string_view local = get_local_name(name);
      if (local == "extLst" || local == "Choice") parser.skipped_depth_ = parser.depth_;
      if (parser.skipped_depth_ == 0) parser.reader_.start(local, attributes);
    });
  }

  static void on_end(void* self, const char* name) {
    run_guarded(self, [&](XmlParser& parser) {
      if (parser.skipped_depth_ == 0) parser.reader_.end(get_local_name(name));
      if (parser.skipped_depth_ == parser.depth_--) parser.skipped_depth_ = 0;
    });
  }

  static void on_text(void* self, const char* text, int size) {
    run_guarded(self, [&](XmlParser& parser) {
      if (parser.skipped_depth_ == 0) parser.reader_.text({text, static_cast<std::size_t>(size)});
    });
  }

  XmlReader& reader_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr exception_;
  int depth_ = 0;
  int skipped_depth_ = 0;  // of the element that is being skipped; 0 for none
};

/// Where the start tag begins whose name, perhaps after a prefix, is the `size` bytes at `position`. npos if there is
/// none.
std::size_t find_start_tag_at(std::string_view text, std::size_t position, std::size_t size) {
  if (position == 0 || position + size == text.size() ||
      std::string_view(" >\t\r\n").find(text[position + size]) == text.npos)
    return text.npos;
  if (text[position - 1] == ':' && position > 1) position = text.find_last_of("<>/ \"'", position - 2) + 1;
  return position > 0 && text[position - 1] == '<' ? position - 1 : text.npos;
}

std::size_t find_first_start_tag(std::string_view text, std::string_view name) {
  for (std::size_t position = text.find(name); position != text.npos; position = text.find(name, position + 1)) {
    if (const std::size_t tag = find_start_tag_at(text, position, name.size()); tag != text.npos) return tag;
  }
  return text.npos;
}

/// Among those whose name lies after `from`.
std::size_t find_last_start_tag(std::string_view text, std::string_view name, std::size_t from) {
  for (std::size_t position = text.rfind(name); position != text.npos && position > from;
       position = text.rfind(name, position - 1)) {
    if (const std::size_t tag = find_start_tag_at(text, position, name.size()); tag != text.npos) return tag;
  }
  return text.npos;
}

/// A part's text up to the end of its container's start tag, or all of it if it has none.
struct PartPrologue {
  std::string text;
  std::string end_tag;  // of the container, without its `>`
};

/// `rest` receives the bytes that were read after the prologue.
template <class Part>
PartPrologue read_prologue(Part& source, std::string_view container, std::string& rest) {
  do {
    const std::size_t begin = find_first_start_tag(rest, container);
    const std::size_t end = rest.find('>', begin);
    if (end == rest.npos) continue;
    const std::size_t name_end = rest.find(container, begin) + container.size();
    PartPrologue prologue{rest.substr(0, end + 1), "</" + rest.substr(begin + 1, name_end - begin - 1)};
    rest.erase(0, end + 1);
    return prologue;
  } while (source.read(rest));
  return {std::exchange(rest, {}), ""};
}

struct XmlChunk {
  std::string text;
  bool last = false;
  std::unique_ptr<XmlChunkReader> reader;
  std::exception_ptr exception;
  bool ends_between_items = true;
};

/// Each chunk is parsed as if it directly followed the part's prologue.
void parse_chunk(XmlChunk& chunk, const PartPrologue& prologue) {
  XmlParser parser(*chunk.reader);
  parser.feed(prologue.text, false);
  const int depth = parser.get_depth();
  parser.feed(chunk.text, chunk.last);
  if (chunk.last) return;
  // If the chunk ends inside a comment or another element, this end tag is ignored or mismatched.
  try {
    parser.feed(prologue.end_tag + '>', false);
    chunk.ends_between_items = parser.get_depth() == depth - 1;
  } catch (const Error&) {
    chunk.ends_between_items = false;
  }
}

[[noreturn]] void throw_open_error(const ConverterInput& file, int code) {
  std::string signature(4, '\0');
  file.read(0, signature);
  if (signature == "\xD0\xCF\x11\xE0") {
    throw_error(
        Message("the workbook is protected by a password, or is an old .xls file; save it as .xlsx with no password"));
  }
  if (!signature.starts_with("PK"))
    throw_error(Message("the file is not an .xlsx workbook; if it is a text file, change its extension"));
  throw_invalid_workbook(code == ZIP_ER_NOZIP ? "the ZIP archive is truncated"
                                              : "the ZIP central directory cannot be read");
}

}  // namespace

std::string_view get_attribute(const char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (get_local_name(attributes[0]) == name) return attributes[1];
  }
  return {};
}

void throw_invalid_workbook(std::string_view cause) { throw_error(Message("invalid workbook: {}", cause)); }

class Package::Part {
 public:
  Part(const Package& package, const std::string& name) : package_(package), file_(nullptr, zip_fclose) {
    const auto entry = package.entry_indexes_.find(normalize_part_name(name));
    if (entry == package.entry_indexes_.end()) throw_invalid_workbook(name + " is missing");
    file_.reset(zip_fopen_index(package.zip_.get(), entry->second, 0));
    if (!file_) throw_invalid_workbook(name + ": " + zip_strerror(package.zip_.get()));
  }

  /// Appends more of the part to `text`. Returns false at its end.
  bool read(std::string& text) {
    const std::size_t before = text.size();
    package_.require_memory(4 * before);
    text.resize(before + max_value(kXmlChunkBytes, before / 2));
    const zip_int64_t size = zip_fread(file_.get(), text.data() + before, text.size() - before);
    if (size < 0) throw_invalid_workbook(zip_file_strerror(file_.get()));
    text.resize(before + size);
    package_.require_within_limit(total_ += size);
    return size > 0;
  }

  std::uint64_t get_total_bytes() const { return total_; }

 private:
  const Package& package_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::uint64_t total_ = 0;
};

Package::Package(ConverterInput file, std::uint64_t memory_limit, std::size_t threads)
    : input_(std::move(file)), zip_(nullptr, zip_discard), memory_limit_(memory_limit), thread_count_(threads) {
  int code = 0;
  zip_.reset(input_.open(code));
  if (!zip_) throw_open_error(input_.get_file(), code);
  max_bytes_ = max_value<std::uint64_t>(256 << 20, 100 * input_.get_file().size());
  for (zip_int64_t index = zip_get_num_entries(zip_.get(), 0); index-- > 0;) {
    if (const char* name = zip_get_name(zip_.get(), index, 0)) entry_indexes_[normalize_part_name(name)] = index;
  }
}

bool Package::has_part(const std::string& part) const { return entry_indexes_.contains(normalize_part_name(part)); }

void Package::require_within_limit(std::uint64_t bytes) const {
  if (bytes <= max_bytes_) return;
  throw_error(Message(
      "the decompressed workbook exceeds the limit of {}, which is 100 times the file size and at least 256 MiB",
      format_byte_size(max_bytes_)));
}

void Package::require_memory(std::uint64_t bytes) const {
  if (bytes <= min_value<std::uint64_t>(max_value<std::uint64_t>(memory_limit_ / 2, 32 << 20), std::uint64_t{4} << 30))
    return;
  throw_error(Message("the workbook's strings need more than half the memory limit, or 4 GiB; raise --memory-limit")
                  .with_suggested_option("--memory-limit"));
}

void Package::read(const std::string& part, XmlReader& reader) const {
  Part source(*this, part);
  XmlParser parser(reader);
  for (std::string text; source.read(text); text.clear()) {
    require_memory(source.get_total_bytes());
    parser.feed(text, false);
  }
  parser.feed("", true);
}

void Package::read_skipping_element(const std::string& part, std::string_view container, XmlReader& reader) const {
  Part source(*this, part);
  std::string rest;
  const PartPrologue prologue = read_prologue(source, container, rest);
  const std::string& end_tag = prologue.end_tag;
  if (!prologue.text.ends_with("/>")) {
    const std::boyer_moore_horspool_searcher searcher(end_tag.begin(), end_tag.end());
    for (bool has_more = true; has_more && std::search(rest.begin(), rest.end(), searcher) == rest.end();
         has_more = source.read(rest))
      rest.erase(0, rest.size() - min_value(rest.size(), end_tag.size()));
    rest.erase(0, rest.find(end_tag));
  }
  XmlParser parser(reader);
  parser.feed(prologue.text, false);
  do {
    parser.feed(rest, false);
    rest.clear();
  } while (source.read(rest));
  parser.feed("", true);
}

void Package::read_in_chunks(const std::string& part, std::string_view container, std::string_view item,
                             const std::function<std::unique_ptr<XmlChunkReader>()>& make_reader) const {
  Part source(*this, part);
  std::string rest;
  const PartPrologue prologue = read_prologue(source, container, rest);

  bool ended = false;
  std::atomic<bool> needs_more_chunks = true;
  using Token = std::shared_ptr<XmlChunk>;
  const auto read_chunk = [&](tbb::flow_control& flow) -> Token {
    if (ended || !needs_more_chunks) return flow.stop(), nullptr;
    std::size_t size = 0;
    while (!ended && (size == 0 || size == std::string::npos)) {
      const std::size_t before = rest.size();
      ended = !source.read(rest);
      size = ended ? rest.size() : find_last_start_tag(rest, item, before);
    }
    auto chunk = std::make_shared<XmlChunk>(XmlChunk{std::exchange(rest, rest.substr(size)), ended, make_reader()});
    chunk->text.resize(size);
    return chunk;
  };
  const auto parse = [&](Token chunk) {
    try {
      parse_chunk(*chunk, prologue);
    } catch (...) {
      chunk->exception = std::current_exception();
    }
    return chunk;
  };
  // A chunk that was split at a false boundary is joined to its successors, and parsed again each time its size
  // doubles.
  std::string joined_text;
  std::size_t retry_size = 0;
  const auto commit_chunk = [&](const Token& chunk) {
    if (!needs_more_chunks) return;
    if (!joined_text.empty()) {
      joined_text += chunk->text;
      require_memory(2 * joined_text.size());
      if (!chunk->last && joined_text.size() < retry_size) return;
      *chunk = XmlChunk{std::exchange(joined_text, {}), chunk->last, make_reader()};
      parse(chunk);
    }
    if (chunk->exception) std::rethrow_exception(chunk->exception);
    if (chunk->ends_between_items) return void(needs_more_chunks = chunk->reader->commit_chunk());
    joined_text = std::move(chunk->text);
    retry_size = 2 * joined_text.size();
  };
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(2 * thread_count_,
                         tbb::make_filter<void, Token>(tbb::filter_mode::serial_in_order, read_chunk) &
                             tbb::make_filter<Token, Token>(tbb::filter_mode::parallel, parse) &
                             tbb::make_filter<Token, void>(tbb::filter_mode::serial_in_order, commit_chunk),
                         context);
}

}  // namespace tenon::io
