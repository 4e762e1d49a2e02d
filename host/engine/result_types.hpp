// The plain data types that a Result accepts and returns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenon {

struct ResultColumn {
  std::string name;
  std::optional<std::size_t> input;  // nullopt for a column that several inputs or none supply
  bool is_key = false;
};

struct RowSource {
  std::size_t input = 0;
  std::string file;
  std::uint64_t line = 0;
};

struct ResultRow {
  std::vector<std::optional<std::string>> cells;  // nullopt where the input had no match
  std::vector<RowSource> origins;                 // for a group, the first row of each input
};

/// A sort order and filters for a result. Columns are indexes into `Result::columns`.
struct ViewSpec {
  struct Sort {
    std::size_t column = 0;
    bool descending = false;
  };
  struct Filter {
    std::optional<std::size_t> column;  // any column when not set
    std::string text;                   // the cell contains it, ignoring ASCII case
  };
  std::vector<Sort> sort;
  std::vector<Filter> filters;
};

}  // namespace tenon
