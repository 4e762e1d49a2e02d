// A nested value is assembled from the definition and repetition levels of its leaf columns.
#include "host/io/formats/parquet/field_reader.hpp"

#include <parquet/column_reader.h>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/csv_utils.hpp"

namespace tenon::io {
namespace {

using parquet::schema::Node;

/// The entries of one leaf column, one at a time.
class LeafCursor {
 public:
  LeafCursor(const ReadValuesFunction& read_values, parquet::RowGroupReader& group, int column)
      : read_values_(&read_values),
        reader_(group.Column(column)),
        unread_count_(group.metadata()->ColumnChunk(column)->num_values()) {
    const parquet::ColumnDescriptor& descriptor = *reader_->descr();
    const parquet::LogicalType& type = *descriptor.logical_type();
    const bool is_bytes = descriptor.physical_type() >= parquet::Type::BYTE_ARRAY;
    is_json_literal_ = type.is_decimal() || type.is_float16() || (!is_bytes && (type.is_int() || type.is_none()));
    // Strings are read singly, since each may be long.
    batch_size_ = is_bytes ? 1 : 256;
  }

  void set_max_bytes(std::uint64_t max_bytes) { batch_.max_bytes = max_bytes; }

  int get_definition_level() {
    require_entry();
    return batch_.definition_levels[index_];
  }

  /// 0 at the end of the row group.
  int get_repetition_level() { return has_entry() ? batch_.repetition_levels[index_] : 0; }

  void skip() {
    require_entry();
    ++index_;
  }

  /// Writes the entry as JSON and moves on. Dates, times, `nan` and `inf` are strings.
  void put_value(Writer& out) {
    require_entry();
    const ByteSpan raw{batch_.text.data() + batch_.bounds[index_],
                       batch_.bounds[index_ + 1] - batch_.bounds[index_] - 1};
    ++index_;
    if (is_json_literal_ && to_string_view(raw).find_first_of("n:") == std::string_view::npos) return out.append(raw);
    out.put('"');
    for_each_byte({}, decode_stored_field(raw), [&](char c) { write_json_byte(c, out); });
    out.put('"');
  }

 private:
  bool has_entry() {
    if (index_ < batch_.definition_levels.size()) return true;
    if (unread_count_ <= 0) return false;
    const std::int64_t count = min_value(unread_count_, batch_size_);
    (*read_values_)(*reader_, count, batch_);
    unread_count_ -= count;
    index_ = 0;
    return true;
  }

  void require_entry() {
    if (!has_entry())
      throw_error(Message("column {} has fewer values than the file has rows", quote_value(reader_->descr()->name())));
  }

  const ReadValuesFunction* read_values_;
  std::shared_ptr<parquet::ColumnReader> reader_;
  std::int64_t unread_count_;
  std::int64_t batch_size_;
  bool is_json_literal_;
  TextColumn batch_;
  std::size_t index_ = 0;
};

class NestedField {
 public:
  NestedField(const FieldPlan& plan, parquet::RowGroupReader& group) : root_(*plan.node), out_(json_) {
    for (const ReadValuesFunction& read_leaf : plan.read_leaves)
      leaves_.emplace_back(read_leaf, group, plan.first_column + static_cast<int>(leaves_.size()));
  }

  void read(std::size_t row_count, TextColumn& batch) {
    batch.text.reset(0);
    batch.bounds.reset(0);
    batch.bounds.push_back(0);
    Writer fields(batch.text);
    for (LeafCursor& leaf : leaves_) leaf.set_max_bytes(batch.max_bytes);
    for (std::size_t row = 0; row < row_count; ++row) {
      max_json_bytes_ = batch.max_bytes - min_value(batch.max_bytes, fields.position());
      out_.rewind(0);
      put_field(root_, {});
      const std::string_view json(json_.data(), out_.position());
      if (json != "null") write_csv_field(fields, json);
      fields.put(',');
      batch.bounds.push_back(fields.position());
    }
    fields.finish();
  }

