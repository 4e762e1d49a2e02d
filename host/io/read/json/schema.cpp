#include "host/io/read/json/schema.hpp"

#include <algorithm>

#include "host/io/filesystem/posix.hpp"
#include "host/io/table.hpp"

namespace tenon::io {

JsonSchema JsonSchema::merge(std::span<const JsonSchema> schemas) {
  std::vector<const JsonField*> occurrences;
  for (const JsonSchema& schema : schemas) {
    for (const JsonField& field : schema.fields_) occurrences.push_back(&field);
  }
  std::ranges::stable_sort(occurrences, {}, &JsonField::first_offset);
  JsonSchema merged;
  for (const JsonField* occurrence : occurrences) {
    std::uint32_t index = merged.find_field(occurrence->name);
    if (index == JsonField::kNone) index = merged.add_field(occurrence->name, occurrence->first_offset);
    merged.fields_[index].has_value |= occurrence->has_value;
    merged.fields_[index].has_members |= occurrence->has_members;
  }
  for (JsonField& field : merged.fields_) {
    if (field.has_value || !field.has_members) field.column = merged.column_count_++;
  }
  return merged;
}

std::uint32_t JsonSchema::find_field(const std::string& name) const {
  const auto found = index_by_name_.find(name);
  return found == index_by_name_.end() ? JsonField::kNone : found->second;
}

std::uint32_t JsonSchema::add_field(const std::string& name, std::uint64_t first_offset) {
  constexpr std::uint64_t kMaxNameBytes = 16 << 20;
  name_bytes_ += name.size();
  if (fields_.size() == kMaxColumns || name_bytes_ > kMaxNameBytes) {
    throw_error(Message("the JSON objects have more than 100,000 different fields, or 16 MiB of field names"));
  }
  fields_.push_back({name, first_offset});
  return index_by_name_[name] = static_cast<std::uint32_t>(fields_.size() - 1);
}

}  // namespace tenon::io
