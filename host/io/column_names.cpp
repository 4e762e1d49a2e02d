#include "host/io/column_names.hpp"

#include <charconv>
#include <numeric>

#include "host/io/filesystem/posix.hpp"
#include "host/io/table.hpp"
#include "kernels/common/unicode_normalizer.hpp"

namespace tenon {
namespace io {

std::string decode_field(const Dialect& dialect, const Field& field) {
  if (!field.has_escapes) return std::string(to_string_view(field.text));
  std::string value;
  for_each_byte(dialect, field, [&](char c) { value += c; });
  return value;
}

std::string normalize_column_name(std::string_view name) {
  Field field{get_key_text({}, {make_span(name)})};
  std::string normalized(to_string_view(field.text));
  bool ascii = true;
  for (char& c : normalized) {
    ascii = ascii && to_byte(c) < 0x80;
    c = to_ascii_lower(c);
  }
  if (ascii) return normalized;
  KeyColumnSpec part;
  part.ignore_case = true;
  UnicodeNormalizer normalizer;
  normalizer.normalize_key(part, {}, field);
  return std::string(to_string_view(field.text));
}

std::optional<std::uint32_t> parse_column_position(std::string_view column) {
  std::uint32_t position = 0;
  const auto [end, error_code] = std::from_chars(column.begin(), column.end(), position);
  return error_code == std::errc{} && end == column.end() ? std::optional(position - 1) : std::nullopt;
}

std::string format_name_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMaxListedNames = 60;
  std::string text;
  for (std::size_t i = 0; i < min_value(names.size(), kMaxListedNames); ++i)
    text += (i == 0 ? "" : ", ") + quote_value(names[i]);
  return names.size() > kMaxListedNames ? text + ", ..." : text;
}

namespace {

/// Returns the index of the one element of `names` that equals `name`. Fills `sorted_indexes` if it is empty.
/// `column` and `path` are for the error about an ambiguous name.
std::optional<std::uint32_t> find_unique_name(const std::vector<std::string>& names,
                                              std::vector<std::uint32_t>& sorted_indexes, const std::string& name,
                                              const std::string& column, const std::string& path) {
  const auto get_name = [&](std::uint32_t index) -> const std::string& { return names[index]; };
  if (sorted_indexes.empty()) {
    std::vector<std::uint32_t> indexes(names.size());
    std::ranges::iota(indexes, 0);
    std::ranges::stable_sort(indexes, {}, get_name);
    sorted_indexes = std::move(indexes);
  }
  const auto matches = std::ranges::equal_range(sorted_indexes, name, {}, get_name);
  if (matches.size() > 1) {
    throw_usage_error(Message("the name {} is ambiguous, as columns {} and {} both have it; give the column's position",
                              quote_value(column), matches[0] + 1, matches[1] + 1)
                          .with_location(path));
  }
  return matches.empty() ? std::nullopt : std::optional(matches[0]);
}

}  // namespace

std::optional<std::uint32_t> ColumnFinder::find_index(bool has_header, const std::string& column,
                                                      const std::string& path) {
  std::optional<std::uint32_t> position = parse_column_position(column);
  if (position && *position >= columns_->size()) position.reset();
  if (position && !has_header) return position;
  if (const auto exact = find_unique_name(*columns_, by_name_, column, column, path)) return exact;
  if (position) return position;
  while (normalized_names_.size() < columns_->size())
    normalized_names_.push_back(normalize_column_name((*columns_)[normalized_names_.size()]));
  return find_unique_name(normalized_names_, by_normalized_name_, normalize_column_name(column), column, path);
}

}  // namespace io

std::optional<std::uint32_t> find_column(const std::vector<std::string>& columns, bool has_header,
                                         const std::string& column, const std::string& path) {
  return io::ColumnFinder(columns).find_index(has_header, column, path);
}

}  // namespace tenon
