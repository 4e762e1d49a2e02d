// The option table. The command's parser, help and manual pages, job files, format_command_line and the app are all
// derived from it. An ordinary option needs one entry in job_options.cpp and a member of Job. If the member's type is
// new, add it to MemberPointer.
#pragma once

#include <utility>
#include <variant>

#include "host/engine/enum_names.hpp"

namespace tenon {

template <class T>
concept OptionalType = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept ListType = std::is_same_v<T, std::vector<typename T::value_type>>;

/// Points to a member that an option sets.
using MemberPointer =
    std::variant<bool*, std::string*, DateOrder*, Device*, DuplicateMatchPolicy*, InvalidValuePolicy*, TotalRows*,
                 std::optional<bool>*, std::optional<std::uint32_t>*, std::optional<std::uint64_t>*,
                 std::optional<std::string>*, std::optional<Cardinality>*, std::optional<Format>*,
                 std::optional<JoinKind>*, std::optional<Order>*, std::optional<OutputTypes>*, std::optional<Ragged>*,
                 std::vector<ColumnTypeRequest>*, std::vector<std::string>*, std::vector<Aggregate>*,
                 std::vector<Condition>*, std::vector<Selection>*, std::vector<SortColumn>*>;

/// A member that an option sets, and its key in a job file.
struct OptionMember {
  /// `Owner` is the JSON object that has the key: Job, Input or OutputOptions.
  template <class Owner>
  using Accessor = MemberPointer (*)(Owner&);

  std::string_view json_key;
  std::variant<Accessor<Job>, Accessor<Input>, Accessor<OutputOptions>> accessor;
  NameList enumerator_names;  // empty unless the member is an enum or a bool

  bool is_per_input() const { return std::holds_alternative<Accessor<Input>>(accessor); }

  /// Calls `visitor` with the member of `job`. `input_index` is ignored unless is_per_input().
  template <class Visitor>
  auto visit(Job& job, std::size_t input_index, Visitor&& visitor) const {
    return std::visit([&](auto* member) { return visitor(*member); }, get_pointer(job, input_index));
  }
  template <class Visitor>
  auto visit(const Job& job, std::size_t input_index, Visitor&& visitor) const {
    return visit(const_cast<Job&>(job), input_index, [&](auto& member) { return visitor(std::as_const(member)); });
  }

  /// Returns the number of valid values of `input_index`.
  std::size_t count_instances(const Job& job) const { return is_per_input() ? job.inputs.size() : 1; }

  MemberPointer get_pointer(Job& job, std::size_t input_index) const;
};

/// Whether an option can be restricted to one input with `N:`, and what `WORD:` means if WORD is not an input.
enum class OptionScope : std::uint8_t {
  Job,          // no prefix
  Input,        // an error
  InputOrText,  // part of the value
};

/// How an option's value is written on the command line.
enum class OptionSyntax : std::uint8_t {
  ByType,      // by the member's type; a list gets one element per occurrence
  ColumnList,  // comma-separated elements, whose names may be quoted
  FilePath,    // never empty or `-`
  OutputPath,  // `-` is standard output
  DirectoryPath,
  Delimiter,    // also `tab`, `comma` or `\t`
  ByteSize,     // `512M`
  Header,       // --header yes|no and --no-header
  InputNames,   // one name for each input
  KeyColumns,   // the forms of --on
  AsofColumns,  // the same, with one column per input
  Conditions,   // for the job or for one input
  JoinKind,     // the option's name is the value
  Aggregate,    // the option's name is the function
};

struct JobOption {
  /// The bit of `commands` for `tenon inspect`. The lower bits are indexed by Command.
  static constexpr unsigned kInspectBit = 3;

  std::string_view name;         // without dashes
  std::string_view placeholder;  // for the value in the help; empty for a flag
  unsigned commands = 0;
  std::string_view help;
  std::vector<OptionMember> members;  // empty for an option such as --dry-run, which is not part of a job
  OptionScope scope = OptionScope::Job;
  OptionSyntax syntax = OptionSyntax::ByType;
  char letter = '\0';
  NameList suggested_values;  // for an option that takes any text

  bool is_flag() const { return placeholder.empty(); }
  bool is_path() const { return syntax >= OptionSyntax::FilePath && syntax <= OptionSyntax::DirectoryPath; }
  bool applies_to(Command command) const { return (commands >> static_cast<unsigned>(command) & 1U) != 0; }
  std::string get_long_name() const { return "--" + std::string(name); }

  /// Returns the names of the member's enumerators, indexed by enumerator, or else `suggested_values`.
  NameList get_choices() const;

  /// Returns true if `job` has a value of this option other than the default, for any input.
  bool is_set(const Job& job) const;
};

struct OptionSection {
  std::string_view title;
  std::vector<JobOption> options;
};

/// Returns the table, in the order of the help.
const std::vector<OptionSection>& get_option_sections();

/// Returns the options of all sections, in order.
const std::vector<const JobOption*>& get_job_options();

/// Returns the option spelled `--delimiter` or `-d`, or null.
const JobOption* find_job_option(std::string_view spelling);

/// Returns the first option that sets the member of `job` at `member_address`, or null.
const JobOption* find_job_option(const Job& job, const void* member_address);

/// Calls `callback(path)` for each path that an option of `job` can hold. Input paths are not options.
template <class JobType, class Callback>
void for_each_option_path(JobType& job, Callback&& callback) {
  for (const JobOption* option : get_job_options()) {
    if (!option->is_path() || option->members.empty()) continue;
    for (std::size_t i = 0; i < option->members[0].count_instances(job); ++i) {
      option->members[0].visit(job, i, [&]<class T>(T& path) {
        if constexpr (std::is_same_v<std::remove_const_t<T>, std::string>) callback(path);
      });
    }
  }
}

}  // namespace tenon
