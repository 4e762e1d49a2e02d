#include "host/io/read/decoded_text_cache.hpp"

#include <algorithm>

namespace tenon::io {

void DecodedTextCache::add_segment(std::shared_ptr<Spool> spool, std::uint64_t spool_offset, std::uint64_t size) {
  if (size > 0) segments_.push_back({size_ += size, spool_offset + size, std::move(spool)});
}

void DecodedTextCache::read(std::uint64_t offset, std::span<char> out) const {
  std::shared_lock lock(release_mutex_);
  if (offset < get_retained_offset()) {
    lock.unlock();
    return get_reloaded_source().read(offset, out);
  }
  for (auto segment = std::ranges::upper_bound(segments_, offset, {}, &Segment::end); !out.empty(); ++segment) {
    const std::uint64_t left = segment->end - offset;
    const std::size_t size = std::min<std::uint64_t>(left, out.size());
    segment->spool->read(segment->spool_end - left, out.first(size));
    offset += size;
    out = out.subspan(size);
  }
}

void DecodedTextCache::release_before(std::uint64_t offset) const {
  if (!reload_) return;
  const std::lock_guard lock(release_mutex_);
  for (; released_segment_count_ < segments_.size() && segments_[released_segment_count_].end <= offset;
       ++released_segment_count_) {
    const Segment& segment = segments_[released_segment_count_];
    const std::uint64_t size = segment.end - get_retained_offset();
    segment.spool->release_range(segment.spool_end - size, size);
  }
}

const RandomAccessSource& DecodedTextCache::get_reloaded_source() const {
  const std::lock_guard lock(reload_mutex_);
  if (!reloaded_source_) reloaded_source_ = reload_(*original_);
  return *reloaded_source_;
}

}  // namespace tenon::io
