// Relaxed atomic updates of 32-bit and 64-bit integers. Only a later kernel may read the final value.
// They are atomic in the host build too, where the kernels of different streams run on different threads.
#pragma once

#include <atomic>

#include "kernels/core/types.hpp"
#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// CUDA's atomics take these two types, and std::uint64_t is neither.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;

/// Atomic updates of one address are serialized, so the functions below first test whether theirs would change the
/// value. The values are monotonic, so a stale load only causes a redundant update.
template <class T>
TENON_INLINE T load_relaxed(const T& target) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(&target);
#else
  return std::atomic_ref(const_cast<T&>(target)).load(std::memory_order_relaxed);
#endif
}

/// Stores `desired` if `target` equals `expected`. Returns the previous value.
template <class T>
TENON_INLINE T atomic_compare_exchange(T& target, std::type_identity_t<T> expected, std::type_identity_t<T> desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<AtomicWord<T>*>(&target), static_cast<AtomicWord<T>>(expected),
                   static_cast<AtomicWord<T>>(desired));
#else
  std::atomic_ref(target).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
#endif
}

template <class T>
TENON_INLINE void atomic_add(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<AtomicWord<T>*>(&target), static_cast<AtomicWord<T>>(value));
#else
  std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <class T>
TENON_INLINE void atomic_max(T& target, std::type_identity_t<T> value) {
  if (value <= load_relaxed(target)) return;
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<AtomicWord<T>*>(&target), static_cast<AtomicWord<T>>(value));
#else
  for (T current = load_relaxed(target); current < value;) current = atomic_compare_exchange(target, current, value);
#endif
}

template <class T>
TENON_INLINE void atomic_or(T& target, std::type_identity_t<T> bits) {
  if ((bits & ~load_relaxed(target)) == 0) return;
#ifdef __CUDA_ARCH__
  atomicOr(reinterpret_cast<AtomicWord<T>*>(&target), static_cast<AtomicWord<T>>(bits));
#else
  std::atomic_ref(target).fetch_or(bits, std::memory_order_relaxed);
#endif
}

/// The minimum of the values passed to `update`, none of which may be all ones. It is stored inverted, so zeroed memory
/// means no value.
template <class T>
struct AtomicMin {
  T inverted;

  TENON_INLINE void update(T value) { atomic_max(inverted, ~value); }
  TENON_INLINE bool has_value() const { return inverted != 0; }
  TENON_INLINE T value() const { return ~inverted; }
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
