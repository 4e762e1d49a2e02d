#include "host/io/formats/parquet_type.hpp"

#include <type_traits>

namespace tenon::io {
namespace {

template <class T>
void append_object(std::string& bytes, const T& object) {
  static_assert(std::has_unique_object_representations_v<T>);
  bytes.append(reinterpret_cast<const char*>(&object), sizeof object);
}

template <class T>
T take_object(std::string_view& bytes) {
  T object{};
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&object), sizeof object));
  return object;
}

ParquetType take_parquet_type(std::string_view& bytes) {
  ParquetType type{take_object<ParquetType::Attributes>(bytes)};
  for (std::string* text : {&type.name, &type.arrow_schema}) {
    const auto size = take_object<std::uint32_t>(bytes);
    bytes.remove_prefix(text->assign(bytes.substr(0, size)).size());
  }
  type.children.resize(take_object<std::uint32_t>(bytes));
  for (ParquetType& child : type.children) child = take_parquet_type(bytes);
  return type;
}

}  // namespace

ParquetType ParquetType::parse(std::string_view bytes) { return take_parquet_type(bytes); }

std::string ParquetType::serialize() const {
  std::string bytes;
  append_object(bytes, attributes);
  for (const std::string* text : {&name, &arrow_schema}) {
    append_object(bytes, static_cast<std::uint32_t>(text->size()));
    bytes += *text;
  }
  append_object(bytes, static_cast<std::uint32_t>(children.size()));
  for (const ParquetType& child : children) bytes += child.serialize();
  return bytes;
}

ColumnKind ParquetType::get_column_kind() const {
  if (attributes.repetition == Repetition::Repeated) return ColumnKind::String;
  switch (attributes.logical) {
    case Logical::Null: return ColumnKind::Null;
    case Logical::Decimal: return ColumnKind::Decimal;
    case Logical::Float16: return ColumnKind::Number;
    case Logical::Date:
    case Logical::Timestamp: return ColumnKind::Date;
    case Logical::Time:
    case Logical::Duration:
    case Logical::Interval: return ColumnKind::Time;
    default: break;
  }
  switch (attributes.physical) {
    case Physical::Boolean: return ColumnKind::Boolean;
    case Physical::Int32:
    case Physical::Int64: return ColumnKind::Integer;
    case Physical::Int96: return ColumnKind::Date;
    case Physical::Float:
    case Physical::Double: return ColumnKind::Number;
    default: return ColumnKind::String;
  }
}

}  // namespace tenon::io
