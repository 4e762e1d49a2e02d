// A seeded generator whose results, unlike those of the standard distributions, are the same on every platform.
#pragma once

#include <cstdint>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/core/types.hpp"

namespace tenon {

/// The SplitMix64 sequence.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::uint64_t next_below(std::uint64_t bound) { return static_cast<std::uint64_t>((UInt128{next()} * bound) >> 64); }
  std::uint64_t next_between(std::uint64_t min, std::uint64_t max) { return min + next_below(max - min + 1); }
  bool has_chance_one_in(std::uint64_t denominator) { return next_below(denominator) == 0; }

  /// A rank below `bound` by Zipf's law with exponent one half: the square of a uniform fraction.
  std::uint64_t next_zipf_below(std::uint64_t bound) {
    const UInt128 fraction = next() >> 32;
    return static_cast<std::uint64_t>((fraction * fraction * bound) >> 64);
  }

  template <class Items>
  auto choose(const Items& items) {
    return *(std::begin(items) + next_below(std::size(items)));
  }

  template <class T>
  T choose(std::initializer_list<T> items) {
    return choose<std::initializer_list<T>>(items);
  }

  /// Returns a random permutation of [0, count).
  std::vector<std::uint64_t> make_permutation(std::uint64_t count) {
    std::vector<std::uint64_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (; count > 1; --count) std::swap(numbers[count - 1], numbers[next_below(count)]);
    return numbers;
  }

 private:
  std::uint64_t state_;
};

}  // namespace tenon
