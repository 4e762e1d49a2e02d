// Chooses the type of a workbook or Parquet column. A type is taken only if it holds every value, so all values are
// inspected. They are first parsed as if the number format and date order were unknown. If one depends on them, they
// are inferred from the values that are evidence, and the column is inspected again. Memory: constant per column.
#pragma once

#include <map>

#include "host/io/formats/csv_splitter.hpp"
#include "host/io/formats/parquet_type.hpp"
#include "host/io/options.hpp"
#include "host/io/write/typed_column.hpp"

namespace tenon::io {

struct TypingOptions {
  Format format = Format::Xlsx;
  std::optional<OutputTypes> types;
  std::optional<RequestedType> request;
  bool is_distributed = false;
};

class ColumnProfiler {
 public:
  ColumnProfiler(const OutputColumnSpec& spec, const TypingOptions& options);

  /// Returns false if the column is complete without a call of add_values.
  bool needs_values() const { return is_workbook_ || has_candidate(); }

  void add_values(const StridedColumn& values);

  /// Call after all values were added. Returns true if they must be added again, under an inferred format.
  bool infer_value_format();

  /// Throws if the type that the user requested cannot hold the values.
  TypedColumn finish() const;

 private:
  /// What the values that were added so far allow and need.
  struct Statistics {
    bool can_be_number = false;
    bool can_be_date = false;
    bool can_be_boolean = false;
    bool can_be_time = false;
    bool has_value = false;
    bool is_canonical = true;
    int integer_digits = 0;
    int scale = 0;  // of the numbers, or of the seconds
    bool fits_int64 = true;
    bool fits_double = true;
    bool needs_double = false;
    bool has_time_of_day = false;
    bool has_zone = false;
    bool lacks_zone = false;
    bool fits_nanoseconds = true;
    bool is_duration = false;
    std::string rejected_value;  // the one that removed the last candidate
    ParseStatus rejected_status = ParseStatus::Malformed;
  };

  bool has_candidate() const;
  void add_value(ByteSpan field);
  bool add_number(ByteSpan text);
  bool add_date(ByteSpan text);
  bool add_time(std::string_view text);
  bool is_identifier(const NumberField& number) const;
  bool record_evidence(ParseStatus status, unsigned shape, ByteSpan text);
  std::optional<ParquetType::Attributes> choose_number_type() const;
  std::optional<ParquetType::Attributes> choose_parquet_type() const;
  [[noreturn]] void throw_request_error() const;

  TypedColumn column_;
  ColumnKind source_kind_;
  FormatOptions format_options_;
  bool is_workbook_;
  std::optional<RequestedType> request_;
  Statistics initial_statistics_;
  Statistics statistics_;
  std::map<unsigned, std::string> evidence_;  // the first value of each parse status and shape
  bool needs_format_ = false;
  bool is_format_final_ = false;
  std::string format_code_;
};

}  // namespace tenon::io
