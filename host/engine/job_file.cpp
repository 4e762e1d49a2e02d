#include "host/engine/job_file.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>

#include "host/engine/job_options.hpp"
#include "host/engine/job_paths.hpp"
#include "host/io/output.hpp"

namespace tenon {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uint64_t kVersion = 2;
constexpr std::size_t kMaxJobFileBytes = std::size_t{16} << 20;
constexpr int kMaxJsonDepth = 8;

// visit_members lists the JSON keys of a structure, for both reading and writing.

/// An input's index, which is one-based in the file as on the command line.
struct InputNumber {
  std::optional<std::size_t>* index;
};

void visit_members(Condition& condition, auto&& visitor) {
  visitor("column", condition.column);
  visitor("text", condition.text);
  visitor("negated", condition.negated);
  visitor("all_inputs", condition.all_inputs);
}

void visit_members(Aggregate& aggregate, auto&& visitor) {
  visitor("kind", aggregate.kind);
  visitor("column", aggregate.column);
  visitor("name", aggregate.name);
  InputNumber number{&aggregate.input};
  visitor("input", number);
}

void visit_members(Selection& selection, auto&& visitor) {
  visitor("column", selection.column);
  visitor("name", selection.name);
}

void visit_members(ColumnTypeRequest& request, auto&& visitor) {
  visitor("column", request.column);
  visitor("type", request.type);
}

void visit_members(SortColumn& sort, auto&& visitor) {
  visitor("column", sort.column);
  visitor("descending", sort.descending);
}

/// Visits the members that the option table stores in the JSON object of `owner`. Options that share a member repeat
/// it.
template <class Owner>
void visit_option_members(Owner& owner, auto&& visitor) {
  for (const JobOption* option : get_job_options()) {
    for (const OptionMember& member : option->members) {
      if (const auto* get = std::get_if<OptionMember::Accessor<Owner>>(&member.accessor)) {
        std::visit([&](auto* value) { visitor(member.json_key, *value); }, (*get)(owner));
      }
    }
  }
}

void visit_members(OutputOptions& output, auto&& visitor) { visit_option_members(output, visitor); }

void visit_members(Input& input, auto&& visitor) {
  visitor("path", input.path);
  visit_option_members(input, visitor);
}

void visit_members(Job& job, auto&& visitor) {
  visitor("command", job.command);
  visitor("inputs", job.inputs);
  visit_option_members(job, visitor);
  visitor("output", job.output);
}

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_same_v<T, std::string>;

/// Returns true if the member is omitted from the file. Enums that have no meaningful default are always written.
template <class T>
bool is_default(const T& value) {
  if constexpr (std::is_same_v<T, InputNumber>) {
    return !*value.index;
  } else if constexpr (std::is_same_v<T, Command> || std::is_same_v<T, AggregateKind> ||
                       std::is_same_v<T, RequestedType>) {
    return false;
  } else if constexpr (std::is_same_v<T, Device>) {
    return value == Device::Auto || value == Device::EmulatedGpu;
  } else {
    return value == T{};
  }
}

template <class T>
Json to_json_value(T& value) {
  if constexpr (Scalar<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return to_string(value);
  } else if constexpr (OptionalType<T>) {
    return value ? to_json_value(*value) : Json();
  } else if constexpr (std::is_same_v<T, InputNumber>) {
    return value.index->value_or(0) + 1;
  } else if constexpr (ListType<T>) {
    Json list = Json::array();
    for (auto& item : value) list.push_back(to_json_value(item));
    return list;
  } else {
    Json object = Json::object();
    visit_members(value, [&](std::string_view name, auto& member) {
      if (!is_default(member)) object[std::string(name)] = to_json_value(member);
    });
    return object;
  }
}

class JobReader {
 public:
  explicit JobReader(std::string path) : path_(std::move(path)) {}

  template <class... Arguments>
  void require(bool condition, std::string_view pattern, const Arguments&... values) const {
    if (!condition) throw Error(Status::Usage, Message(pattern, values...).with_location(path_));
  }

  /// `json_path` is the value's path in the file, such as "inputs[0].keys".
  template <class T>
  void read(Json& json, T& value, const std::string& json_path) const {
    if constexpr (std::is_same_v<T, bool>) {
      require(json.is_boolean(), "{} must be true or false", json_path);
      value = json.get<bool>();
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(read_unsigned(json, 0, std::numeric_limits<T>::max(), json_path));
    } else if constexpr (std::is_same_v<T, InputNumber>) {
      *value.index = read_unsigned(json, 1, kMaxInputs, json_path) - 1;
    } else if constexpr (std::is_same_v<T, std::string>) {
      require(json.is_string(), "{} must be text in double quotes", json_path);
      value = json.get<std::string>();
    } else if constexpr (std::is_enum_v<T>) {
      const std::optional<T> choice = parse_enum<T>(json.is_string() ? json.get<std::string>() : "");
      require(choice.has_value(), "{} must be one of {}", json_path, join_names(kNames<T>));
      value = choice.value_or(T{});
    } else if constexpr (OptionalType<T>) {
      read(json, value.emplace(), json_path);
    } else if constexpr (ListType<T>) {
      require(json.is_array(), "{} must be a list", json_path);
      value.resize(json.size());
      for (std::size_t i = 0; i < value.size(); ++i) read(json[i], value[i], json_path + "[" + std::to_string(i) + "]");
    } else {
      read_object(json, value, json_path);
    }
  }

