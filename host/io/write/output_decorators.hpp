// The outputs and output decorators that open_output composes.
#pragma once

#include <functional>

#include "host/io/filesystem/posix.hpp"
#include "host/io/output.hpp"
#include "host/io/write/typed_column.hpp"

namespace tenon::io {

/// An output that transforms its blocks and forwards them to `inner_`.
class OutputDecorator : public Output {
 public:
  explicit OutputDecorator(std::unique_ptr<Output> inner) : inner_(std::move(inner)) {}

  void commit() final { inner_->commit(); }
  void commit_before(const std::function<void()>& rest) final { inner_->commit_before(rest); }

 protected:
  std::unique_ptr<Output> inner_;
};

/// Follows symbolic links from `path`. The final target need not exist.
std::string resolve_symlinks(std::string path);

/// An empty `path` is standard output. A device or pipe is written directly, and a regular file atomically.
std::unique_ptr<Output> open_file_output(const std::string& path, CancellationToken cancellation);

/// Wraps an output in its format's converter, if the format has one.
using OutputWrapper = std::function<std::unique_ptr<Output>(std::unique_ptr<Output>)>;

std::unique_ptr<Output> open_directory_output(const std::string& path, const std::string& extension, OutputWrapper wrap,
                                              CancellationToken cancellation);

/// Returns `inner` unless `path` has a compression extension. An unsupported compression is a usage error.
std::unique_ptr<Output> wrap_with_compression(std::unique_ptr<Output> inner, const std::string& path,
                                              std::uint64_t memory_limit);

/// Formats CSV as aligned columns. `terminal_width` is 0 if the output is not a terminal.
std::unique_ptr<Output> wrap_with_table_printer(std::unique_ptr<Output> inner, bool has_header,
                                                std::size_t terminal_width);

/// Escapes control characters.
std::unique_ptr<Output> wrap_with_terminal_escaping(std::unique_ptr<Output> inner);

std::unique_ptr<Output> wrap_with_escape_removal(std::unique_ptr<Output> inner);

/// Opens the file or directory of an output, and wraps each file in the given converter.
using OutputOpener = std::function<std::unique_ptr<Output>(const OutputWrapper&)>;

/// Opens a workbook or Parquet output with the column types that `options` and `schema` imply.
std::unique_ptr<Output> open_typed_output(const OutputOptions& options, const OutputSchema& schema, bool has_header,
                                          const std::shared_ptr<SpillContext>& spill_context,
                                          CancellationToken cancellation, const OutputOpener& open);

/// The parameters of an output format that is converted from CSV.
struct ConversionOptions {
  Format format = Format::Xlsx;
  std::string display_path;  // the output's name, for messages
  TypedColumns columns;
  bool has_header = false;
  bool has_escaped_strings = false;
  std::uint64_t memory_limit = 0;
  CancellationToken cancellation;
};

std::unique_ptr<Output> wrap_with_xlsx_writer(std::unique_ptr<Output> inner, const ConversionOptions& conversion);
std::unique_ptr<Output> wrap_with_parquet_writer(std::unique_ptr<Output> inner, const ConversionOptions& conversion);

}  // namespace tenon::io
