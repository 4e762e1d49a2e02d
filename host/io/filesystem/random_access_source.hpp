// Random-access byte sources: files, temporary files, and spools of sequential input.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "host/io/spill_context.hpp"

namespace tenon {

class RandomAccessSource {
 public:
  virtual ~RandomAccessSource() = default;
  virtual std::uint64_t size() const = 0;

  /// Fills `out` or throws. Thread-safe. A file that shrank or changed is an error.
  virtual void read(std::uint64_t offset, std::span<char> out) const = 0;

  /// Hints that the bytes before `offset` will not be read again.
  virtual void release_before(std::uint64_t /*offset*/) const {}

  /// Whether the file on disk is no longer the one that was opened.
  virtual bool has_changed() const { return false; }
};

/// An unlinked private file, which disappears on any exit. Writes are added to SpillContext::spilled_bytes.
class TempFile {
 public:
  explicit TempFile(std::shared_ptr<SpillContext> spill_context);
  TempFile(const TempFile&) = delete;
  TempFile& operator=(const TempFile&) = delete;
  ~TempFile();

  /// Reserves `size` bytes and returns their offset. reserve, write and read are thread-safe.
  std::uint64_t reserve(std::uint64_t size) { return size_.fetch_add(size); }
  void write(std::uint64_t offset, std::string_view bytes);
  void read(std::uint64_t offset, std::span<char> out) const;
  int get_descriptor() const { return descriptor_; }

 private:
  std::shared_ptr<SpillContext> spill_context_;
  int descriptor_ = -1;
  std::atomic<std::uint64_t> size_{0};
};

/// An append-only buffer for one writer and then many readers. It spills to a temporary file beyond its memory budget.
class Spool final : public RandomAccessSource {
 public:
  explicit Spool(std::shared_ptr<SpillContext> spill_context);
  ~Spool() override;

  void append(std::string_view bytes);

  /// Frees a range that will not be read again. Nothing may be appended afterwards. Calls must be serialized, but other
  /// ranges may be read concurrently.
  void release_range(std::uint64_t offset, std::uint64_t size);

  std::uint64_t size() const override;
  void read(std::uint64_t offset, std::span<char> out) const override;

 private:
  struct Blocks;
  std::unique_ptr<Blocks> blocks_;
};

}  // namespace tenon
