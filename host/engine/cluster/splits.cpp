#include "host/engine/cluster/splits.hpp"

#include <map>
#include <numeric>

#include "host/engine/cluster/jvm_channel.hpp"
#include "host/io/read/input_stream.hpp"

namespace tenon::cluster {
namespace {

/// Assumed ratio of text size to stored size for a compressed or converted file.
constexpr std::uint64_t kInflation = 4;

/// The first `size` bytes of a source.
class Prefix final : public RandomAccessSource {
 public:
  Prefix(std::shared_ptr<const RandomAccessSource> source, std::uint64_t size)
      : source_(std::move(source)), size_(size) {}

  std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<char> out) const override { source_->read(offset, out); }

 private:
  std::shared_ptr<const RandomAccessSource> source_;
  std::uint64_t size_;
};

/// Returns the size of the file's data rows. It is an estimate for a converted file, of which only the start was read.
std::uint64_t estimate_text_bytes(const TableFile& file, io::RemoteFileSystem* remote) {
  const std::optional<io::FileStatus> stored =
      is_converted(file) ? io::get_file_status(file.path, remote) : std::nullopt;
  return std::max(file.get_data_end(), stored ? stored->st_size * kInflation : 0) - file.data_begin;
}

/// Computes the splits of one file, from the row boundaries that alignment tasks report around its cut offsets.
class FileSplitter {
 public:
  FileSplitter(const Split& file, std::uint64_t bytes)
      : file_(file),
        count_(file.converted || file.location.empty() || !file.blocks.empty() ? 1
                                                                               : (file.weight + bytes - 1) / bytes) {}

  /// Appends the alignment requests of the next round; none once every split is known.
  void add_requests(Splits& requests) {
    pending_.clear();
    if (count_ > 1) found_.empty() ? request_guesses() : request_corrections();
    requests.insert(requests.end(), pending_.begin(), pending_.end());
  }

  /// Removes the results of this file's pending requests from the front of the span.
  void take_answers(std::span<const SplitBounds>& answers) {
    for (std::size_t i = 0; i < pending_.size(); ++i) found_[{pending_[i].end, answers[i].begin}] = answers[i];
    answers = answers.subspan(pending_.size());
  }

  void add_splits(Splits& splits) const {
    if (count_ <= 1) return splits.push_back(file_);
    Split split = file_;
    for (std::uint64_t i = 1; i <= count_; ++i) {
      if (split.file.data_begin > get_cut_offset(i)) continue;
      const SplitBounds& rows = found_.at({get_cut_offset(i), split.file.data_begin});
      split.end = rows.end;
      split.weight = rows.end - rows.begin;
      splits.push_back(split);
      split.file.data_begin = rows.end;
      split.file.lines_before += rows.lines;
      // Whole-file line counts and warnings are reported only by the first split.
      split.file.lines_above = split.file.lines_below = {};
      split.file.rejected_totals = split.file.kept_totals = {};
    }
  }

 private:
  /// Returns the offset of cut `i`. The last cut is the file's last byte.
  std::uint64_t get_cut_offset(std::uint64_t i) const {
    return file_.file.data_begin + static_cast<std::uint64_t>(UInt128{file_.weight - 1} * i / count_);
  }

  void add_request(std::uint64_t begin, std::uint64_t i, bool guessed) {
    Split& split = pending_.emplace_back(file_);
    split.file.data_begin = begin;
    split.end = get_cut_offset(i);
    split.guessed = guessed;
  }

  void request_guesses() {
    for (std::uint64_t i = 1; i <= count_; ++i) add_request(get_cut_offset(i - 1), i, i > 1);
  }

  /// Requests again each split whose start was guessed wrongly. A scan from a wrong start soon resynchronizes with the
  /// true row boundaries, so its end is assumed correct, and one round usually corrects all splits.
  void request_corrections() {
    std::uint64_t begin = file_.file.data_begin;
    for (std::uint64_t i = 1; i <= count_; ++i) {
      if (begin > get_cut_offset(i)) continue;
      if (const auto known = found_.find({get_cut_offset(i), begin}); known != found_.end()) {
        begin = known->second.end;
        continue;
      }
      add_request(begin, i, false);
      begin = found_.lower_bound({get_cut_offset(i), 0})->second.end;
    }
  }

