#include "host/io/formats/parquet/shredder.hpp"

#include <charconv>

namespace tenon::io {
namespace {

/// In each method, `start_level` is the repetition level of the first entry that the value adds to each leaf.
class RecordShredder {
 public:
  using Node = parquet::schema::Node;

  RecordShredder(const ColumnEncoder& column, std::span<LeafValues> leaves, std::string_view json)
      : column_(column), leaves_(leaves), json_(json), rest_(json) {}

  /// `position` has the levels of the node's parent.
  void shred_all(const Node& node, NodePosition position, int start_level) {
    shred_field(node, position, start_level);
    if (!rest_.empty()) throw_type_mismatch();
  }

 private:
  [[noreturn]] void throw_type_mismatch() const { throw_value_error(column_.node->name(), json_); }

  bool skip(std::string_view token) {
    const bool is_present = rest_.starts_with(token);
    rest_.remove_prefix(is_present ? token.size() : 0);
    return is_present;
  }

  void expect(std::string_view token) {
    if (!skip(token)) throw_type_mismatch();
  }

  /// Returns a literal, or the content of a string. The result is valid until the next call.
  std::string_view read_scalar() {
    if (!skip("\"")) {
      const std::string_view literal = rest_.substr(0, rest_.find_first_of(",]}"));
      rest_.remove_prefix(literal.size());
      return literal;
    }
    for (string_.clear(); !skip("\"");) {
      const std::string_view plain = rest_.substr(0, rest_.find_first_of("\"\\"));
      if (plain.size() == rest_.size()) throw_type_mismatch();
      string_ += plain;
      rest_.remove_prefix(plain.size());
      if (skip("\\")) string_ += read_escape();
    }
    return string_;
  }

  char read_escape() {
    constexpr std::string_view kLetters = "nrt\"\\";
    for (std::size_t i = 0; i < kLetters.size(); ++i) {
      if (skip(kLetters.substr(i, 1))) return "\n\r\t\"\\"[i];
    }
    expect("u00");
    const std::string_view digits = rest_.substr(0, 2);
    unsigned char byte = 0;
    std::from_chars(digits.begin(), digits.end(), byte, 16);
    rest_.remove_prefix(digits.size());
    return static_cast<char>(byte);
  }

  /// Adds an entry at the definition level of `position` to each leaf of `node`.
  void add_levels(const Node& node, NodePosition position, int start_level) {
    for (LeafValues& leaf : leaves_.subspan(position.leaf, count_leaves(node))) {
      leaf.definition_levels.push_back(position.definition);
      leaf.repetition_levels.push_back(start_level);
    }
  }

  template <class ShredItem>
  void shred_repeated(const Node& node, NodePosition position, int start_level, std::string_view brackets,
                      const ShredItem& shred_item) {
    expect(brackets.substr(0, 1));
    if (skip(brackets.substr(1))) return add_levels(node, position, start_level);
    ++position.definition, ++position.repetition;
    shred_item(position, start_level);
    while (skip(",")) shred_item(position, position.repetition);
    expect(brackets.substr(1));
  }

  void shred_field(const Node& node, NodePosition position, int start_level) {
    if (!node.is_required() && skip("null")) return add_levels(node, position, start_level);
    if (node.is_repeated()) {
      return shred_repeated(node, position, start_level, "[]",
                            [&](NodePosition item, int level) { shred_present(node, item, level); });
    }
    position.definition += node.is_optional() ? 1 : 0;
    shred_present(node, position, start_level);
  }

  void shred_present(const Node& node, NodePosition position, int start_level) {
    if (!node.is_group()) return add_value(node, position, start_level, read_scalar());
    const GroupLayout layout = get_group_layout(node);
    if (layout == GroupLayout::Struct) return shred_struct(node, position, start_level);
    const Node& repeated = get_child(node, 0);
    shred_repeated(repeated, position, start_level, layout == GroupLayout::Map ? "{}" : "[]",
                   [&](NodePosition item, int level) {
                     if (layout == GroupLayout::Map) return shred_map_entry(repeated, item, level);
                     if (layout == GroupLayout::List) return shred_field(get_child(repeated, 0), item, level);
                     shred_present(repeated, item, level);
                   });
  }

  void add_value(const Node& node, NodePosition position, int start_level, std::string_view text) {
    add_levels(node, position, start_level);
    Writer out(leaves_[position.leaf].bytes);
    column_.leaves[position.leaf].put_value(out, text);
    out.finish();
  }

  void shred_struct(const Node& node, NodePosition position, int start_level) {
    expect("{");
    for (int i = 0; i < count_children(node); ++i) {
      const Node& child = get_child(node, i);
      if (i > 0) expect(",");
      if (read_scalar() != child.name()) throw_type_mismatch();
      expect(":");
      shred_field(child, position, start_level);
      position.leaf += count_leaves(child);
    }
    expect("}");
  }

  /// A key is always a JSON string. That of a nested key holds JSON itself.
  void shred_map_entry(const Node& entry, NodePosition position, int start_level) {
    const Node& key = get_child(entry, 0);
    if (is_nested(key)) {
      RecordShredder(column_, leaves_, read_scalar()).shred_all(key, position, start_level);
    } else {
      const int definition = position.definition + (key.is_optional() ? 1 : 0);
      add_value(key, {position.leaf, definition, position.repetition}, start_level, read_scalar());
    }
    expect(":");
    position.leaf += count_leaves(key);
    shred_field(get_child(entry, 1), position, start_level);
  }

  const ColumnEncoder& column_;
  std::span<LeafValues> leaves_;
  std::string_view json_;
  std::string_view rest_;
  std::string string_;
};

}  // namespace

void shred_values(const ColumnEncoder& column, const StridedColumn& values, std::vector<LeafValues>& leaves) {
  leaves.clear();
  leaves.resize(column.leaves.size());
  values.for_each_value([&](ByteSpan value) {
    RecordShredder(column, leaves, value.empty() ? "null" : to_string_view(value)).shred_all(*column.node, {}, 0);
  });
}

}  // namespace tenon::io
