// tenon-manual DIRECTORY: writes the manual pages and completions to DIRECTORY, for the build to install.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "host/cli/docgen/manual.hpp"

int main(int argc, char** argv) try {
  using namespace tenon::cli;
  if (argc != 2) throw std::invalid_argument("usage: tenon-manual FOLDER");
  const std::filesystem::path directory = argv[1];
  std::filesystem::create_directories(directory);
  const auto write = [&](const std::string& name, const std::string& text) {
    if (!(std::ofstream(directory / name) << text << std::flush)) throw std::runtime_error("cannot write " + name);
  };
  write("tenon.1", format_overview_page(TENON_VERSION));
  write("tenon-gui.1", format_app_page(TENON_VERSION));
  for (const SubcommandInfo& subcommand : get_subcommands())
    write("tenon-" + std::string(subcommand.name) + ".1", format_subcommand_page(subcommand, TENON_VERSION));
  write("tenon.bash", format_bash_completion());
  write("_tenon", format_zsh_completion());
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
