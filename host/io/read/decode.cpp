// Text in another encoding, turned into UTF-8 by iconv.
#include <iconv.h>

#include <cerrno>

#include "host/io/read/input_stream.hpp"
#include "host/io/read/line_counter.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {
namespace {

constexpr auto kFailed = static_cast<std::size_t>(-1);

class Decoder final : public InputStream {
 public:
  Decoder(std::unique_ptr<InputStream> encoded, std::string encoding, std::string path)
      : encoded_(std::move(encoded)), encoding_(std::move(encoding)), path_(std::move(path)) {
    block_.reset(2 * kStreamBlockBytes);
    // An empty name means the locale's encoding, and a suffix such as //IGNORE drops bytes.
    const bool plain = !encoding_.empty() && encoding_.find('/') == std::string::npos;
    converter_ = plain ? iconv_open("UTF-8", encoding_.c_str()) : nullptr;
    if (!plain || reinterpret_cast<std::uintptr_t>(converter_) == kFailed) {
      throw_usage_error(
          Message(
              "unknown encoding {}; --encoding takes the names that `iconv -l` lists, such as gbk, cp1252 and utf-16",
              quote_value(encoding_))
              .with_suggested_option("--encoding"));
    }
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() override { iconv_close(converter_); }

  std::string_view read_block() override {
    std::string_view text;
    while (text.empty() && !ended_) {
      if (needs_input_) refill();
      text = convert_pending();
    }
    return text;
  }

 private:
  void refill() {
    const std::string_view more = encoded_->read_block();
    ended_ = more.empty();
    if (ended_ && !pending_.empty()) throw_invalid_encoding();
    pending_ += more;
  }

  /// At the end of the input, a null buffer makes iconv flush any pending character.
  std::string_view convert_pending() {
    char* in = pending_.data();
    std::size_t in_left = pending_.size();
    char* out = block_.data();
    std::size_t out_left = block_.size();
    const int error_code = iconv(converter_, ended_ ? nullptr : &in, &in_left, &out, &out_left) == kFailed ? errno : 0;
    const std::string_view text(block_.data(), out);
    counter_.add_block(text);
    if (error_code == EILSEQ) throw_invalid_encoding();
    needs_input_ = error_code != E2BIG;
    pending_.erase(0, pending_.size() - in_left);
    return text;
  }

  [[noreturn]] void throw_invalid_encoding() const {
    throw_error(Message("the text is not {}; give its encoding with --encoding", encoding_)
                    .with_location(path_, counter_.get_line_count() + 1)
                    .with_suggested_option("--encoding"));
  }

  std::unique_ptr<InputStream> encoded_;
  std::string encoding_;
  std::string path_;
  iconv_t converter_;
  std::string pending_;
  Buffer<char> block_;
  LineCounter counter_;
  bool needs_input_ = true;
  bool ended_ = false;
};

}  // namespace

bool is_utf8(std::string_view encoding) {
  std::string name(encoding);
  for (char& c : name) c = to_ascii_lower(c);
  return name == "utf-8" || name == "utf8" || name == "utf-8-sig";
}

std::unique_ptr<InputStream> open_decoder(std::unique_ptr<InputStream> encoded, const std::string& encoding,
                                          const std::string& path) {
  return std::make_unique<Decoder>(std::move(encoded), encoding, path);
}

}  // namespace tenon::io
