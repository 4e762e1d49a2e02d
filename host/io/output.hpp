// Output destinations. A file appears under its name only at commit, and an uncommitted output leaves nothing behind.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/options.hpp"
#include "host/io/output_schema.hpp"
#include "host/io/spill_context.hpp"

namespace tenon {

/// Thrown by Output::write when the reader of a pipe has gone. The run then ends as a success.
struct ReaderClosed {};

/// An output whose byte ranges can be written in any order.
class PositionalOutput {
 public:
  virtual ~PositionalOutput() = default;

  /// Makes the output at least `size` bytes long. One thread at a time.
  virtual void extend(std::uint64_t size) = 0;

  /// Writes within that size. Any thread may call it, also during `extend`. A range may be written again.
  virtual void write_at(std::uint64_t offset, std::string_view bytes) = 0;
};

class Output {
 public:
  virtual ~Output() = default;

  /// Appends one block of whole rows. Calls must be serialized. The output does not depend on the block boundaries.
  virtual void write(std::string_view block) = 0;

  /// Whether `write` also takes blocks that end inside a row.
  virtual bool accepts_fragments() const { return false; }

  /// Returns the interface that replaces `write` for the current file or part, or null if bytes must come in order.
  virtual PositionalOutput* get_positional() { return nullptr; }

  /// Ends the current part file of a directory and starts the next.
  virtual void start_next_part() {}

  /// Throws if `bytes` more cannot fit on the disk, or `rows` more in the format.
  virtual void check_capacity(std::uint64_t /*rows*/, std::uint64_t /*bytes*/) {}

  /// Performs every step that can fail, except the rename.
  virtual void finish() = 0;

  /// Renames a finished output to its final path.
  virtual void commit() = 0;

  /// Commits and then calls `rest`. If that throws, the previous file is restored.
  virtual void commit_before(const std::function<void()>& rest) {
    commit();
    rest();
  }
};

/// Commits all the finished outputs, or none.
void commit_all(std::span<Output* const> outputs);

/// The format that the options ask for or imply.
Format get_output_format(const OutputOptions& options);

/// The extension of part files: `.tsv`, `.xlsx`, `.parquet` or none.
std::string get_part_extension(const OutputOptions& options);

/// Opens standard output, a file (compressed according to its extension), a device, a pipe, or a directory of parts. An
/// output in the Table, Xlsx or Parquet format takes CSV, whose first row is a header if `has_header`, and converts it.
/// Xlsx and Parquet need every column in `schema`.
std::unique_ptr<Output> open_output(const OutputOptions& options, const OutputSchema& schema, bool has_header,
                                    const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancellation);

/// Throws a usage error if an output (empty for standard output) is an input under any name, is inside an input
/// directory, would match an input glob, equals another output, or is an existing directory. Reads no input.
void check_path_conflicts(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
                          io::RemoteFileSystem* remote = nullptr);

}  // namespace tenon
