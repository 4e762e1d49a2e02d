#include "host/cli/option_handlers.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "kernels/core/types/string_utils.hpp"

namespace tenon::cli {
namespace {

using InputNames = std::vector<std::string>;

// The `N:` prefix.

/// Returns the index of the input that `word` identifies. A number takes precedence over a name, so that every input
/// can be addressed whatever the file names are.
std::optional<std::size_t> find_input(std::string_view word, const InputNames& names) {
  const std::uint64_t number = word.starts_with('0') ? 0 : parse_unsigned(word).value_or(0);
  if (number >= 1 && number <= names.size()) return number - 1;
  const auto found = std::ranges::find(names, word);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

[[noreturn]] void throw_unknown_input(const JobOption& option, std::string_view word, const InputNames& names) {
  std::string list;
  for (std::size_t i = 0; i < names.size() && i < 12; ++i) {
    list += (i == 0 ? "" : ", ") + std::to_string(i + 1) + " " + names[i];
  }
  throw_usage_error("{}: there is no input {}; the inputs are {}{}", option.get_long_name(), quote_value(word), list,
                    names.size() > 12 ? ", ..." : "");
}

/// Returns true if `word`, the text before a colon, is meant as an input. It is not in `-d ::` or `--null 00:00`.
bool is_input_prefix(OptionScope scope, std::string_view word, std::string_view rest) {
  if (word.empty()) return false;
  if (scope == OptionScope::InputOrText) return parse_unsigned(word) && (rest.empty() || !is_digit(rest[0]));
  return to_byte(word[0]) >= 0x80 || std::isalnum(static_cast<int>(to_byte(word[0]))) != 0;
}

OptionValue make_option_value(const RawOption& raw, const InputNames& names) {
  const JobOption& option = *raw.option;
  OptionValue value{&option, raw.value.value_or("")};
  const bool takes_input = option.scope != OptionScope::Job;
  if (option.is_flag() && raw.value && !takes_input) throw_usage_error("{} takes no value", value.get_name());
  if (!takes_input || !raw.value || names.empty()) return value;
  if (option.is_flag() && (option.scope == OptionScope::Input || !value.text.contains('='))) {
    const std::optional<std::size_t> input = find_input(value.text, names);
    if (!input) throw_unknown_input(option, value.text, names);
    return {&option, "", input};
  }
  const std::size_t colon = value.text.find(':');
  if (colon == std::string::npos) return value;
  const std::string word = value.text.substr(0, colon);
  const std::string rest = value.text.substr(colon + 1);
  if (const std::optional<std::size_t> input = find_input(word, names)) return {&option, rest, input};
  if (is_input_prefix(option.scope, word, rest)) throw_unknown_input(option, word, names);
  return value;
}

// Values, by the type of the member.

/// Accepts the names that the summary uses, and the escapes that a shell does not expand.
std::string parse_delimiter(const std::string& text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kSpellings = {{
      {"tab", "\t"},
      {"\\t", "\t"},
      {"comma", ","},
      {"semicolon", ";"},
      {"pipe", "|"},
      {"space", " "},
      {"\\x01", "\x01"},
      {"\\001", "\x01"},
      {"\\u0001", "\x01"},
  }};
  const auto* found = std::ranges::find(kSpellings, text, [](const auto& spelling) { return spelling.first; });
  return found == kSpellings.end() ? text : std::string(found->second);
}

std::string parse_text(std::string_view text, const JobOption& option) {
  if (option.syntax == OptionSyntax::ColumnList) return parse_name(text, option.get_long_name());
  if (option.syntax == OptionSyntax::Delimiter) {
    const std::string delimiter = parse_delimiter(std::string(text));
    return delimiter == "\t" && option.members[0].is_per_input() ? "tab" : delimiter;
  }
  if (option.syntax == OptionSyntax::OutputPath && text == "-") return "";
  // An empty path is usually an unset shell variable, and must not mean "no file".
  if (option.is_path() && text.empty()) throw_usage_error("{} was given an empty path", option.get_long_name());
  if (option.is_path() && text == "-") {
    throw_usage_error("{} takes a path, not -; /dev/stdout is standard output", option.get_long_name());
  }
  return std::string(text);
}

std::uint64_t parse_count(std::string_view text, const JobOption& option, std::uint64_t max) {
  if (option.syntax == OptionSyntax::ByteSize) {
    const std::uint64_t bytes = parse_byte_size(text).value_or(0);
    if (bytes >= kMinMemoryLimit) return bytes;
    throw_usage_error("--memory-limit takes a size of at least 64M, such as 512M or 8G, not {}", quote_value(text));
  }
  const std::optional<std::uint64_t> number = parse_unsigned(text);
  if (number && *number <= max) return *number;
  throw_usage_error("{} takes a whole number up to {}, not {}", option.get_long_name(), max, quote_value(text));
}

/// Parses `[*:]COLUMN=TEXT` or `[*:]COLUMN!=TEXT`.
Condition parse_condition(std::string_view text, bool is_for_job) {
  const bool all_inputs = is_for_job && text.starts_with("*:");
  if (all_inputs) text.remove_prefix(2);
  const std::size_t equals = find_unquoted(text, '=');
  std::string_view column = text.substr(0, equals);
  if (equals == std::string_view::npos || column.ends_with('<') || column.ends_with('>')) {
    throw_usage_error("--where takes COLUMN=TEXT or COLUMN!=TEXT, not {}", quote_value(text));
  }
  const bool negated = column.ends_with('!');
  if (negated) column.remove_suffix(1);
  return {parse_name(column, "--where"), std::string(text.substr(equals + 1)), negated, all_inputs};
}

/// Parses `COLUMN` or `NEW=COLUMN`.
Selection parse_selection(std::string_view text, const std::string& option_name) {
  const std::vector<std::string_view> sides = split_unquoted(text, '=');
  if (sides.size() > 2) throw_usage_error("{} takes COLUMN or NEW=COLUMN, not {}", option_name, quote_value(text));
  return {parse_name(sides.back(), option_name), sides.size() == 2 ? parse_name(sides[0], option_name) : ""};
}

Aggregate parse_aggregate(std::string_view text, const OptionValue& value) {
  const AggregateKind kind = parse_enum<AggregateKind>(value.option->name).value_or(AggregateKind::RowCount);
  if (kind == AggregateKind::RowCount && value.text.empty()) return {.input = value.input};
  const Selection item = parse_selection(text, value.get_name());
  if (kind != AggregateKind::RowCount) return {kind, item.column, item.name, value.input};
  if (item.column != "*" || text.size() != value.text.size()) {
    throw_usage_error(
        "--count counts rows and takes no column; --count=N is for one input, and --count=NEW=* names it");
  }
  return {.name = item.name, .input = value.input};
}

/// Parses `text`, which is all of `value.text` or one element of a list.
template <class T>
T parse_option_value(std::string_view text, const OptionValue& value) {
  const JobOption& option = *value.option;
  if constexpr (OptionalType<T>) {
    return parse_option_value<typename T::value_type>(text, value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return parse_text(text, option);
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    if (option.is_flag()) text = option.syntax == OptionSyntax::Header ? "no" : "yes";
    if (option.syntax == OptionSyntax::JoinKind) text = option.name;
    if (const std::optional<T> choice = parse_enum<T>(to_lower_case(text))) return *choice;
    throw_usage_error("{} takes one of {}, not {}", value.get_name(), join_names(kNames<T>), quote_value(text));
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(parse_count(text, option, std::numeric_limits<T>::max()));
  } else if constexpr (std::is_same_v<T, Condition>) {
    return parse_condition(text, !value.input);
  } else if constexpr (std::is_same_v<T, Selection>) {
    return parse_selection(text, value.get_name());
  } else if constexpr (std::is_same_v<T, ColumnTypeRequest>) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string_view::npos) throw_usage_error("--type takes COLUMN=TYPE, not {}", quote_value(text));
    return {parse_name(text.substr(0, equals), value.get_name()),
            parse_option_value<RequestedType>(text.substr(equals + 1), value)};
  } else if constexpr (std::is_same_v<T, Aggregate>) {
    return parse_aggregate(text, value);
  } else {
    const bool descending = text.ends_with(":desc");
    if (descending || text.ends_with(":asc")) text = text.substr(0, text.rfind(':'));
    return SortColumn{parse_name(text, value.get_name()), descending};
  }
}

/// Appends to a list, and overwrites any other member.
template <class T>
void assign_value(T& member, const OptionValue& value) {
  if constexpr (ListType<T>) {
    const OptionSyntax syntax = value.option->syntax;
    const bool is_list = syntax == OptionSyntax::ColumnList || syntax == OptionSyntax::Aggregate;
    for (const std::string_view text :
         is_list ? split_unquoted(value.text, ',') : std::vector{std::string_view(value.text)}) {
      member.push_back(parse_option_value<typename T::value_type>(text, value));
    }
  } else {
    member = parse_option_value<T>(value.text, value);
  }
}

/// Removes the saved value that `value` replaces. An aggregate replaces only those of its kind.
template <class T>
void reset_value(T& member, const OptionValue& value) {
  if constexpr (std::is_same_v<T, std::vector<Aggregate>>) {
    std::erase_if(member, [&](const Aggregate& saved) { return to_string(saved.kind) == value.option->name; });
  } else {
    member = T{};
  }
}

// Options, by their syntax.

/// Calls `visitor` with each instance of `member` that `value` is for: without `N:`, that of every input.
template <class Visitor>
void visit_targets(Job& job, const OptionMember& member, const OptionValue& value, Visitor visitor) {
  if (value.input && member.is_per_input()) return member.visit(job, *value.input, visitor);
  for (std::size_t i = 0; i < member.count_instances(job); ++i) member.visit(job, i, visitor);
}

/// The handler of ordinary options. An option with a job member and an input member, such as --where, stores a value
/// with `N:` in the second and any other value in the first, and the latter also replaces the inputs' saved values.
void set_members(Job& job, std::vector<OptionValue> values) {
  const std::vector<OptionMember>& members = values[0].option->members;
  // Values for one input are applied last, so that they take precedence.
  if (members[0].is_per_input()) std::ranges::stable_partition(values, std::logical_not{}, &OptionValue::input);
  for (const OptionValue& value : values) {
    for (const OptionMember& member : std::span(members).last(value.input ? 1 : members.size())) {
      visit_targets(job, member, value, [&](auto& target) { reset_value(target, value); });
    }
  }
  for (const OptionValue& value : values) {
    visit_targets(job, value.input ? members.back() : members[0], value,
                  [&](auto& target) { assign_value(target, value); });
  }
}

void set_input_names(Job& job, const OptionValue& value) {
  const InputNames names = parse_name_list(value.text, value.get_name());
  if (names.size() != job.inputs.size()) {
    throw_usage_error("--names needs one name for each of the {} inputs, and has {}", job.inputs.size(), names.size());
  }
  for (std::size_t i = 0; i < names.size(); ++i) job.inputs[i].name = names[i];
}

void resolve_join_kinds(const Job& job, std::span<OptionValue> values) {
  for (OptionValue& value : values) {
    // A join of two inputs is its own only step.
    if (value.input == 1 && job.inputs.size() == 2 && !job.is_chain()) value.input.reset();
  }
  std::map<std::optional<std::size_t>, const OptionValue*> last_by_input;
  for (const OptionValue& value : values) last_by_input[value.input] = &value;
  for (const OptionValue& value : values) {
    const OptionValue& last = *last_by_input[value.input];
    if (value.option != last.option) throw_usage_error("{} cannot be used with {}", value.get_name(), last.get_name());
  }
}

/// Two inputs cannot write to one file, so each value needs an input of its own.
void check_path_per_input(OptionValues values) {
  std::set<std::size_t> inputs;
  for (const OptionValue& value : values) {
    if (!value.input) throw_usage_error("{} takes N:FILE, where N is an input's number or name", value.get_name());
    if (!inputs.insert(*value.input).second) {
      throw_usage_error("{} is given twice for input {}", value.get_name(), *value.input + 1);
    }
  }
}

void apply_values(Job& job, std::vector<OptionValue> values) {
  const JobOption& option = *values[0].option;
  if (option.syntax == OptionSyntax::InputNames) return set_input_names(job, values.back());
  if (option.syntax == OptionSyntax::KeyColumns) return set_keys(job, values);
  if (option.syntax == OptionSyntax::AsofColumns) return set_asof(job, values);
  if (option.syntax == OptionSyntax::JoinKind) resolve_join_kinds(job, values);
  if (option.is_path() && option.scope != OptionScope::Job) {
    check_path_per_input(values);
  } else if (option.is_path() || option.syntax == OptionSyntax::ByteSize) {
    values.erase(values.begin(), values.end() - 1);  // only the last value has to be valid
  }
  if (!option.members.empty()) return set_members(job, std::move(values));
  parse_text(values.back().text, option);
}

/// Removes the values from a job file that would contradict `options`.
void reset_contradicted_output_options(Job& job, std::span<const RawOption> options) {
  OutputOptions& output = job.output;
  const RawOption* path = find_last_option(options, "output");
  if (path != nullptr && !path->value.value_or("").ends_with('/')) output.parts.reset();
  const bool has_template = find_last_option(options, "template") != nullptr;
  const bool has_format = find_last_option(options, "format") != nullptr;
  if (has_format || find_last_option(options, "out-delimiter") != nullptr) output.row_template.reset();
  if (has_format || has_template) output.format.reset(), output.delimiter.reset();
  if (has_template) job.select.clear();
}

bool sets_same_member(const JobOption& a, const JobOption& b) {
  return &a == &b || (!a.members.empty() && !b.members.empty() && a.members[0].accessor == b.members[0].accessor);
}

}  // namespace

void apply_options(Job& job, std::span<const RawOption> options) {
  reset_contradicted_output_options(job, options);
  // --names is first, because `N:` may use its names. --header is next: if it took an input path as its value, that
  // is the cause of any other error.
  std::vector<const JobOption*> order = {find_job_option("--names"), find_job_option("--header")};
  order.append_range(get_job_options());
  std::vector<RawOption> pending(options.begin(), options.end());
  InputNames names;
  for (const JobOption* option : order) {
    std::vector<OptionValue> values;
    const auto is_grouped = [&](const RawOption& raw) { return sets_same_member(*raw.option, *option); };
    for (const RawOption& raw : pending) {
      if (is_grouped(raw)) values.push_back(make_option_value(raw, names));
    }
    std::erase_if(pending, is_grouped);
    if (!values.empty()) apply_values(job, std::move(values));
    if (option->syntax == OptionSyntax::InputNames) names = get_input_names(job);
  }
}

}  // namespace tenon::cli
