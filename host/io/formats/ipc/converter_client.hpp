// The client side of a converter subprocess (tenon-xlsx or tenon-parquet).
#pragma once

#include <functional>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/ipc/protocol.hpp"
#include "host/io/formats/ipc/shared_ring_buffer.hpp"
#include "host/io/options.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

struct ConverterTask {
  Format format;  // Xlsx or Parquet
  std::string command;
  std::string path;  // for messages
  std::uint64_t memory_limit = 0;
  std::uint64_t head_bytes = kCountSaturated;
  std::optional<std::string> sheet;
};

class ConverterProcess {
 public:
  using FrameHandler = std::function<void(const Frame&, std::string_view)>;

  /// Starts the converter, found beside this executable or on PATH. If it is missing, the error says what to install.
  ConverterProcess(const ConverterTask& task, FrameHandler receive, CancellationToken cancellation);
  ConverterProcess(const ConverterProcess&) = delete;
  ConverterProcess& operator=(const ConverterProcess&) = delete;
  ~ConverterProcess();

  /// Sends a frame. Incoming frames are handled meanwhile, so the two processes cannot deadlock.
  void send_frame(Frame::Kind kind, std::string_view bytes, std::uint64_t offset = 0);

  /// Sends End and handles incoming frames until the converter's End.
  void finish();

 private:
  void wait_until_writable(int descriptor, short events);
  void send_bytes(std::string_view bytes);
  void receive_bytes(std::span<char> out);
  void receive_frame();
  [[noreturn]] void throw_converter_stopped();

  std::string program_;
  std::string path_;
  FrameHandler frame_handler_;
  CancellationToken cancellation_;
  Descriptor send_socket_;
  Descriptor receive_pipe_;
  SharedRingBuffer send_ring_;
  SharedRingBuffer receive_ring_;
  pid_t process_ = 0;
  Buffer<char> bytes_;
  bool ended_ = false;
};

/// Throws the exception that an Error or UsageError frame encodes.
[[noreturn]] void throw_converter_error(const Frame& frame, std::string_view bytes, const std::string& path);

}  // namespace tenon::io
