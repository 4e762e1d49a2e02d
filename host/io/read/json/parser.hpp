// Parses one JSON record at a time with simdjson, and flattens it to a row.
#pragma once

#include <memory>

#include "host/io/column_type.hpp"
#include "host/io/read/json/schema.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// For one thread. Each `record` must be followed by kPadding readable bytes. Invalid JSON is an Error without a file.
class JsonParser {
 public:
  JsonParser();
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;
  ~JsonParser();

  /// Adds the record's fields to `schema`. `offset` orders the record among all others.
  void collect_fields(std::string_view record, std::uint64_t offset, JsonSchema& schema);

  /// Appends the record as a line of CSV. Returns false, and appends nothing, if `schema` has no column for one of its
  /// values. Merges the kind of each value into `kinds`, which has one element per column.
  bool write_row(std::string_view record, const JsonSchema& schema, std::span<ColumnKind> kinds, Writer& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tenon::io
