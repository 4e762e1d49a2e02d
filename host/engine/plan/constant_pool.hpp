// Host storage for the constants that kernel specs reference.
#pragma once

#include "host/engine/plan/stage_plan.hpp"
#include "kernels/backend.hpp"

namespace tenon {

/// The string constants of a spec, referenced by offset and length.
class StringPool {
 public:
  OffsetRange add(std::string_view text) {
    const OffsetRange slice{static_cast<std::uint32_t>(bytes_.size()), static_cast<std::uint32_t>(text.size())};
    bytes_.resize(bytes_.size() + text.size());
    std::copy(text.begin(), text.end(), bytes_.data() + slice.begin);
    return slice;
  }

  ParseOptions add(const ValueFormat& value_format) {
    std::string list;
    for (const std::string& null : value_format.nulls) {
      const ByteSpan text = trim_whitespace(make_span(null));
      const auto size = static_cast<std::uint32_t>(text.size);
      list.append(reinterpret_cast<const char*>(&size), sizeof size).append(to_string_view(text));
    }
    ParseOptions options = value_format.options;
    options.nulls = add(list);
    return options;
  }

  ByteSpan text() {
    bytes_.reserve(bytes_.size());
    return make_span(bytes_);
  }

 private:
  Buffer<char> bytes_;
};

/// A copy of a string followed by the kPadding bytes that functions in kernels/core may read.
class PaddedString {
 public:
  explicit PaddedString(std::string_view text) : bytes_(text), size_(text.size()) { bytes_.resize(size_ + kPadding); }
  ByteSpan text() const { return {bytes_.data(), size_}; }

 private:
  std::string bytes_;
  std::size_t size_;
};

/// Returns an aliasing pointer to the spec in `holder`, which keeps the holder's arrays alive.
template <class Holder>
auto alias_spec(const std::shared_ptr<Holder>& holder) {
  return ConstPtr<decltype(holder->plan)>(holder, &holder->plan);
}

}  // namespace tenon
