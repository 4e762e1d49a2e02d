// The ZIP container of a workbook and the XML parts in it.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "host/io/formats/xlsx/zip_input.hpp"

namespace tenon::io {

/// Names come without their prefix, as writers bind the same namespace to any or none. A reader is not shown `extLst`
/// elements, nor the `Choice` branches of `AlternateContent`, which need extensions; it sees the `Fallback`.
class XmlReader {
 public:
  virtual ~XmlReader() = default;
  virtual void start(std::string_view name, const char** attributes) = 0;
  virtual void end(std::string_view /*name*/) {}
  virtual void text(std::string_view /*text*/) {}
};

/// Returns an empty view if the attribute is absent.
std::string_view get_attribute(const char** attributes, std::string_view name);

[[noreturn]] void throw_invalid_workbook(std::string_view cause);

/// Parses one chunk of a large part on any thread. commit_chunk is then called in chunk order.
class XmlChunkReader : public XmlReader {
 public:
  /// Publishes the chunk's results. Returns false to stop reading.
  virtual bool commit_chunk() = 0;
};

class Package {
 public:
  Package(ConverterInput file, std::uint64_t memory_limit, std::size_t threads);

  bool has_part(const std::string& part) const;

  void read(const std::string& part, XmlReader& reader) const;

  /// Splits a large part into chunks of whole `item` elements, the children of `container`, and parses them in
  /// parallel.
  void read_in_chunks(const std::string& part, std::string_view container, std::string_view item,
                      const std::function<std::unique_ptr<XmlChunkReader>()>& make_reader) const;

  /// Reads a part as if `container` were empty. Its content is decompressed but not parsed.
  void read_skipping_element(const std::string& part, std::string_view container, XmlReader& reader) const;

  /// Throws if `bytes`, the size of a part or of its CSV text, exceeds the expansion limit for this workbook.
  void require_within_limit(std::uint64_t bytes) const;

  /// Throws if `bytes` held at once would exceed the memory budget.
  void require_memory(std::uint64_t bytes) const;

 private:
  class Part;

  ZipInput input_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::map<std::string, zip_uint64_t> entry_indexes_;  // by normalised name
  std::uint64_t max_bytes_ = 0;
  std::uint64_t memory_limit_;
  std::size_t thread_count_;
};

}  // namespace tenon::io
