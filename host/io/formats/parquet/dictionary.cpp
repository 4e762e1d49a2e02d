#include "host/io/formats/parquet/dictionary.hpp"

#include "kernels/common/hash.hpp"

namespace tenon::io {
namespace {

/// Limits for all columns together.
constexpr std::size_t kMaxValueCount = 1 << 18;
constexpr std::size_t kMaxBytes = 8 << 20;

/// An equality test that is branch-free for values of up to 32 bytes.
bool is_same_value(ByteSpan a, ByteSpan b) {
  constexpr std::size_t kShort = 2 * sizeof(ByteVector);
  if (a.size > kShort) return is_equal_key(a, b);
  const auto equal = [&](std::size_t position) {
    return to_bit_mask(load<ByteVector>(a.data + position) == load<ByteVector>(b.data + position));
  };
  const std::uint64_t unequal = ~(equal(0) | equal(sizeof(ByteVector)) << sizeof(ByteVector));
  return ((unequal & ((std::uint64_t{1} << a.size) - 1)) | (a.size ^ b.size)) == 0;
}

constexpr std::size_t kBatch = 64;

/// A slot holds the value's index plus one in these bits, and a hash tag in the others.
constexpr std::uint32_t kIndexMask = 0xFFFF;

std::uint32_t get_hash_tag(std::uint64_t hash) { return hash >> 32 & ~kIndexMask; }

}  // namespace

Dictionary::Dictionary(std::size_t column_count)
    : max_value_count_(min_value<std::size_t>(kMaxValueCount / column_count, kIndexMask)),
      max_bytes_(min_value<std::size_t>(kMaxBytes / column_count, 1 << 20)) {
  starts_.push_back(kSizeBytes);
}

bool Dictionary::is_beneficial(std::size_t column_count) { return kMaxValueCount / column_count >= 64; }

/// Up to three quarters of the values may be new in a row group's first block, and one quarter in a later block.
TENON_CLONED std::optional<std::size_t> Dictionary::encode_column(const StridedColumn& column, std::uint16_t* indexes) {
  const std::size_t before = size();
  const std::size_t max_count =
      min_value(max_value_count_, before + column.get_row_count() * (before == 0 ? 3 : 1) / 4);
  const std::size_t slots = std::bit_ceil(2 * max_count + 1);
  if (slots > slots_.size()) resize_table(slots);
  std::uint16_t* out = indexes;
  for (std::size_t row = 0; row < column.get_row_count(); row += kBatch) {
    // Sorted or joined columns have runs of equal values, of which only the first is looked up.
    const char* texts[kBatch];
    std::size_t sizes[kBatch];
    std::uint64_t firsts = 0;
    std::size_t present = 0;
    std::size_t runs = 0;
    ByteSpan last{column.get_text(), 0};
    column.get_slice(row, kBatch).for_each_value([&](ByteSpan value) {
      if (value.empty()) return;
      const std::uint64_t first = is_same_value(value, std::exchange(last, value)) ? 0 : 1;
      texts[present] = value.data;
      sizes[present] = value.size;
      firsts |= first << present;
      out[present++] = runs += first;
    });
    // The table is in another core's cache, so all slots are prefetched before the first probe.
    std::uint64_t hashes[kBatch];
    for (std::uint64_t left = firsts; left != 0; left &= left - 1) {
      const int i = std::countr_zero(left);
      __builtin_prefetch(&slots_[(hashes[i] = hash_key({texts[i], sizes[i]})) & (slots_.size() - 1)]);
    }
    std::uint16_t found[kBatch + 1];
    for (std::size_t run = 1; firsts != 0; firsts &= firsts - 1) {
      const int i = std::countr_zero(firsts);
      std::uint32_t& slot = find_slot({texts[i], sizes[i]}, hashes[i]);
      if (slot == 0 && insert_value({texts[i], sizes[i]}, max_count)) slot = get_hash_tag(hashes[i]) | size();
      if (slot == 0) return truncate_to(before), std::nullopt;
      found[run++] = slot - 1;
    }
    for (const std::uint16_t* end = out + present; out < end; ++out) *out = found[*out];
  }
  return out - indexes;
}

/// Returns the slot that holds `value`, or the empty slot where it would be inserted.
std::uint32_t& Dictionary::find_slot(ByteSpan value, std::uint64_t hash) {
  for (std::size_t position = hash;; ++position) {
    std::uint32_t& slot = slots_[position & (slots_.size() - 1)];
    const std::uint32_t index = (slot ^ get_hash_tag(hash)) - 1;
    if (index < kIndexMask ? is_same_value(value, (*this)[index]) : slot == 0) return slot;
  }
}

ByteSpan Dictionary::operator[](std::size_t index) const {
  return {&values_[starts_[index]], starts_[index + 1] - starts_[index] - kSizeBytes};
}

void Dictionary::truncate_to(std::size_t count) {
  starts_.resize(count + 1);
  values_.resize(starts_[count] - kSizeBytes);
}

bool Dictionary::insert_value(ByteSpan value, std::size_t max_count) {
  if (size() >= max_count || values_.size() + value.size > max_bytes_) return false;
  Writer out(values_);
  put_plain(out, value);
  out.finish();
  starts_.push_back(values_.size() + kSizeBytes);
  return true;
}

void Dictionary::resize_table(std::size_t slots) {
  slots_.reset(slots);
  std::ranges::fill(slots_, 0);
  for (std::size_t index = 0; index < size(); ++index) {
    const std::uint64_t hash = hash_key((*this)[index]);
    find_slot((*this)[index], hash) = get_hash_tag(hash) | (index + 1);
  }
}

}  // namespace tenon::io
