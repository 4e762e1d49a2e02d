#include "host/engine/inspect.hpp"

#include <algorithm>
#include <filesystem>

#include "host/engine/inspect/dialect_heuristics.hpp"
#include "host/engine/inspect/key_inference.hpp"
#include "host/io/column_names.hpp"

namespace tenon {
namespace inspection {
namespace {

constexpr std::uint64_t kBytesPerInput = std::uint64_t{2} << 20;
constexpr std::uint64_t kTotalSampleBytes = std::uint64_t{6} << 20;

/// Below this score, --ignore-case and --numeric are tried.
constexpr double kLowConfidenceScore = 0.3;

/// False for a pipe, which can be read only once.
bool can_read_again(const std::string& path) {
  std::error_code ignored;
  return path != "-" && !std::filesystem::is_other(path, ignored);
}

class Inspector {
 public:
  Inspector(Job job, const Control& control) : job_(std::move(job)), cancel_{control.cancel} {
    for (std::string& name : get_input_names(job_)) {
      samples_.push_back({{.name = std::move(name)}});
      read_sample(samples_.size() - 1);
    }
  }

  Inspection inspect_job() && {
    ranked_ = rank_keys(samples_, cancel_);
    return make_inspection();
  }

  Inspection propose_job() && {
    infer_dialects();
    ranked_ = rank_keys(samples_, cancel_);
    if (are_all_readable()) choose_job();
    return make_inspection();
  }

 private:
  void read_sample(std::size_t input) {
    std::string name = std::move(samples_[input].preview.name);
    samples_[input] =
        sample_input(job_, input, std::min(kBytesPerInput, kTotalSampleBytes / job_.inputs.size()), cancel_);
    samples_[input].preview.name = std::move(name);
  }

  bool are_all_readable() const {
    return !samples_.empty() &&
           std::ranges::none_of(samples_, [](const InputSample& s) { return s.preview.columns.empty(); });
  }

  void disable_header(std::size_t input) {
    if (!can_read_again(job_.inputs[input].path)) return;
    job_.inputs[input].read.header = false;
    read_sample(input);
  }

  void infer_dialects() {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      Input& input = job_.inputs[i];
      if (input.read.delimiter || !can_read_again(input.path)) continue;
      input.read.delimiter = find_unusual_delimiter(samples_[i]);
      if (input.read.delimiter) read_sample(i);
    }
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      if (is_header_likely_data(samples_, i)) disable_header(i);
    }
  }

  void try_relaxed_matching(bool Job::* option) {
    if (ranked_.best_score >= kLowConfidenceScore || job_.*option) return;
    Job relaxed_job = job_;
    relaxed_job.*option = true;
    std::vector<InputSample> relaxed_samples = samples_;
    for (std::size_t i = 0; i < samples_.size(); ++i) hash_sample(relaxed_job, i, relaxed_samples[i], cancel_);
    RankedKeys ranked = rank_keys(relaxed_samples, cancel_);
    if (ranked.best_score <= 2 * ranked_.best_score) return;
    job_ = std::move(relaxed_job);
    samples_ = std::move(relaxed_samples);
    ranked_ = std::move(ranked);
  }

  /// Tables with the same columns are more likely parts of one table, unless their rows pair up.
  bool should_join() const {
    if (samples_.size() < 2 || ranked_.candidates.empty()) return false;
    const KeyCandidate& best = ranked_.candidates[0];
    if (best.overlap == 0) return false;
    if (!have_same_columns(samples_)) return true;
    const bool is_self_join = job_.inputs[0].path == job_.inputs[1].path;
    const bool can_match_by_chance = samples_[0].preview.has_header && !is_self_join && best.keys[0] != best.keys[1];
    return !can_match_by_chance && best.overlap >= 0.5 && best.uniqueness >= 0.95;
  }

  void choose_job() {
    if (samples_.size() > 1) {
      try_relaxed_matching(&Job::ignore_case);
      try_relaxed_matching(&Job::numeric);
    }
    job_.command = should_join() ? Command::Join : Command::Union;
    if (job_.command == Command::Join) {
      apply_key_candidate(job_, ranked_.candidates[0]);
    } else if (ranked_.candidates.empty() && are_headers_unrelated(samples_)) {
      for (std::size_t i = 0; i < samples_.size(); ++i) disable_header(i);
    }
    // With a key by position, a run would stop on an assumed header, so the header is made explicit.
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      Input& input = job_.inputs[i];
      if (samples_[i].preview.header_assumed && std::ranges::any_of(input.keys, io::is_position))
        input.read.header = true;
    }
  }

  Inspection make_inspection() {
    Inspection result{.job = std::move(job_), .keys = std::move(ranked_.candidates)};
    for (InputSample& sample : samples_) result.inputs.push_back(std::move(sample.preview));
    return result;
  }

  Job job_;
  CancellationToken cancel_;
  std::vector<InputSample> samples_;
  RankedKeys ranked_;
};

}  // namespace
}  // namespace inspection

Inspection inspect(const Job& job, const Control& control) { return inspection::Inspector(job, control).inspect_job(); }

Inspection propose(const Job& job, const Control& control) { return inspection::Inspector(job, control).propose_job(); }

bool keys_affect_sniffing(const Input& input, const Control& control) {
  Input plain = input;
  plain.keys.clear();
  try {
    const Table with = inspection::open_head(input, {}, {control.cancel});
    const Table without = inspection::open_head(plain, {}, {control.cancel});
    return with.detected_options != without.detected_options || with.columns != without.columns ||
           with.description != without.description || with.warnings.size() != without.warnings.size();
  } catch (const Error& error) {
    if (error.status() == Status::Interrupted) throw;
    return true;
  }
}

void apply_key_candidate(Job& job, const KeyCandidate& candidate) {
  for (std::size_t i = 0; i < job.inputs.size(); ++i) {
    job.inputs[i].keys = candidate.keys[i];
    job.inputs[i].chain_keys = candidate.chain_keys.empty() ? std::vector<std::string>{} : candidate.chain_keys[i];
  }
}

}  // namespace tenon
