// JSON files as CSV. The columns are taken from the first chunk, and all threads convert chunks into spools. If a later
// record has another field, the columns are collected from all the text, and the conversion starts again.
#include <map>
#include <mutex>

#include "host/io/formats/blank_rows.hpp"
#include "host/io/parallel.hpp"
#include "host/io/read/input_stream.hpp"
#include "host/io/read/json/parser.hpp"
#include "host/io/read/json/records.hpp"
#include "host/io/read/text_source.hpp"

namespace tenon::io {
namespace {

/// Bounds the CSV of a chunk whose records have few of many columns.
constexpr std::size_t kMaxChunkFields = 1 << 21;

/// The state of one thread in a scan.
struct JsonWorker {
  std::size_t index = 0;
  JsonParser parser;
  JsonChunk chunk;
  std::size_t file = 0;        // of the chunk
  std::uint64_t position = 0;  // of the chunk, in all files together
  Buffer<char> csv;
};

/// One pass over the chunks of all files, on several threads.
class JsonScan {
 public:
  /// Returns false to end the scan.
  using Visit = std::function<bool(JsonWorker&)>;

  JsonScan(const std::vector<TextSource*>& texts, const OpenContext& context, std::uint64_t head_bytes,
           std::size_t max_chunk_records)
      : texts_(texts), context_(context), head_bytes_(head_bytes), max_chunk_records_(max_chunk_records) {}

  /// Returns false if `visit` ended the scan. Of several errors, the one earliest in the text is thrown.
  bool run(std::size_t thread_count, const Visit& visit) {
    for_each_index(thread_count, [&](std::size_t index) {
      JsonWorker worker{index};
      try {
        while (read_chunk(worker)) {
          if (!visit(worker)) stop(worker.position, nullptr);
        }
      } catch (...) {
        stop(worker.position, std::current_exception());
      }
    });
    if (error_) std::rethrow_exception(error_);
    return stop_position_ == kCountSaturated;
  }

  /// Calls `visit` with each record of the worker's chunk until it returns false, and adds file and line to its errors.
  template <class Use>
  bool for_each_record(const JsonWorker& worker, const Use& visit) const {
    for (const std::string_view record : worker.chunk.records) {
      const std::uint64_t offset = record.data() - worker.chunk.text.data();
      try {
        if (!visit(record, worker.position + offset)) return false;
      } catch (const Error& error) {
        throw_error_at_offset(error.message(), *texts_[worker.file]->source, texts_[worker.file]->path,
                              worker.chunk.offset + offset);
      }
    }
    return true;
  }

 private:
  bool read_chunk(JsonWorker& worker) {
    const std::lock_guard lock(mutex_);
    for (; stop_position_ == kCountSaturated && file_ < texts_.size(); ++file_, reader_.reset()) {
      TextSource& text = *texts_[file_];
      if (!reader_)
        reader_.emplace(*text.source, text.path, text.is_truncated,
                        get_max_row_bytes(context_.spill_context->memory_limit));
      worker.file = file_;
      worker.position = file_position_ + reader_->get_offset();
      context_.cancellation.throw_if_cancelled();
      if (reader_->get_offset() >= head_bytes_ && reader_->get_offset() < text.source->size()) {
        text.is_truncated = true;
      } else if (reader_->read_chunk(worker.chunk, max_chunk_records_)) {
        worker.position = file_position_ + worker.chunk.offset;
        return true;
      }
      file_position_ += text.source->size();
    }
    return false;
  }

  void stop(std::uint64_t position, const std::exception_ptr& error) {
    const std::lock_guard lock(mutex_);
    if (position >= stop_position_) return;
    stop_position_ = position;
    error_ = error;
  }

  const std::vector<TextSource*>& texts_;
  const OpenContext& context_;
  std::uint64_t head_bytes_;
  std::size_t max_chunk_records_;
  std::mutex mutex_;
  std::size_t file_ = 0;
  std::uint64_t file_position_ = 0;
  std::optional<JsonRecordReader> reader_;
  std::uint64_t stop_position_ = kCountSaturated;
  std::exception_ptr error_;
};

class JsonConverter {
 public:
  JsonConverter(const std::vector<TextSource*>& texts, const OpenContext& context, std::uint64_t head_bytes)
      : texts_(texts),
        context_(context),
        head_bytes_(head_bytes),
        thread_count_(
            std::clamp<std::uint64_t>(context.spill_context->memory_limit >> 24, 1, get_usable_thread_count())) {}

