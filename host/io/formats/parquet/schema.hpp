// Converts between ParquetType and the schema objects of the Parquet and Arrow libraries.
#pragma once

#include <parquet/schema.h>

#include <span>

#include "host/io/formats/parquet/parquet.hpp"
#include "host/io/formats/parquet_type.hpp"

namespace arrow {
class KeyValueMetadata;
}

namespace tenon::io {

/// Returns the type of each top-level field. A required field becomes optional, since an outer join adds nulls.
std::vector<ParquetType> describe_fields(const parquet::FileMetaData& metadata, std::span<const ColumnTraits> traits);

parquet::schema::NodePtr make_schema(std::span<const ParquetType> fields);

/// Returns the `ARROW:schema` entry for a file of `fields`, or null if Parquet's own types describe all of them.
std::shared_ptr<const arrow::KeyValueMetadata> make_arrow_metadata(const parquet::SchemaDescriptor& schema,
                                                                   std::span<const ParquetType> fields);

}  // namespace tenon::io
