// Removes string escapes from an output that cannot keep them: a side file of a Parquet result, or a saved result.
#include "host/io/formats/string_escape.hpp"
#include "host/io/write/output_decorators.hpp"

namespace tenon::io {
namespace {

class EscapeRemovingOutput final : public OutputDecorator {
 public:
  using OutputDecorator::OutputDecorator;

  void write(std::string_view block) override {
    text_.clear();
    append_without_escapes(block, text_);
    inner_->write(text_);
  }

  void start_next_part() override { inner_->start_next_part(); }
  void check_capacity(std::uint64_t rows, std::uint64_t /*bytes*/) override { inner_->check_capacity(rows, 0); }
  void finish() override { inner_->finish(); }

 private:
  std::string text_;
};

}  // namespace

std::unique_ptr<Output> wrap_with_escape_removal(std::unique_ptr<Output> inner) {
  return std::make_unique<EscapeRemovingOutput>(std::move(inner));
}

}  // namespace tenon::io
