#include "kernels/cuda/tile_masks.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct Tiles {
  Dialect dialect;
  ByteSpan text;
  Span<const StateMap> maps;  // after the scan; empty if the dialect never leaves CsvState::Outside

  /// Calls `callback` with each offset at which the state can change. After two ordinary bytes it is Outside or Inside,
  /// and stays so.
  template <class Use>
  TENON_INLINE void for_each_transition(std::uint64_t index, Use callback) const {
    const TextTile tile(text, index);
    const std::uint64_t special_bytes = tile.make_mask([&](std::uint64_t word) {
      return match_bytes(word, '\n') | match_bytes(word, '\r') | match_bytes(word, dialect.quote) |
             match_bytes(word, dialect.escape);
    });
    std::uint64_t transitions = (special_bytes | special_bytes << 1 | special_bytes << 2 | 3) & tile.get_valid_mask();
    for (; transitions != 0; transitions &= transitions - 1)
      callback(index * kTileBytes + find_lowest_bit(transitions));
  }

  TENON_INLINE CsvState get_state_before(std::uint64_t tile) const {
    return tile == 0 || maps.empty() ? CsvState::Outside : maps[tile - 1](CsvState::Outside);
  }

  /// Calls `callback` with the last byte's offset of each line end, and whether it ends a row.
  template <class Use>
  TENON_INLINE void for_each_line_end(std::uint64_t tile, Use callback) const {
    CsvState state = get_state_before(tile);
    for_each_transition(tile, [&](std::uint64_t at) {
      if (is_line_end(text, at)) callback(static_cast<std::uint32_t>(at), is_outside_quotes(state));
      state = advance_state(dialect, state, text, at);
    });
  }

  /// Calls `callback` with the index and the end of each row that ends in the tile.
  template <class Use>
  TENON_INLINE void for_each_row_end(std::uint64_t tile, const std::uint64_t* counts, Use callback) const {
    std::uint32_t row = get_high_half(get_start_offset(counts, tile));
    std::uint32_t lines = get_low_half(get_start_offset(counts, tile));
    for_each_line_end(tile, [&](std::uint32_t at, bool ends_row) {
      ++lines;
      if (ends_row) callback(row++, RowEnd{at, lines});
    });
  }
};

struct ComputeStateMaps {
  Tiles tiles;
  StateMap* maps;

  TENON_HOST_DEVICE void operator()(std::uint64_t tile) const {
    StateMap map{0x543210};
    static_assert(kCsvStateCount == 6);
    tiles.for_each_transition(tile, [&](std::uint64_t at) {
      std::uint32_t bits = 0;
      for (std::uint32_t state = 0; state < kCsvStateCount; ++state) {
        bits |=
            static_cast<std::uint32_t>(advance_state(tiles.dialect, map(static_cast<CsvState>(state)), tiles.text, at))
            << (4 * state);
      }
      map.bits = bits;
    });
    maps[tile] = map;
  }
};

struct CountRows {
  Tiles tiles;
  std::uint64_t* counts;

  TENON_HOST_DEVICE void operator()(std::uint64_t tile) const {
    std::uint64_t count = 0;
    tiles.for_each_line_end(tile,
                            [&](std::uint32_t /*at*/, bool ends_row) { count += pack_halves(ends_row ? 1 : 0, 1); });
    counts[tile] = count;
  }
};

/// A single thread finds the end of the last complete row.
struct FindLastRow {
  Tiles tiles;
  Span<const std::uint64_t> counts;
  bool last;
  ParseResult* result;

  TENON_HOST_DEVICE void operator()(std::uint64_t /*item*/) const {
    const std::uint64_t total = counts[counts.size - 1];
    ParseResult complete_rows{get_high_half(total), 0, 0};
    if (complete_rows.rows != 0) {
      const std::uint64_t tile = find_upper_bound(counts, pack_halves(complete_rows.rows, 0) - 1);
      tiles.for_each_row_end(tile, counts.data, [&](std::uint32_t row, RowEnd end) {
        complete_rows = {row + 1, end.last + 1, end.lines};
      });
    }
    const auto size = static_cast<std::uint32_t>(tiles.text.size);
    const bool tail = last && complete_rows.consumed < size && !is_inside_quotes(tiles.get_state_before(counts.size));
    *result = tail ? ParseResult{complete_rows.rows + 1, size, get_low_half(total)} : complete_rows;
  }
};

struct LocateRows {
  Tiles tiles;
  Span<const std::uint64_t> counts;
  Span<RowEnd> ends;

  TENON_HOST_DEVICE void operator()(std::uint64_t tile) const {
    tiles.for_each_row_end(tile, counts.data, [&](std::uint32_t row, RowEnd end) { ends[row] = end; });
    if (tile + 1 == counts.size && get_high_half(counts[tile]) < ends.size) {
      ends[ends.size - 1] = {static_cast<std::uint32_t>(tiles.text.size), get_low_half(counts[tile])};
    }
  }
};

}  // namespace

ParseResult GeneralParser::count_rows(const Dialect& dialect, ByteSpan text, bool last) {
  dialect_ = dialect;
  const std::uint64_t tile_count = count_tiles(text);
  maps_.reset(dialect.quote == Dialect::kNone && dialect.escape == Dialect::kNone ? 0 : tile_count);
  counts_.reset(tile_count);
  result_.reset(1);
  const Tiles tiles{dialect, text, maps_.view()};
  launch(*stream_, maps_.size(), ComputeStateMaps{tiles, maps_.data()});
  scan_compose(*stream_, maps_.span());
  launch(*stream_, tile_count, CountRows{tiles, counts_.data()});
  inclusive_scan(*stream_, counts_.span());
  launch(*stream_, 1, FindLastRow{tiles, counts_.view(), last, result_.data()});
  return copy_to_host(*stream_, result_.data());
}

void GeneralParser::locate_rows(ByteSpan text, Span<RowEnd> ends) {
  launch(*stream_, counts_.size(), LocateRows{{dialect_, text, maps_.view()}, counts_.view(), ends});
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
