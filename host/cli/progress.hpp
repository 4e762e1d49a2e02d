// The progress bar on a terminal.
#pragma once

#include <chrono>
#include <string>

#include "host/engine/run.hpp"

namespace tenon::cli {

/// Formats "reading [=====     ]  50%  310 MiB/s  0:04 left" in fewer than `columns` characters. `seconds` is the time
/// elapsed in the current phase.
std::string format_progress_line(const Progress& progress, double seconds, std::size_t columns);

/// Draws on standard error, starting 250 ms after construction. The destructor clears the line.
class ProgressBar {
 public:
  /// If `is_result_on_terminal` is true, the bar is cleared when the writing phase starts.
  explicit ProgressBar(bool is_result_on_terminal) : is_result_on_terminal_(is_result_on_terminal) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  void clear();

  bool is_result_on_terminal_;
  bool is_drawn_ = false;
  std::string phase_;
  Clock::time_point phase_start_ = Clock::now();
  Clock::time_point last_call_ = phase_start_;
  Clock::time_point next_draw_ = phase_start_ + std::chrono::milliseconds(250);
};

}  // namespace tenon::cli