  Json parse(std::string_view text) const {
    // Depth and width are bounded first: copying a value recurses, and finding a name is a linear search.
    std::size_t key_count = 0;
    const auto check_limits = [&](int depth, Json::parse_event_t event, const Json&) {
      key_count += event == Json::parse_event_t::key ? 1 : 0;
      require(depth <= kMaxJsonDepth && key_count <= 32 * kMaxInputs, "this is not a Tenon job file");
      return true;
    };
    try {
      return Json::parse(text, check_limits);
    } catch (const Json::exception& error) {
      const std::string_view cause = error.what();
      throw Error(
          Status::Usage,
          Message("this job file is not valid JSON: {}", cause.substr(cause.find(' ') + 1, 200)).with_location(path_));
    }
  }

 private:
  std::uint64_t read_unsigned(const Json& json, std::uint64_t min, std::uint64_t max,
                              const std::string& json_path) const {
    require(json.is_number_unsigned() && json.get<std::uint64_t>() >= min && json.get<std::uint64_t>() <= max,
            "{} must be a whole number from {} to {}", json_path, min, max);
    return json.get<std::uint64_t>();
  }

  /// Removes each known key from `json`. A remaining key is an error, because ignoring it could change the result.
  template <class T>
  void read_object(Json& json, T& value, const std::string& json_path) const {
    require(json.is_object(), "{} must be an object", json_path);
    const std::string prefix = json_path.empty() ? "" : json_path + ".";
    visit_members(value, [&](std::string_view name, auto& member) {
      const auto found = json.find(std::string(name));
      if (found == json.end()) return;
      if (!found->is_null()) read(*found, member, prefix + std::string(name));
      json.erase(found);
    });
    if (!json.empty()) require(false, "unknown field {}", quote_value(prefix + json.begin().key()));
  }

  std::string path_;
};

/// Converts a job read from a file of an earlier `version` so that it keeps its meaning.
void migrate_job(Job& job, std::uint64_t version) {
  if (version >= 2) return;
  for (Condition& condition : job.where) condition.all_inputs = true;
}

}  // namespace

std::string serialize_job(const Job& job, const std::string& path) {
  Job saved = relativize_job_paths(job, path);
  Json json = {{"version", kVersion}};
  json.update(to_json_value(saved));
  try {
    return json.dump(2) + '\n';
  } catch (const Json::type_error&) {
    throw Error(Status::Usage,
                Message("a job file is UTF-8, and a path or an option of this job is not").with_location(path));
  }
}

Job parse_job(std::string_view text, const std::string& path) {
  const JobReader reader(path);
  Json json = reader.parse(text);
  reader.require(json.is_object() && json.contains("version") && json["version"].is_number(),
                 "this is not a Tenon job file");
  std::uint64_t version = 0;
  reader.read(json["version"], version, "version");
  reader.require(version <= kVersion, "this job is in format version {}, from a newer Tenon; this one reads version {}",
                 version, kVersion);
  reader.require(version != 0 && json.contains("command"), "this is not a Tenon job file");
  json.erase("version");
  Job job;
  reader.read(json, job, "");
  migrate_job(job, version);
  reader.require(job.resources.memory_limit.value_or(kMinMemoryLimit) >= kMinMemoryLimit,
                 "memory_limit is in bytes, and must be at least {}", kMinMemoryLimit);
  return resolve_job_paths(std::move(job), path);
}

Job load_job(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rbe"), &std::fclose);
  std::string text;
  std::array<char, 1 << 14> block{};
  while (file && text.size() <= kMaxJobFileBytes) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
    if (size == 0) break;
    text.append(block.data(), size);
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error(Status::Failed, Message("cannot read the job file: {}", std::strerror(errno)).with_location(path));
  }
  JobReader(path).require(text.size() <= kMaxJobFileBytes, "a job file may have {}",
                          format_byte_size(kMaxJobFileBytes));
  return parse_job(text, path);
}

void save_job(const Job& job, const std::string& path) {
  std::vector<std::string> inputs;
  inputs.reserve(job.inputs.size());
  for (const Input& input : job.inputs) inputs.push_back(input.path);
  check_path_conflicts(inputs, {path});
  const auto workspace = std::make_shared<SpillContext>();
  workspace->memory_limit = get_default_memory_limit();
  workspace->temp_dir = get_default_temp_dir();
  const auto output = open_output({.path = path, .format = Format::Csv}, {}, false, workspace, {});
  output->write(serialize_job(job, path));
  output->finish();
  output->commit();
}

}  // namespace tenon
