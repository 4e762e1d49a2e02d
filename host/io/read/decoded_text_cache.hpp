// Holds text that was decompressed, converted or read from a pipe.
#pragma once

#include <functional>
#include <mutex>
#include <shared_mutex>

#include "host/io/filesystem/random_access_source.hpp"

namespace tenon::io {

/// Decodes a file again. Throws if `original` has changed.
using ReloadFunction = std::function<std::shared_ptr<const RandomAccessSource>(const RandomAccessSource& original)>;

/// A sequence of spool segments. has_changed() follows that of the original file.
class DecodedTextCache final : public RandomAccessSource {
 public:
  /// `original` is null for a pipe. With `reload`, release_before frees the memory of consumed text. If released text
  /// is read again, the whole file is decoded once more and then retained.
  DecodedTextCache(std::shared_ptr<const RandomAccessSource> original, ReloadFunction reload)
      : original_(std::move(original)), reload_(std::move(reload)) {}

  void add_segment(std::shared_ptr<Spool> spool, std::uint64_t spool_offset, std::uint64_t size);

  std::uint64_t size() const override { return size_; }
  bool has_changed() const override { return original_ && original_->has_changed(); }
  void read(std::uint64_t offset, std::span<char> out) const override;
  void release_before(std::uint64_t offset) const override;

 private:
  struct Segment {
    std::uint64_t end;
    std::uint64_t spool_end;
    std::shared_ptr<Spool> spool;
  };

  std::uint64_t get_retained_offset() const {
    return released_segment_count_ == 0 ? 0 : segments_[released_segment_count_ - 1].end;
  }
  const RandomAccessSource& get_reloaded_source() const;

  std::shared_ptr<const RandomAccessSource> original_;
  ReloadFunction reload_;
  std::vector<Segment> segments_;
  std::uint64_t size_ = 0;

  mutable std::shared_mutex release_mutex_;
  mutable std::size_t released_segment_count_ = 0;  // a prefix of `segments_`
  mutable std::mutex reload_mutex_;
  mutable std::shared_ptr<const RandomAccessSource> reloaded_source_;
};

}  // namespace tenon::io
