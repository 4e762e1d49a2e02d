// Terminal output, in which control characters in fields are escaped.
#include "host/io/terminal_escape.hpp"
#include "host/io/write/output_decorators.hpp"

namespace tenon::io {
namespace {

class TerminalOutput final : public OutputDecorator {
 public:
  using OutputDecorator::OutputDecorator;

  /// Tabs and line ends are part of the output format, so they are not escaped.
  void write(std::string_view block) override {
    std::string escaped;
    while (!block.empty()) {
      const std::size_t stop = min_value(block.find_first_of("\t\n"), block.size());
      const std::size_t size = stop > 0 && block.substr(stop - 1, 2) == "\r\n" ? stop - 1 : stop;
      escaped.append(escape_for_terminal(block.substr(0, size))).append(block.substr(size, stop + 1 - size));
      block.remove_prefix(min_value(stop + 1, block.size()));
    }
    inner_->write(escaped);
  }

  void finish() override { inner_->finish(); }
};

}  // namespace

std::unique_ptr<Output> wrap_with_terminal_escaping(std::unique_ptr<Output> inner) {
  return std::make_unique<TerminalOutput>(std::move(inner));
}

}  // namespace tenon::io
