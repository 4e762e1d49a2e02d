// The descriptions of the subcommands in the help and the manual pages.
#include <array>

#include "host/cli/subcommands.hpp"

namespace tenon::cli {

const std::vector<SubcommandInfo>& get_subcommands() {
  static const std::vector<SubcommandInfo> all = {
      {Subcommand::Join,
       "join",
       "--on KEYS [options] INPUT INPUT...",
       "match rows by key",
       "Writes every combination of rows that share a key: the first input's columns, then the other columns of each "
       "later input. Cells come out as they went in.",
       {{"Orders with their customers", "tenon join --on customer=id orders.csv customers.csv"},
        {"Every order, and a list of those with no customer",
         "tenon join --left --on customer=id orders.csv customers.csv --unmatched orders:lost.csv"},
        {"A chain of two lookups", "tenon join --on customer=id --on product=id orders.csv customers.csv products.csv"},
        {"What changed between two exports", "tenon join --diff --on id old.csv new.csv"}}},
      {Subcommand::Group,
       "group",
       "[--on KEYS] AGGREGATE... INPUT...",
       "one row per key, each input aggregated on its own",
       "Reduces each input per key and sets the results side by side, so nothing is counted twice. Without --on there "
       "is one row of grand totals. Missing values are left out.",
       {{"Totals per customer", "tenon group --on customer --sum amount --count orders.csv"},
        {"The ten best customers",
         "tenon group --on customer --sum total=amount --sort total:desc --limit 10 orders.csv"}}},
      {Subcommand::Union,
       "union",
       "[--on KEYS] [options] INPUT...",
       "stack rows; with --on, in key order",
       "Stacks the inputs, with their columns aligned by name. With one input it converts or sorts a table.",
       {{"Two exports as one, without repeated ids", "tenon union --on id --distinct new.csv old.csv"},
        {"A table as compressed JSON lines", "tenon union orders.csv -o orders.jsonl.gz"}}},
      {Subcommand::Inspect,
       "inspect",
       "[options] INPUT...",
       "how each input is read, its columns, likely keys",
       "Looks at a sample of each input, shows how it is read and what its columns hold, ranks the likely keys, and "
       "ends with a command to paste.",
       {{"How two files fit together", "tenon inspect orders.csv customers.csv"}}},
      {Subcommand::Run,
       "run",
       "JOB.json [options]",
       "repeat a job written by --save-job or by the app",
       "Repeats a saved job. It takes the options of the job's command, and they replace the saved ones.",
       {{"Save a job without running it",
         "tenon join --on customer=id orders.csv customers.csv --dry-run --save-job job.json"},
        {"Run it, to a file", "tenon run job.json -o result.csv"}}},
  };
  return all;
}

std::span<const Topic> get_topics() {
  static constexpr std::array<Topic, 3> kTopics = {{
      {"Inputs and columns",
       "An INPUT is a file, - for standard input, a pipe, a folder or a quoted glob. Its delimiter, header and "
       "compression are detected. A column is given by name, or by position from 1; a name that holds , or = goes in "
       "double quotes."},
      {"Options for one input",
       "An option marked [N:] is for one input when its value starts with that input's number or name and a colon: "
       "-d 1:tab -d orders:spaces. A flag takes =N instead: --no-header=2."},
      {"Exit status",
       "0 done; 1 an input could not be read, a limit was passed or I/O failed; 2 the command is wrong; 3 a requested "
       "check failed; 130 interrupted. A failed run changes no file."},
  }};
  return kTopics;
}

bool accepts_option(Subcommand subcommand, const JobOption& option) {
  static_assert(static_cast<unsigned>(Subcommand::Inspect) == JobOption::kInspectBit);
  return subcommand == Subcommand::Run || (option.commands >> static_cast<unsigned>(subcommand) & 1U) != 0;
}

std::string format_option_synopsis(const JobOption& option) {
  std::string text = option.letter == '\0' ? "" : std::string{'-', option.letter, ',', ' '};
  text += option.get_long_name();
  return option.is_flag() ? text : text.append(" ").append(option.placeholder);
}

std::string format_option_description(const JobOption& option) {
  return std::string(option.help) + (option.scope == OptionScope::Job ? "" : " [N:]");
}

}  // namespace tenon::cli
