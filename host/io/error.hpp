// User-facing diagnostics and the library's exception type.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon {

/// A diagnostic whose `pattern` has a `{}` placeholder for each argument. The pattern is the app's translation key.
struct Message {
  std::string pattern;
  std::vector<std::string> arguments;
  std::string file;                  // as given by the user; empty if no file is concerned
  std::uint64_t line = 0;            // 1-based; 0 if no line is concerned
  std::string option;                // the suggested option, such as "--encoding"; the pattern also names it
  std::optional<std::size_t> input;  // the index of the job input concerned

  Message() = default;

  template <class... Arguments>
  explicit Message(std::string_view message_pattern, const Arguments&... values)
      : pattern(message_pattern), arguments{format_argument(values)...} {}

  Message&& with_location(std::string path, std::uint64_t line_number = 0) && {
    file = std::move(path);
    line = line_number;
    return std::move(*this);
  }

  Message&& with_suggested_option(std::string name) && {
    option = std::move(name);
    return std::move(*this);
  }

  /// Formats the message after a prefix such as "orders.csv: line 12: ". Control characters are not escaped.
  std::string text() const;

 private:
  template <class T>
  static std::string format_argument(const T& value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>) {
      return std::to_string(value);
    } else {
      return std::string{} += value;
    }
  }
};

/// The exit status of the command.
enum class Status { Failed = 1, Usage = 2, Check = 3, Interrupted = 130 };

class Error : public std::runtime_error {
 public:
  /// `what()` is the message's text, with `\x00` in place of each NUL byte.
  Error(Status status, Message message);

  Status status() const { return status_; }
  const Message& message() const { return message_; }

 private:
  Status status_;
  Message message_;
};

/// Truncates `text` to `max_bytes` at a character boundary and appends `...`. Shorter text is returned unchanged.
std::string truncate_utf8(std::string_view text, std::size_t max_bytes);

/// Returns `value` in double quotes, truncated to 60 bytes, for use in a message.
std::string quote_value(std::string_view value);

/// Returns text such as "64 MiB", "1.5 GiB" or "12 bytes".
std::string format_byte_size(std::uint64_t bytes);

/// Returns text such as "3 x 40".
std::string format_product(const std::vector<std::uint64_t>& factors);

}  // namespace tenon
