// tenon-bench: times the engine on seeded workloads.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <format>
#include <fstream>
#include <print>

#include "bench/measure.hpp"
#include "datasets/workloads.hpp"
#include "host/engine/command_line.hpp"
#include "host/engine/job_file.hpp"

#ifdef TENON_HAS_EMULATED_GPU
#include "kernels/cuda/emulated.hpp"
#endif

namespace tenon {
namespace {

namespace fs = std::filesystem;

struct BenchmarkOptions {
  std::vector<std::string> names;
  GeneratorOptions recipe;
  Resources resources;
  unsigned repeats = 3;
  bool generate_only = false;
  std::string json_path;
  std::string job_path;
};

void define_options(CLI::App& app, BenchmarkOptions& options) {
  std::vector<std::string> names;
  std::string footer = "Workloads:";
  for (const Workload& workload : get_workloads()) {
    names.emplace_back(workload.name);
    footer += std::format("\n  {:8}{}", workload.name, workload.description);
  }
  app.footer(footer);
  app.add_option("WORKLOAD", options.names, "Default: all")->check(CLI::IsMember(names).description(""));
  app.add_option("--scale", options.recipe.scale, "1, the default, is 4 to 11 million rows")
      ->check(CLI::Range(1e-6, 1e4));
  app.add_option("--seed", options.recipe.seed, "Another seed gives other rows of the same shapes");
  auto* directory =
      app.add_option("--dir", options.recipe.directory, "Keep the generated files here, and use them again");
  app.add_flag("--generate", options.generate_only, "Only write the files, and print each workload's command")
      ->needs(directory);
  app.add_option("--job", options.job_path, "Run this job file once, in place of the workloads, and keep its output");
  const std::map<std::string, Device> devices{
      {"auto", Device::Auto},
      {"cpu", Device::Cpu},
      {"gpu", Device::Gpu},
#ifdef TENON_HAS_EMULATED_GPU
      {"emulated", Device::EmulatedGpu},
#endif
  };
  app.add_option_function<std::string>(
         "--device", [&, devices](const std::string& name) { options.resources.device = devices.at(name); },
         "Default: auto. `emulated` runs the CUDA sources on the host, for their counts and not their time")
      ->check(CLI::IsMember(devices));
  app.add_option("--threads", options.resources.threads, "Default: all cores")->check(CLI::Range(1, 4096));
  app.add_option("--memory-limit", options.resources.memory_limit, "Such as 256M")->transform(CLI::AsSizeValue(false));
  app.add_option("--repeat", options.repeats, "Keep the fastest of this many runs (3)")->check(CLI::Range(1, 1000));
  app.add_option("--json", options.json_path, "Also save the figures in this file");
}

void print_counters(const Measurement& measurement) {
  const Measurement& counters = measurement["device_counters"];
  if (counters.is_null()) return;
  const auto get_count = [&](const char* field) { return counters[field].get<double>(); };
  std::println(
      "    {} launches, {} waits, {} allocations, {} timing events, {:.0f} MB pinned, {:.1f} MB of host copies",
      get_count("launches"), get_count("waits"), get_count("allocations"), get_count("timing_events"),
      get_count("pinned_bytes") / 1e6, get_count("host_copy_bytes") / 1e6);
}

void print_sizes(std::string_view name, const Measurement& measurement) {
  const auto get_number = [&](const char* field) { return measurement[field].get<double>(); };
  std::println("{} ({}): {:.1f}M rows and {:.0f} MB in, {:.1f}M rows and {:.0f} MB out, {:.0f} MB of memory", name,
               measurement["device"].get<std::string>(), get_number("rows_in") / 1e6, get_number("bytes_in") / 1e6,
               get_number("rows_out") / 1e6, get_number("bytes_out") / 1e6, get_number("peak_memory_bytes") / 1e6);
  print_counters(measurement);
}

void print_measurement(std::string_view name, const Measurement& measurement) {
  const auto get_number = [&](const char* field) { return measurement[field].get<double>(); };
  print_sizes(name, measurement);
  std::println("  {:14}{:7.3f} s  {:.2f} times a plain copy ({:.3f} s)", "file to file", get_number("seconds"),
               get_number("times_copy"), get_number("copy_seconds"));
  for (const Measurement& stage : measurement["stages"]) {
    std::print("    {:12}{:7.3f} s", stage["name"].get<std::string>(), stage["seconds"].get<double>());
    if (stage["rows"] > 0) {
      std::print("  {:6.1f}M rows/s {:7.0f} MB/s", stage["rows_per_second"].get<double>() / 1e6,
                 stage["bytes_per_second"].get<double>() / 1e6);
    }
    std::println();
  }
  std::println("  {:14}{:7.3f} s", "to /dev/null", get_number("dev_null_seconds"));
  if (!measurement["serial_share"].is_null())
    std::println("  {:14}{:7.1f} %", "serial share", 100 * get_number("serial_share"));
  if (const Measurement& second = measurement["second_job"]; !second.is_null()) {
    std::println("  {:14}{:7.3f} s  to /dev/null, in the same process", "second job", second["seconds"].get<double>());
    print_counters(second);
    std::println("  {:14}{:7.3f} s", "in kernels", second["kernel_seconds"].get<double>());
  }
  std::fflush(stdout);
}

void run_benchmarks(const BenchmarkOptions& options) {
#ifdef TENON_HAS_EMULATED_GPU
  if (options.resources.device == Device::EmulatedGpu) register_emulated_gpu(kLargeDeviceBytes);
#endif
  if (!options.job_path.empty()) {
    Job job = load_job(options.job_path);
    job.resources = options.resources;
    return print_sizes(options.job_path, run_saved_job(job));
  }
  Measurement results = {
      {"scale", options.recipe.scale}, {"seed", options.recipe.seed}, {"workloads", Measurement::object()}};
  for (const Workload& workload : get_workloads()) {
    if (!options.names.empty() && std::ranges::count(options.names, workload.name) == 0) continue;
    Job job = generate_workload(workload, options.recipe);
    job.resources = options.resources;
    if (options.generate_only) {
      std::println("{}", format_command_line(job));
      continue;
    }
    const Measurement measurement =
        measure_job(job, options.recipe.directory / workload.name / "result.csv", options.repeats);
    print_measurement(workload.name, measurement);
    results["workloads"][std::string(workload.name)] = measurement;
  }
  if (options.json_path.empty()) return;
  if (!(std::ofstream(options.json_path) << results.dump(2) << '\n' << std::flush)) {
    throw std::runtime_error("cannot write " + options.json_path);
  }
}

/// Holds the generated files if --dir is not given.
struct TempDirectory {
  fs::path path = fs::temp_directory_path() / std::format("tenon-bench-{}", getpid());

  ~TempDirectory() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

}  // namespace
}  // namespace tenon

int main(int argc, char** argv) try {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const tenon::TempDirectory temp_directory;
  tenon::BenchmarkOptions options{.recipe = {.directory = temp_directory.path}};
  CLI::App app("Times Tenon on seeded workloads: stage by stage, to /dev/null, and file to file.");
  tenon::define_options(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  tenon::run_benchmarks(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