  Split file_;
  std::uint64_t count_;
  Splits pending_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, SplitBounds> found_;  // keyed by cut offset and start offset
};

}  // namespace

void number_lines(Table& table, io::RemoteFileSystem* remote) {
  // Half of the line number space is divided equally among the files, and half in proportion to their sizes.
  std::vector<std::uint64_t> sizes(table.files.size());
  std::ranges::transform(table.files, sizes.begin(),
                         [&](const TableFile& file) { return estimate_text_bytes(file, remote); });
  const std::uint64_t total = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1});
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    const UInt128 lines = (kRowIdLineMask / sizes.size() + UInt128{kRowIdLineMask} * sizes[i - 1] / total) / 2;
    table.files[i].line_base = table.files[i - 1].line_base + static_cast<std::uint64_t>(lines);
  }
}

Splits make_file_splits(const Table& table, std::uint32_t input, io::RemoteFileSystem* remote) {
  Splits splits;
  for (const TableFile& file : table.files) {
    if (!splits.empty()) splits.back().line_limit = file.line_base;
    const bool is_in_memory = dynamic_cast<const Spool*>(file.source.get()) != nullptr;
    splits.push_back({input, file, is_in_memory ? "" : make_absolute_path(file.path), file.get_data_end(),
                      kRowIdLineMask, estimate_text_bytes(file, remote), is_converted(file)});
  }
  return splits;
}

Splits make_block_splits(std::span<const EncodedBlock> blocks, const std::string& path, std::uint32_t input,
                         std::uint64_t bytes) {
  Splits splits;
  for (const EncodedBlock& block : blocks) {
    if (splits.empty() || splits.back().weight + block.size > bytes)
      splits.push_back({.input = input, .location = path});
    splits.back().blocks.push_back(block);
    splits.back().weight += block.size;
  }
  return splits;
}

Splits cut_splits(const Splits& files, std::uint64_t bytes, const SplitAligner& align_all) {
  std::vector<FileSplitter> splitters;
  for (const Split& file : files) splitters.emplace_back(file, bytes);
  for (;;) {
    Splits requests;
    for (FileSplitter& splitter : splitters) splitter.add_requests(requests);
    if (requests.empty()) break;
    const std::vector<SplitBounds> answers = align_all(requests);
    std::span<const SplitBounds> rest = answers;
    for (FileSplitter& splitter : splitters) splitter.take_answers(rest);
  }
  Splits splits;
  for (const FileSplitter& splitter : splitters) splitter.add_splits(splits);
  return splits;
}

std::uint64_t get_total_weight(const Splits& splits) {
  std::uint64_t weight = 0;
  for (const Split& split : splits) weight += split.weight;
  return weight;
}

std::vector<Splits> assign_splits(const Splits& splits, std::uint64_t tasks) {
  std::vector<Splits> task_splits(tasks);
  const std::uint64_t total = get_total_weight(splits) + 1;
  std::uint64_t before = 0;
  for (const Split& split : splits) {
    task_splits[static_cast<std::uint64_t>(UInt128{before + split.weight / 2} * tasks / total)].push_back(split);
    before += split.weight;
  }
  return task_splits;
}

TableFile open_split(const Split& split, const ReadOptions& options, const std::shared_ptr<SpillContext>& spill_context,
                     CancellationToken cancel) {
  if (split.converted) return reopen_file(split.file, split.location, options, spill_context, cancel);
  TableFile file = split.file;
  const std::shared_ptr<const RandomAccessSource> whole =
      io::open_raw_file(split.location, cancel, spill_context->remote_file_system).source;
  if (!whole || whole->size() < split.end) io::throw_file_changed(file.path);
  file.source = std::make_shared<Prefix>(whole, split.end);
  file.footer_bytes = 0;
  return file;
}

}  // namespace tenon::cluster
