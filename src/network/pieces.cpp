#include "src/network/pieces.hpp"

#include <algorithm>

namespace mulbul::detail {
namespace {

/// A field along a link, from which one may go on or go back. Less is better.
class Slope {
 public:
  /// The values are those at its ends, and the seconds are infinite where that way is closed.
  Slope(double at_from, double seconds_back, double at_to, double seconds_on)
      : back_(std::isinf(seconds_back) ? Way{} : Way{at_from, seconds_back}),
        on_(std::isinf(seconds_on) ? Way{} : Way{at_to, seconds_on}) {}

  [[nodiscard]] double at(double share) const {
    return std::min(back_.value + share * back_.seconds, on_.value + (1 - share) * on_.seconds);
  }
  /// The share at which one turns the other way. It need not be within the link, or a number.
  [[nodiscard]] double ridge() const {
    return (on_.value + on_.seconds - back_.value) / (back_.seconds + on_.seconds);
  }
  /// The shares between which it is `limit` or more, likewise.
  [[nodiscard]] std::array<double, 2> beyond(double limit) const {
    return {(limit - back_.value) / back_.seconds, 1 - (limit - on_.value) / on_.seconds};
  }

 private:
  struct Way {
    double value = INFINITY;
    double seconds = 1;
  };

  Way back_, on_;
};

class Cutter {
 public:
  Cutter(const Lines& lines, NetworkEvacuation& study) : lines_(lines), study_(study) {}

  /// `late` is of the latest departure, negated.
  void add(const RoadLink& link, Slope walk, Slope late, double heads, bool is_closed) {
    const auto [first, last] = late.beyond(-study_.delay);
    std::vector<double> shares{first, last, late.ridge(), walk.ridge()};
    std::erase_if(shares, [](double share) { return !(share > 1e-9 && share < 1 - 1e-9); });
    std::ranges::sort(shares);
    shares.push_back(1);
    const auto along = [&](double share) {
      return std::lerp(link.stretch.from, link.stretch.to, share);
    };
    const auto add_point = [&](Point point, double at) {
      const double share = (at - link.stretch.from) / link.metres();
      RoadPiece& piece = study_.pieces.back();
      piece.line.push_back(point);
      piece.walk_time.push_back(walk.at(share));
      piece.latest_departure.push_back(0.0 - late.at(share));
    };
    for (double from = 0; const double to : shares) {
      if (to - from < 1e-9) continue;
      const State state{link.section, outcome_of(-late.at((from + to) / 2), study_.delay), heads,
                        is_closed};
      if (states_.empty() || state != states_.back()) {
        states_.push_back(state);
        study_.pieces.push_back({lines_[link.stretch.line].road, {}, {}, {}});
        add_point(lines_.point_at({link.stretch.line, along(from)}), along(from));
      } else {  // a node's value is that of its worse side
        double& latest = study_.pieces.back().latest_departure.back();
        latest = std::min(latest, 0.0 - late.at(from));
      }
      lines_.trace({link.stretch.line, along(from), along(to)}, add_point);
      study_.pieces.back().metres += along(to) - along(from);
      from = to;
    }
  }

  void tabulate() {
    const std::size_t count = states_.size();
    std::vector<double> walk(count);
    std::vector<double> latest(count);
    std::vector<std::string> outcomes(count);
    std::vector<double> heads(count);
    std::vector<std::int64_t> closed(count);
    for (std::size_t row = 0; row < count; ++row) {
      const RoadPiece& piece = study_.pieces[row];
      walk[row] = std::max(piece.walk_time.front(), piece.walk_time.back());
      latest[row] = std::ranges::min(piece.latest_departure);
      outcomes[row] = name_of(states_[row].outcome);
      heads[row] = states_[row].heads;
      closed[row] = states_[row].is_closed ? 1 : 0;
      study_.metres_by_outcome.at(index_of(states_[row].outcome)) += piece.metres;
    }
    std::vector<Column>& columns = study_.roads.columns;
    columns.emplace_back("walk_time", "s", std::move(walk));
    columns.emplace_back("latest_departure", "s", std::move(latest));
    columns.emplace_back("outcome", "", std::move(outcomes));
    columns.emplace_back("people", "", std::move(heads));
    columns.emplace_back("closed", "", std::move(closed));
  }

 private:
  struct State {
    Index section;
    Outcome outcome;
    double heads;
    bool is_closed;

    friend bool operator==(const State&, const State&) = default;
  };

  const Lines& lines_;
  NetworkEvacuation& study_;
  std::vector<State> states_;
};

}  // namespace

void cut_into_pieces(const Lines& lines, const Graph& graph, NetworkWays& ways,
                     const LinkFacts& facts, NetworkEvacuation& study) {
  const std::span<const double> walk = ways.walk_times();
  const std::span<const double> latest = ways.latest_departures();
  Cutter cutter(lines, study);
  for (std::size_t i = 0; i < graph.links().size(); ++i) {
    const RoadLink& link = graph.links()[i];
    if (lines[link.stretch.line].road == kNone) break;
    const double heads = facts.load[2 * i] + facts.load[2 * i + 1];
    if (const double until = facts.exit_until[i]; !std::isnan(until) && !facts.closed[i]) {
      cutter.add(link, {0, 0, 0, 0}, {-until, 0, -until, 0}, heads, false);
      continue;
    }
    const double on = ways.seconds(2 * i);
    const double back = ways.seconds(2 * i + 1);
    cutter.add(link, {walk[link.from], back, walk[link.to], on},
               {-latest[link.from], back, -latest[link.to], on}, heads, facts.closed[i]);
  }
  cutter.tabulate();
}

}  // namespace mulbul::detail
