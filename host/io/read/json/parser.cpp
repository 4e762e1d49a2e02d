#include "host/io/read/json/parser.hpp"

#include <simdjson.h>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/blank_rows.hpp"
#include "host/io/formats/csv_utils.hpp"

namespace tenon::io {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(simdjson::SIMDJSON_PADDING <= kPadding);

constexpr int kMaxJsonDepth = 200;

enum class ValueType : std::uint8_t { Text, Number, Boolean, Null, EmptyObject, Object };

bool is_value(ValueType type) { return type < ValueType::Null; }

/// Classifies a scalar by the first byte of its valid token.
ValueType classify_token(char first) {
  if (first == '"') return ValueType::Text;
  if (first == 't' || first == 'f') return ValueType::Boolean;
  return first == 'n' ? ValueType::Null : ValueType::Number;
}

ColumnKind get_column_kind(ValueType type) {
  switch (type) {
    case ValueType::Number: return ColumnKind::Number;
    case ValueType::Boolean: return ColumnKind::Boolean;
    case ValueType::Null: return ColumnKind::Null;
    default: return ColumnKind::String;
  }
}

[[noreturn]] void throw_invalid_json(std::string_view cause) { throw_error(Message("invalid JSON: {}", cause)); }

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && to_byte(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

/// RFC 8259, section 6. simdjson's own parser would reject integers of more than 64 bits.
bool is_json_number(std::string_view text) {
  const auto skip = [&](char first, char second) {
    const bool is_there = text.starts_with(first) || text.starts_with(second);
    text.remove_prefix(is_there ? 1 : 0);
    return is_there;
  };
  const auto skip_digits = [&] {
    const std::size_t size = text.size();
    while (!text.empty() && is_digit(text[0])) text.remove_prefix(1);
    return text.size() < size;
  };
  skip('-', '-');
  if (!skip('0', '0') && !skip_digits()) return false;
  if (skip('.', '.') && !skip_digits()) return false;
  if (skip('e', 'E') && (skip('+', '-'), !skip_digits())) return false;
  return text.empty();
}

/// Python and JavaScript write the last three, although JSON lacks them.
bool is_json_literal(std::string_view text) {
  return text == "true" || text == "false" || text == "null" || text == "NaN" || text == "Infinity" ||
         text == "-Infinity";
}

/// The text of a string, number or literal. `token` is the value's raw token.
std::string_view read_scalar(ondemand::value& value, std::string_view token) {
  token = trim_end(token);
  if (!token.starts_with('"')) {
    if (!is_json_number(token) && !is_json_literal(token)) throw_invalid_json(quote_value(token) + " is not a value");
    return token;
  }
  if (token.contains('\\')) return value.get_string().value();
  value.get_raw_json_string().value();
  return token.substr(1, token.size() - 2);
}

std::string_view read_key(ondemand::field& field) {
  const char* const begin = field.key().raw();
  const char* end = begin;
  while (*end != '"' && *end != '\\') ++end;
  return *end == '"' ? std::string_view(begin, end) : field.unescaped_key().value();
}

void require_depth(int depth) {
  if (depth > kMaxJsonDepth) throw_invalid_json("values are nested more than 200 levels deep");
}

/// simdjson checks only the values that are visited.
void validate_value(ondemand::value& value, int depth) {
  require_depth(depth);
  const std::string_view token = value.raw_json_token();
  if (token.starts_with('[')) {
    for (ondemand::value element : value.get_array()) validate_value(element, depth + 1);
  } else if (token.starts_with('{')) {
    for (ondemand::field member : value.get_object()) {
      read_key(member);
      validate_value(member.value(), depth + 1);
    }
  } else {
    read_scalar(value, token);
  }
}

/// Calls `visitor.add_value(field, type, text)` for each member of a record, and of its nested objects. The field's
/// index is from `visitor.resolve(name)`; JsonField::kNone ends the walk.
template <class Visitor>
class RecordWalker {
 public:
  RecordWalker(const JsonSchema& schema, Visitor& visitor) : schema_(schema), visitor_(visitor) {}

  /// Returns false if the visitor ended the walk.
  bool walk_record(ondemand::parser& parser, std::string_view record) {
    if (!record.starts_with('{'))
      throw_error(Message("a JSON object is expected here, as each row of the table is one"));
    try {
      document_ = parser.iterate(record.data(), record.size(), record.size() + kPadding);
      if (!walk_object(document_.get_object(), JsonField::kNone, 1)) return false;
      if (document_.current_location().error() == simdjson::SUCCESS)
        throw_invalid_json("there is text after the object");
      return true;
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
      if (error.error() == simdjson::UTF8_ERROR) {
        throw_error(Message("the text is not {}; give its encoding with --encoding", "UTF-8")
                        .with_suggested_option("--encoding"));
      }
      throw_invalid_json(error.what());
    }
  }

 private:
  /// Most records have their members in the schema's order, which saves the hash lookup.
  std::uint32_t find_field(std::uint32_t parent, std::string_view key) {
    const std::span<const JsonField> fields = schema_.get_fields();
    const std::string_view prefix = parent == JsonField::kNone ? std::string_view() : fields[parent].name;
    const std::size_t key_offset = parent == JsonField::kNone ? 0 : prefix.size() + 1;
    if (next_field_ < fields.size()) {
      const std::string_view name = fields[next_field_].name;
      if (name.size() == key_offset + key.size() && name.ends_with(key) &&
          (key_offset == 0 || (name.starts_with(prefix) && name[prefix.size()] == '.'))) {
        return next_field_++;
      }
    }
    name_.assign(prefix).append(key_offset == 0 ? "" : ".").append(key);
    const std::uint32_t field = visitor_.resolve(name_);
    next_field_ = field + 1;
    return field;
  }

  bool walk_object(ondemand::object object, std::uint32_t parent, int depth) {
    require_depth(depth);
    ValueType type = ValueType::EmptyObject;
    for (ondemand::field member : object) {
      type = ValueType::Object;
      const std::uint32_t field = find_field(parent, read_key(member));
      if (field == JsonField::kNone || !walk_value(member.value(), field, depth)) return false;
    }
    return parent == JsonField::kNone || visitor_.add_value(parent, type, "{}");
  }

  bool walk_value(ondemand::value& value, std::uint32_t field, int depth) {
    const std::string_view token = value.raw_json_token();
    if (token.starts_with('{')) return walk_object(value.get_object(), field, depth + 1);
    if (!token.starts_with('[')) {
      const std::string_view text = read_scalar(value, token);
      const ValueType type = classify_token(token[0]);
      return visitor_.add_value(field, type, type == ValueType::Null ? "" : text);
    }
    validate_value(value, depth + 1);
    return visitor_.add_value(field, ValueType::Text, trim_end({token.data(), document_.current_location().value()}));
  }

  const JsonSchema& schema_;
  Visitor& visitor_;
  ondemand::document document_;
  std::uint32_t next_field_ = 0;
  std::string name_;
};

struct FieldCollector {
  JsonSchema& schema;
  std::uint64_t record_offset;

  std::uint32_t resolve(const std::string& name) const {
    const std::uint32_t field = schema.find_field(name);
    return field != JsonField::kNone ? field : schema.add_field(name, record_offset);
  }

  bool add_value(std::uint32_t field, ValueType type, std::string_view /*text*/) const {
    schema.get_fields()[field].has_value |= is_value(type);
    schema.get_fields()[field].has_members |= type == ValueType::Object;
    return true;
  }
};

struct ValueCollector {
  const JsonSchema& schema;
  std::span<std::string_view> values;  // null until the record has set the value
  std::span<ColumnKind> kinds;

  std::uint32_t resolve(const std::string& name) const { return schema.find_field(name); }

  bool add_value(std::uint32_t index, ValueType type, std::string_view text) const {
    const JsonField& field = schema.get_fields()[index];
    if (type == ValueType::Object) return field.has_members;
    if (field.column == JsonField::kNone) return !is_value(type);
    std::string_view& column_value = values[field.column];
    if (column_value.data() != nullptr && column_value != text) {
      throw_error(Message("the JSON object has two different values for the field {}", quote_value(field.name)));
    }
    column_value = text;
    kinds[field.column] = merge_column_kinds(kinds[field.column], get_column_kind(type));
    return true;
  }
};

}  // namespace

struct JsonParser::State {
  ondemand::parser parser;
  std::vector<std::string_view> values;
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}
JsonParser::~JsonParser() = default;

void JsonParser::collect_fields(std::string_view record, std::uint64_t offset, JsonSchema& schema) {
  FieldCollector collector{schema, offset};
  RecordWalker(schema, collector).walk_record(state_->parser, record);
}

bool JsonParser::write_row(std::string_view record, const JsonSchema& schema, std::span<ColumnKind> kinds,
                           Writer& out) {
  state_->values.assign(schema.get_column_count(), {});
  ValueCollector collector{schema, state_->values, kinds};
  if (!RecordWalker(schema, collector).walk_record(state_->parser, record)) return false;
  write_csv_row(out, state_->values);
  return true;
}

}  // namespace tenon::io
