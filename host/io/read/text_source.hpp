// Opens input files of any supported format as delimited UTF-8 text.
#pragma once

#include "host/io/formats/ipc/protocol.hpp"
#include "host/io/read/decoded_text_cache.hpp"
#include "host/io/table.hpp"

namespace tenon::io {

/// The parameters shared by all steps of opening an input.
struct OpenContext {
  ReadOptions options;
  SniffHints hints;
  std::shared_ptr<SpillContext> spill_context;
  CancellationToken cancellation;
  ReadScope read_scope = ReadScope::All;

  /// Returns null outside a cluster job.
  RemoteFileSystem* get_remote() const { return spill_context->remote_file_system; }
};

struct TextSource {
  std::string path;  // for messages
  std::shared_ptr<const RandomAccessSource> source;
  std::string storage_description;       // such as "gbk, gzip"; empty for plain UTF-8
  std::optional<Format> converted_from;  // if set, the text is plain CSV; from Parquet or JSON it has a header
  bool is_truncated = false;             // only a prefix was read
  std::vector<Message> warnings;
  std::vector<std::uint32_t> field_index_by_name;  // if Parquet columns were pruned: a field index or kUnreadField each
  std::string name;  // determines the format: the path, or the entry name in a ZIP archive
  std::shared_ptr<const RandomAccessSource> original;  // the file as it is stored; null for a pipe
  std::vector<ColumnType> column_types;                // from Parquet or JSON: one for each name in the header
  std::vector<SheetColumnNote> sheet_columns;          // from a workbook
};

/// Plain files are read in place, and any others into spools.
std::vector<TextSource> open_text_sources(const std::vector<std::string>& paths, const OpenContext& context);

/// Returns null if decoded text must stay cached.
ReloadFunction make_reload_function(const std::string& path, const OpenContext& context);

/// Opens a file and removes its compression and encoding. If it is a workbook, Parquet or JSON, `converted_from` is set
/// and `source` still has that format. Text is read only until soon after `head_bytes`.
TextSource open_unconverted(const std::string& path, const OpenContext& context, std::uint64_t head_bytes);

/// Converts JSON files from open_unconverted. All get the same columns: the fields that any of them has.
void convert_json(const std::vector<TextSource*>& texts, const OpenContext& context, std::uint64_t head_bytes);

}  // namespace tenon::io
