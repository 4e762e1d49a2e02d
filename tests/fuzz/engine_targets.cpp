#include "host/engine/job_file.hpp"
#include "host/io/table.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/run_result.hpp"

namespace tenon::fuzz {
namespace {

using namespace test;

/// Returns the choice selected by the lowest mixed-radix digit of `number`, and removes that digit.
template <class T>
T choose(unsigned& number, std::initializer_list<T> choices) {
  T choice = choices.begin()[number % choices.size()];
  number /= choices.size();
  return choice;
}

/// Returns the CPU's single-chunk result, after checking that every back end reproduces it with `chunk_bytes`.
RunResult run_on_all_backends(const Job& job, std::uint64_t chunk_bytes) {
  RunResult reference = run_once(job, {Device::Cpu, 1});
  require(reference.find_invariant_violation().empty(), reference.find_invariant_violation());
  for (const Device device : list_test_devices()) {
    const RunConfig config{device, 1, {.chunk_bytes = chunk_bytes, .general_path = true}};
    const std::string text = run_once(job, config).format_all();
    require(text == reference.format_all(),
            config.to_debug_string() + " gives\n" + text + "in place of\n" + reference.format_all());
  }
  return reference;
}

Table open_test_table(const ReadOptions& options, const SniffHints& hints) {
  const auto workspace = std::make_shared<SpillContext>();
  workspace->memory_limit = 64 << 20;
  workspace->temp_dir = ".";
  return open_table("a.txt", options, hints, workspace, {});
}

std::vector<std::vector<std::string>> read_all_rows(const Table& table) {
  const std::vector<TextSample> samples = sample_text(table, 1 << 16, 1);
  return samples.empty() ? std::vector<std::vector<std::string>>() : parse_sample_rows(table, samples[0]);
}

/// Runs a job that looks for total rows. Without quotes, each row and the header have one line.
void check_line_counts(const ReadOptions& options, std::string_view text) {
  Job job = parse_job("group --first 1 a.txt --ragged skip");
  job.inputs[0].read.comment = options.comment;
  job.inputs[0].read.skip_footer = options.skip_footer;
  job.inputs[0].read.quote = "none";
  const RunResult result = run_once(job, {Device::Cpu, 1});
  require(result.find_invariant_violation().empty(), result.find_invariant_violation());
  if (result.status != 0) return;
  const InputReport& input = result.report.inputs[0];
  const std::uint64_t counted = input.rows + input.title_lines + input.comment_lines + input.rule_lines +
                                input.footer_lines + input.blank_lines +
                                (input.description.contains("no header") ? 0 : 1);
  require(counted == count_lines(make_span(text)) + (is_newline_byte(text.back()) ? 0 : 1), "a line is in no count");
}

}  // namespace

void fuzz_rows(std::string_view bytes) {
  unsigned dialect = take_byte(bytes);
  unsigned choices = take_byte(bytes);
  const unsigned chunk_bytes = take_byte(bytes);
  Job job = parse_job(choose(choices, {"union a.txt", "union --on 1 a.txt --format jsonl", "union --on 2 -i a.txt",
                                       "group --on 1 --sum 2 --list 2 a.txt"}));
  job.rejects_path = "rejects";
  ReadOptions& read = job.inputs[0].read;
  read.delimiter = choose(dialect, {",", "tab", "||", "spaces", "gaps", "§"});
  read.quote = choose(dialect, {"\"", "'", "none"});
  if (choose(dialect, {false, true})) read.escape = "\\";
  read.ragged = choose(choices, {Ragged::Skip, Ragged::Pad, Ragged::Stop});
  read.header = choose(choices, {true, false});
  read.skip = 0;
  const TempDirectory temp_directory;
  write_file("a.txt", bytes);
  run_on_all_backends(job, chunk_bytes);
}

void fuzz_sniffer(std::string_view bytes) {
  unsigned choice = take_byte(bytes);
  const auto hints = choose<SniffHints>(choice, {{}, {.keys = {"id"}}, {.keys = {"2"}, .keys_by_position = true}});
  const auto options = choose<ReadOptions>(choice, {{}, {}, {.comment = "#"}, {.skip_footer = 1}});
  const TempDirectory temp_directory;
  write_file("a.txt", bytes);
  if (choose(choice, {false, false, false, true})) check_line_counts(options, bytes);
  Table table;
  try {
    table = open_test_table(options, hints);
  } catch (const Error&) {
    return;
  }
  const auto rows = read_all_rows(table);
  if (get_valid_utf8_size(make_span(bytes)) != bytes.size()) return;  // invalid UTF-8 fails with any options
  const Table reopened = open_test_table(table.detected_options, hints);
  require(reopened.columns == table.columns, "the detected options give other columns");
  require(read_all_rows(reopened) == rows, "the detected options give other rows");
}

void fuzz_row_template(std::string_view bytes) {
  const TempDirectory temp_directory;
  write_files({{"a.csv", "id,x\n1,\"p,q\"\n2,r\n"}, {"b.csv", "id,x,a.b\n1,s,t\n"}});
  Job job = parse_job("join --left --on id a.csv b.csv");
  job.output.row_template = bytes;
  const RunResult result = run_on_all_backends(job, 0);
  require(result.status == 2 || (result.status == 0 && result.report.rows_out == 2), result.format_all());
}

void fuzz_job_file(std::string_view bytes) {
  const std::string path = "jobs/job.json";
  Job job;
  try {
    job = parse_job(bytes, path);
    validate_job(job);
  } catch (const Error&) {
    return;
  }
  // Saving may normalize a path once.
  const Job saved = parse_job(serialize_job(job, path), path);
  require(parse_job(serialize_job(saved, path), path) == saved, "a job changes when it is saved and opened");
}

}  // namespace tenon::fuzz
