// Converts plans and task messages to bytes and back, between processes of one build.
//
// Aggregates are visited member by member through a structured binding, so a new member needs no code here. A class
// with private members lists them in `serialize(Archive&)`. Pointers to open files are left out.
#pragma once

#include <array>
#include <concepts>
#include <optional>

#include "host/io/error.hpp"
#include "host/io/filesystem/random_access_source.hpp"

namespace tenon {

/// Reads or writes, so that one traversal serves both directions.
class BinaryArchive {
 public:
  BinaryArchive() = default;
  explicit BinaryArchive(std::string_view bytes) : unread_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  bool is_reading() const { return unread_.has_value(); }
  std::string take() { return std::move(written_); }

 private:
  void require_bytes(std::size_t size) const {
    if (unread_ && size > unread_->size()) throw Error(Status::Failed, Message("a cluster message is cut short"));
  }

  void transfer_bytes(void* bytes, std::size_t size) {
    require_bytes(size);
    if (unread_) return unread_->remove_prefix(unread_->copy(static_cast<char*>(bytes), size));
    written_.append(static_cast<const char*>(bytes), size);
  }

  template <class List>
  void transfer_size(List& list) {
    std::size_t size = list.size();
    transfer(size);
    require_bytes(size);
    if (is_reading()) list.resize(size);
  }

  bool transfer_flag(bool flag) {
    transfer(flag);
    return flag;
  }

  void transfer(std::string& text) {
    transfer_size(text);
    transfer_bytes(text.data(), text.size());
  }

  void transfer(std::vector<bool>& flags) {
    transfer_size(flags);
    for (auto flag : flags) {
      const bool value = transfer_flag(flag);
      if (is_reading()) flag = value;
    }
  }

  template <class T>
  void transfer(std::vector<T>& list) {
    transfer_size(list);
    for (T& item : list) transfer(item);
  }

  template <class T, std::size_t kSize>
  void transfer(std::array<T, kSize>& list) {
    for (T& item : list) transfer(item);
  }

  template <class T>
  void transfer(std::optional<T>& value) {
    if (transfer_flag(value.has_value())) transfer(value ? *value : value.emplace());
  }

  template <class T>
  void transfer(std::shared_ptr<T>& pointer) {
    using Value = std::remove_const_t<T>;
    if constexpr (!std::derived_from<Value, RandomAccessSource>) {
      if (!transfer_flag(pointer != nullptr)) return;
      if (is_reading()) pointer = std::make_shared<Value>();
      transfer(const_cast<Value&>(*pointer));  // modified only while it is being read
    }
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      transfer_bytes(&value, sizeof value);
    } else if constexpr (requires { value.serialize(*this); }) {
      value.serialize(*this);
    } else {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
      auto& [... members] = value;
#pragma GCC diagnostic pop
      (*this)(members...);
    }
  }

  std::string written_;
  std::optional<std::string_view> unread_;
};

template <class T>
std::string serialize(const T& value) {
  BinaryArchive archive;
  archive(const_cast<T&>(value));  // writing does not modify it
  return archive.take();
}

template <class T>
T deserialize(std::string_view bytes) {
  T value{};
  BinaryArchive{bytes}(value);
  return value;
}

}  // namespace tenon
