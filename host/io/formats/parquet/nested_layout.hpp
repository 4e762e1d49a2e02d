// The structure of nested Parquet fields, shared by the reader and the writer. A node's definition level counts the
// optional and repeated nodes on the path to it, and its repetition level the repeated ones.
#pragma once

#include <parquet/schema.h>

namespace tenon::io {

/// The index of the first leaf below a node, within its top-level field, and the node's levels.
struct NodePosition {
  std::size_t leaf = 0;
  int definition = 0;
  int repetition = 0;
};

inline bool is_nested(const parquet::schema::Node& node) { return node.is_group() || node.is_repeated(); }

inline int count_children(const parquet::schema::Node& node) {
  return node.is_group() ? static_cast<const parquet::schema::GroupNode&>(node).field_count() : 0;
}

inline const parquet::schema::Node& get_child(const parquet::schema::Node& node, int index) {
  return *static_cast<const parquet::schema::GroupNode&>(node).field(index);
}

inline int count_leaves(const parquet::schema::Node& node) {
  int count = node.is_group() ? 0 : 1;
  for (int i = 0; i < count_children(node); ++i) count += count_leaves(get_child(node, i));
  return count;
}

enum class GroupLayout : std::uint8_t {
  Struct,
  List,        // the only child is a repeated group that wraps the element
  LegacyList,  // the only child is the repeated element itself
  Map,         // the only child is a repeated group of a key and a value
};

inline GroupLayout get_group_layout(const parquet::schema::Node& group) {
  if (count_children(group) != 1 || !get_child(group, 0).is_repeated()) return GroupLayout::Struct;
  const parquet::schema::Node& repeated = get_child(group, 0);
  if (group.logical_type()->is_list()) {
    const bool is_wrapper = count_children(repeated) == 1 && !get_child(repeated, 0).is_repeated() &&
                            repeated.name() != "array" && repeated.name() != group.name() + "_tuple";
    return is_wrapper ? GroupLayout::List : GroupLayout::LegacyList;
  }
  const bool is_map = group.logical_type()->is_map() || group.converted_type() == parquet::ConvertedType::MAP_KEY_VALUE;
  return is_map && count_children(repeated) == 2 ? GroupLayout::Map : GroupLayout::Struct;
}

}  // namespace tenon::io
