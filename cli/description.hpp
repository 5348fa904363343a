#pragma once

#include <CLI/App.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mulbul::cli {

/// A command as tools read it, such as those that make the man page, the completions and the
/// QGIS dialogs. Each line is a record of tab-separated fields: its kind, the command, a name and a
/// text.
///
/// The kinds come in the order `summary`, `usage`, `takes` and `file` (see below), `operand`,
/// `option`, `command` (one below this one), `warning` (a kind of finding that errs on the unsafe
/// side; only the program itself has these) and `footer` (a line of it). Later releases may add
/// kinds. An operand or option has seven more fields: its group, its placeholder (none for a flag),
/// its choices, "required", "repeats", the options that it needs, and those that it excludes. A
/// command has the first of those. Spaces part a list, and what does not apply is empty.
std::string describe(const CLI::App& command);

/// Makes a `takes` record: what an operand or option takes, where its placeholder leaves that open.
/// Bars part the `forms`, the commonest first. Each is a word to type, a placeholder, or one of
/// VECTOR, POINT (an X,Y of PLACES) and OUT.extension.
void describe_value(const CLI::App& command, const std::string& name, std::string forms);

/// Makes a `file` record for each that the command may write in its DIR, and gives their names to
/// --only.
void describe_files(const CLI::App& command, const std::vector<std::string_view>& names);

/// The same for a list of `FolderFile`.
template <class File>
void describe_files(const CLI::App& command, const std::vector<File>& files) {
  std::vector<std::string_view> names;
  names.reserve(files.size());
  for (const File& file : files) names.push_back(file.name);
  describe_files(command, names);
}

}  // namespace mulbul::cli
