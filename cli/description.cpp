#include "cli/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "io/text/characters.hpp"
#include "mulbul/findings.hpp"

namespace mulbul::cli {
namespace {

struct Remark {
  std::string_view kind;
  std::string name;
  std::string text;
};

/// CLI11 has no place for what only tools read.
std::vector<Remark>& remarks_on(const CLI::App& command) {
  static std::map<const CLI::App*, std::vector<Remark>> remarks;
  return remarks[&command];
}

std::vector<std::string> warnings() {
  constexpr int kMostKinds = 1024;
  std::vector<std::string> names;
  for (int number = 0; number < kMostKinds; ++number) {
    const auto kind = static_cast<Finding::Kind>(number);
    if (is_warning(kind)) names.emplace_back(name_of(kind));
  }
  return names;
}

bool repeats(const CLI::Option& option) { return option.get_expected_max() > 1; }

std::string group_of(const CLI::Option& option) {
  if (option.get_positional()) return "Operands";
  return option.get_group() == "OPTIONS" ? "Options" : option.get_group();  // from CLI11 2.5
}

std::string placeholder_of(const CLI::Option& option) {
  if (option.get_expected_max() == 0) return {};
  return option.get_option_text().empty() ? option.get_type_name() : option.get_option_text();
}

/// "drain|hold" lists words to type, while FRACTION|RASTER lists kinds of value.
std::vector<std::string_view> choices_in(std::string_view placeholder) {
  if (placeholder != text::lower_case(placeholder)) return {};
  return text::split(placeholder, '|');
}

std::string names_of(const std::set<CLI::Option*>& options) {
  std::set<std::string> sorted;
  for (const CLI::Option* option : options) sorted.insert(option->get_name());
  return fmt::format("{}", fmt::join(sorted, " "));
}

/// The operands, and then the options a group at a time. One with no group is hidden.
std::vector<const CLI::Option*> grouped_options(const CLI::App& command) {
  std::vector<const CLI::Option*> options =
      command.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
  std::vector<std::string> groups{"Operands"};
  for (const CLI::Option* option : options) groups.push_back(group_of(*option));
  std::ranges::stable_sort(options, {}, [&](const CLI::Option* option) {
    return std::ranges::find(groups, group_of(*option));
  });
  return options;
}

std::string usage_of(const CLI::App& command) {
  if (command.get_parent() == nullptr) return "mulbul [OPTIONS] [COMMAND]";
  std::string usage = fmt::format("mulbul {} [OPTIONS]", command.get_name());
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) continue;
    const std::string name = option->get_name() + (repeats(*option) ? "..." : "");
    usage += option->get_required() ? fmt::format(" {}", name) : fmt::format(" [{}]", name);
  }
  return usage;
}

}  // namespace

std::string describe(const CLI::App& command) {
  std::string records;
  const auto add = [&](std::string_view kind, const std::vector<std::string>& fields) {
    records += fmt::format("{}\t{}\t{}\n", kind, command.get_name(), fmt::join(fields, "\t"));
  };
  add("summary", {"", command.get_description()});
  add("usage", {"", usage_of(command)});
  for (const auto& [kind, name, words] : remarks_on(command)) add(kind, {name, words});
  for (const CLI::Option* option : grouped_options(command)) {
    const std::string placeholder = placeholder_of(*option);
    add(option->get_positional() ? "operand" : "option",
        {option->get_name(), option->get_description(), group_of(*option), placeholder,
         fmt::format("{}", fmt::join(choices_in(placeholder), " ")),
         option->get_required() ? "required" : "", repeats(*option) ? "repeats" : "",
         names_of(option->get_needs()), names_of(option->get_excludes())});
  }
  for (const CLI::App* below : command.get_subcommands({}))
    add("command", {below->get_name(), below->get_description(), below->get_group()});
  if (command.get_parent() == nullptr) {
    for (const std::string& name : warnings()) add("warning", {name, ""});
  }
  const std::string footer = command.get_footer();
  for (const std::string_view line : text::split(footer, '\n'))
    add("footer", {"", std::string(line)});
  return records;
}

void describe_value(const CLI::App& command, const std::string& name, std::string forms) {
  remarks_on(command).push_back({"takes", command.get_option(name)->get_name(), std::move(forms)});
}

void describe_files(const CLI::App& command, const std::vector<std::string_view>& names) {
  std::vector<std::string_view> stems;
  for (const std::string_view name : names) {
    remarks_on(command).push_back({"file", std::string(name), ""});
    const std::string_view stem = name.substr(0, name.find('.'));
    if (std::ranges::count(stems, stem) == 0) stems.push_back(stem);
  }
  describe_value(command, "--only", fmt::format("{}", fmt::join(stems, "|")));
}

}  // namespace mulbul::cli
