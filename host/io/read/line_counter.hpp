// Counts lines in text that arrives in blocks. LF, CR and CRLF each end a line.
#pragma once

#include <string_view>

#include "kernels/core/csv/state_machine.hpp"

namespace tenon::io {

class LineCounter {
 public:
  /// Returns the number of line ends so far. A CRLF that spans two blocks counts once.
  std::uint64_t get_line_count() const { return line_count_; }

  void add_block(std::string_view block) {
    if (block.empty()) return;
    if (after_cr_ && block[0] == '\n') --line_count_;
    for (const char end : {'\n', '\r'}) {
      for (std::size_t position = block.find(end); position != std::string_view::npos;
           position = block.find(end, position + 1)) {
        line_count_ += is_line_end(make_span(block), position) ? 1 : 0;
      }
    }
    after_cr_ = block.back() == '\r';
  }

 private:
  std::uint64_t line_count_ = 0;
  bool after_cr_ = false;
};

}  // namespace tenon::io
