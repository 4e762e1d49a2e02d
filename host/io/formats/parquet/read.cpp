// Converts a Parquet file to CSV, one row group per thread.
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include "host/io/column_names.hpp"
#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/blank_rows.hpp"
#include "host/io/formats/csv_utils.hpp"
#include "host/io/formats/parquet/field_reader.hpp"
#include "host/io/formats/parquet/page_pool.hpp"
#include "host/io/formats/parquet/schema.hpp"
#include "host/io/formats/parquet/streams.hpp"
#include "host/io/parallel.hpp"

namespace tenon::io {
namespace {

void put_rows(Writer& out, std::span<const TextColumn> batches, std::size_t rows) {
  std::size_t max_bytes = 0;
  for (const TextColumn& batch : batches) max_bytes += batch.text.size();
  char* to = out.take(max_bytes);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const TextColumn& batch : batches) {
      const std::size_t size = batch.bounds[row + 1] - batch.bounds[row];
      copy_short(to, batch.text.data() + batch.bounds[row], size);
      to += size;
    }
    to[-1] = '\n';
  }
}

class FileSender {
 public:
  FileSender(const ConverterRequest& request, std::uint32_t file)
      : request_(request),
        file_(file),
        source_(std::make_shared<ArrowFile>(request, file)),
        metadata_(parquet::ReadMetaData(source_)) {}

  int get_row_group_count() const { return metadata_->num_row_groups(); }

  /// Sends the names and types of all fields. The rows include only `needed_columns`, and at least one column.
  void send_names(const std::set<std::string>& needed_columns) {
    const parquet::SchemaDescriptor& schema = *metadata_->schema();
    if (schema.num_columns() == 0) throw_error(Message("the Parquet file has no columns"));
    std::vector<FieldPlan> fields;
    std::vector<std::string> names;
    std::string is_sent;
    for (int i = 0, column = 0; i < schema.group_node()->field_count(); ++i) {
      const parquet::schema::Node& field = *schema.group_node()->field(i);
      fields.push_back({&field, std::exchange(column, column + count_leaves(field))});
      const std::string& name =
          names.emplace_back(trim_whitespace(make_span(field.name())).empty() ? make_positional_name(i) : field.name());
      const bool sent =
          needed_columns.empty() || needed_columns.contains(normalize_column_name(name)) ||
          needed_columns.contains(normalize_column_name(to_string_view(strip_byte_order_mark(make_span(name)))));
      is_sent += sent ? '\1' : '\0';
    }
    if (!is_sent.contains('\1')) {
      const auto flat = std::ranges::find_if(fields, [](const FieldPlan& field) { return !is_nested(*field.node); });
      is_sent[flat == fields.end() ? 0 : flat - fields.begin()] = '\1';
    }
    std::vector<ColumnTraits> traits = read_column_traits(*metadata_);
    for (ColumnTraits& leaf_traits : traits) leaf_traits.escapes_strings = request_.has_escaped_strings;
    const std::vector<ParquetType> types = describe_fields(*metadata_, traits);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      send_frame(Frame::Kind::Type, file_, std::to_underlying(types[i].get_column_kind()), types[i].serialize());
      if (is_sent[i] == '\0') continue;
      FieldPlan& field = sent_.emplace_back(fields[i]);
      for (int column = field.first_column, end = column + count_leaves(*field.node); column < end; ++column)
        field.read_leaves.push_back(make_value_reader(*schema.Column(column), traits[column]));
    }
    if (sent_.size() < is_sent.size()) send_frame(Frame::Kind::Columns, file_, 0, is_sent);
    Buffer<char> line;
    Writer out(line);
    write_csv_row(out, std::vector<std::string_view>(names.begin(), names.end()));
    send_frame(Frame::Kind::Text, file_, 0, {line.data(), out.position()});
  }

  /// Stops soon after `max_bytes` and returns the bytes sent. If a batch of rows is too large for memory, the row group
  /// is read again one row at a time.
  std::uint64_t send_row_group(int index, std::uint64_t max_bytes) const {
    Progress progress;
    for (const std::uint64_t max_batch_rows : {1024, 1}) {
      try {
        send_rows(index, max_bytes, max_batch_rows, progress);
        return progress.bytes;
      } catch (const BatchTooLarge&) {
        continue;
      }
    }
    throw_error(
        Message("the row is longer than the limit of {}", format_byte_size(get_max_row_bytes(request_.memory_limit))));
  }

 private:
  /// What has been sent of a row group.
  struct Progress {
    std::uint64_t rows = 0;
    std::uint64_t bytes = 0;
  };

  void send_rows(int index, std::uint64_t max_bytes, std::uint64_t max_batch_rows, Progress& progress) const {
    PagePool pool(request_);
    parquet::ReaderProperties properties(&pool);
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    const auto reader = parquet::ParquetFileReader::Open(source_, properties, metadata_);
    const auto group = reader->RowGroup(index);
    std::vector<ReadFieldFunction> fields(sent_.size());
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = open_field(sent_[i], *group);
    std::vector<TextColumn> batches(fields.size());
    const auto read_batch = [&](std::uint64_t rows) {
      std::uint64_t remaining_bytes = get_max_row_bytes(request_.memory_limit);
      for (std::size_t i = 0; i < fields.size(); ++i) {
        batches[i].max_bytes = remaining_bytes;
        fields[i](rows, batches[i]);
        remaining_bytes -= min_value<std::uint64_t>(remaining_bytes, batches[i].text.size());
      }
    };
    for (std::uint64_t row = 0; row < progress.rows; ++row) read_batch(1);
    Buffer<char> text;
    // The first batch's size determines how many rows fit in the cache.
    std::uint64_t step = 16;
    const std::uint64_t row_count = max_value<std::int64_t>(group->metadata()->num_rows(), 0);
    for (std::uint64_t left = row_count - progress.rows; left > 0 && progress.bytes < max_bytes;) {
      text.reset(0);
      Writer out(text);
      while (left > 0 && out.position() < kFrameBytes) {
        const std::uint64_t rows = std::min({step, left, max_batch_rows});
        const std::uint64_t begin = out.position();
        read_batch(rows);
        put_rows(out, batches, rows);
        step = max_value<std::uint64_t>(rows * kFrameBytes / (out.position() - begin), 16);
        left -= rows;
      }
      out.finish();
      quote_blank_rows(text, ",");
      send_frame(Frame::Kind::Text, file_, index + 1, {text.data(), text.size()});
      progress = {row_count - left, progress.bytes + text.size()};
      if (progress.bytes >= max_bytes && (left > 0 || index + 1 < get_row_group_count()))
        send_frame(Frame::Kind::Boundary, file_, 0);
    }
  }

  const ConverterRequest& request_;
  std::uint32_t file_;
  std::shared_ptr<ArrowFile> source_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<FieldPlan> sent_;
};

}  // namespace

void read_parquet(const ConverterRequest& request, std::uint32_t file) {
  FileSender reader(request, file);
  reader.send_names(request.needed_columns);
  if (request.head_bytes == kCountSaturated) {
    return for_each_index(reader.get_row_group_count(),
                          [&](std::size_t i) { reader.send_row_group(static_cast<int>(i), kCountSaturated); });
  }
  std::uint64_t sent = 0;
  for (int i = 0; i < reader.get_row_group_count() && sent < request.head_bytes; ++i) {
    sent += reader.send_row_group(i, request.head_bytes - sent);
  }
}

}  // namespace tenon::io
