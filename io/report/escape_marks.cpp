#include "io/report/escape_marks.hpp"
#include "mulbul/turns.hpp"

namespace mulbul::report {
namespace {

/// Column, then row, of each turn.
std::vector<std::size_t> flat_turns(std::span<const Cell> route) {
  std::vector<std::size_t> turns;
  for (const Cell turn : turns_of(route)) turns.insert(turns.end(), {turn.column, turn.row});
  return turns;
}

/// Where the open stretches of a side begin and end. Gaps too small to see are closed.
std::vector<std::pair<std::size_t, std::size_t>> stretches(
    std::size_t length, const std::function<bool(std::size_t)>& is_open) {
  constexpr std::size_t kMostStretches = 2000;
  std::vector<std::pair<std::size_t, std::size_t>> found;
  for (std::size_t at = 0; at < length; ++at) {
    if (!is_open(at)) continue;
    if (found.empty() || at - found.back().second > length / kMostStretches)
      found.emplace_back(at, at);
    found.back().second = at + 1;
  }
  return found;
}

}  // namespace

Json list_routes(std::span<const std::optional<Route>> all) {
  constexpr std::size_t kMostRoutes = 500;
  constexpr std::size_t kMostBytes = 1'500'000;  // before packing
  std::vector<const Route*> routes;
  std::size_t undrawn = 0;
  for (const std::optional<Route>& route : all) {
    if (route && route->cells.size() > 1) routes.push_back(&*route);
    undrawn += route && route->cells.empty() ? 1 : 0;
  }
  // A byte for the comma, and the digits.
  const auto bytes_of = [](const std::vector<std::size_t>& turns) {
    std::size_t bytes = 0;
    for (const std::size_t number : turns) bytes += 1 + std::to_string(number).size();
    return bytes;
  };
  std::size_t stride = stride_for(routes.size(), kMostRoutes);
  std::size_t wanted = 0;
  for (std::size_t i = 0; i < routes.size(); i += stride) {
    const std::size_t bytes = bytes_of(flat_turns(routes[i]->cells));
    if (bytes <= kMostBytes) wanted += bytes;
  }
  stride *= stride_for(wanted, kMostBytes);

  Json lines = Json::array();
  std::size_t left = kMostBytes;
  for (std::size_t i = 0; i < routes.size(); i += stride) {
    const std::vector<std::size_t> turns = flat_turns(routes[i]->cells);
    const std::size_t bytes = bytes_of(turns);
    if (bytes > left) continue;
    left -= bytes;
    lines.push_back(turns);
  }
  return {{"count", routes.size() + undrawn}, {"lines", std::move(lines)}};
}

Json list_open_edges(const Ground& ground) {
  const std::size_t rows = ground.rows();
  const std::size_t columns = ground.columns();
  Json lines = Json::array();
  for (const std::size_t row : {std::size_t{0}, rows}) {
    const auto is_open = [&](std::size_t at) {
      return ground.is_open({std::min(row, rows - 1), at});
    };
    for (const auto& [begin, end] : stretches(columns, is_open))
      lines.push_back({begin, row, end, row});
  }
  for (const std::size_t column : {std::size_t{0}, columns}) {
    const auto is_open = [&](std::size_t at) {
      return ground.is_open({at, std::min(column, columns - 1)});
    };
    for (const auto& [begin, end] : stretches(rows, is_open))
      lines.push_back({column, begin, column, end});
  }
  return lines;
}

}  // namespace mulbul::report
