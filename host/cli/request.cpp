#include "host/cli/request.hpp"

#include "host/cli/argument_parser.hpp"
#include "host/cli/option_handlers.hpp"
#include "host/engine/job_file.hpp"

namespace tenon::cli {
namespace {

Subcommand parse_subcommand(const std::string& word) {
  std::vector<std::string_view> names;
  for (const SubcommandInfo& info : get_subcommands()) {
    if (info.name == word) return info.subcommand;
    names.push_back(info.name);
  }
  const std::string_view suggestion = find_closest_name(word, names);
  if (!suggestion.empty()) throw_usage_error("unknown command {}; did you mean {}?", quote_value(word), suggestion);
  if (word.ends_with(".json"))
    throw_usage_error("a command is needed; tenon run repeats the job in {}", quote_value(word));
  throw_usage_error("unknown command {}; the commands are {}", quote_value(word), join_names(names));
}

/// Initializes `request.job` from `operands`. Returns the subcommand whose options the job accepts.
Subcommand initialize_job(Request& request, Subcommand subcommand, std::span<const std::string> operands) {
  if (subcommand == Subcommand::Run) {
    if (operands.size() != 1) throw_usage_error("run takes one job file, as --save-job and the app write it");
    request.job_path = operands[0];
    request.job = load_job(request.job_path);
    return static_cast<Subcommand>(request.job.command);
  }
  const std::string_view name = get_subcommands()[static_cast<std::size_t>(subcommand)].name;
  if (operands.empty()) throw_usage_error("{} needs an input (- is standard input); see tenon {} --help", name, name);
  if (subcommand != Subcommand::Inspect) request.job.command = static_cast<Command>(subcommand);
  for (const std::string& path : operands) request.job.inputs.push_back({.path = path});
  return subcommand;
}

}  // namespace

Request parse_request(const std::vector<std::string>& arguments) {
  ParsedArguments parsed = parse_arguments(arguments);
  std::span<const std::string> operands = parsed.operands;
  const auto has_option = [&](std::string_view name) { return find_last_option(parsed.options, name) != nullptr; };
  Request request{.dry_run = has_option("dry-run"),
                  .explain = has_option("explain"),
                  .quiet = has_option("quiet"),
                  .help = has_option("help"),
                  .version = has_option("version")};
  if (!operands.empty() && operands[0] == "help") {
    request.help = true;
    operands = operands.subspan(1);
  }
  if (!operands.empty()) request.subcommand = parse_subcommand(operands[0]);
  if (request.help || request.version) return request;
  if (!request.subcommand)
    throw_usage_error("a command is needed: join, group, union, inspect or run; see tenon --help");

  const Subcommand subcommand = initialize_job(request, *request.subcommand, operands.subspan(1));
  for (const RawOption& raw : parsed.options) {
    if (accepts_option(subcommand, *raw.option)) continue;
    throw_usage_error("{} is not an option of {}", raw.option->get_long_name(),
                      get_subcommands()[static_cast<std::size_t>(subcommand)].name);
  }
  apply_options(request.job, parsed.options);
  if (const RawOption* raw = find_last_option(parsed.options, "save-job"))
    request.save_job_path = raw->value.value_or("");
  return request;
}

}  // namespace tenon::cli
