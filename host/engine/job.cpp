#include "host/engine/job.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "host/engine/job_options.hpp"
#include "host/io/error.hpp"
#include "kernels/core/types/string_utils.hpp"

namespace tenon {
namespace {

constexpr std::uint32_t kMaxThreads = 4096;
constexpr std::uint32_t kMaxParts = 100'000;  // part numbers have five digits, so that name order is row order

bool is_utf8(const std::string& text) { return get_valid_utf8_size(make_span(text)) == text.size(); }

std::string make_default_name(const std::string& path, std::size_t index) {
  if (path == "-") return "stdin";
  std::error_code ignored;
  std::string name;
  if (path.find_first_of("*?[") == std::string::npos || std::filesystem::exists(path, ignored)) {
    const std::filesystem::path absolute_path = std::filesystem::absolute(path, ignored).lexically_normal();
    name = (absolute_path.has_filename() ? absolute_path : absolute_path.parent_path()).filename();
    name.resize(std::min(name.find('.'), name.size()));
  }
  return name.empty() || !is_utf8(name) ? "input" + std::to_string(index + 1) : name;
}

template <class... Arguments>
void require(bool condition, std::string_view pattern, const Arguments&... values) {
  if (!condition) throw Error(Status::Usage, Message(pattern, values...));
}

void require_exclusive(bool are_both_set, std::string_view one, std::string_view other) {
  require(!are_both_set, "{} cannot be used with {}", one, other);
}

template <class Predicate>
bool has_matching_input(const Job& job, Predicate predicate) {
  return std::any_of(job.inputs.begin(), job.inputs.end(), predicate);
}

bool has_any_key(const Job& job) {
  return has_matching_input(job, [](const Input& input) { return !input.keys.empty() || !input.chain_keys.empty(); });
}

bool is_asof(const Job& job) {
  return has_matching_input(job, [](const Input& input) { return !input.asof.empty(); });
}

bool has_dates(const Job& job) {
  return has_matching_input(job, [](const Input& input) { return input.dates != DateOrder::None; });
}

void check_path(const std::string& path) {
  require(path.find('\0') == std::string::npos, "the path {} holds a zero byte", quote_value(path));
}

void check_input(const Input& input) {
  require(!input.path.empty(), "an input's path is empty");
  check_path(input.path);
  if (const std::optional<std::string>& prefix = input.read.comment) {
    require(!prefix->empty() && prefix->find_first_of("\r\n") == std::string::npos,
            "--comment takes the text that starts a comment line, such as '#', not {}", quote_value(*prefix));
  }
  require(input.read.file_column != "", "--file-column needs a column name");
  if (input.thousands.value_or("none") == "none") return;
  const std::string& separator = *input.thousands;
  const auto character_count =
      std::count_if(separator.begin(), separator.end(), [](char c) { return (c & 0xC0) != 0x80; });
  require(character_count == 1 && separator.find_first_of("0123456789+-eE") == std::string::npos,
          "--thousands takes one character that is no part of a number, not {}", quote_value(separator));
  require_exclusive(separator == "," && input.decimal_comma, "--thousands ,", "--decimal-comma");
}

void check_inputs(const Job& job) {
  if (job.inputs.size() > kMaxInputs) {
    throw Error(Status::Failed, Message("a job may have 4,096 inputs and this one has {}; a folder or a quoted glob "
                                        "counts as one",
                                        job.inputs.size()));
  }
  require(job.command != Command::Join || job.inputs.size() >= 2, "join needs at least two inputs");
  require(!job.inputs.empty(), "{} needs an input; - is standard input", to_string(job.command));
  std::set<std::string> names;
  std::size_t stdin_count = 0;
  for (const Input& input : job.inputs) {
    check_input(input);
    stdin_count += input.path == "-" ? 1 : 0;
    require(input.name.empty() || names.insert(input.name).second, "--names gives {} to two inputs",
            quote_value(input.name));
  }
  require(stdin_count <= 1, "standard input (-) can be read only once");
}

void check_options_of_command(const Job& job) {
  for (const JobOption* option : get_job_options()) {
    if (option->applies_to(job.command)) continue;
    require(!option->is_set(job), "{} is not an option of {}", option->get_long_name(), to_string(job.command));
  }
  require(
      job.command == Command::Join || !has_matching_input(job, [](const Input& in) { return !in.chain_keys.empty(); }),
      "only join takes a chain of --on");
  require(job.ignore_columns.empty() || job.kind == JoinKind::Diff, "--ignore-columns needs --diff");
  require(!job.tolerance || is_asof(job), "--tolerance needs --asof");
}

void check_step_kinds(const Job& job) {
  for (std::size_t i = 0; i < job.inputs.size(); ++i) {
    const std::optional<JoinKind> kind = job.inputs[i].kind;
    if (!kind) continue;
    const std::string option = get_option_name(*kind) + "=" + std::to_string(i + 1);
    require(job.is_chain(), "{} is for one step of a chain, which has one --on for each input after the first", option);
    require(i != 0, "{} names no step; give the input that the step joins, from 2", option);
    require(kind != JoinKind::Cross && kind != JoinKind::Diff, "{} cannot be a step of a chain", option);
  }
}

void check_chain(const Job& job) {
  require(job.inputs[0].keys.empty() && job.inputs[0].chain_keys.empty(), "the first input of a chain has no key");
  for (std::size_t i = 1; i < job.inputs.size(); ++i) {
    const Input& input = job.inputs[i];
    require(!input.keys.empty(), "a chain needs one --on for each input after the first, and input {} has none", i + 1);
    require(input.keys.size() == input.chain_keys.size(),
            "the --on for input {} has {} columns on its left and {} on its right", i + 1, input.chain_keys.size(),
            input.keys.size());
  }
  require(job.order.value_or(Order::Input) == Order::Input,
          "a chain has no one key, so its --order is input; --sort orders it by columns");
  require(job.kind != JoinKind::Diff && !is_asof(job), "--diff and --asof cannot be used in a chain");
}

void check_keys(const Job& job) {
  if (job.is_chain()) return check_chain(job);
  const std::size_t key_column_count = job.inputs[0].keys.size();
  for (std::size_t i = 0; i < job.inputs.size(); ++i) {
    const Input& input = job.inputs[i];
    require(input.chain_keys.empty(), "a chain needs one --on for each input after the first, and input 2 has none");
    require(!input.keys.empty(), "--on gives no key for input {}", i + 1);
    require(input.keys.size() == key_column_count, "--on gives a key of {} columns for input 1 and of {} for input {}",
            key_column_count, input.keys.size(), i + 1);
  }
}

void check_without_keys(const Job& job) {
  require(job.command != Command::Join || job.kind == JoinKind::Cross || is_asof(job),
          "join needs --on to say which columns must match; tenon inspect proposes keys, and --cross needs none");
  require(!job.validate, "--validate needs --on");
  require(job.command != Command::Union || job.order.value_or(Order::Input) == Order::Input,
          "--order {} needs --on; --sort orders rows by any column", to_string(job.order.value_or(Order::Input)));
  // Key options are harmless in other jobs without keys. With --distinct they would appear to apply.
  const bool relaxes_keys = job.ignore_case || job.ignore_width || job.ignore_accents || job.ignore_punctuation ||
                            job.numeric || (has_dates(job) && job.sort.empty());
  require(!job.distinct || !relaxes_keys, "looser matching applies to keys; give --distinct its columns with --on");
}

void check_join(const Job& job) {
  const bool limits_matches = job.multiple != DuplicateMatchPolicy::All;
  if (job.kind == JoinKind::Cross) {
    require_exclusive(has_any_key(job), "--cross", "--on");
    require_exclusive(limits_matches, "--cross", "--multiple");
  }
  if (job.kind == JoinKind::Diff) {
    require(job.inputs.size() == 2, "{} takes two inputs, not {}", "--diff", job.inputs.size());
    require_exclusive(limits_matches, "--diff", "--multiple");
  }
  if (!is_asof(job)) return;
  require(job.inputs.size() == 2, "{} takes two inputs, not {}", "--asof", job.inputs.size());
  require(!job.inputs[0].asof.empty() && !job.inputs[1].asof.empty(), "--asof needs a column in both inputs");
  const JoinKind kind = job.kind.value_or(JoinKind::Left);
  require_exclusive(kind != JoinKind::Left && kind != JoinKind::Inner, "--asof", get_option_name(kind));
  require_exclusive(limits_matches, "--asof", "--multiple");
}

void check_aggregates(const Job& job) {
  require(!job.aggregates.empty(),
          "group needs an aggregate, such as --count or --sum COLUMN; union --distinct lists keys alone");
  for (const Aggregate& aggregate : job.aggregates) {
    const std::string option = get_option_name(aggregate.kind);
    const std::size_t input = aggregate.input.value_or(0);
    require(input < job.inputs.size(), "{}: there is no input {}", option, input + 1);
    if (aggregate.kind == AggregateKind::RowCount) {
      require(aggregate.column.empty(), "--count counts rows and takes no column");
    } else {
      require(!aggregate.column.empty(), "{} needs a column", option);
    }
  }
}

/// Checks the encoding of option values that become output fields or column names.
void check_output_text(const Job& job) {
  const auto check = [](std::string_view option, const std::string& text) {
    require(is_utf8(text), "the text of {} is not UTF-8; check the terminal's or the script's encoding", option);
  };
  check("--fill", job.fill);
  for (const Input& input : job.inputs) {
    check("--names", input.name);
    check("--file-column", input.read.file_column.value_or(""));
  }
  for (const Selection& selection : job.select) check("--select", selection.name);
  for (const Aggregate& aggregate : job.aggregates) check(get_option_name(aggregate.kind), aggregate.name);
}

void check_output(const Job& job) {
  const OutputOptions& output = job.output;
  if (output.parts) {
    require(output.path.ends_with('/'), "--parts needs a folder to write to: -o DIR/, with the slash");
    require(*output.parts >= 1 && *output.parts <= kMaxParts, "{} takes a number from 1 to {}", "--parts", kMaxParts);
  }
  if (output.row_template) {
    require_exclusive(output.format.has_value(), "--template", "--format");
    require_exclusive(output.delimiter.has_value(), "--template", "--out-delimiter");
    require_exclusive(output.header == true, "--template", "--out-header yes");
    require_exclusive(!job.select.empty(), "--template", "--select");
  }
  if (output.delimiter) {
    require(!output.delimiter->empty() && output.delimiter->find_first_of("\"\r\n") == std::string::npos,
            "--out-delimiter cannot be empty, or hold a quote or a line end");
    const Format format = output.format.value_or(Format::Csv);
    require_exclusive(format >= Format::Jsonl, "--out-delimiter", "--format " + std::string(to_string(format)));
  }
}

}  // namespace

std::vector<std::string> get_input_names(const Job& job) {
  std::set<std::string> used_names;
  for (const Input& input : job.inputs) used_names.insert(input.name);
  std::map<std::string, std::size_t> stem_counts;
  std::vector<std::string> names;
  for (const Input& input : job.inputs) {
    std::string name = input.name;
    if (name.empty()) {
      const std::string stem = make_default_name(input.path, names.size());
      do {
        const std::size_t occurrence = ++stem_counts[stem];
        name = occurrence == 1 ? stem : stem + "_" + std::to_string(occurrence);
      } while (!used_names.insert(name).second);
    }
    names.push_back(std::move(name));
  }
  return names;
}

void validate_job(const Job& job) {
  check_inputs(job);
  for_each_option_path(job, check_path);
  check_options_of_command(job);
  check_step_kinds(job);
  if (job.command == Command::Join) check_join(job);
  if (job.command == Command::Group) check_aggregates(job);
  if (has_any_key(job)) {
    check_keys(job);
  } else {
    check_without_keys(job);
  }
  check_output_text(job);
  check_output(job);
  const std::uint32_t threads = job.resources.threads.value_or(1);
  require(threads >= 1 && threads <= kMaxThreads, "{} takes a number from 1 to {}", "--threads", kMaxThreads);
}

}  // namespace tenon
