#include <cstdint>
#include <iostream>
#include <mulbul/plan_text.hpp>
#include <mulbul/rain.hpp>
#include <vector>

int main() {
  const mulbul::Plan plan = mulbul::parse_plan("####\n#*@.\n####");
  std::cout << mulbul::fire(plan).value_or(-1) << '\n';  // 2

  const std::vector<std::int64_t> heights{3, 0, 1, 4};
  std::cout << mulbul::rain(heights) << '\n';  // 5
}
