#include "host/io/formats/parquet/schema.hpp"

#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include "host/io/formats/parquet/nested_layout.hpp"

namespace tenon::io {
namespace {

using parquet::LogicalType;
using Logical = ParquetType::Logical;
using Physical = ParquetType::Physical;

/// The logical types without parameters.
constexpr auto kSimpleLogicalTypes = std::to_array<std::pair<Logical, std::shared_ptr<const LogicalType> (*)()>>({
    {Logical::None, LogicalType::None},
    {Logical::String, LogicalType::String},
    {Logical::Enum, LogicalType::Enum},
    {Logical::Json, LogicalType::JSON},
    {Logical::Uuid, LogicalType::UUID},
    {Logical::Float16, LogicalType::Float16},
    {Logical::Date, LogicalType::Date},
    {Logical::Interval, LogicalType::Interval},
    {Logical::Null, LogicalType::Null},
    {Logical::List, LogicalType::List},
    {Logical::Map, LogicalType::Map},
});

ParquetType::Attributes describe_logical_type(const LogicalType& type) {
  const auto describe_ticks = [](Logical logical, const auto& ticks) -> ParquetType::Attributes {
    const auto scale = static_cast<std::uint8_t>(count_decimals(ticks.time_unit()));
    return {.logical = logical, .scale = scale, .is_utc = ticks.is_adjusted_to_utc()};
  };
  if (type.is_time()) return describe_ticks(Logical::Time, static_cast<const parquet::TimeLogicalType&>(type));
  if (type.is_timestamp())
    return describe_ticks(Logical::Timestamp, static_cast<const parquet::TimestampLogicalType&>(type));
  if (type.is_int()) {
    const auto& integer = static_cast<const parquet::IntLogicalType&>(type);
    return {.logical = Logical::Int,
            .precision = static_cast<std::uint8_t>(integer.bit_width()),
            .is_unsigned = !integer.is_signed()};
  }
  if (type.is_decimal()) {
    const auto& decimal = static_cast<const parquet::DecimalLogicalType&>(type);
    return {.logical = Logical::Decimal,
            .precision = static_cast<std::uint8_t>(std::min(decimal.precision(), 76)),
            .scale = static_cast<std::uint8_t>(decimal.scale())};
  }
  for (const auto& [logical, make_type] : kSimpleLogicalTypes) {
    if (make_type()->type() == type.type()) return {.logical = logical};
  }
  return {};
}

std::shared_ptr<const LogicalType> make_logical_type(const ParquetType::Attributes& type) {
  using Unit = LogicalType::TimeUnit;
  const Unit::unit unit = type.scale == 3 ? Unit::MILLIS : type.scale == 6 ? Unit::MICROS : Unit::NANOS;
  switch (type.logical) {
    case Logical::Time: return LogicalType::Time(type.is_utc, unit);
    case Logical::Timestamp: return LogicalType::Timestamp(type.is_utc, unit);
    case Logical::Duration: return LogicalType::None();
    case Logical::Int: return LogicalType::Int(type.precision, !type.is_unsigned);
    case Logical::Decimal: return LogicalType::Decimal(type.precision, type.scale);
    default:
      return std::ranges::find(kSimpleLogicalTypes, type.logical, [](auto entry) { return entry.first; })->second();
  }
}

/// Removes the traits of the node's leaves from the front of `traits`.
ParquetType describe_node(const parquet::schema::Node& node, std::span<const ColumnTraits>& traits) {
  ParquetType type{describe_logical_type(*node.logical_type()), node.name()};
  ParquetType::Attributes& attributes = type.attributes;
  attributes.repetition = static_cast<ParquetType::Repetition>(node.repetition());
  if (node.is_primitive()) {
    const auto& leaf = static_cast<const parquet::schema::PrimitiveNode&>(node);
    attributes.physical = static_cast<Physical>(leaf.physical_type());
    if (attributes.physical == Physical::FixedByteArray) attributes.length = leaf.type_length();
    if (const std::optional<int> decimals = traits[0].duration_decimals) {
      attributes.logical = Logical::Duration;
      attributes.scale = static_cast<std::uint8_t>(*decimals);
    }
    traits = traits.subspan(1);
    return type;
  }
  attributes.physical = Physical::Group;
  for (int i = 0; i < count_children(node); ++i) type.children.push_back(describe_node(get_child(node, i), traits));
  // Legacy layouts are marked in ways that survive neither the new annotations nor the renaming of a column.
  const GroupLayout layout = get_group_layout(node);
  attributes.logical = layout == GroupLayout::Struct ? Logical::None
                       : layout == GroupLayout::Map  ? Logical::Map
                                                     : Logical::List;
  if (layout == GroupLayout::LegacyList) type.children[0].name = "array";
  return type;
}

parquet::schema::NodePtr make_node(const ParquetType& type) {
  const ParquetType::Attributes& attributes = type.attributes;
  const auto repetition = static_cast<parquet::Repetition::type>(attributes.repetition);
  if (attributes.physical != Physical::Group) {
    return parquet::schema::PrimitiveNode::Make(type.name, repetition, make_logical_type(attributes),
                                                static_cast<parquet::Type::type>(attributes.physical),
                                                attributes.length);
  }
  parquet::schema::NodeVector children(type.children.size());
  std::ranges::transform(type.children, children.begin(), make_node);
  return parquet::schema::GroupNode::Make(
      type.name, repetition, children, attributes.logical == Logical::None ? nullptr : make_logical_type(attributes));
}

/// Returns no fields if Arrow cannot map the schema.
arrow::FieldVector get_arrow_fields(const parquet::SchemaDescriptor& schema,
                                    const std::shared_ptr<const arrow::KeyValueMetadata>& pairs) {
  std::shared_ptr<arrow::Schema> mapped;
  const arrow::Status status =
      parquet::arrow::FromParquetSchema(&schema, parquet::ArrowReaderProperties(), pairs, &mapped);
  return status.ok() ? mapped->fields() : arrow::FieldVector();
}

std::string serialize_arrow_schema(arrow::FieldVector fields) {
  PARQUET_ASSIGN_OR_THROW(const auto buffer, arrow::ipc::SerializeSchema(arrow::Schema(std::move(fields))));
  return buffer->ToString();
}

bool needs_arrow_type(const ParquetType& field) {
  return !field.arrow_schema.empty() || field.attributes.logical == Logical::Duration;
}

std::shared_ptr<arrow::DataType> get_arrow_type(const ParquetType& field) {
  if (field.arrow_schema.empty())
    return arrow::duration(static_cast<arrow::TimeUnit::type>(field.attributes.scale / 3));
  arrow::io::BufferReader reader(arrow::Buffer::FromString(field.arrow_schema));
  arrow::ipc::DictionaryMemo dictionaries;
  PARQUET_ASSIGN_OR_THROW(const auto schema, arrow::ipc::ReadSchema(&reader, &dictionaries));
  return schema->field(0)->type();
}

}  // namespace

std::vector<ParquetType> describe_fields(const parquet::FileMetaData& metadata, std::span<const ColumnTraits> traits) {
  const parquet::SchemaDescriptor& schema = *metadata.schema();
  const auto& pairs = metadata.key_value_metadata();
  const bool has_arrow_schema = pairs != nullptr && pairs->Contains("ARROW:schema");
  const arrow::FieldVector stored = has_arrow_schema ? get_arrow_fields(schema, pairs) : arrow::FieldVector();
  const arrow::FieldVector implied = has_arrow_schema ? get_arrow_fields(schema, nullptr) : arrow::FieldVector();
  std::vector<ParquetType> fields;
  for (int i = 0; i < schema.group_node()->field_count(); ++i) {
    ParquetType& field = fields.emplace_back(describe_node(*schema.group_node()->field(i), traits));
    ParquetType::Attributes& attributes = field.attributes;
    field.name.clear();
    attributes.repetition = std::max(attributes.repetition, ParquetType::Repetition::Optional);
    const bool is_refined = !stored.empty() && !implied.empty() && !stored[i]->type()->Equals(implied[i]->type());
    if (is_refined && attributes.logical != Logical::Duration)
      field.arrow_schema = serialize_arrow_schema({arrow::field("", stored[i]->type())});
  }
  return fields;
}

parquet::schema::NodePtr make_schema(std::span<const ParquetType> fields) {
  parquet::schema::NodeVector nodes(fields.size());
  std::ranges::transform(fields, nodes.begin(), make_node);
  return parquet::schema::GroupNode::Make("schema", parquet::Repetition::REQUIRED, nodes);
}

std::shared_ptr<const arrow::KeyValueMetadata> make_arrow_metadata(const parquet::SchemaDescriptor& schema,
                                                                   std::span<const ParquetType> fields) {
  if (std::ranges::none_of(fields, needs_arrow_type)) return nullptr;
  arrow::FieldVector arrow_fields = get_arrow_fields(schema, nullptr);
  if (arrow_fields.empty()) return nullptr;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (needs_arrow_type(fields[i])) arrow_fields[i] = arrow_fields[i]->WithType(get_arrow_type(fields[i]));
  }
  const std::string encoded = arrow::util::base64_encode(serialize_arrow_schema(std::move(arrow_fields)));
  return arrow::key_value_metadata({"ARROW:schema"}, {encoded});
}

}  // namespace tenon::io
