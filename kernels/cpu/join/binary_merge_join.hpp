// The two-input merge join: counts and gathers the output rows of BinaryKeyGroups, one key group per SIMD lane.
//
// Memory: 8 bytes per kRankStride key groups.
#pragma once

#include "kernels/cpu/join/binary_key_groups.hpp"

namespace tenon::cpu {

/// A key group's output cardinality as a polynomial in its row counts, for a ReduceSpec that uses every row. The
/// coefficients are derived by calling compute_cardinality on small groups.
struct CardinalityCoefficients {
  /// A key group gives `pairs` x left x right + `lefts` x left + `rights` x right rows. Each factor is 0 or 1.
  struct Factors {
    std::uint64_t pairs = 0;
    std::uint64_t lefts = 0;
    std::uint64_t rights = 0;
  };

  static bool is_supported(const ReduceSpec& spec);
  explicit CardinalityCoefficients(ReduceSpec spec);

  bool can_match(const BinaryKeyGroups::Rows& rows) const { return !rows.is_null || match_nulls; }
  const Factors& get_factors(const BinaryKeyGroups::Rows& rows) const {
    return rows.lefts * rows.rights != 0 && can_match(rows) ? shared : alone;
  }

  std::uint64_t count_output_rows(const BinaryKeyGroups::Rows& rows) const {
    const Factors& factors = get_factors(rows);
    if (distinct && can_match(rows)) return 1;
    return rows.lefts * (factors.pairs * rows.rights + factors.lefts) + factors.rights * rows.rights;
  }

  Factors shared;  // for a key that can match and is in both inputs
  Factors alone;
  bool match_nulls;
  bool distinct;        // a key that can match gives one row
  bool counts_matches;  // the rows of a shared key count as matched
  bool joins;           // a shared key gives joined rows
};

inline constexpr std::size_t kRankStride = 128;

/// Counts the output rows. Stores in `ranks` the index of the first output row of every kRankStride-th key group.
PartitionStats count_join_rows(const ReduceSpec& spec, const CardinalityCoefficients& coefficients,
                               const BinaryKeyGroups& groups, Buffer<std::uint64_t>& ranks);

/// The position of an output row: its key group, and its index among that group's output rows.
struct OutputCursor {
  std::size_t group = 0;
  std::uint64_t rank = 0;
};

/// Stores the source rows of `count` output rows, starting at `cursor`, as for_each_source_row would. Advances
/// `cursor`.
void gather_join_rows(const CardinalityCoefficients& coefficients, const BinaryKeyGroups& groups, OutputCursor& cursor,
                      EncodedRow* lefts, EncodedRow* rights, std::uint64_t count);

}  // namespace tenon::cpu
