// What the names of two columns, and of their tables, say about whether one refers to the other.
#pragma once

#include <span>
#include <string>

namespace tenon::inspection {

/// A column name, in lower case and without punctuation. All empty for a table without a header.
struct ColumnName {
  std::string text;
  std::string stem;        // without a short prefix or a key suffix: `cust` for `o_custkey`
  std::string table_stem;  // the table's name without a plural ending
  bool is_key_like = false;
  bool is_measure = false;            // such as `qty` or `unit_price`
  std::string referenced_table_stem;  // of an input that the column is named after

  /// True for `id` or `name`, which most tables have for their own rows.
  bool is_generic() const { return !text.empty() && (stem.empty() || text == "name"); }
};

std::string get_table_stem(std::string_view table_name);

/// `table_stems` has get_table_stem of every input.
ColumnName parse_column_name(std::string_view name, const std::string& table_stem,
                             std::span<const std::string> table_stems);

struct NameAffinity {
  double weight = 1;        // above 1 if the names suggest the same key
  double chance_prior = 1;  // how far to trust a match that the values alone could give by chance
  bool is_related = false;  // the names are evidence by themselves
};

/// `is_child_key` and `is_parent_key` say whether the column can identify the rows of its table.
NameAffinity compare_names(const ColumnName& child, bool is_child_key, const ColumnName& parent, bool is_parent_key);

}  // namespace tenon::inspection
