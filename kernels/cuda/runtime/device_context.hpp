// The device resources that the threads of one job share: memory, streams and uploaded specs. The context outlives the
// job, so that the next job in the process starts without a driver call.
#pragma once

#include <list>
#include <mutex>

#include "kernels/backend.hpp"
#include "kernels/cuda/runtime/device_array.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// An object that owns device memory must also own the context, in a member declared earlier.
class DeviceContext {
 public:
  /// Returns the idle context of an earlier job, or a new one. Throws DeviceError if there is no usable device.
  static std::shared_ptr<DeviceContext> acquire(const GpuOptions& options);

  /// Creates the CUDA context unless it exists. Throws DeviceError if there is no usable device.
  static void start_context();
  static bool is_context_started();

  const Backend::Sizes& get_sizes() const { return sizes_; }
  bool uses_generic_path() const { return use_generic_path_; }
  DeviceCounters get_counters() const { return resources_.counters.get_snapshot(resources_.pinned->size()); }
  std::optional<double> get_kernel_seconds() const;

  /// Returns a copy of `spec` whose spans point to device memory. Any stream may use it at once.
  template <class Spec>
  ConstPtr<Spec> upload_cached(const ConstPtr<Spec>& spec);

 private:
  friend class StreamLease;

  struct CachedUpload {
    std::weak_ptr<const void> host;
    const void* address;
    std::shared_ptr<const void> device;
  };

  explicit DeviceContext(std::uint64_t device_bytes) : resources_(device_bytes) {}

  static void recycle(DeviceContext* context) noexcept;

  /// Both require cache_mutex_.
  std::shared_ptr<const void> find_cached_upload(const void* address);
  void cache_upload(CachedUpload upload);

  Backend::Sizes sizes_;
  bool use_generic_path_ = false;
  StreamResources resources_;
  std::mutex stream_mutex_;
  std::list<Stream> idle_streams_;
  std::mutex cache_mutex_;
  std::list<CachedUpload> cached_uploads_;  // most recent first
};

/// Exclusive use of a pooled stream. The destructor waits for the stream, also during unwinding, so objects declared
/// before the lease outlive the work that reads them.
class StreamLease {
 public:
  /// Requires a DeviceScope, as does every use of the stream.
  explicit StreamLease(DeviceContext& context);
  StreamLease(const StreamLease&) = delete;
  StreamLease& operator=(const StreamLease&) = delete;
  ~StreamLease();

  Stream& get_stream() { return leased_.front(); }

 private:
  DeviceContext* context_;
  std::list<Stream> leased_;  // a list, so that the stream keeps its address and is returned without an allocation
};

/// A lease for one scope, during which Tenon's device is the current device.
struct ScopedStreamLease : private DeviceScope, StreamLease {
  explicit ScopedStreamLease(DeviceContext& context) : StreamLease(context) {}
};

template <class Spec>
ConstPtr<Spec> DeviceContext::upload_cached(const ConstPtr<Spec>& spec) {
  // Locked throughout: all workers request a new spec at the same time, and one upload serves them all.
  const std::lock_guard lock(cache_mutex_);
  if (const auto cached = find_cached_upload(spec.get())) return std::static_pointer_cast<const Spec>(cached);
  struct Copy {
    Spec spec;
    DeviceArray<char> arrays;
  };
  ScopedStreamLease lease(*this);
  const auto copy = std::make_shared<Copy>(Copy{*spec, DeviceArray<char>(lease.get_stream())});
  const auto get_aligned_bytes = [](const auto& span) { return (span.size * sizeof *span.data + 15) / 16 * 16; };
  std::size_t size = 0;
  copy->spec.visit_spans([&](const auto& span) { size += get_aligned_bytes(span); });
  copy->arrays.reset(size);
  char* next = copy->arrays.data();
  copy->spec.visit_spans([&](auto& span) {
    lease.get_stream().upload(next, span.data, span.size * sizeof *span.data);
    span.data = reinterpret_cast<decltype(span.data)>(std::exchange(next, next + get_aligned_bytes(span)));
  });
  lease.get_stream().wait();
  ConstPtr<Spec> device_spec(copy, &copy->spec);
  cache_upload({spec, spec.get(), device_spec});
  return device_spec;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
