#include "kernels/common/key_constants.hpp"

#include "kernels/common/unicode_normalizer.hpp"

namespace tenon {

std::string encode_key_constants(const KeyColumnSpec& spec, ByteSpan pool, std::span<const std::string> texts) {
  UnicodeNormalizer normalizer;
  Buffer<char> list;
  Writer writer(list);
  for (const std::string& text : texts) {
    const std::string padded = text + std::string(kPadding, '\0');
    const Field field{{padded.data(), text.size()}};
    // A number may be written in the column's format or in the plain one.
    KeyColumnSpec constant_spec = spec;
    Decimal value;
    const ByteSpan key_text = get_key_text({}, field);
    if (spec.numeric && !key_text.empty() &&
        parse_decimal(key_text, spec.parse_options.number, value) != ParseStatus::Value)
      constant_spec.parse_options.number = {};
    const std::uint64_t size_position = writer.position();
    writer.skip(sizeof(std::uint32_t));
    encode_key_column(constant_spec, {}, pool, field, normalizer, writer);
    writer.patch(size_position, static_cast<std::uint32_t>(writer.position() - size_position - sizeof(std::uint32_t)));
  }
  writer.finish();
  return {list.begin(), list.end()};
}

}  // namespace tenon
