#include "host/cli/argument_parser.hpp"

#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "host/cli/value_parsers.hpp"

namespace tenon::cli {
namespace {

constexpr int kOperand = 1;
constexpr int kFirstLongCode = 256;

std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

/// Option names of other tools, and the option to suggest for each.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kOptionSynonyms = {{
    {"outer", "full"},
    {"key", "on"},
    {"keys", "on"},
    {"by", "on"},
    {"left-on", "on"},
    {"right-on", "on"},
    {"sep", "delimiter"},
    {"separator", "delimiter"},
    {"out", "output"},
    {"columns", "select"},
    {"filter", "where"},
    {"avg", "mean"},
    {"unique", "distinct"},
    {"head", "limit"},
}};

[[noreturn]] void throw_unknown_option(std::string_view word) {
  const std::string_view typed = word.substr(0, word.find('='));
  std::vector<std::string_view> names;
  for (const JobOption* option : get_job_options()) names.push_back(option->name);
  const std::string_view name = typed.substr(std::min(typed.find_first_not_of('-'), typed.size()));
  std::string_view suggestion = find_closest_name(name, names);
  for (const auto& [synonym, option_name] : kOptionSynonyms) suggestion = name == synonym ? option_name : suggestion;
  if (!suggestion.empty()) throw_usage_error("unknown option {}; did you mean --{}?", typed, suggestion);
  throw_usage_error("unknown option {}; --help lists the options", typed);
}

bool is_named(const JobOption* option, std::string_view word) {
  return word.starts_with("--") && word.substr(2, word.find('=') - 2) == option->name;
}

/// Rejects two things that getopt accepts: abbreviations, which a later option could make ambiguous in a script, and an
/// option name in the position of a value.
void check_option_spelling(const JobOption& option, std::string_view word, const char* separate_value) {
  // `-on id` would otherwise be parsed as `-o n id`.
  const std::string as_long = "-" + std::string(word);
  for (const JobOption* other : get_job_options()) {
    if (is_named(other, as_long)) throw_unknown_option(word);
    if (separate_value != nullptr && is_named(other, separate_value)) {
      throw_usage_error("{} needs a value, and {} is an option", option.get_long_name(), separate_value);
    }
  }
  if (word.starts_with("--") && !is_named(&option, word)) throw_unknown_option(word);
}

/// Throws if `word` follows an option, is not a file, and appears to be a part of that option's value.
void check_stray_operand(const RawOption& before, const std::string& word) {
  const std::string_view value = before.value ? *before.value : std::string_view{};
  const bool split = value.ends_with(',') || value.ends_with('=') || word.starts_with(',') || word.starts_with('=');
  const bool follows_count = before.option->name == "count" && word.find_first_of("./*-") == std::string::npos;
  const bool takes_list = before.option->placeholder == "KEYS" || before.option->placeholder == "COLUMNS";
  if (!((split && takes_list) || follows_count) || access(word.c_str(), F_OK) == 0) return;
  if (follows_count)
    throw_usage_error("there is no input {}; --count counts rows and takes no column", quote_value(word));
  throw_usage_error("{} is cut off before {}; leave out the spaces, or put the value in quotes",
                    before.option->get_long_name(), quote_value(word));
}

std::pair<std::string, std::vector<option>> make_getopt_tables(const std::vector<const JobOption*>& options) {
  std::string letters = "-:";  // return operands in order, and ':' for a missing value
  std::vector<option> table;
  for (const JobOption* each : options) {
    const int code = kFirstLongCode + static_cast<int>(table.size());
    // The names are string literals, so they are null-terminated.
    table.push_back({each->name.data(), each->is_flag() ? optional_argument : required_argument, nullptr, code});
    if (each->letter != '\0') letters += each->is_flag() ? std::string{each->letter} : std::string{each->letter, ':'};
  }
  table.push_back({});
  return {letters, table};
}

}  // namespace

std::string_view find_closest_name(std::string_view typed, NameList names) {
  std::string_view best;
  std::size_t min_distance = typed.size() < 4 ? 2 : 3;
  for (const std::string_view name : names) {
    const std::size_t distance = typed.size() > 2 && name.starts_with(typed) ? 1 : compute_edit_distance(typed, name);
    if (distance < min_distance && distance < typed.size()) best = name, min_distance = distance;
  }
  return best;
}

const RawOption* find_last_option(std::span<const RawOption> options, std::string_view name) {
  const auto found = std::ranges::find_last(options, name, [](const RawOption& raw) { return raw.option->name; });
  return found.empty() ? nullptr : &found.front();
}

ParsedArguments parse_arguments(std::vector<std::string> arguments) {
  const std::vector<const JobOption*>& options = get_job_options();
  const auto [letters, table] = make_getopt_tables(options);
  arguments.insert(arguments.begin(), "tenon");
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });

  ParsedArguments parsed;
  bool after_option = false;
  optind = 0;
  while (true) {
    const auto argument_index = static_cast<std::size_t>(std::max(optind, 1));
    const int code =
        getopt_long(static_cast<int>(arguments.size()), argv.data(), letters.c_str(), table.data(), nullptr);
    if (code == -1) break;
    if (code == '?') throw_unknown_option(arguments[argument_index]);
    if (code == ':') throw_usage_error("{} needs a value", arguments[argument_index]);
    if (std::exchange(after_option, code != kOperand) && code == kOperand && !parsed.operands.empty()) {
      check_stray_operand(parsed.options.back(), optarg);
    }
    if (code == kOperand) {
      parsed.operands.emplace_back(optarg);
      continue;
    }
    const JobOption* found = code >= kFirstLongCode
                                 ? options[static_cast<std::size_t>(code - kFirstLongCode)]
                                 : *std::ranges::find(options, static_cast<char>(code), &JobOption::letter);
    check_option_spelling(*found, arguments[argument_index], optarg == argv[argument_index + 1] ? optarg : nullptr);
    parsed.options.push_back({found, optarg == nullptr ? std::nullopt : std::optional<std::string>(optarg)});
  }
  parsed.operands.insert(parsed.operands.end(), arguments.begin() + optind, arguments.end());
  return parsed;
}

}  // namespace tenon::cli
