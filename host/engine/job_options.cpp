#include "host/engine/job_options.hpp"

#include <algorithm>

namespace tenon {
namespace option_table {

using Scope = OptionScope;
using Syntax = OptionSyntax;

constexpr unsigned kJoin = 1U << static_cast<unsigned>(Command::Join);
constexpr unsigned kGroup = 1U << static_cast<unsigned>(Command::Group);
constexpr unsigned kUnion = 1U << static_cast<unsigned>(Command::Union);
constexpr unsigned kJobs = kJoin | kGroup | kUnion;
constexpr unsigned kAll = kJobs | 1U << JobOption::kInspectBit;

constexpr auto kDelimiters = make_name_list("tab", "spaces", "gaps");
constexpr auto kNone = make_name_list("none");
constexpr auto kEncodings = make_name_list("utf-16", "windows-1252", "gb18030", "shift_jis");

namespace {

template <class T>
constexpr NameList get_enumerator_names() {
  if constexpr (OptionalType<T>) {
    return get_enumerator_names<typename T::value_type>();
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    return kNames<T>;
  } else {
    return {};
  }
}

// A job file has the members of ReadOptions in the input's object, and those of Resources in the job's.
template <auto kMember>
MemberPointer get_read_member(Input& input) {
  return &(input.read.*kMember);
}
template <auto kMember>
MemberPointer get_resources_member(Job& job) {
  return &(job.resources.*kMember);
}
template <auto kMember, class Owner>
MemberPointer get_own_member(Owner& owner) {
  return &(owner.*kMember);
}

template <auto kMember, class Class, class T>
OptionMember make_member(std::string_view json_key, T Class::* /*member*/) {
  if constexpr (std::is_same_v<Class, ReadOptions>) {
    return {json_key, &get_read_member<kMember>, get_enumerator_names<T>()};
  } else if constexpr (std::is_same_v<Class, Resources>) {
    return {json_key, &get_resources_member<kMember>, get_enumerator_names<T>()};
  } else {
    return {json_key, &get_own_member<kMember, Class>, get_enumerator_names<T>()};
  }
}

/// Returns the `JobOption::members` of an option that sets `kMember`.
template <auto kMember>
std::vector<OptionMember> bind_member(std::string_view json_key) {
  return {make_member<kMember>(json_key, kMember)};
}

template <auto kFirst, auto kSecond>
std::vector<OptionMember> bind_member(std::string_view first_key, std::string_view second_key) {
  return {make_member<kFirst>(first_key, kFirst), make_member<kSecond>(second_key, kSecond)};
}

JobOption make_kind_option(JoinKind kind, unsigned commands, std::string_view help) {
  const Scope scope = kind == JoinKind::Cross || kind == JoinKind::Diff ? Scope::Job : Scope::Input;
  return {to_string(kind), "", commands, help, bind_member<&Job::kind, &Input::kind>("kind", "kind"), scope,
          Syntax::JoinKind};
}

JobOption make_aggregate_option(AggregateKind kind, std::string_view help) {
  const std::string_view placeholder = kind == AggregateKind::RowCount ? "" : "COLUMNS";
  return {to_string(kind),    placeholder,      kGroup, help, bind_member<&Job::aggregates>("aggregates"),
          Scope::InputOrText, Syntax::Aggregate};
}

// An entry is: name, placeholder, commands, help; then members, scope, syntax, letter, suggested values.
// clang-format off
std::vector<JobOption> make_key_options() {
  return {
      {"on", "KEYS", kJobs,
       "The key: id, year,team (two columns), customer=id (one list per input) or 4:iso (one input). In join, one "
       "--on for each input after the first makes a chain.",
       bind_member<&Input::keys, &Input::chain_keys>("keys", "chain_keys"), Scope::InputOrText, Syntax::KeyColumns},
      {"ignore-case", "", kJobs, "Match keys that differ in case.",
       bind_member<&Job::ignore_case>("ignore_case"), Scope::Job, Syntax::ByType, 'i'},
      {"ignore-width", "", kJobs, "Match full-width and other compatibility forms (NFKC).",
       bind_member<&Job::ignore_width>("ignore_width")},
      {"ignore-accents", "", kJobs, "Match keys that differ in accents and other diacritics.",
       bind_member<&Job::ignore_accents>("ignore_accents")},
      {"ignore-punctuation", "", kJobs,
       "Match keys that differ in punctuation, spaces and symbols. A number keeps its sign and decimal point.",
       bind_member<&Job::ignore_punctuation>("ignore_punctuation")},
      {"numeric", "", kJobs, "Match and order keys as exact decimals, so that 7, 007 and 7.0 are equal.",
       bind_member<&Job::numeric>("numeric")},
      {"dates", "ymd|dmy|mdy", kJobs, "Match dates however they are spelled, reading their parts in this order.",
       bind_member<&Input::dates>("dates"), Scope::Input},
      {"match-nulls", "", kJobs, "Let a missing part of a key match another missing one.",
       bind_member<&Job::match_nulls>("match_nulls")},
  };
}

std::vector<JobOption> make_row_options() {
  return {
      make_kind_option(JoinKind::Inner, kJoin | kGroup, "Keep the keys that are in all inputs. The default of join."),
      make_kind_option(JoinKind::Left, kJoin | kGroup,
                       "Keep every key of the first input. In a chain, --left=3 is for the step that joins input 3."),
      make_kind_option(JoinKind::Right, kJoin, "Keep every key of the last input."),
      make_kind_option(JoinKind::Full, kJoin | kGroup, "Keep every key of any input. The default of group."),
      make_kind_option(JoinKind::Semi, kJoin, "Write the first input's rows whose key is in all the others."),
      make_kind_option(JoinKind::Anti, kJoin, "Write the first input's rows whose key is in none of the others."),
      make_kind_option(JoinKind::Cross, kJoin, "Write every combination of rows. Takes no --on."),
      make_kind_option(JoinKind::Diff, kJoin,
                       "Write the rows that were added, removed or changed between two versions of a table."),
      {"ignore-columns", "COLUMNS", kJoin, "Do not compare these columns in --diff.",
       bind_member<&Job::ignore_columns>("ignore_columns"), Scope::Job, Syntax::ColumnList},
      {"asof", "COLUMNS", kJoin,
       "Give each left row the latest right row at or before it, by a number or an ISO 8601 time. Written as --on is.",
       bind_member<&Input::asof>("asof"), Scope::InputOrText, Syntax::AsofColumns},
      {"tolerance", "T", kJoin, "Let --asof look back no further than T, which may end in s, m, h or d.",
       bind_member<&Job::tolerance>("tolerance")},
      {"multiple", "all|first|last|pair", kJoin,
       "Choose which rows of a key are used from inputs after the first; pair joins the nth with the nth.",
       bind_member<&Job::multiple>("multiple")},
      {"distinct", "", kUnion, "Keep the first row of each key, or without --on the first of equal rows.",
       bind_member<&Job::distinct>("distinct")},
  };
}

std::vector<JobOption> make_aggregate_options() {
  using enum AggregateKind;
  return {
      make_aggregate_option(RowCount, "Count rows."),
      make_aggregate_option(Sum, "Add up, in exact decimals. NEW=COLUMN names the result, here and below."),
      make_aggregate_option(Mean, "Average, to six more decimals than the values have."),
      make_aggregate_option(Min, "Take the least number or ISO 8601 time."),
      make_aggregate_option(Max, "Take the greatest number or ISO 8601 time."),
      make_aggregate_option(First, "Take the first value."),
      make_aggregate_option(Last, "Take the last value."),
      make_aggregate_option(List, "List the values, joined by semicolons."),
      make_aggregate_option(ListDistinct, "List each value once."),
      make_aggregate_option(CountDistinct, "Count different values."),
  };
}

std::vector<JobOption> make_input_options() {
  return {
      {"delimiter", "D", kAll, "Split cells at D: any text, tab, spaces (runs of white space) or gaps (two or more).",
       bind_member<&ReadOptions::delimiter>("delimiter"), Scope::Input, Syntax::Delimiter, 'd', kDelimiters},
      {"quote", "C|none", kAll, "Read C as the quote character, or no character.",
       bind_member<&ReadOptions::quote>("quote"), Scope::Input, Syntax::ByType, '\0', kNone},
      {"escape", "C", kAll, "Read C as escaping a quote, a delimiter or a line end.",
       bind_member<&ReadOptions::escape>("escape"), Scope::Input},
      {"header", "yes|no", kAll, "Say whether the first row names the columns.",
       bind_member<&ReadOptions::header>("header"), Scope::Input, Syntax::Header},
      {"no-header", "", kAll, "Read the first row as data.",
       bind_member<&ReadOptions::header>("header"), Scope::Input, Syntax::Header},
      {"skip", "N", kAll, "Skip N lines before the table.",
       bind_member<&ReadOptions::skip>("skip"), Scope::Input},
      {"skip-footer", "N", kAll, "Skip the last N lines of each file.",
       bind_member<&ReadOptions::skip_footer>("skip_footer"), Scope::Input},
      {"comment", "C", kAll, "Skip lines that start with C, such as # or //.",
       bind_member<&ReadOptions::comment>("comment"), Scope::InputOrText},
      {"encoding", "NAME", kAll, "Read an encoding other than UTF-8; iconv -l lists the names.",
       bind_member<&ReadOptions::encoding>("encoding"), Scope::Input, Syntax::ByType, '\0', kEncodings},
      {"sheet", "NAME", kAll, "Read this sheet of an .xlsx workbook, or with '*' all sheets as one table.",
       bind_member<&ReadOptions::sheet>("sheet"), Scope::Input},
      {"file-column", "NAME", kAll, "Add a last column NAME with each row's file or sheet.",
       bind_member<&ReadOptions::file_column>("file_column"), Scope::InputOrText},
      {"total-rows", "reject|keep", kAll,
       "Reject rows that hold the total of an aggregated column (the default), or read them as data.",
       bind_member<&ReadOptions::total_rows>("total_rows"), Scope::Input},
      {"ragged", "pad|stop|skip", kAll,
       "Pad short rows and stop at long ones (the default), stop at both, or reject both.",
       bind_member<&ReadOptions::ragged>("ragged"), Scope::Input},
      {"invalid", "stop|skip", kJobs,
       "Stop at a cell that is not the number or time that the job needs (the default), or reject its row.",
       bind_member<&Job::invalid>("invalid")},
      {"null", "TEXT", kAll, "Read TEXT as a missing value, besides the empty cell and \\N. Repeatable.",
       bind_member<&ReadOptions::nulls>("nulls"), Scope::InputOrText},
      {"where", "COLUMN=TEXT", kJobs,
       "Use only rows with this value, or with != any other, compared as keys are. Repeatable: several = on one column "
       "mean any of them. *: applies it to every input that has the column.",
       bind_member<&Job::where, &Input::where>("where", "where"), Scope::InputOrText, Syntax::Conditions},
      {"thousands", "C|none", kAll, "Read numbers with C, or with nothing, between their thousands.",
       bind_member<&Input::thousands>("thousands"), Scope::Input, Syntax::ByType, '\0', kNone},
      {"decimal-comma", "", kAll, "Read numbers with a comma before their decimals.",
       bind_member<&Input::decimal_comma>("decimal_comma"), Scope::Input},
      {"names", "NAMES", kAll, "Name the inputs, as in old,new.",
       bind_member<&Input::name>("name"), Scope::Job, Syntax::InputNames},
  };
}

std::vector<JobOption> make_output_options() {
  return {
      {"output", "PATH", kJobs,
       "Write to a file, which .gz, .zst and .bz2 compress, or with a last slash to a new folder of parts.",
       bind_member<&OutputOptions::path>("path"), Scope::Job, Syntax::OutputPath, 'o'},
      {"parts", "N", kJobs, "Divide the rows of -o DIR/ among N files.",
       bind_member<&OutputOptions::parts>("parts")},
      {"format", "FORMAT", kJobs,
       "Write csv, tsv, hadoop, excel, jsonl, table, xlsx or parquet. By default the extension decides; else it is "
       "table on a terminal and csv elsewhere.",
       bind_member<&OutputOptions::format>("format")},
      {"out-delimiter", "D", kJobs, "Separate the cells with D.",
       bind_member<&OutputOptions::delimiter>("delimiter"), Scope::Job, Syntax::Delimiter},
      {"template", "TEXT", kJobs,
       "Write a line of TEXT per row, with each {COLUMN} filled in; also \\t, \\n, {{ and }}.",
       bind_member<&OutputOptions::row_template>("template")},
      {"out-header", "yes|no", kJobs, "Say whether to write a header.",
       bind_member<&OutputOptions::header>("header")},
      {"types", "text|auto", kJobs,
       "In xlsx and parquet, write every column as text, or also infer the types of columns that were read as text.",
       bind_member<&OutputOptions::types>("types")},
      {"type", "COLUMN=TYPE", kJobs, "In xlsx and parquet, write COLUMN as text, number or date. Repeatable.",
       bind_member<&OutputOptions::type_requests>("column_types")},
      {"select", "COLUMNS", kJobs, "Choose and order columns: COLUMN, INPUT.COLUMN, INPUT.* or NEW=COLUMN.",
       bind_member<&Job::select>("select"), Scope::Job, Syntax::ColumnList},
      {"order", "key|bytes|input", kJobs,
       "Order rows by key (the default), by the key's bytes as Hadoop does, or as the inputs have them.",
       bind_member<&Job::order>("order")},
      {"sort", "COLUMNS", kJobs, "Then sort the result; COLUMN:desc reverses a column.",
       bind_member<&Job::sort>("sort"), Scope::Job, Syntax::ColumnList},
      {"limit", "N", kJobs, "Keep the first N rows.",
       bind_member<&Job::limit>("limit")},
      {"fill", "TEXT", kJobs, "Write TEXT where an input has no row or no such column.",
       bind_member<&Job::fill>("fill")},
      {"indicator", "", kJoin | kUnion, "Add a column _source with the names of the inputs in the row.",
       bind_member<&Job::indicator>("indicator")},
  };
}

std::vector<JobOption> make_check_options() {
  return {
      {"dry-run", "", kJobs, "Write no result; print its exact size and the counts of each input."},
      {"explain", "", kJobs, "Run nothing and write no file; print the plan, with each stage's strategy and device."},
      {"validate", "1:1|1:m|m:1", kJoin, "Stop with status 3 if a key repeats on a side marked 1.",
       bind_member<&Job::validate>("validate")},
      {"fail-above-rows", "N", kJobs, "Stop with status 3 if the result has more than N rows.",
       bind_member<&Job::fail_above_rows>("fail_above_rows")},
      {"unmatched", "N:FILE", kJoin | kGroup, "Also write the rows of input N that have no partner.",
       bind_member<&Input::unmatched_path>("unmatched"), Scope::Input, Syntax::FilePath},
      {"rejects", "FILE", kJobs, "Also write the rejected rows, each with its line and the reason.",
       bind_member<&Job::rejects_path>("rejects"), Scope::Job, Syntax::FilePath},
      {"report", "FILE", kJobs, "Also write the counts and warnings as JSON.",
       bind_member<&Job::report_path>("report"), Scope::Job, Syntax::FilePath},
      {"save-job", "FILE", kJobs, "Also save the job, for tenon run and the app.",
       {}, Scope::Job, Syntax::FilePath},
  };
}

std::vector<JobOption> make_general_options() {
  return {
      {"device", "auto|cpu|gpu", kAll, "Choose the processor; auto takes a GPU when there is one and it is faster.",
       bind_member<&Resources::device>("device")},
      {"threads", "N", kAll, "Use N threads instead of one per core.",
       bind_member<&Resources::threads>("threads")},
      {"memory-limit", "SIZE", kAll,
       "Spill rows to disk beyond SIZE (512M, 8G; at least 64M) instead of 60% of memory.",
       bind_member<&Resources::memory_limit>("memory_limit"), Scope::Job, Syntax::ByteSize},
      {"temp-dir", "DIR", kAll, "Spill to this folder.",
       bind_member<&Resources::temp_dir>("temp_dir"), Scope::Job, Syntax::DirectoryPath},
      {"quiet", "", kAll, "Show only warnings and errors.", {}, Scope::Job, Syntax::ByType, 'q'},
      {"help", "", kAll, "Show the help.", {}, Scope::Job, Syntax::ByType, 'h'},
      {"version", "", kAll, "Show the version."},
  };
}
// clang-format on

}  // namespace
}  // namespace option_table

MemberPointer OptionMember::get_pointer(Job& job, std::size_t input_index) const {
  if (const auto* get = std::get_if<Accessor<Input>>(&accessor)) return (*get)(job.inputs[input_index]);
  if (const auto* get = std::get_if<Accessor<OutputOptions>>(&accessor)) return (*get)(job.output);
  return std::get<Accessor<Job>>(accessor)(job);
}

NameList JobOption::get_choices() const {
  return is_flag() || members.empty() || !suggested_values.empty() ? suggested_values : members[0].enumerator_names;
}

bool JobOption::is_set(const Job& job) const {
  const auto is_value_set = [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, std::optional<JoinKind>>) {
      return value == parse_enum<JoinKind>(name);
    } else if constexpr (std::is_same_v<T, std::vector<Aggregate>>) {
      return std::ranges::contains(value, parse_enum<AggregateKind>(name), &Aggregate::kind);
    } else {
      return value != T{};
    }
  };
  for (const OptionMember& member : members) {
    for (std::size_t i = 0; i < member.count_instances(job); ++i) {
      if (member.visit(job, i, is_value_set)) return true;
    }
  }
  return false;
}

