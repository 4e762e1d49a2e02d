// Compressed outputs. Each MiB becomes an independent member or frame, so that all threads can compress at once.
#include <bzlib.h>
#include <zstd.h>

#include "host/io/parallel.hpp"
#include "host/io/write/deflate.hpp"
#include "host/io/write/output_decorators.hpp"

namespace tenon::io {
namespace {

/// Returns the compressed size. `out` has at least get_compressed_bound(text.size()) bytes.
using CompressFunction = std::size_t (*)(std::string_view text, std::span<char> out);

std::size_t compress_gzip(std::string_view text, std::span<char> out) {
  return deflate_block(text, out, DeflateMode::GzipMember);
}

std::size_t compress_zstd(std::string_view text, std::span<char> out) {
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  const std::size_t size = ZSTD_compress2(context.get(), out.data(), out.size(), text.data(), text.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return size;
}

std::size_t compress_bzip2(std::string_view text, std::span<char> out) {
  auto size = static_cast<unsigned>(out.size());
  char* bytes = const_cast<char*>(text.data());
  if (BZ2_bzBuffToBuffCompress(out.data(), &size, bytes, text.size(), 9, 0, 0) != BZ_OK) throw std::bad_alloc();
  return size;
}

class CompressedOutput final : public OutputDecorator {
 public:
  CompressedOutput(std::unique_ptr<Output> inner, CompressFunction compress, std::uint64_t memory_limit)
      : OutputDecorator(std::move(inner)),
        compress_(compress),
        batch_bytes_(kMemberBytes *
                     std::clamp<std::size_t>(memory_limit / 32 / kMemberBytes, 1, 4 * get_usable_thread_count())) {}

  void write(std::string_view block) override {
    while (!block.empty()) {
      const std::string_view chunk = block.substr(0, batch_bytes_ - text_.size());
      text_ += chunk;
      block.remove_prefix(chunk.size());
      if (text_.size() == batch_bytes_) flush();
    }
  }

  /// Assumes a compression ratio of at most 1000:1.
  void check_capacity(std::uint64_t rows, std::uint64_t bytes) override { inner_->check_capacity(rows, bytes / 1000); }

  /// An empty result still needs one member to be a valid compressed file.
  void finish() override {
    if (!text_.empty() || members_.empty()) flush();
    inner_->finish();
  }

 private:
  static constexpr std::size_t kMemberBytes = 1 << 20;

  void flush() {
    members_.resize(max_value<std::size_t>((text_.size() + kMemberBytes - 1) / kMemberBytes, 1));
    for_each_index(members_.size(), [&](std::size_t i) {
      const std::string_view text = std::string_view(text_).substr(i * kMemberBytes, kMemberBytes);
      members_[i].reset(get_compressed_bound(text.size()));
      members_[i].resize(compress_(text, {members_[i].data(), members_[i].size()}));
    });
    for (const Buffer<char>& member : members_) inner_->write({member.data(), member.size()});
    text_.clear();
  }

  CompressFunction compress_;
  std::size_t batch_bytes_;
  std::string text_;
  std::vector<Buffer<char>> members_;
};

}  // namespace

std::unique_ptr<Output> wrap_with_compression(std::unique_ptr<Output> inner, const std::string& path,
                                              std::uint64_t memory_limit) {
  const std::string extension = get_last_extension(path);
  const CompressFunction compress = extension == ".gz"    ? compress_gzip
                                    : extension == ".zst" ? compress_zstd
                                    : extension == ".bz2" ? compress_bzip2
                                                          : nullptr;
  if (compress == nullptr && is_compression_extension(extension)) {
    throw_usage_error(
        Message("Tenon does not write {} files; end the name in .gz, .zst or .bz2 to compress it", extension)
            .with_location(path)
            .with_suggested_option("--output"));
  }
  if (compress == nullptr) return inner;
  return std::make_unique<CompressedOutput>(std::move(inner), compress, memory_limit);
}

}  // namespace tenon::io
