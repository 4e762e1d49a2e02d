#include "kernels/cuda/runtime/stream.hpp"

#include <algorithm>
#include <utility>

namespace tenon::TENON_CUDA_NAMESPACE {

std::span<char> TransferBuffer::reset(PinnedPool& pool, std::size_t size) {
  pinned_.reset();
  pinned_ = pool.try_allocate(size + kPadding);
  if (!pinned_) pageable_.reset(size);
  return {data(), size};
}

std::span<char> TransferBuffer::reset_up_to(PinnedPool& pool, std::size_t size) {
  constexpr std::size_t kMinBytes = 64 << 10;
  pinned_.reset();
  for (; size >= 2 * kMinBytes; size = (size + 1) / 2) {
    pinned_ = pool.try_allocate(size + kPadding);
    if (pinned_) return {data(), size};
  }
  return reset(pool, size);
}

Stream::Stream(StreamResources& resources) : resources_(&resources) {
  cudaStream_t handle = nullptr;
  TENON_CHECK(cudaStreamCreateWithFlags, &handle, cudaStreamNonBlocking);
  handle_.reset(handle);
}

Stream::~Stream() { drain(); }

cudaStream_t Stream::begin_enqueue() {
  busy_ = true;
  return handle_.get();
}

void Stream::release(void* device) noexcept {
  if (device != nullptr) resources_->heap.free(device, busy_, released_);
}

void* Stream::get_scratch(std::size_t size) {
  if (size > scratch_size_ || scratch_ == nullptr) {
    size += size / 4 + 1;
    release(std::exchange(scratch_, allocate(size)));
    scratch_size_ = size;
  }
  return scratch_;
}

void Stream::fill(void* device, int byte, std::size_t size) {
  if (size != 0) TENON_CHECK(cudaMemsetAsync, device, byte, size, begin_enqueue());
}

void Stream::copy_staged(char* to, const char* from, std::size_t size, cudaMemcpyKind kind) {
  // With sixteen workers that each stage this much, half of the pool stays free.
  const std::size_t max_staged_bytes = get_pinned_pool().size() / 32;
  resources_->counters.host_copy_bytes += size;
  for (std::size_t offset = 0; offset < size; offset += max_staged_bytes) {
    const std::size_t part = std::min(size - offset, max_staged_bytes);
    if (staged_bytes_ + part > max_staged_bytes) wait();
    char* target = to + offset;
    const char* source = from + offset;
    // Without pinned memory the driver stages the copy, which is slower.
    if (PinnedPointer memory = get_pinned_pool().try_allocate(part)) {
      char* staging = memory.get();
      const bool is_upload = kind == cudaMemcpyHostToDevice;
      staged_.push_back({std::move(memory), is_upload ? nullptr : target, part});
      staged_bytes_ += part;
      if (is_upload) {
        source = static_cast<const char*>(memcpy(staging, source, part));
      } else {
        target = staging;
      }
    }
    TENON_CHECK(cudaMemcpyAsync, target, source, part, kind, begin_enqueue());
  }
}

void Stream::upload(void* device, const void* host, std::size_t size) {
  copy_staged(static_cast<char*>(device), static_cast<const char*>(host), size, cudaMemcpyHostToDevice);
}

void Stream::upload_from(const TransferBuffer& buffer, char* device, ByteSpan text) {
  if (!buffer.is_pinned()) resources_->counters.host_copy_bytes += text.size;
  TENON_CHECK(cudaMemcpyAsync, device, text.data, text.size, cudaMemcpyHostToDevice, begin_enqueue());
}

void Stream::download(std::initializer_list<Download> downloads) {
  try {
    stop_timer();
    for (const auto& [host, device, size] : downloads) {
      copy_staged(static_cast<char*>(host), static_cast<const char*>(device), size, cudaMemcpyDeviceToHost);
    }
    wait();
  } catch (...) {
    for (Staged& staged : staged_) staged.destination = nullptr;  // the caller is about to free its memory
    throw;
  }
}

void Stream::download_to(TransferBuffer& buffer, const char* device, std::size_t size) {
  stop_timer();
  if (!buffer.is_pinned()) resources_->counters.host_copy_bytes += size;
  try {
    TENON_CHECK(cudaMemcpyAsync, buffer.data(), device, size, cudaMemcpyDeviceToHost, begin_enqueue());
    wait();
  } catch (...) {
    drain();  // before the caller frees the buffer
    throw;
  }
}

void Stream::record_timing_event(Event& event) {
  if (!event) event = make_event(cudaEventDefault);
  ++resources_->counters.timing_events;
  TENON_CHECK(cudaEventRecord, event.get(), begin_enqueue());
}

cudaStream_t Stream::begin_launch() {
  ++resources_->counters.launches;
  if (resources_->timer) {
    if (timer_state_ == TimerState::Idle) record_timing_event(started_);
    timer_state_ = TimerState::Running;
  }
  return begin_enqueue();
}

void Stream::stop_timer() {
  if (timer_state_ != TimerState::Running) return;
  record_timing_event(stopped_);
  timer_state_ = TimerState::Stopped;
}

// cudaStreamSynchronize spins unless the context has a flag, which belongs to the program that embeds the library.
void Stream::wait() {
  stop_timer();
  if (busy_) {
    ++resources_->counters.waits;
    TENON_CHECK(cudaEventRecord, completed_.get(), handle_.get());
    TENON_CHECK(cudaEventSynchronize, completed_.get());
  }
  for (const Staged& staged : staged_) {
    if (staged.destination != nullptr) memcpy(staged.destination, staged.memory.get(), staged.size);
  }
  const bool is_timed = timer_state_ == TimerState::Stopped;
  mark_idle();
  if (is_timed) resources_->timer->add_interval(started_.get(), stopped_.get());
}

void Stream::drain() noexcept {
  if (busy_) {
    ++resources_->counters.waits;
    const DeviceScope scope(std::nothrow);
    ignore_cuda_error(cudaStreamSynchronize(handle_.get()));
  }
  mark_idle();
  release(std::exchange(scratch_, nullptr));
}

void Stream::mark_idle() noexcept {
  if (busy_.exchange(false)) resources_->heap.free_deferred(released_);
  staged_.clear();
  staged_bytes_ = 0;
  timer_state_ = TimerState::Idle;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