  void run() {
    JsonSchema schema = collect_schema(true);
    if (!convert_rows(schema)) {
      schema = collect_schema(false);
      if (!convert_rows(schema)) throw_file_changed(texts_[0]->path);
    }
    const std::shared_ptr<Spool> header = write_header(schema);
    const std::vector<ColumnType> column_types = get_column_types();
    auto range = ranges_.begin();
    for (std::size_t file = 0; file < texts_.size(); ++file) {
      const auto converted = std::make_shared<DecodedTextCache>(texts_[file]->original, nullptr);
      converted->add_segment(header, 0, header->size());
      for (; range != ranges_.end() && range->second.file == file; ++range)
        converted->add_segment(range->second.spool, range->second.offset, range->second.size);
      if (schema.get_column_count() == 0) throw_error(Message("the file is empty").with_location(texts_[file]->path));
      texts_[file]->source = converted;
      texts_[file]->column_types = column_types;
      texts_[file]->storage_description.insert(0, texts_[file]->storage_description.empty() ? "JSON" : "JSON, ");
    }
  }

 private:
  struct SpooledRange {
    std::size_t file;
    std::shared_ptr<Spool> spool;
    std::uint64_t offset;
    std::uint64_t size;
  };

  JsonSchema collect_schema(bool is_first_chunk_enough) {
    std::vector<JsonSchema> schemas(is_first_chunk_enough ? 1 : thread_count_);
    JsonScan scan(texts_, context_, head_bytes_, kMaxChunkFields);
    scan.run(schemas.size(), [&](JsonWorker& worker) {
      scan.for_each_record(worker, [&](std::string_view record, std::uint64_t position) {
        if (!record.empty()) worker.parser.collect_fields(record, position, schemas[worker.index]);
        return true;
      });
      return !is_first_chunk_enough;
    });
    return JsonSchema::merge(schemas);
  }

  /// Returns false if a record has a field that `schema` lacks.
  bool convert_rows(const JsonSchema& schema) {
    ranges_.clear();
    kinds_.assign(thread_count_, std::vector(schema.get_column_count(), ColumnKind::Null));
    std::vector<std::shared_ptr<Spool>> spools(thread_count_);
    for (std::shared_ptr<Spool>& spool : spools) spool = std::make_shared<Spool>(context_.spill_context);
    std::mutex ranges_mutex;
    JsonScan scan(texts_, context_, head_bytes_, kMaxChunkFields / (schema.get_column_count() + 1));
    return scan.run(thread_count_, [&](JsonWorker& worker) {
      worker.csv.reset(0);
      Writer out(worker.csv);
      const bool fits_schema = scan.for_each_record(worker, [&](std::string_view record, std::uint64_t /*position*/) {
        if (record.empty()) out.put('\n');
        return record.empty() || worker.parser.write_row(record, schema, kinds_[worker.index], out);
      });
      if (!fits_schema) return false;
      const std::shared_ptr<Spool>& spool = spools[worker.index];
      const SpooledRange range{worker.file, spool, spool->size(), out.position()};
      spool->append({worker.csv.data(), range.size});
      const std::lock_guard lock(ranges_mutex);
      ranges_.emplace(worker.position, range);
      return true;
    });
  }

  /// JSON has no date type, and often holds numbers as strings, so a column of strings is untyped.
  std::vector<ColumnType> get_column_types() const {
    std::vector<ColumnType> types(kinds_[0].size(), {ColumnKind::Null});
    for (std::size_t i = 0; i < types.size(); ++i) {
      for (const std::vector<ColumnKind>& kinds : kinds_) types[i].merge({kinds[i]});
      if (types[i].kind == ColumnKind::String) types[i] = {};
    }
    return types;
  }

  std::shared_ptr<Spool> write_header(const JsonSchema& schema) const {
    std::vector<std::string_view> names;
    for (const JsonField& field : schema.get_fields()) {
      if (field.column != JsonField::kNone) names.emplace_back(field.name);
    }
    Buffer<char> line;
    Writer out(line);
    write_csv_row(out, names);
    auto spool = std::make_shared<Spool>(context_.spill_context);
    spool->append({line.data(), out.position()});
    return spool;
  }

  const std::vector<TextSource*>& texts_;
  const OpenContext& context_;
  std::uint64_t head_bytes_;
  std::size_t thread_count_;
  std::map<std::uint64_t, SpooledRange> ranges_;  // by position
  std::vector<std::vector<ColumnKind>> kinds_;    // by thread and column
};

}  // namespace

void convert_json(const std::vector<TextSource*>& texts, const OpenContext& context, std::uint64_t head_bytes) {
  // The driver reads only the head of each file, and so cannot know the columns.
  if (context.get_remote() != nullptr) {
    throw_usage_error(Message("JSON input cannot be read on a cluster; convert it to CSV or Parquet with tenon union")
                          .with_location(texts[0]->path));
  }
  JsonConverter(texts, context, head_bytes).run();
}

}  // namespace tenon::io
