#include "host/io/formats/ipc/shared_ring_buffer.hpp"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tenon::io {
namespace {

constexpr unsigned kSlotCount = 8;
constexpr std::size_t kRingBytes = kSlotCount * SharedRingBuffer::kSlotBytes;

/// If the host program closed its standard streams, a new descriptor could be 0 to 2, which the converter's streams
/// replace.
Descriptor move_above_standard_streams(int number) {
  const Descriptor first(number);
  return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

}  // namespace

SharedRingBuffer::SharedRingBuffer()
    : memory_(move_above_standard_streams(memfd_create("tenon", MFD_CLOEXEC))),
      free_slot_fd_(move_above_standard_streams(eventfd(kSlotCount, EFD_SEMAPHORE | EFD_NONBLOCK | EFD_CLOEXEC))) {
  rlimit file_size{};
  getrlimit(RLIMIT_FSIZE, &file_size);
  if (memory_ && free_slot_fd_ && kRingBytes <= file_size.rlim_cur && ftruncate(memory_.get(), kRingBytes) == 0)
    map_slots();
}

SharedRingBuffer::SharedRingBuffer(int memory_fd, int free_slot_fd) : memory_(memory_fd), free_slot_fd_(free_slot_fd) {
  map_slots();
}

SharedRingBuffer::~SharedRingBuffer() {
  if (slots_ != nullptr) munmap(slots_, kRingBytes);
}

std::array<int, 2> SharedRingBuffer::get_descriptors() const {
  return *this ? std::array{memory_.get(), free_slot_fd_.get()} : std::array{-1, -1};
}

std::size_t SharedRingBuffer::try_write_slot(std::string_view bytes) {
  eventfd_t one = 0;
  return eventfd_read(free_slot_fd_.get(), &one) == 0 ? bytes.copy(advance_slot(), kSlotBytes) : 0;
}

void SharedRingBuffer::map_slots() {
  void* slots = mmap(nullptr, kRingBytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0);
  if (slots != MAP_FAILED) slots_ = static_cast<char*>(slots);
}

char* SharedRingBuffer::advance_slot() { return slots_ + slot_sequence_++ % kSlotCount * kSlotBytes; }

void SharedRingBuffer::free_slot() { eventfd_write(free_slot_fd_.get(), 1); }

}  // namespace tenon::io