 private:
  void put_literal(std::string_view text) { std::ranges::copy(text, out_.take(text.size())); }

  /// If the node is absent from this record, skips the entry that each of its leaves has for that.
  bool skip_if_absent(const Node& node, NodePosition position) {
    if (leaves_.at(position.leaf).get_definition_level() >= position.definition) return false;
    for (int i = count_leaves(node); i-- > 0;) leaves_.at(position.leaf + i).skip();
    return true;
  }

  /// Calls `put_item` for each occurrence of a repeated node. `position` has its parent's levels.
  template <class PutItem>
  void put_repeated(const Node& node, NodePosition position, std::string_view brackets, const PutItem& put_item) {
    ++position.definition, ++position.repetition;
    out_.put(brackets[0]);
    for (bool has_item = !skip_if_absent(node, position); has_item;) {
      put_item(position);
      has_item = leaves_[position.leaf].get_repetition_level() == position.repetition;
      if (has_item) out_.put(',');
    }
    out_.put(brackets[1]);
  }

  /// `position` has the levels of the node's parent.
  void put_field(const Node& node, NodePosition position) {
    if (node.is_repeated())
      return put_repeated(node, position, "[]", [&](NodePosition item) { put_present(node, item); });
    position.definition += node.is_optional() ? 1 : 0;
    if (node.is_optional() && skip_if_absent(node, position)) return put_literal("null");
    put_present(node, position);
  }

  void put_present(const Node& node, NodePosition position) {
    if (out_.position() > max_json_bytes_) throw BatchTooLarge{};
    if (!node.is_group()) return leaves_.at(position.leaf).put_value(out_);
    const GroupLayout layout = get_group_layout(node);
    if (layout == GroupLayout::Map) return put_map(get_child(node, 0), position);
    if (layout != GroupLayout::Struct) return put_list(get_child(node, 0), layout, position);
    out_.put('{');
    for (int i = 0; i < count_children(node); ++i) {
      const Node& child = get_child(node, i);
      put_literal(i == 0 ? "\"" : ",\"");
      for (const char c : child.name()) write_json_byte(c, out_);
      put_literal("\":");
      put_field(child, position);
      position.leaf += count_leaves(child);
    }
    out_.put('}');
  }

  void put_list(const Node& repeated, GroupLayout layout, NodePosition position) {
    put_repeated(repeated, position, "[]", [&](NodePosition item) {
      layout == GroupLayout::List ? put_field(get_child(repeated, 0), item) : put_present(repeated, item);
    });
  }

  void put_map(const Node& entries, NodePosition position) {
    put_repeated(entries, position, "{}", [&](NodePosition entry) {
      const std::uint64_t key_begin = out_.position();
      put_field(get_child(entries, 0), entry);
      if (json_[key_begin] != '"') {
        const std::string key(json_.data() + key_begin, out_.position() - key_begin);
        out_.rewind(key_begin);
        out_.put('"');
        for (const char c : key) write_json_byte(c, out_);
        out_.put('"');
      }
      out_.put(':');
      entry.leaf += count_leaves(get_child(entries, 0));
      put_field(get_child(entries, 1), entry);
    });
  }

  const Node& root_;
  std::vector<LeafCursor> leaves_;
  Buffer<char> json_;
  Writer out_;
  std::uint64_t max_json_bytes_ = 0;
};

}  // namespace

ReadFieldFunction open_field(const FieldPlan& plan, parquet::RowGroupReader& group) {
  if (is_nested(*plan.node)) {
    return [field = std::make_shared<NestedField>(plan, group)](std::size_t row_count, TextColumn& batch) {
      field->read(row_count, batch);
    };
  }
  return [&plan, reader = group.Column(plan.first_column)](std::size_t row_count, TextColumn& batch) {
    plan.read_leaves[0](*reader, row_count, batch);
  };
}

}  // namespace tenon::io
