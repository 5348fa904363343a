#include "cli/maps/folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <set>

#include "cli/maps/map_options.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

std::string_view stem_of(const FolderFile& file) {
  return file.name.substr(0, file.name.find('.'));
}

}  // namespace

void FolderArguments::add_to(CLI::App& command) {
  add_path(command, "DIR", "", path, "The folder for the maps and tables")->required();
  const auto take = [this](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) {
      for (const std::string_view name : text::split(list, ','))
        only.push_back(text::lower_case(text::trim(name)));
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--only", take, "Write only these files, named without their extensions")
      ->allow_extra_args(false)
      ->option_text("NAME,...");
}

std::vector<std::string> FolderArguments::choose(const std::vector<FolderFile>& files) const {
  std::vector<std::string> chosen;
  std::set<std::string_view> offered;
  for (const FolderFile& file : files) {
    if (!file.can_be_made) continue;
    offered.insert(stem_of(file));
    if (only.empty() || std::ranges::count(only, stem_of(file)) > 0) chosen.emplace_back(file.name);
  }
  for (const std::string& name : only) {
    if (offered.contains(name)) continue;
    const auto known = std::ranges::find(files, name, stem_of);
    const std::string cause = known == files.end()
                                  ? "no output is called " + text::describe_text(name)
                                  : fmt::format("{} {}", name, known->otherwise);
    throw InputError(
        fmt::format("--only: {}; this run can write: {}", cause, fmt::join(offered, ", ")));
  }
  return chosen;
}

void ReportArguments::add_to(CLI::App& command) {
  command.add_flag("--no-report", is_left_out, "Do not write report.html");
  add_path(command, "--basemap", "RASTER", basemap,
           "An orthophoto or a map to lie under the report's");
}

}  // namespace mulbul::cli
