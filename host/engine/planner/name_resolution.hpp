// Resolves the column names in --select, --sort, --template and the keys of a multi-way join.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "host/engine/job.hpp"
#include "host/engine/plan/schema.hpp"
#include "host/io/column_names.hpp"

namespace tenon {

/// Resolves names against one schema, which must outlive the resolver and stay unchanged.
class ColumnResolver {
 public:
  /// `inputs` are the names of the job's inputs.
  ColumnResolver(const Schema& schema, std::vector<std::string> inputs) : schema_(schema), inputs_(std::move(inputs)) {}

  /// Resolves a result column name, INPUT.COLUMN or INPUT.*. Throws a usage error that lists the columns if none
  /// matches.
  std::vector<Column> resolve(const std::string& column);

  /// Like `resolve`, but throws a usage error unless exactly one column matches.
  Column resolve_one(const std::string& column);

 private:
  struct NameIndex {
    explicit NameIndex(const std::vector<Column>& columns) : names(get_column_names(columns)) {}

    std::vector<std::string> names;
    io::ColumnFinder finder{names};
  };

  const Column* find_in(const std::vector<Column>& columns, const std::string& column);

  const Schema& schema_;
  std::vector<std::string> inputs_;
  std::unordered_map<const std::vector<Column>*, NameIndex> indexes_;
};

std::vector<Column> select_columns(const Schema& schema, const std::vector<std::string>& inputs,
                                   const std::vector<Selection>& selections);

struct RowTemplate {
  std::vector<std::string> literals;  // one before each column, and one after the last
  std::vector<Selection> columns;
};

RowTemplate parse_template(std::string_view text);

/// Returns the columns that --template or --select names.
std::vector<Selection> get_selections(const Job& job);

/// Generates unique column names. A duplicate gets the suffix `_INPUT`, and then a number if it is still a duplicate.
class UniqueNameGenerator {
 public:
  void reserve(const std::string& name) { taken_.insert(name); }
  std::string make_unique_name(const std::string& name, const std::string& input = "");

 private:
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

/// Aligns schemas by column name: exact matches first, then case-insensitive ones. Duplicate names pair up in order.
class SchemaAligner {
 public:
  void add(const std::string& name);
  std::size_t size() const { return size_; }

  /// Maps each of `names` to the index of an added name, if one matches. Indexes that are already set are kept.
  void align(const std::vector<std::string>& names, std::vector<std::optional<std::uint32_t>>& column_indexes) const;

 private:
  std::array<std::unordered_map<std::string, std::vector<std::uint32_t>>, 2>
      indexes_by_name_;  // by exact and by normalized name
  std::uint32_t size_ = 0;
};

}  // namespace tenon
