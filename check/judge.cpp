#include "check/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "mulbul/rain.hpp"

namespace mulbul::check {

Plan plan_of(const Case& picture) {
  const BitGrid blank(picture.size(), picture[0].size());
  Plan plan{.open = blank, .burning = blank, .person = {}};
  for (std::size_t row = 0; row < blank.rows(); ++row) {
    for (std::size_t column = 0; column < blank.columns(); ++column) {
      const char letter = picture[row][column];
      if (letter != kBlock) plan.open.set({row, column});
      if (letter == kFire) plan.burning.set({row, column});
      if (letter == kPerson) plan.person = {row, column};
    }
  }
  return plan;
}

std::vector<std::int64_t> heights_of(const Case& picture) {
  std::vector<std::int64_t> heights(picture[0].size());
  for (const std::string& row : picture) {
    for (std::size_t i = 0; i < row.size(); ++i) heights[i] += row[i] == kBlock ? 1 : 0;
  }
  return heights;
}

Case blocks_of(std::size_t rows, const std::vector<std::int64_t>& heights) {
  Case picture(rows, std::string(heights.size(), kEmpty));
  for (std::size_t column = 0; column < heights.size(); ++column) {
    for (std::size_t row = rows - heights[column]; row < rows; ++row) picture[row][column] = kBlock;
  }
  return picture;
}

bool Judge::admit(Input& input) const {
  const auto has_person = [](const std::string& row) {
    return row.find(kPerson) != std::string::npos;
  };
  for (Case& picture : input) {
    if (picture.empty() || picture[0].empty()) return false;
    if (puzzle == Puzzle::fire && std::ranges::none_of(picture, has_person)) return false;
    if (puzzle == Puzzle::rain) picture = blocks_of(picture.size(), heights_of(picture));
  }
  return !input.empty();
}

std::string Judge::write(const Input& input) const {
  std::string text = most_cases > 1 ? fmt::format("{}\n", input.size()) : "";
  for (const Case& picture : input) {
    const std::size_t rows = picture.size();
    const std::size_t columns = picture[0].size();
    text += fmt::format("{} {}\n", rows_first ? rows : columns, rows_first ? columns : rows);
    text += puzzle == Puzzle::fire ? fmt::format("{}\n", fmt::join(picture, "\n"))
                                   : fmt::format("{}\n", fmt::join(heights_of(picture), " "));
  }
  if (person != kPerson) std::ranges::replace(text, kPerson, person);
  if (fire != kFire) std::ranges::replace(text, kFire, fire);
  return text;
}

std::string Judge::answer(const Input& input) const {
  std::string text;
  for (const Case& picture : input) {
    const auto number =
        puzzle == Puzzle::fire ? mulbul::fire(plan_of(picture)) : rain(heights_of(picture));
    text += number ? fmt::format("{}\n", *number) : "IMPOSSIBLE\n";
  }
  return text;
}

}  // namespace mulbul::check
