// Describes one column of an output row. A plan holds several for each of up to 100,000 columns per input, so the
// common case, one field of one stage input, is small and needs no heap allocation.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernels/core/output/output_program.hpp"

namespace tenon {

/// A value that is shared between copies until it is modified. The default value T{} needs no allocation.
template <class T>
class CopyOnWrite {
 public:
  CopyOnWrite() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the value
  CopyOnWrite(T value) : value_(value == T{} ? nullptr : std::make_shared<T>(std::move(value))) {}

  const T& operator*() const {
    static const T usual{};
    return value_ ? *value_ : usual;
  }
  const T* operator->() const { return &**this; }
  bool operator==(const CopyOnWrite& other) const { return **this == *other; }

  /// Returns a mutable reference, after copying the value if it is shared.
  T& edit() {
    if (value_.use_count() != 1) value_ = std::make_shared<T>(**this);
    return *value_;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(value_);
  }

 private:
  std::shared_ptr<T> value_;
};

/// The text format of a column's nulls, numbers and dates.
struct ValueFormat {
  std::vector<std::string> nulls;
  ParseOptions options;  // StringPool::add sets its `nulls`

  bool operator==(const ValueFormat&) const = default;
};

/// A limit that no count reaches.
inline constexpr std::uint64_t kNoLimit = kCountSaturated;

inline constexpr std::uint32_t kNoColumn = kRowIdColumn - 1;

/// A column of a stage input. `column` may be kRowIdColumn, or kNoColumn to reference only the presence of the row.
struct ColumnRef {
  std::uint32_t input = 0;
  std::uint32_t column = kNoColumn;

  auto operator<=>(const ColumnRef&) const = default;
};

/// A vector of ColumnRef with inline storage for one element.
class ColumnRefList {
 public:
  ColumnRefList() = default;
  ColumnRefList(std::initializer_list<ColumnRef> refs) {
    for (const ColumnRef ref : refs) push_back(ref);
  }
  ColumnRefList(const ColumnRefList& other) {
    for (const ColumnRef ref : other) push_back(ref);
  }
  ColumnRefList(ColumnRefList&& other) noexcept { *this = std::move(other); }
  ColumnRefList& operator=(const ColumnRefList& other) { return *this = ColumnRefList(other); }
  ColumnRefList& operator=(ColumnRefList&& other) noexcept {
    many_ = std::move(other.many_);
    one_ = other.one_;
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  ColumnRef* begin() { return many_ ? many_.get() : &one_; }
  ColumnRef* end() { return begin() + size_; }
  const ColumnRef* begin() const { return many_ ? many_.get() : &one_; }
  const ColumnRef* end() const { return begin() + size_; }
  ColumnRef& operator[](std::size_t i) { return begin()[i]; }
  const ColumnRef& operator[](std::size_t i) const { return begin()[i]; }
  std::size_t size() const { return size_; }
  bool operator==(const ColumnRefList& other) const { return std::ranges::equal(*this, other); }

  void push_back(ColumnRef ref) {
    if (std::has_single_bit(size_)) {
      auto more = std::make_unique<ColumnRef[]>(2 * std::size_t{size_});
      std::ranges::copy(*this, more.get());
      many_ = std::move(more);
    }
    begin()[size_++] = ref;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    std::vector<ColumnRef> refs(begin(), end());
    archive(refs);
    for (std::size_t i = size(); i < refs.size(); ++i) push_back(refs[i]);
  }

 private:
  std::unique_ptr<ColumnRef[]> many_;  // capacity is `size_` rounded up to a power of two
  ColumnRef one_;
  std::uint32_t size_ = 0;
};

/// An OutputInstruction whose column references are not yet resolved to a row layout.
struct OutputColumn {
  struct Details {
    std::vector<std::string> names;   // parallel to `refs` for opcodes that write names; or the aggregate's name
    std::optional<std::string> fill;  // overrides the job's fill text
    ValueFormat value_format;
    bool is_distinct = false;  // the aggregate takes each value once

    bool operator==(const Details&) const = default;
  };

  OutputOpcode kind = OutputOpcode::Coalesce;
  ColumnRefList refs;
  CopyOnWrite<Details> details;

  bool operator==(const OutputColumn&) const = default;
};

inline OutputColumn make_field_output(std::uint32_t input, std::uint32_t column) { return {.refs = {{input, column}}}; }

}  // namespace tenon
