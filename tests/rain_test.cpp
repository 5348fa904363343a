#include "mulbul/rain.hpp"

#include "mulbul/error.hpp"
#include "tests/support.hpp"
#include "tests/twins/rain.hpp"

namespace mulbul::test {
namespace {

using Heights = std::vector<std::int64_t>;
constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kLeast = std::numeric_limits<std::int64_t>::min();

TEST(Rain, FallingWallsHoldTheSameFromEitherSide) {
  EXPECT_EQ(rain(Heights{7, 1, 5, 0, 3, 1}), 7);
  EXPECT_EQ(rain(Heights{1, 3, 0, 5, 1, 7}), 7);
}

TEST(Rain, FewerThanThreeColumnsHoldNothing) {
  for (const Heights& heights : {Heights{}, Heights{4}, Heights{kMost, kLeast}}) {
    EXPECT_EQ(rain(heights), 0);
  }
}

TEST(Rain, IsExactToTheLastBitAndRefusesMore) {
  EXPECT_EQ(rain(Heights{kMost, 0, kMost}), kMost);
  EXPECT_THROW(std::ignore = rain(Heights{kMost, -1, kMost}), InputError);
}

TEST(Rain, RefusesATotalThatWrapsAroundToNothing) {
  Heights heights(4096, 0);
  std::fill_n(heights.begin() + 1024, 1024, -(std::int64_t{1} << 54));
  heights.back() = 1;
  EXPECT_THROW(std::ignore = rain(heights), InputError);
}

RC_GTEST_PROP(Rain, AgreesWithTheDefinition, ()) {
  Dice dice = draw_dice();
  for (int round = 0; round < 10; ++round) {
    Heights heights(dice.one_of<std::size_t>({3, 9, 1023, 1024, 1025, 2048, 7000}));
    const auto range = dice.one_of<std::int64_t>({1, 500, kMost >> 14, kMost >> 11, kMost >> 2});
    const auto base = dice.one_of<std::int64_t>({0, kMost / 2, kLeast / 2});
    const auto tilt = dice.one_of<std::int64_t>({0, 0, 1, -1});
    for (std::size_t i = 0; i < heights.size(); ++i) {
      heights[i] = base + tilt * static_cast<std::int64_t>(i) + dice.between(-range, range);
    }
    const auto expected = twin::rain(heights);
    on_every_target([&] {
      if (expected) {
        RC_ASSERT(rain(heights) == *expected);
      } else {
        RC_ASSERT_THROWS_AS(std::ignore = rain(heights), InputError);
      }
    });
  }
}

}  // namespace
}  // namespace mulbul::test
