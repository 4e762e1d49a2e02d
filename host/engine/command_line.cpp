#include "host/engine/command_line.hpp"

#include <algorithm>
#include <format>

#include "host/engine/job_options.hpp"
#include "host/io/terminal_escape.hpp"

namespace tenon {
namespace {

using ArgumentList = std::vector<std::string>;

/// Quotes `name` as in CSV if it has a character with a special meaning in a list of columns.
std::string quote_name(const std::string& name) {
  const bool is_padded = trim_whitespace(make_span(name)).size != name.size();
  if (!name.empty() && !is_padded && name.find_first_of(",=:!<>\"") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

template <class Items, class Formatter>
std::string join_formatted(const Items& items, char separator, Formatter format_item) {
  std::string text;
  for (const auto& item : items) text += format_item(item) + separator;
  if (!text.empty()) text.pop_back();
  return text;
}

std::string format_column_list(const std::vector<std::string>& names) { return join_formatted(names, ',', quote_name); }

std::string format_input_prefix(std::size_t input_index) { return std::to_string(input_index + 1) + ":"; }

std::string format_exact_byte_size(std::uint64_t bytes) {
  std::string unit;
  for (const char* larger = "KMG"; *larger != '\0' && bytes != 0 && bytes % 1024 == 0; ++larger) {
    bytes /= 1024;
    unit = *larger;
  }
  return std::to_string(bytes) + unit;
}

/// Formats a scalar, or one element of a list.
template <class T>
std::string format_option_value(const T& value, OptionSyntax syntax) {
  if constexpr (std::is_same_v<T, std::string>) {
    if (syntax == OptionSyntax::ColumnList) return quote_name(value);
    return syntax == OptionSyntax::Delimiter && value == "\t" ? "tab" : value;
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    return std::string(to_string(value));
  } else if constexpr (std::is_integral_v<T>) {
    return syntax == OptionSyntax::ByteSize ? format_exact_byte_size(value) : std::to_string(value);
  } else if constexpr (std::is_same_v<T, Condition>) {
    return (value.all_inputs ? "*:" : "") + quote_name(value.column) + (value.negated ? "!=" : "=") + value.text;
  } else if constexpr (std::is_same_v<T, ColumnTypeRequest>) {
    return quote_name(value.column) + "=" + std::string(to_string(value.type));
  } else if constexpr (std::is_same_v<T, SortColumn>) {
    return quote_name(value.column) + (value.descending ? ":desc" : "");
  } else {  // Selection or Aggregate
    return (value.name.empty() ? "" : quote_name(value.name) + "=") + quote_name(value.column);
  }
}

/// Returns the value of each occurrence of `option` that `member` needs: none if it has its default.
template <class T>
ArgumentList format_occurrences(const JobOption& option, const T& member) {
  if (member == T{}) return {};
  const auto format_value = [&](const auto& value) { return format_option_value(value, option.syntax); };
  if constexpr (ListType<T>) {
    if (option.syntax == OptionSyntax::ColumnList) return {join_formatted(member, ',', format_value)};
    ArgumentList values;
    for (const auto& element : member) values.push_back(format_value(element));
    return values;
  } else if constexpr (OptionalType<T>) {
    // --header writes "yes", and --no-header the other value.
    const std::string value = format_value(*member);
    if (option.syntax == OptionSyntax::Header && option.is_flag() == (value == "yes")) return {};
    return {value};
  } else {
    const std::string value = format_value(member);  // empty for an enumerator without a name
    return value.empty() ? ArgumentList{} : ArgumentList{value};
  }
}

class CommandLineWriter {
 public:
  explicit CommandLineWriter(const Job& job) : job_(job) {}

  ArgumentList make_arguments() && {
    arguments_.emplace_back(to_string(job_.command));
    if (job_.kind) arguments_.push_back(get_option_name(*job_.kind));
    for (const JobOption* option : get_job_options()) {
      if (option->is_set(job_)) add_option(*option);
    }
    // With one step, --on does not show that the job is a chain, whose order is that of the inputs.
    if (job_.is_chain() && job_.inputs.size() == 2 && !job_.order) add_argument("--order", "input");
    if (std::ranges::any_of(job_.inputs, [](const Input& in) { return in.path.size() > 1 && in.path[0] == '-'; })) {
      arguments_.emplace_back("--");
    }
    for (const Input& input : job_.inputs) arguments_.push_back(input.path);
    return std::move(arguments_);
  }

 private:
  void add_argument(const std::string& name, const std::string& value) {
    if (value.starts_with("--") && name.starts_with("--")) return arguments_.push_back(name + "=" + value);
    arguments_.insert(arguments_.end(), {name, value});
  }

  void add_flag(const std::string& name, std::optional<std::size_t> input_index) {
    arguments_.push_back(input_index ? name + "=" + std::to_string(*input_index + 1) : name);
  }

  void add_option(const JobOption& option) {
    const std::string name = option.syntax == OptionSyntax::OutputPath ? "-o" : option.get_long_name();
    switch (option.syntax) {
      case OptionSyntax::InputNames: return add_argument(name, format_column_list(get_input_names(job_)));
      case OptionSyntax::KeyColumns: return add_keys(name);
      case OptionSyntax::AsofColumns:
        return add_columns_per_input(name, [](const Input& in) { return in.asof.empty() ? "" : quote_name(in.asof); });
      case OptionSyntax::JoinKind:
        for (std::size_t i = 0; i < job_.inputs.size(); ++i) {
          if (job_.inputs[i].kind == parse_enum<JoinKind>(option.name)) add_flag(name, i);
        }
        return;
      case OptionSyntax::Aggregate:
        // The order of aggregates is that of the result's columns, so they are written together.
        if (name == get_option_name(job_.aggregates[0].kind)) add_aggregates();
        return;
      default:
        for (const OptionMember& member : option.members) add_member(option, name, member);
    }
  }

  /// Writes a per-input member once if all inputs agree and no value could be parsed as `N:`, else once per input.
  void add_member(const JobOption& option, const std::string& name, const OptionMember& member) {
    std::vector<ArgumentList> values(member.count_instances(job_));
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = member.visit(job_, i, [&](const auto& value) { return format_occurrences(option, value); });
    }
    const auto has_colon = [](const std::string& value) { return value.find(':', 1) != std::string::npos; };
    const bool can_share = option.syntax != OptionSyntax::Conditions && !option.is_path() &&
                           std::ranges::count(values, values[0]) == std::ssize(values) &&
                           std::ranges::none_of(values[0], has_colon);
    const bool is_shared = !member.is_per_input() || can_share;
    for (std::size_t i = 0; i < (is_shared ? 1 : values.size()); ++i) {
      for (const std::string& value : values[i]) {
        if (option.is_flag()) {
          add_flag(name, is_shared ? std::nullopt : std::optional(i));
        } else {
          add_argument(name, is_shared ? value : format_input_prefix(i) + value);
        }
      }
    }
  }

  template <class Formatter>
  void add_columns_per_input(const std::string& name, Formatter format_columns) {
    const std::string first = format_columns(job_.inputs[0]);
    const bool is_shared = std::ranges::count(job_.inputs, first, format_columns) == std::ssize(job_.inputs);
    add_argument(name, is_shared ? first : join_formatted(job_.inputs, '=', format_columns));
  }

  void add_keys(const std::string& name) {
    if (!job_.is_chain())
      return add_columns_per_input(name, [](const Input& in) { return format_column_list(in.keys); });
    for (const Input& input : std::span(job_.inputs).subspan(1)) {
      add_argument(name, format_column_list(input.chain_keys) + "=" + format_column_list(input.keys));
    }
  }

  void add_aggregates() {
    for (const Aggregate& aggregate : job_.aggregates) {
      const std::string name = get_option_name(aggregate.kind);
      const std::string prefix = aggregate.input ? format_input_prefix(*aggregate.input) : "";
      if (aggregate.kind != AggregateKind::RowCount) {
        add_argument(name, prefix + format_option_value(aggregate, OptionSyntax::Aggregate));
      } else if (aggregate.name.empty()) {
        add_flag(name, aggregate.input);
      } else {
        arguments_.push_back(std::format("{}={}{}=*", name, prefix, quote_name(aggregate.name)));
      }
    }
  }

  const Job& job_;
  ArgumentList arguments_;
};

/// Non-ASCII text is single-quoted. A word with control characters uses $'...', so that none is printed unescaped.
std::string quote_for_shell(const std::string& word) {
  const auto is_plain = [](char c) {
    return is_digit(c) || to_byte(to_ascii_lower(c)) - 'a' < 26U ||
           std::string_view("_-+=,./:@%").find(c) != std::string::npos;
  };
  if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, is_plain)) return word;
  const bool is_printable = escape_for_terminal(word) == word;
  std::string quoted = is_printable ? "'" : "$'";
  for (const char c : word) {
    if (is_printable) {
      quoted += c == '\'' ? std::string("'\\''") : std::string{c};
    } else {
      quoted += is_plain(c) || c == ' ' ? std::string{c} : std::format("\\{:03o}", to_byte(c));
    }
  }
  return quoted + "'";
}

}  // namespace

std::vector<std::string> make_command_arguments(const Job& job) { return CommandLineWriter(job).make_arguments(); }

std::string format_command_line(const Job& job) {
  return "tenon " + join_formatted(make_command_arguments(job), ' ', quote_for_shell);
}

}  // namespace tenon
