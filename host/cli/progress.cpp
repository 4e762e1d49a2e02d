#include "host/cli/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <format>

#include "host/cli/console.hpp"

namespace tenon::cli {
namespace {

std::string format_duration(double seconds) {
  const auto whole_seconds = static_cast<std::uint64_t>(std::min(std::ceil(seconds), 1e9));
  if (whole_seconds < 3600) return std::format("{}:{:02}", whole_seconds / 60, whole_seconds % 60);
  return std::format("{}:{:02}:{:02}", whole_seconds / 3600, whole_seconds / 60 % 60, whole_seconds % 60);
}

std::size_t get_terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

std::string format_progress_line(const Progress& progress, double seconds, std::size_t columns) {
  const auto done = static_cast<double>(progress.done);
  const double rate = done / std::max(seconds, 1e-3);
  std::string line = std::format("{:9}", progress.phase);
  const double fraction = progress.total == 0 ? 0 : std::min(1.0, done / static_cast<double>(progress.total));
  if (progress.total == 0) {
    line += format_byte_size(progress.done);
  } else {
    const std::size_t bar_width = std::clamp<std::size_t>(columns, 55, 75) - 45;
    line += std::format("[{:{}}] {:3}%",
                        std::string(static_cast<std::size_t>(fraction * static_cast<double>(bar_width)), '='),
                        bar_width, static_cast<int>(fraction * 100));
  }
  if (progress.done != 0)
    line += std::format("  {}/s", format_byte_size(static_cast<std::uint64_t>(std::min(rate, 1e18))));
  if (fraction > 0) line += std::format("  {} left", format_duration(seconds * (1 - fraction) / fraction));
  return line.substr(0, columns - 1);
}

void ProgressBar::show(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (progress.phase != phase_) {
    // The first callback of a phase may arrive after part of its work is done.
    phase_start_ = progress.done == 0 ? now : last_call_;
    phase_ = progress.phase;
  }
  last_call_ = now;
  if (is_result_on_terminal_ && progress.phase == "writing") return clear();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  is_drawn_ = true;
  const double seconds = std::chrono::duration<double>(now - phase_start_).count();
  print_to_stderr("\r" + format_progress_line(progress, seconds, get_terminal_width()) + "\x1b[K");
}

void ProgressBar::clear() {
  if (is_drawn_) print_to_stderr("\r\x1b[K");
  is_drawn_ = false;
}

}  // namespace tenon::cli
