#include "host/io/formats/ipc/converter_client.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>

#include "host/io/parallel.hpp"

namespace tenon::io {
namespace {

std::string find_program(const std::string& program) {
  char executable_path[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", executable_path, sizeof executable_path);
  if (size <= 0) return program;
  std::string sibling_path =
      join_path(get_parent_directory({executable_path, static_cast<std::size_t>(size)}), program);
  return access(sibling_path.c_str(), X_OK) == 0 ? sibling_path : program;
}

/// Returns 0, or an errno value.
int spawn_process(pid_t& process, std::vector<std::string> words, int input, int output,
                  const std::vector<int>& inherited) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  for (const int number : inherited) posix_spawn_file_actions_adddup2(&actions, number, number);
  const int error_code = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error_code;
}

[[noreturn]] void throw_converter_missing(const ConverterTask& task) {
  if (task.format == Format::Xlsx) {
    throw_error(Message("reading a workbook needs the program tenon-xlsx; install "
                        "libzip-dev and libexpat1-dev and build Tenon again")
                    .with_location(task.path));
  }
  throw_error(
      Message("Parquet needs the program tenon-parquet; install the package of that name, or install Apache Arrow "
              "with scripts/setup-arrow and build Tenon again")
          .with_location(task.path));
}

}  // namespace

ConverterProcess::ConverterProcess(const ConverterTask& task, FrameHandler receive, CancellationToken cancellation)
    : program_(task.format == Format::Xlsx ? "tenon-xlsx" : "tenon-parquet"),
      path_(task.path),
      frame_handler_(std::move(receive)),
      cancellation_(cancellation) {
  // A socket, because writing to a pipe whose reader has died would raise SIGPIPE in the host program.
  int sockets[2] = {-1, -1};
  int pipe[2] = {-1, -1};
  const bool is_created =
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 && pipe2(pipe, O_CLOEXEC) == 0;
  send_socket_ = Descriptor(sockets[0]);
  receive_pipe_ = Descriptor(pipe[0]);
  const Descriptor input(sockets[1]);
  const Descriptor output(pipe[1]);
  if (!is_created) throw_error(Message("cannot start {}: {}", program_, get_errno_message()).with_location(path_));

  std::string header = std::to_string(kProtocolVersion) + ' ' + task.command;
  for (const auto number : {std::uint64_t{get_usable_thread_count()}, task.memory_limit, task.head_bytes})
    header += ' ' + std::to_string(number);
  std::vector<int> inherited;
  for (const SharedRingBuffer* ring_buffer : {&send_ring_, &receive_ring_}) {
    for (const int number : ring_buffer->get_descriptors()) {
      header += ' ' + std::to_string(number);
      if (number >= 0) inherited.push_back(number);
    }
  }
  std::vector<std::string> words = {find_program(program_), header};
  if (task.sheet) words.push_back(*task.sheet);
  const int error_code = spawn_process(process_, std::move(words), input.get(), output.get(), inherited);
  if (error_code == ENOENT) throw_converter_missing(task);
  errno = error_code;
  if (error_code != 0) throw_error(Message("cannot start {}: {}", program_, get_errno_message()).with_location(path_));
}

ConverterProcess::~ConverterProcess() {
  if (process_ == 0) return;
  if (!ended_) kill(process_, SIGKILL);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void ConverterProcess::send_frame(Frame::Kind kind, std::string_view bytes, std::uint64_t offset) {
  write_frames(
      {.kind = kind, .offset = offset}, bytes, send_ring_,
      [this] { wait_until_writable(send_ring_.get_free_slot_fd(), POLLIN); },
      [this](std::string_view payload) { send_bytes(payload); });
}

void ConverterProcess::finish() {
  send_frame(Frame::Kind::End, "");
  while (!ended_) receive_frame();
}

void ConverterProcess::wait_until_writable(int descriptor, short events) {
  for (;;) {
    pollfd poll_requests[2] = {{receive_pipe_.get(), POLLIN, 0}, {descriptor, events, 0}};
    if (poll(poll_requests, 2, 50) <= 0) {
      cancellation_.throw_if_cancelled();
    } else if (poll_requests[0].revents != 0) {
      receive_frame();
    } else {
      return;
    }
  }
}

void ConverterProcess::send_bytes(std::string_view bytes) {
  while (!bytes.empty()) {
    wait_until_writable(send_socket_.get(), POLLOUT);
    // A failure means that the converter has exited; its last frame gives the reason.
    const ssize_t size = ::send(send_socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (size > 0) bytes.remove_prefix(size);
  }
}

void ConverterProcess::receive_bytes(std::span<char> out) {
  while (!out.empty()) {
    wait_until_ready(receive_pipe_.get(), POLLIN, cancellation_);
    const ssize_t size = read(receive_pipe_.get(), out.data(), out.size());
    if (size == 0 || (size < 0 && errno != EINTR)) throw_converter_stopped();
    if (size > 0) out = out.subspan(size);
  }
}

void ConverterProcess::receive_frame() {
  cancellation_.throw_if_cancelled();
  if (is_fault_injected(FaultPoint::Read)) throw_read_error(path_);
  Frame frame;
  receive_bytes({reinterpret_cast<char*>(&frame), sizeof frame});
  if (frame.kind > Frame::Kind::End) throw_converter_stopped();
  if (frame.uses_ring_buffer)
    return receive_ring_.read_slot(frame.size, [&](std::string_view bytes) { frame_handler_(frame, bytes); });
  bytes_.reset(frame.size);
  receive_bytes({bytes_.data(), bytes_.size()});
  ended_ = frame.kind == Frame::Kind::End;
  if (!ended_) frame_handler_(frame, {bytes_.data(), bytes_.size()});
}

void ConverterProcess::throw_converter_stopped() {
  // SIGINT also reaches the converter, and must be reported as a cancellation.
  cancellation_.throw_if_cancelled();
  throw_error(Message("the converter {} exited unexpectedly", program_).with_location(path_));
}

void throw_converter_error(const Frame& frame, std::string_view bytes, const std::string& path) {
  throw Error(frame.kind == Frame::Kind::UsageError ? Status::Usage : Status::Failed,
              decode_message(bytes).with_location(path, frame.offset));
}

}  // namespace tenon::io
