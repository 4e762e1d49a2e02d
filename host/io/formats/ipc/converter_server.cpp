#include "host/io/formats/ipc/converter_server.hpp"

#include <poll.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <sstream>

#include "host/io/column_names.hpp"
#include "host/io/filesystem/posix.hpp"
#include "host/io/parallel.hpp"
#include "host/io/thread_arena.hpp"

namespace tenon::io {
namespace {

std::optional<SharedRingBuffer> receive_ring;
std::optional<SharedRingBuffer> send_ring;

void receive_bytes(void* bytes, std::size_t size) {
  if (std::fread(bytes, 1, size, stdin) != size) _exit(1);
}

/// Appends the frame's bytes.
Frame receive_frame(Buffer<char>& bytes) {
  Frame frame;
  receive_bytes(&frame, sizeof frame);
  bytes.resize(bytes.size() + frame.size);
  char* const to = bytes.end() - frame.size;
  if (frame.uses_ring_buffer) {
    receive_ring->read_slot(frame.size, [to](std::string_view text) { text.copy(to, text.size()); });
  } else {
    receive_bytes(to, frame.size);
  }
  return frame;
}

/// Standard output polls with an error once Tenon has exited.
void wait_for_free_slot() {
  pollfd poll_requests[2] = {{STDOUT_FILENO, 0, 0}, {send_ring->get_free_slot_fd(), POLLIN, 0}};
  if (poll(poll_requests, 2, -1) > 0 && poll_requests[0].revents != 0) _exit(1);
}

/// Receives the frames that precede the first Boundary or End.
void receive_parameters(ConverterRequest& request) {
  for (Buffer<char> bytes;; bytes.reset(0)) {
    const Frame frame = receive_frame(bytes);
    const std::string_view payload(bytes.data(), bytes.size());
    switch (frame.kind) {
      case Frame::Kind::Name:
        request.names.emplace_back(payload);
        request.proxied_sizes.push_back(frame.offset);
        break;
      case Frame::Kind::Unfilled:
        request.unfilled_cells = decode_array<std::uint32_t>(payload);
        request.unfilled_from = frame.offset;
        break;
      case Frame::Kind::Columns: request.needed_columns.insert(normalize_column_name(payload)); break;
      case Frame::Kind::Type: request.column_types.emplace_back(payload); break;
      case Frame::Kind::EscapeStrings: request.has_escaped_strings = true; break;
      default: return;
    }
  }
}

struct FileException {
  std::uint32_t file;
  std::exception_ptr exception;
};

void send_error(std::uint32_t file, const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const FileException& inner) {
    send_error(inner.file, inner.exception);
  } catch (const Error& error) {
    const auto kind = error.status() == Status::Usage ? Frame::Kind::UsageError : Frame::Kind::Error;
    send_frame(kind, file, error.message().line, encode_message(error.message()));
  } catch (const std::bad_alloc&) {
    send_frame(Frame::Kind::Error, file, 0, encode_message(Message("not enough memory to convert the file")));
  } catch (const std::exception& error) {
    send_frame(Frame::Kind::Error, file, 0,
               encode_message(Message("the file is corrupt or has another format: {}", error.what())));
  }
}

}  // namespace

int run_converter(int argument_count, char** arguments, const std::function<void(const ConverterRequest&)>& work) {
  std::istringstream header(argument_count > 1 ? arguments[1] : "");
  int version = 0;
  ConverterRequest request;
  header >> version >> request.command >> request.thread_count >> request.memory_limit >> request.head_bytes;
  if (!header || version != kProtocolVersion) {
    std::fprintf(stderr, "%s is started by a tenon of its own release, and has no other use.\n", arguments[0]);
    return static_cast<int>(Status::Usage);
  }
  if (argument_count > 2) request.sheet = arguments[2];
  try {
    for (std::optional<SharedRingBuffer>* ring_buffer : {&receive_ring, &send_ring}) {
      int memory_fd = -1;
      int free_slot_fd = -1;
      header >> memory_fd >> free_slot_fd;
      if (!ring_buffer->emplace(memory_fd, free_slot_fd) && memory_fd >= 0) throw std::bad_alloc();
    }
    receive_parameters(request);
    run_in_arena(min_value(request.thread_count, get_default_thread_count()), [&] { work(request); });
    send_frame(Frame::Kind::End, 0, 0);
  } catch (...) {
    send_error(0, std::current_exception());
  }
  // Tenon waits for this process, so skip the libraries' static destructors.
  _exit(0);
}

void for_each_file(const ConverterRequest& request, const std::function<void(std::uint32_t)>& work) {
  for_each_index(request.names.size(), [&](std::size_t index) {
    const auto file = static_cast<std::uint32_t>(index);
    try {
      work(file);
    } catch (...) {
      throw FileException{file, std::current_exception()};
    }
  });
}

bool receive_rows(Buffer<char>& rows) {
  static bool ended = false;
  rows.reset(0);
  for (Frame::Kind kind = Frame::Kind::Text; !ended && kind == Frame::Kind::Text;) {
    kind = receive_frame(rows).kind;
    ended = kind == Frame::Kind::End;
  }
  return rows.size() > 0;
}

void fetch_proxied_bytes(std::uint32_t file, std::uint64_t offset, std::span<char> out) {
  if (out.empty()) return;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::uint64_t size = out.size();
  send_frame(Frame::Kind::Fetch, file, offset, {reinterpret_cast<const char*>(&size), sizeof size});
  Frame answer;
  receive_bytes(&answer, sizeof answer);
  receive_bytes(out.data(), out.size());
}

void send_frame(Frame::Kind kind, std::uint32_t file, std::uint64_t offset, std::string_view bytes) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto thread = static_cast<std::uint16_t>(max_value(tbb::this_task_arena::current_thread_index(), 0));
  write_frames({.kind = kind, .thread = thread, .file = file, .offset = offset}, bytes, *send_ring, wait_for_free_slot,
               [](std::string_view payload) {
                 if (!write_all(STDOUT_FILENO, payload, {})) _exit(1);
               });
}

}  // namespace tenon::io
