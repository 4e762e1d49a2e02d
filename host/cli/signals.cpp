#include "host/cli/signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <tuple>

#include "host/io/error.hpp"

namespace tenon::cli {
namespace {

constexpr unsigned kShutdownTimeoutSeconds = 3;

std::atomic<bool> interrupted{false};
static_assert(std::atomic<bool>::is_always_lock_free);

/// Does not set SA_RESTART, so that a blocked read or write returns and its caller sees the flag.
void set_signal_handler(int signal_number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  sigaction(signal_number, &action, nullptr);
}

// A signal interrupts only one thread, and another may be blocked indefinitely on a pipe without a reader. After the
// timeout the process exits without unwinding, which is as safe as SIGKILL: outputs are written atomically.
void on_deadline(int /*signal_number*/) {
  constexpr std::string_view kMessage = "error: interrupted\n";
  pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT};
  if (poll(&stream, 1, 0) == 1) std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(static_cast<int>(Status::Interrupted));
}

void on_interrupt(int /*signal_number*/) {
  if (interrupted.exchange(true)) return;
  set_signal_handler(SIGALRM, on_deadline);
  alarm(kShutdownTimeoutSeconds);
}

}  // namespace

const std::atomic<bool>* install_signal_handlers() {
  set_signal_handler(SIGPIPE, SIG_IGN);
  set_signal_handler(SIGXFSZ, SIG_IGN);
  set_signal_handler(SIGINT, on_interrupt);
  set_signal_handler(SIGTERM, on_interrupt);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) set_signal_handler(SIGHUP, on_interrupt);  // ignored under nohup
  return &interrupted;
}

}  // namespace tenon::cli
