// Resolves the column types of a workbook or Parquet output. If they depend on the values, the rows are profiled and
// spooled as they arrive, and reach the format's writer only in finish(), so that all parts get the same types.
// Memory: one block. The spool spills to a temporary file beyond its share of the memory limit.
#include "host/io/column_names.hpp"
#include "host/io/filesystem/random_access_source.hpp"
#include "host/io/formats/csv_utils.hpp"
#include "host/io/parallel.hpp"
#include "host/io/write/column_profiler.hpp"
#include "host/io/write/output_decorators.hpp"

namespace tenon::io {
namespace {

std::vector<ColumnProfiler> make_column_profilers(const OutputOptions& options, const OutputSchema& schema) {
  std::vector<std::string> names(schema.columns.size());
  std::ranges::transform(schema.columns, names.begin(), &OutputColumnSpec::name);
  std::vector<TypingOptions> typing(names.size(),
                                    {get_output_format(options), options.types, {}, schema.is_distributed});
  ColumnFinder finder(names);
  for (const ColumnTypeRequest& request : options.type_requests) {
    const std::optional<std::uint32_t> index = finder.find_index(true, request.column, "");
    if (!index) {
      throw_usage_error(Message("--type names the column {}, but the result has the columns {}",
                                quote_value(request.column), format_name_list(names))
                            .with_suggested_option("--type"));
    }
    typing[*index].request = request.type;
  }
  std::vector<ColumnProfiler> profilers;
  profilers.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) profilers.emplace_back(schema.columns[i], typing[i]);
  return profilers;
}

class SpoolingTypedOutput final : public OutputDecorator {
 public:
  SpoolingTypedOutput(std::unique_ptr<Output> inner, std::vector<ColumnProfiler> profilers,
                      std::shared_ptr<std::vector<TypedColumn>> columns, ConversionOptions conversion,
                      const std::shared_ptr<SpillContext>& spill_context)
      : OutputDecorator(std::move(inner)),
        profilers_(std::move(profilers)),
        columns_(std::move(columns)),
        conversion_(std::move(conversion)),
        spool_(spill_context) {}

  void write(std::string_view rows) override {
    if (rows.empty()) return;
    const Block block{spool_.size(), rows.size(), part_, part_row_count_ == 0 && conversion_.has_header};
    Buffer<char>& text = splitter_.get_text_buffer();
    text.reset(rows.size());
    rows.copy(text.data(), rows.size());
    splitter_.split_fields();
    // An output that is too large for its format is refused before all of it is spooled.
    part_row_count_ += splitter_.get_column(0, profilers_.size()).get_row_count();
    inner_->check_capacity(part_row_count_ - (conversion_.has_header ? 1 : 0), 0);
    std::vector<std::size_t> indexes;
    for (std::size_t i = 0; i < profilers_.size(); ++i) {
      if (profilers_[i].needs_values()) indexes.push_back(i);
    }
    profile_columns(block, indexes);
    spool_.append(rows);
    blocks_.push_back(block);
  }

  void start_next_part() override {
    ++part_;
    part_row_count_ = 0;
  }

  void check_capacity(std::uint64_t rows, std::uint64_t bytes) override { inner_->check_capacity(rows, bytes); }

  void finish() override {
    resolve_columns();
    const bool normalizes =
        conversion_.format == Format::Parquet && std::ranges::any_of(*columns_, &TypedColumn::needs_normalization);
    std::size_t part = 0;
    for (const Block& block : blocks_) {
      for (; part < block.part; ++part) inner_->start_next_part();
      const Buffer<char>& text = load_block(block);
      spool_.release_range(block.offset, block.size);
      inner_->write(normalizes ? normalize_rows(block) : std::string_view(text.data(), text.size()));
    }
    for (; part < part_; ++part) inner_->start_next_part();
    inner_->finish();
  }

 private:
  struct Block {
    std::uint64_t offset;  // in the spool
    std::size_t size;
    std::size_t part;
    bool has_header;
  };

  const Buffer<char>& load_block(const Block& block) {
    conversion_.cancellation.throw_if_cancelled();
    Buffer<char>& text = splitter_.get_text_buffer();
    text.reset(block.size);
    spool_.read(block.offset, text);
    return text;
  }

  /// Requires the fields of `block` in `splitter_`.
  void profile_columns(const Block& block, const std::vector<std::size_t>& indexes) {
    for_each_index(indexes.size(), [&](std::size_t i) {
      const StridedColumn column = splitter_.get_column(indexes[i], profilers_.size());
      profilers_[indexes[i]].add_values(column.get_slice(block.has_header ? 1 : 0, column.get_row_count()));
    });
  }

  void resolve_columns() {
    std::vector<std::size_t> indexes;
    for (std::size_t i = 0; i < profilers_.size(); ++i) {
      if (profilers_[i].infer_value_format()) indexes.push_back(i);
    }
    for (std::size_t i = 0; i < blocks_.size() && !indexes.empty(); ++i) {
      load_block(blocks_[i]);
      splitter_.split_fields();
      profile_columns(blocks_[i], indexes);
    }
    std::ranges::transform(profilers_, columns_->begin(), &ColumnProfiler::finish);
  }

  /// Returns the loaded `block` with the canonical spelling of each typed value, which is all that tenon-parquet reads.
  std::string_view normalize_rows(const Block& block) {
    splitter_.split_fields();
    normalized_.reset(0);
    Writer out(normalized_);
    bool is_header = block.has_header;
    auto column = columns_->begin();
    splitter_.get_column(0, 1).for_each_value([&](ByteSpan field) {
      if (column->needs_normalization && !is_header) {
        column->put_canonical(out, trim_whitespace(field));
      } else {
        write_csv_field(out, to_string_view(field));
      }
      const bool ends_row = ++column == columns_->end();
      out.put(ends_row ? '\n' : ',');
      if (ends_row) column = columns_->begin(), is_header = false;
    });
    return {normalized_.data(), out.position()};
  }

  std::vector<ColumnProfiler> profilers_;
  std::shared_ptr<std::vector<TypedColumn>> columns_;
  ConversionOptions conversion_;
  Spool spool_;
  std::vector<Block> blocks_;
  std::size_t part_ = 0;
  std::uint64_t part_row_count_ = 0;  // including the header
  CsvSplitter splitter_;
  Buffer<char> normalized_;
};

}  // namespace

std::unique_ptr<Output> open_typed_output(const OutputOptions& options, const OutputSchema& schema, bool has_header,
                                          const std::shared_ptr<SpillContext>& spill_context,
                                          CancellationToken cancellation, const OutputOpener& open) {
  std::vector<ColumnProfiler> profilers = make_column_profilers(options, schema);
  const bool needs_values = std::ranges::any_of(profilers, &ColumnProfiler::needs_values);
  const auto columns = std::make_shared<std::vector<TypedColumn>>();
  for (std::size_t i = 0; i < profilers.size(); ++i)
    columns->push_back(needs_values ? TypedColumn{schema.columns[i].name} : profilers[i].finish());
  const ConversionOptions conversion{
      get_output_format(options),  options.path, columns, has_header, schema.has_escaped_strings(),
      spill_context->memory_limit, cancellation};
  std::unique_ptr<Output> output = open([conversion](std::unique_ptr<Output> inner) {
    return conversion.format == Format::Xlsx ? wrap_with_xlsx_writer(std::move(inner), conversion)
                                             : wrap_with_parquet_writer(std::move(inner), conversion);
  });
  if (!needs_values) return output;
  return std::make_unique<SpoolingTypedOutput>(std::move(output), std::move(profilers), columns, conversion,
                                               spill_context);
}

}  // namespace tenon::io
