// BOJ 5427, "Fire": one breadth-first search for the fire's arrival times, and one for the person.
#include <iostream>
#include <limits>
#include <queue>
#include <string>
#include <vector>

namespace {

constexpr int kNever = std::numeric_limits<int>::max();

struct Building {
  int width = 0;
  int height = 0;
  std::string cells;  // row after row
};

// When each cell is reached from those marked `source`, entering cells only before their deadline.
std::vector<int> arrivals(const Building& building, char source, const std::vector<int>& deadline) {
  const int width = building.width;
  const int size = width * building.height;
  std::vector<int> arrival(size, kNever);
  std::queue<int> queue;
  for (int cell = 0; cell < size; ++cell) {
    if (building.cells[cell] != source) continue;
    arrival[cell] = 0;
    queue.push(cell);
  }
  for (; !queue.empty(); queue.pop()) {
    const int cell = queue.front();
    const int second = arrival[cell] + 1;
    const auto enter = [&](int next) {
      if (building.cells[next] == '#' || arrival[next] != kNever || second >= deadline[next])
        return;
      arrival[next] = second;
      queue.push(next);
    };
    if (cell % width > 0) enter(cell - 1);
    if (cell % width < width - 1) enter(cell + 1);
    if (cell >= width) enter(cell - width);
    if (cell < size - width) enter(cell + width);
  }
  return arrival;
}

int seconds_to_leave(const Building& building) {
  const std::vector<int> fire =
      arrivals(building, '*', std::vector<int>(building.cells.size(), kNever));
  const std::vector<int> person = arrivals(building, '@', fire);
  int best = kNever;
  for (int row = 0; row < building.height; ++row) {
    for (int column = 0; column < building.width; ++column) {
      const bool on_edge =
          row == 0 || column == 0 || row == building.height - 1 || column == building.width - 1;
      const int arrival = person[row * building.width + column];
      if (on_edge && arrival < best) best = arrival + 1;
    }
  }
  return best;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  int cases = 0;
  std::cin >> cases;
  while (cases-- > 0) {
    Building building;
    std::cin >> building.width >> building.height;
    std::string row;
    for (int i = 0; i < building.height && std::cin >> row; ++i) building.cells += row;
    const int seconds = seconds_to_leave(building);
    std::cout << (seconds == kNever ? "IMPOSSIBLE" : std::to_string(seconds)) << '\n';
  }
}
