// Job options that the kernels depend on.
#pragma once

#include <cstdint>

namespace tenon {

enum class JoinKind : std::uint8_t { Inner, Left, Right, Full, Semi, Anti, Cross, Diff };
enum class DuplicateMatchPolicy : std::uint8_t { All, First, Last, Pair };
enum class DateOrder : std::uint8_t { None, Ymd, Dmy, Mdy };

enum class AggregateKind : std::uint8_t {
  RowCount,
  Sum,
  Mean,
  Min,
  Max,
  First,
  Last,
  List,
  ListDistinct,
  CountDistinct,
};

}  // namespace tenon
