// BOJ 14719, "Rainwater": two pointers close in from the ends, and the lower one moves.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
  int tallest = 0;
  int width = 0;
  std::cin >> tallest >> width;
  std::vector<long long> heights(width);
  for (long long& height : heights) std::cin >> height;

  long long water = 0;
  long long level = 0;  // the judge's heights are never negative
  for (int left = 0, right = width - 1; left < right;) {
    const long long lower = heights[left] < heights[right] ? heights[left++] : heights[right--];
    level = std::max(level, lower);
    water += level - lower;
  }
  std::cout << water << '\n';
}
