#include "mulbul/plan_text.hpp"

#include "mulbul/error.hpp"
#include "tests/plans.hpp"

namespace mulbul::test {
namespace {

Plan cell_by_cell(const std::vector<std::string>& rows) {
  Plan plan{{rows.size(), rows[0].size()}, {rows.size(), rows[0].size()}, {}};
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t c = 0; c < rows[r].size(); ++c) {
      if (rows[r][c] != '#') plan.open.set({r, c});
      if (rows[r][c] == '*') plan.burning.set({r, c});
      if (rows[r][c] == '@') plan.person = {r, c};
    }
  }
  return plan;
}

RC_GTEST_PROP(PlanText, EveryFormGivesTheSameCells, ()) {
  Dice dice = draw_dice();
  const std::vector<std::string> rows = random_plan(dice);
  const bool uva = dice.chance(0.5);
  const bool spaced = dice.chance(0.5);
  const auto* const line_end = dice.one_of({"\n", "\r\n", "  \n\n"});
  const std::string height = std::to_string(rows.size());
  const std::string width = std::to_string(rows[0].size());
  const std::string header = (uva ? height + ' ' + width : width + ' ' + height) + line_end;
  auto text = dice.one_of<std::string>({"", header, "1\n" + header});
  for (const std::string& row : rows) {
    for (char cell : row) {
      if (uva && cell == '@') cell = 'J';
      if (uva && cell == '*') cell = 'F';
      text += spaced ? std::string{cell, ' '} : std::string{cell};
    }
    text += line_end;
  }
  RC_LOG() << text;
  on_every_target([&] { RC_ASSERT(parse_plan(text) == cell_by_cell(rows)); });
}

RC_GTEST_PROP(PlanText, AStrayByteIsNeverTakenForACell, ()) {
  Dice dice = draw_dice();
  std::vector<std::string> rows = random_plan(dice);
  std::string& row = rows[dice.between<std::size_t>(0, rows.size() - 1)];
  row[dice.between<std::size_t>(0, row.size() - 1)] = dice.one_of({'x', '\0', '\xFF', '0', ','});
  on_every_target(
      [&] { RC_ASSERT_THROWS_AS(std::ignore = parse_plan(as_text(rows)), InputError); });
}

TEST(PlanText, WantsExactlyOnePlan) {
  EXPECT_THROW(std::ignore = parse_plan("0\n"), InputError);
  EXPECT_THROW(std::ignore = parse_plan("1 1\n@\n1 1\n@\n"), InputError);
}

}  // namespace
}  // namespace mulbul::test
