// Parquet output: rows are sent to the converter subprocess, and its bytes are forwarded to the file.
#include <set>

#include "host/io/formats/ipc/converter_client.hpp"

#include "host/io/write/output_decorators.hpp"
#include "kernels/core/csv/state_machine.hpp"

namespace tenon::io {
namespace {

/// Returns the end of the row that contains rows[position]. In well-formed CSV, an LF after an even number of quotes
/// ends a row.
std::size_t find_row_end(std::string_view rows, std::size_t position) {
  bool inside = false;
  for (std::size_t counted = 0; (position = rows.find('\n', position)) != rows.npos; counted = ++position) {
    const std::string_view line = rows.substr(0, position);
    for (std::size_t quote = line.find('"', counted); quote != rows.npos; quote = line.find('"', quote + 1))
      inside = !inside;
    if (!inside) return position + 1;
  }
  return rows.size();
}

class ParquetOutput final : public OutputDecorator {
 public:
  ParquetOutput(std::unique_ptr<Output> inner, const ConversionOptions& conversion)
      : OutputDecorator(std::move(inner)),
        path_(conversion.display_path),
        columns_(conversion.columns),
        is_header_pending_(conversion.has_header),
        block_bytes_(get_block_bytes(conversion.columns->size())),
        converter_(
            {Format::Parquet, "write", path_, conversion.memory_limit},
            [this](const Frame& frame, std::string_view bytes) { receive_frame(frame, bytes); },
            conversion.cancellation) {
    std::set<std::string_view> names;
    for (const TypedColumn& column : *columns_) {
      if (names.insert(column.name).second) continue;
      throw_usage_error(
          Message("two columns are named {}, which Parquet readers do not accept; --select can rename one",
                  quote_value(column.name))
              .with_location(path_)
              .with_suggested_option("--select"));
    }
    if (conversion.has_escaped_strings) converter_.send_frame(Frame::Kind::EscapeStrings, "");
  }

  void write(std::string_view block) override {
    send_schema();
    if (!block.empty() && std::exchange(is_header_pending_, false))
      block.remove_prefix(find_row_extent({}, make_span(block), 0).next_offset);
    // Pages and row groups end at block boundaries, so those must not depend on the blocks passed to `write`.
    while (block.size() >= block_remaining_bytes_) {
      const std::size_t size = find_row_end(block, block_remaining_bytes_ - 1);
      converter_.send_frame(Frame::Kind::Text, block.substr(0, size));
      converter_.send_frame(Frame::Kind::Boundary, "");
      block.remove_prefix(size);
      block_remaining_bytes_ = block_bytes_;
    }
    if (!block.empty()) converter_.send_frame(Frame::Kind::Text, block);
    block_remaining_bytes_ -= block.size();
  }

  /// A block of equal rows still takes a few dozen bytes a column.
  void check_capacity(std::uint64_t rows, std::uint64_t bytes) override {
    inner_->check_capacity(rows, bytes / 100'000);
  }

  void finish() override {
    send_schema();
    converter_.finish();
    inner_->finish();
  }

 private:
  /// Sends the columns once. Their types may be unknown until the first rows are written.
  void send_schema() {
    if (std::exchange(is_schema_sent_, true)) return;
    for (const TypedColumn& column : *columns_) {
      converter_.send_frame(Frame::Kind::Name, column.name);
      converter_.send_frame(Frame::Kind::Type, column.parquet_schema);
    }
    converter_.send_frame(Frame::Kind::Boundary, "");
  }

  void receive_frame(const Frame& frame, std::string_view bytes) {
    if (frame.kind != Frame::Kind::Text) throw_converter_error(frame, bytes, path_);
    inner_->write(bytes);
  }

  std::string path_;
  TypedColumns columns_;
  bool is_schema_sent_ = false;
  bool is_header_pending_;
  std::size_t block_bytes_;
  std::size_t block_remaining_bytes_ = block_bytes_;
  ConverterProcess converter_;
};

}  // namespace

std::unique_ptr<Output> wrap_with_parquet_writer(std::unique_ptr<Output> inner, const ConversionOptions& conversion) {
  return std::make_unique<ParquetOutput>(std::move(inner), conversion);
}

}  // namespace tenon::io
