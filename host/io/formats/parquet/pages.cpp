#include "host/io/formats/parquet/pages.hpp"

#include <arrow/buffer.h>

namespace tenon::io {

using parquet::Encoding;

namespace {

/// Stores at `offset` the number of bytes that follow the size prefix there.
void patch_size_prefix(Buffer<char>& page, std::size_t offset) {
  const auto size = static_cast<std::uint32_t>(page.size() - offset - kSizeBytes);
  memcpy(page.data() + offset, &size, kSizeBytes);
}

/// Converts one byte per value to one bit per value, in place.
void pack_booleans(Buffer<char>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const int earlier_bits = i % 8 == 0 ? 0 : values[i / 8];
    values[i / 8] = static_cast<char>(earlier_bits | values[i] << i % 8);
  }
  values.resize((values.size() + 7) / 8);
}

}  // namespace

parquet::DataPageV1 Pages::get_page(std::size_t leaf) const {
  const PageInfo& info = page_infos[leaf];
  const std::size_t begin = leaf == 0 ? 0 : page_infos[leaf - 1].end;
  return {arrow::Buffer::Wrap(bytes.data() + begin, info.end - begin),
          info.value_count,
          info.is_dictionary_encoded ? Encoding::RLE_DICTIONARY : Encoding::PLAIN,
          Encoding::RLE,
          Encoding::RLE,
          info.uncompressed_size};
}

void PageEncoder::split_fields() {
  splitter_.split_fields();
  if (Dictionary::is_beneficial(encodings_.size()))
    dictionary_indexes_.reset(get_column(0).get_row_count() * encodings_.size());
}

void PageEncoder::choose_encoding(std::size_t index, ColumnChunk& chunk) {
  const StridedColumn values = get_column(index);
  if (!chunk.compression_mode && columns_[index].supports_dictionary() &&
      Dictionary::is_beneficial(encodings_.size())) {
    if (!chunk.dictionary) chunk.dictionary = std::make_unique<Dictionary>(encodings_.size());
    if (const auto present =
            chunk.dictionary->encode_column(values, &dictionary_indexes_[index * values.get_row_count()])) {
      const std::uint8_t bits = std::bit_width(max_value<std::size_t>(chunk.dictionary->size(), 2) - 1);
      encodings_[index] = {static_cast<std::uint32_t>(*present), bits,
                           bits < 8 ? CompressionMode::Matches : CompressionMode::HuffmanOnly};
      chunk.is_dictionary_encoded = true;
      return;
    }
  }
  if (!chunk.compression_mode) chunk.compression_mode = choose_compression_mode(index);
  encodings_[index] = {0, 0, *chunk.compression_mode};
}

/// A page smaller than the sample size is compressed with matches, without a trial.
CompressionMode PageEncoder::choose_compression_mode(std::size_t index) {
  if (!columns_[index].supports_dictionary()) return CompressionMode::Matches;
  const StridedColumn column = get_column(index);
  constexpr std::size_t kSampleBytes = 6 << 10;
  body_.reset(0);
  for (std::size_t row = 0; row < column.get_row_count() && body_.size() < kSampleBytes; row += 16)
    encode_plain_values(index, column.get_slice(row, 16));
  return body_.size() < kSampleBytes ? CompressionMode::Matches : compressor_.choose_mode(body_);
}

/// Appends the non-null `values` of a flat column to `body_`, and returns their count.
std::size_t PageEncoder::encode_plain_values(std::size_t index, const StridedColumn& values) {
  const LeafEncoder& leaf = columns_[index].leaves[0];
  if (leaf.is_verbatim) return put_plain(body_, values);
  Writer out(body_);
  std::size_t count = 0;
  values.for_each_value([&](ByteSpan value) {
    if (value.empty()) return;
    leaf.put_value(out, to_string_view(value));
    ++count;
  });
  out.finish();
  return count;
}

void PageEncoder::encode_pages(Pages& pages) {
  pages.row_count = static_cast<std::int32_t>(get_column(0).get_row_count());
  pages.bytes.reset(0);
  pages.page_infos.clear();
  for (std::size_t index = 0; index < encodings_.size() && pages.row_count > 0; ++index)
    is_nested(*columns_[index].node) ? encode_nested_pages(index, pages) : encode_flat_page(index, pages);
}

void PageEncoder::encode_flat_page(std::size_t index, Pages& pages) {
  const PageEncoding& encoding = encodings_[index];
  const StridedColumn column = get_column(index);
  const std::size_t row_count = column.get_row_count();
  body_.reset(0);
  if (encoding.bits != 0) {
    body_.push_back(static_cast<char>(encoding.bits));
    put_rle_hybrid(body_, {&dictionary_indexes_[index * row_count], encoding.present}, encoding.bits);
  }
  const std::size_t present = encoding.bits != 0 ? encoding.present : encode_plain_values(index, column);
  if (present == row_count) {
    page_.reset(kSizeBytes);
    put_rle_run(page_, present, 1, 1);
    patch_size_prefix(page_, 0);
  } else {
    levels_.reset(row_count);
    std::uint16_t* level = levels_.data();
    column.for_each_value([&](ByteSpan value) { *level++ = value.empty() ? 0 : 1; });
    page_.reset(0);
    put_levels(levels_, 1);
  }
  add_page(body_, columns_[index].leaves[0], row_count, encoding, pages);
}

void PageEncoder::encode_nested_pages(std::size_t index, Pages& pages) {
  const ColumnEncoder& column = columns_[index];
  shred_values(column, get_column(index), leaf_values_);
  for (std::size_t i = 0; i < column.leaves.size(); ++i) {
    LeafValues& values = leaf_values_[i];
    page_.reset(0);
    put_levels(values.repetition_levels, column.leaves[i].max_repetition_level);
    put_levels(values.definition_levels, column.leaves[i].max_definition_level);
    add_page(values.bytes, column.leaves[i], values.definition_levels.size(), encodings_[index], pages);
  }
}

/// Appends length-prefixed `levels` to the page. Nothing is stored if `max_level` is 0.
void PageEncoder::put_levels(std::span<const std::uint16_t> levels, int max_level) {
  if (max_level == 0) return;
  const std::size_t offset = page_.size();
  page_.resize(offset + kSizeBytes);
  put_rle_hybrid(page_, levels, std::bit_width(static_cast<unsigned>(max_level)));
  patch_size_prefix(page_, offset);
}

/// Completes the page, which has its levels, with the encoded `values`, and compresses it into `pages`.
void PageEncoder::add_page(Buffer<char>& values, const LeafEncoder& leaf, std::size_t value_count,
                           const PageEncoding& encoding, Pages& pages) {
  if (leaf.is_boolean) pack_booleans(values);
  page_.resize(page_.size() + values.size());
  std::ranges::copy(values, page_.end() - values.size());
  compressor_.compress_page(page_, encoding.compression_mode, pages.bytes);
  pages.page_infos.push_back({static_cast<std::uint32_t>(pages.bytes.size()), static_cast<std::uint32_t>(page_.size()),
                              static_cast<std::int32_t>(value_count), encoding.bits != 0});
}

}  // namespace tenon::io
