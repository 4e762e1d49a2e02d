#include "host/cli/console.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <format>

#include "host/io/error.hpp"
#include "host/io/terminal_escape.hpp"

namespace tenon::cli {
namespace {

/// `text` must be valid UTF-8.
std::size_t get_display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const CodePoint point = decode_code_point(make_span(text));
    width += static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(point.value)));
    text.remove_prefix(point.size);
  }
  return width;
}

}  // namespace

void print_to_stdout(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) {
    throw Error(Status::Failed, Message("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_to_stderr(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

void print_to_stderr(std::string_view label, std::string_view message) {
  print_to_stderr(std::format("{}: {}\n", label, escape_for_terminal(message)));
}

std::string pluralize(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignments) {
  std::vector<std::size_t> widths(alignments.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], get_display_width(escape_for_terminal(row[i])));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = escape_for_terminal(row[i]);
      const std::string padding(widths[i] - get_display_width(cell), ' ');
      text.append("  ").append(alignments[i] == 'r' ? padding + cell : cell + padding);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace tenon::cli
