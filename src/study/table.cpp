#include "mulbul/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul {
namespace {

std::string joined(std::string_view first, std::string_view second) {
  return second.empty() ? std::string(first) : fmt::format("{}_{}", first, second);
}

}  // namespace

Column::Column(std::string_view quantity, std::string_view unit, Values column,
               std::string_view rain)
    : name(joined(quantity, rain)),
      heading(joined(joined(quantity, unit), rain)),
      scale(unit == "mm" ? 1000 : 1),
      values(std::move(column)) {}

std::size_t Table::rows() const {
  if (columns.empty()) return 0;
  return std::visit([](const auto& column) { return column.size(); }, columns[0].values);
}

const Column* Table::find(std::string_view name) const& {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

const Column& Table::at(std::string_view name) const& {
  if (const Column* const column = find(name)) return *column;
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  throw InputError(fmt::format("the table has no column {}; it has: {}", name, listed(names)));
}

Table Table::select(std::span<const std::size_t> rows) const {
  Table chosen;
  for (const Column& column : columns) {
    const auto pick = [&]<class T>(const std::vector<T>& values) -> Column::Values {
      std::vector<T> picked;
      picked.reserve(rows.size());
      for (const std::size_t row : rows) picked.push_back(values.at(row));
      return picked;
    };
    Column& added = chosen.columns.emplace_back(column.name, "", std::visit(pick, column.values));
    added.heading = column.heading;
    added.scale = column.scale;
  }
  return chosen;
}

std::vector<Cell> Table::cells(std::string_view name) const {
  std::vector<Cell> found;
  std::ranges::remove_copy(values<Cell>(name), std::back_inserter(found), kNoCell);
  return found;
}

std::vector<std::string> free_names(std::span<const std::string> own,
                                    const std::vector<std::string>& taken) {
  std::unordered_set<std::string> used;
  for (const std::string& name : taken) used.insert(lower_case(name));
  std::vector<std::string> names;
  for (const std::string& given : own) {
    const std::string wanted = given.empty() ? "column" : given;
    std::string& name = names.emplace_back(wanted);
    for (int number = 2; !used.insert(lower_case(name)).second; ++number)
      name = fmt::format("{}_{}", wanted, number);
  }
  return names;
}

}  // namespace mulbul
