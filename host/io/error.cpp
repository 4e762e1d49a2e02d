#include "host/io/error.hpp"

#include <array>

namespace tenon {
namespace {

std::string escape_nul_bytes(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '\0' ? std::string_view("\\x00") : std::string_view(&c, 1);
  return escaped;
}

}  // namespace

Error::Error(Status status, Message message)
    : std::runtime_error(escape_nul_bytes(message.text())), status_(status), message_(std::move(message)) {}

std::string Message::text() const {
  std::string text = file.empty() ? "" : file + ": ";
  if (line != 0) text += "line " + std::to_string(line) + ": ";
  std::string_view rest = pattern;
  for (const std::string& argument : arguments) {
    const std::size_t slot = rest.find("{}");
    if (slot == std::string_view::npos) break;
    text.append(rest.substr(0, slot)).append(argument);
    rest.remove_prefix(slot + 2);
  }
  return text.append(rest);
}

std::string truncate_utf8(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && (static_cast<unsigned char>(text[max_bytes]) & 0xC0) == 0x80) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "...";
}

std::string quote_value(std::string_view value) { return '"' + truncate_utf8(value, 60) + '"'; }

std::string format_byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  constexpr std::array kUnits = {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  std::size_t unit = 0;
  double size = static_cast<double>(bytes) / 1024;
  for (; size >= 1023.95; ++unit) size /= 1024;
  const std::uint64_t tenths = (static_cast<std::uint64_t>(size * 20) + 1) / 2;
  return std::to_string(tenths / 10) + (tenths % 10 == 0 ? "" : '.' + std::to_string(tenths % 10)) + kUnits.at(unit);
}

std::string format_product(const std::vector<std::uint64_t>& factors) {
  std::string text;
  for (const std::uint64_t factor : factors) text += (text.empty() ? "" : " x ") + std::to_string(factor);
  return text;
}

}  // namespace tenon