const std::vector<OptionSection>& get_option_sections() {
  using namespace option_table;
  static const std::vector<OptionSection> sections = {
      {"Keys", make_key_options()},
      {"Rows", make_row_options()},
      {"Aggregates", make_aggregate_options()},
      {"Inputs", make_input_options()},
      {"Output", make_output_options()},
      {"Checks and records", make_check_options()},
      {"General", make_general_options()},
  };
  return sections;
}

const std::vector<const JobOption*>& get_job_options() {
  static const std::vector<const JobOption*> all_options = [] {
    std::vector<const JobOption*> options;
    for (const OptionSection& section : get_option_sections()) {
      for (const JobOption& option : section.options) options.push_back(&option);
    }
    return options;
  }();
  return all_options;
}

const JobOption* find_job_option(std::string_view spelling) {
  for (const JobOption* option : get_job_options()) {
    if (spelling == option->get_long_name()) return option;
    if (option->letter != '\0' && spelling == std::string{'-', option->letter}) return option;
  }
  return nullptr;
}

const JobOption* find_job_option(const Job& job, const void* member_address) {
  for (const JobOption* option : get_job_options()) {
    for (const OptionMember& member : option->members) {
      for (std::size_t i = 0; i < member.count_instances(job); ++i) {
        if (member.visit(job, i, [&](const auto& value) { return &value == member_address; })) return option;
      }
    }
  }
  return nullptr;
}

}  // namespace tenon
