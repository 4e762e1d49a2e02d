#include "kernels/cuda/tile_masks.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

/// The arrays of a chunk's masks. Until LocateRegularRows runs, `text.separators` includes quoted delimiters.
struct MaskArrays {
  static constexpr std::uint64_t kCount = 5;

  TextMasks text;
  std::uint64_t* quoted;  // the bytes from an opening quote up to its closing one, if the tile starts outside quotes
  std::uint64_t* line_ends;

  MaskArrays(std::uint64_t* words, std::uint64_t tile_count)
      : text{words, words + tile_count, words + 2 * tile_count},
        quoted(words + 3 * tile_count),
        line_ends(words + 4 * tile_count) {}
};

/// Bit i of the result is the parity of bits 0 to i.
TENON_INLINE std::uint64_t compute_prefix_parity(std::uint64_t bits) {
  for (std::uint32_t shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

struct ClassifyTiles {
  ByteSpan text;
  int delimiter;
  int quote;  // or Dialect::kNone
  int stored_delimiter;
  MaskArrays masks;
  QuoteSummary* summaries;

  TENON_HOST_DEVICE void operator()(std::uint64_t index) const {
    const TextTile tile(text, index);
    const std::uint64_t begin = index * kTileBytes;
    const std::uint64_t end = begin + kTileBytes;
    const std::uint64_t line_feeds = tile.find_byte('\n');
    const std::uint64_t carriage_returns = tile.find_byte('\r');
    const std::uint64_t delimiters = tile.find_byte(delimiter);
    const std::uint64_t quotes = quote == Dialect::kNone ? 0 : tile.find_byte(quote);
    const std::uint64_t next_is_feed = end < text.size && text[end] == '\n' ? 1 : 0;
    const std::uint64_t line_ends = line_feeds | (carriage_returns & ~(line_feeds >> 1 | next_is_feed << 63));
    const std::uint64_t quoted = compute_prefix_parity(quotes);

    std::uint64_t special = line_feeds | carriage_returns | quotes;
    if (quote != '"') special |= tile.find_byte('"');
    if (stored_delimiter != delimiter) special |= tile.find_byte(stored_delimiter);
    masks.text.separators[index] = delimiters;
    masks.text.special[index] = special;
    masks.text.non_ascii[index] = tile.make_mask([](std::uint64_t word) { return word & 0x80 * kByteBroadcast; });
    masks.quoted[index] = quoted;
    masks.line_ends[index] = line_ends;

    // A regular opening quote follows a boundary, and a regular closing quote precedes one.
    const std::uint64_t boundaries = line_feeds | carriage_returns | delimiters | quotes | ~tile.get_valid_mask();
    const std::uint64_t cannot_open = quotes & ~(boundaries << 1 | (begin == 0 || is_boundary(begin - 1) ? 1 : 0));
    const std::uint64_t cannot_close =
        quotes & ~(boundaries >> 1 | std::uint64_t{end >= text.size || is_boundary(end) ? 1U : 0U} << 63);
    summaries[index] = {count_set_bits(line_ends), count_set_bits(line_ends & ~quoted), quoted >> 63 != 0,
                        ((cannot_open & quoted) | (cannot_close & ~quoted)) != 0,
                        ((cannot_open & ~quoted) | (cannot_close & quoted)) != 0};
  }

  TENON_INLINE bool is_boundary(std::uint64_t at) const {
    const auto byte = static_cast<int>(to_byte(text[at]));
    return is_newline_byte(text[at]) || byte == delimiter || byte == quote;
  }
};

/// The tiles of a chunk after the scan of their summaries.
struct ScannedTiles {
  MaskArrays masks;
  Span<const QuoteSummary> summaries;

  TENON_INLINE QuoteSummary get_summary_before(std::uint64_t tile) const {
    return tile == 0 ? QuoteSummary{} : summaries[tile - 1];
  }

  TENON_INLINE std::uint64_t get_quoted_mask(std::uint64_t tile) const {
    return get_summary_before(tile).ends_inside_quotes() ? ~masks.quoted[tile] : masks.quoted[tile];
  }

  /// Calls `callback` with the index and the end of each row that ends in the tile.
  template <class Use>
  TENON_INLINE void for_each_row_end(std::uint64_t tile, Use callback) const {
    const QuoteSummary before = get_summary_before(tile);
    const std::uint64_t line_ends = masks.line_ends[tile];
    std::uint32_t row = before.get_row_count();
    for (std::uint64_t rest = line_ends & ~get_quoted_mask(tile); rest != 0; rest &= rest - 1) {
      const std::uint32_t bit = find_lowest_bit(rest);
      const std::uint32_t lines = before.get_line_count() + count_set_bits(line_ends & make_low_mask(bit)) + 1;
      callback(row++, RowEnd{static_cast<std::uint32_t>(tile * kTileBytes + bit), lines});
    }
  }
};

/// One thread per tile. The result is stored by the tile in which the last complete row ends, or by the first tile if
/// there is none.
struct FindLastRegularRow {
  ScannedTiles tiles;
  std::uint32_t size;
  bool last;
  RegularParser::CheckedResult* result;

  TENON_HOST_DEVICE void operator()(std::uint64_t tile) const {
    const QuoteSummary total = tiles.summaries[tiles.summaries.size - 1];
    const std::uint32_t row_count = total.get_row_count();
    if (tiles.summaries[tile].get_row_count() != row_count) return;
    if (tile != 0 && tiles.summaries[tile - 1].get_row_count() == row_count) return;
    ParseResult complete_rows{};
    tiles.for_each_row_end(tile,
                           [&](std::uint32_t row, RowEnd end) { complete_rows = {row + 1, end.last + 1, end.lines}; });
    if (last && complete_rows.consumed < size && !total.ends_inside_quotes())
      complete_rows = {row_count + 1, size, total.get_line_count()};
    *result = {complete_rows, !total.is_irregular()};
  }
};

struct LocateRegularRows {
  ScannedTiles tiles;
  std::uint32_t size;
  bool delimiter_is_special;
  Span<RowEnd> ends;

  TENON_HOST_DEVICE void operator()(std::uint64_t tile) const {
    tiles.for_each_row_end(tile, [&](std::uint32_t row, RowEnd end) { ends[row] = end; });
    if (tile + 1 == tiles.summaries.size && tiles.summaries[tile].get_row_count() < ends.size) {
      ends[ends.size - 1] = {size, tiles.summaries[tile].get_line_count()};
    }
    const TextMasks& masks = tiles.masks.text;
    const std::uint64_t quoted_delimiters = masks.separators[tile] & tiles.get_quoted_mask(tile);
    if (quoted_delimiters == 0) return;
    masks.separators[tile] ^= quoted_delimiters;
    if (delimiter_is_special) masks.special[tile] |= quoted_delimiters;
  }
};

bool is_regular_dialect(const Dialect& dialect) {
  const char delimiter = dialect.delimiter_bytes[0];
  return dialect.delimiter_mode == DelimiterMode::Delimiter && dialect.delimiter_size == 1 && !dialect.space_follows &&
         dialect.escape == Dialect::kNone && !dialect.is_quote(delimiter) && !is_newline_byte(delimiter) &&
         !dialect.is_quote('\n') && !dialect.is_quote('\r');
}

}  // namespace

std::optional<ParseResult> RegularParser::count_rows(const ScanSpec& spec, ByteSpan text, bool last) {
  if (!is_regular_dialect(spec.dialect) || text.size > QuoteSummary::kMaxCount) return std::nullopt;
  const std::uint64_t tile_count = count_tiles(text);
  masks_.reset(MaskArrays::kCount * tile_count);
  summaries_.reset(tile_count);
  result_.reset(1);
  const MaskArrays masks(masks_.data(), tile_count);
  const auto delimiter = static_cast<int>(to_byte(spec.dialect.delimiter_bytes[0]));
  const auto stored_delimiter = static_cast<int>(to_byte(spec.stored_delimiter));
  delimiter_is_special_ = delimiter == stored_delimiter || delimiter == '"';
  launch(*stream_, tile_count,
         ClassifyTiles{text, delimiter, spec.dialect.quote, stored_delimiter, masks, summaries_.data()});
  scan_compose(*stream_, summaries_.span());
  launch(*stream_, tile_count,
         FindLastRegularRow{{masks, summaries_.view()}, static_cast<std::uint32_t>(text.size), last, result_.data()});
  const CheckedResult checked = copy_to_host(*stream_, result_.data());
  return checked.is_regular ? std::optional(checked.result) : std::nullopt;
}

TextMasks RegularParser::locate_rows(ByteSpan text, Span<RowEnd> ends) {
  const MaskArrays masks(masks_.data(), summaries_.size());
  launch(*stream_, summaries_.size(),
         LocateRegularRows{
             {masks, summaries_.view()}, static_cast<std::uint32_t>(text.size), delimiter_is_special_, ends});
  return masks.text;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
