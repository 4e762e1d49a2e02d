// The fields of JSON records, and the columns that they become.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "kernels/core/types.hpp"

namespace tenon::io {

struct JsonField {
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;

  std::string name;                // `a.b` for the member `b` of the object `a`
  std::uint64_t first_offset = 0;  // of its first occurrence, in all files together
  bool has_value = false;          // some record has a string, number, boolean or array here
  bool has_members = false;
  std::uint32_t column = kNone;  // kNone for a field that is only ever an object or null, and has members
};

class JsonSchema {
 public:
  /// The union of `schemas`, with columns numbered in order of first occurrence.
  static JsonSchema merge(std::span<const JsonSchema> schemas);

  /// The index of a field, or JsonField::kNone.
  std::uint32_t find_field(const std::string& name) const;

  /// Returns the new field's index. Throws if there are more fields than a table can have.
  std::uint32_t add_field(const std::string& name, std::uint64_t first_offset);

  std::span<JsonField> get_fields() { return fields_; }
  std::span<const JsonField> get_fields() const { return fields_; }
  std::uint32_t get_column_count() const { return column_count_; }

 private:
  std::vector<JsonField> fields_;
  std::unordered_map<std::string, std::uint32_t> index_by_name_;
  std::uint64_t name_bytes_ = 0;
  std::uint32_t column_count_ = 0;
};

}  // namespace tenon::io
