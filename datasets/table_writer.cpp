#include "datasets/table_writer.hpp"

#include <array>
#include <charconv>

namespace tenon {
namespace {

constexpr std::size_t kBufferBytes = 1 << 20;

// A prefix-free set, so a concatenation decodes uniquely.
constexpr std::array<std::string_view, 32> kSyllables = {
    "an", "bel", "cor", "da", "el", "fin", "gra", "ho", "is",  "ju",  "ka", "lin", "mo", "ner", "ol",  "pa",
    "qu", "ri",  "sto", "ta", "um", "ver", "wi",  "xe", "yor", "zan", "br", "che", "dr", "en",  "flo", "shi"};

}  // namespace

TableWriter::TableWriter(const std::filesystem::path& path, std::initializer_list<std::string_view> columns,
                         OutputDialect dialect)
    : file_(path, std::ios::binary), dialect_(dialect) {
  file_.exceptions(std::ios::failbit | std::ios::badbit);
  append_quote();
  for (const std::string_view& column : columns) {
    if (&column != columns.begin()) end_field();
    append_text(column);
  }
  end_row();
}

TableWriter& TableWriter::append_text(std::string_view bytes) {
  buffer_ += bytes;
  return *this;
}

TableWriter& TableWriter::append_number(std::uint64_t value, std::size_t min_digit_count) {
  std::array<char, 20> digits{};
  const std::string_view written(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  if (written.size() < min_digit_count) buffer_.append(min_digit_count - written.size(), '0');
  return append_text(written);
}

TableWriter& TableWriter::append_amount(Random& random) {
  const std::uint64_t cents = random.next_zipf_below(200'000);
  return append_number(cents / 100).append_text(".").append_number(cents % 100, 2);
}

TableWriter& TableWriter::append_date(Random& random) {
  append_number(random.next_between(2019, 2025)).append_text("-");
  return append_number(random.next_between(1, 12), 2).append_text("-").append_number(random.next_between(1, 28), 2);
}

TableWriter& TableWriter::append_word(Random& random) {
  for (auto syllables = random.next_between(2, 4); syllables > 0; --syllables) append_text(random.choose(kSyllables));
  return *this;
}

TableWriter& TableWriter::append_name(Random& random) {
  const std::size_t initial = buffer_.size();
  append_word(random);
  buffer_[initial] += 'A' - 'a';
  return *this;
}

TableWriter& TableWriter::append_chinese(Random& random, std::uint64_t characters) {
  for (; characters > 0; --characters) {
    const std::uint64_t code_point = random.next_between(0x4E00, 0x9FA5);
    buffer_ += static_cast<char>(0xE0 | code_point >> 12);
    buffer_ += static_cast<char>(0x80 | (code_point >> 6 & 0x3F));
    buffer_ += static_cast<char>(0x80 | (code_point & 0x3F));
  }
  return *this;
}

TableWriter& TableWriter::append_code(Random& random, std::size_t size) {
  constexpr std::string_view kAlphabet = "0123456789abcdefghijklmnopqrstuvwxyz";
  for (; size > 0; --size) buffer_ += random.choose(kAlphabet);
  return *this;
}

TableWriter& TableWriter::append_unique_word(std::uint64_t value) {
  do {
    append_text(kSyllables[value % kSyllables.size()]);
    value /= kSyllables.size();
  } while (value != 0);
  return *this;
}

TableWriter& TableWriter::end_field() {
  append_quote();
  buffer_ += dialect_.delimiter;
  append_quote();
  return *this;
}

void TableWriter::end_row() {
  append_quote();
  append_text(dialect_.line_end);
  if (buffer_.size() >= kBufferBytes) flush();
  append_quote();
}

void TableWriter::close() {
  if (dialect_.quoted) buffer_.pop_back();  // the opening quote of the next row
  flush();
  file_.close();
}

void TableWriter::append_quote() {
  if (dialect_.quoted) buffer_ += '"';
}

void TableWriter::flush() {
  file_ << buffer_;
  buffer_.clear();
}

}  // namespace tenon
