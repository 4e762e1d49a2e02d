// A shared-memory channel for large payloads between Tenon and a converter. A pipe would copy each byte twice.
#pragma once

#include <array>
#include <string_view>

#include "host/io/filesystem/posix.hpp"

namespace tenon::io {

/// A single-producer, single-consumer ring of fixed-size slots that both processes map.
class SharedRingBuffer {
 public:
  static constexpr std::size_t kSlotBytes = 256 << 10;

  /// Smaller payloads are sent inline.
  static constexpr std::size_t kMinPayloadBytes = 4 << 10;

  /// Creates a ring. It converts to false if the system refuses, for example under a low RLIMIT_FSIZE.
  SharedRingBuffer();

  /// Maps the other process's ring, given its get_descriptors().
  SharedRingBuffer(int memory_fd, int free_slot_fd);

  SharedRingBuffer(const SharedRingBuffer&) = delete;
  SharedRingBuffer& operator=(const SharedRingBuffer&) = delete;
  ~SharedRingBuffer();

  explicit operator bool() const { return slots_ != nullptr; }

  /// Returns the descriptors that the other process must inherit, or -1 for each.
  std::array<int, 2> get_descriptors() const;

  /// Returns a descriptor that polls as readable while a slot is free.
  int get_free_slot_fd() const { return free_slot_fd_.get(); }

  /// Copies up to kSlotBytes into the next slot and returns the byte count, or 0 if no slot is free.
  std::size_t try_write_slot(std::string_view bytes);

  /// Calls `visit` with the bytes of the next full slot, and then frees the slot.
  template <class Use>
  void read_slot(std::size_t size, const Use& visit) {
    visit(std::string_view(advance_slot(), std::min(size, kSlotBytes)));
    free_slot();
  }

 private:
  void map_slots();
  char* advance_slot();
  void free_slot();

  Descriptor memory_;
  Descriptor free_slot_fd_;  // an eventfd semaphore that counts the free slots
  char* slots_ = nullptr;
  std::size_t slot_sequence_ = 0;
};

}  // namespace tenon::io
