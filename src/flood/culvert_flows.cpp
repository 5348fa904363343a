// What each culvert passes.
#include <algorithm>
#include <cmath>
#include <map>

#include "src/flood/columns.hpp"
#include "src/flood/flow.hpp"
#include "src/flood/forest.hpp"
#include "src/grid/directions.hpp"
#include "src/places/describe.hpp"

namespace mulbul {
namespace {

using detail::Index;
using detail::kNone;
using detail::Link;

/// The lines and then their mouths, joined with no loop. An outfall leads to one node more.
class Pipework {
 public:
  explicit Pipework(const detail::FloodModel& model) : model_(model), lines_(model.culverts.lines) {
    for (const auto& line : lines_) {
      for (const Index mouth : line.mouths) {
        if (mouth != kNone) mouths_.push_back(mouth);
      }
    }
    std::ranges::sort(mouths_);
    mouths_.erase(std::unique(mouths_.begin(), mouths_.end()), mouths_.end());
    detail::Sets sets(node_of(kNone) + 1);
    const auto join = [&](Index first, Index second) {
      if (sets.join(first, second)) edges_.push_back({first, second});
    };
    for (Index i = 0; i < lines_.size(); ++i) {
      for (std::size_t side = 0; side < 2 && lines_[i].ends[0] != kNone; ++side)
        join(i, node_of(lines_[i].mouths.at(side)));
    }
    for (const auto [first, second] : model.culverts.joints) join(first, second);
  }

  [[nodiscard]] const std::vector<Index>& mouths() const { return mouths_; }

  struct Passed {
    double volume = 0;
    double by_first = 0;  // what enters at its first mouth, less what does at its second
  };

  [[nodiscard]] std::vector<Passed> passed(double rain, const detail::Probes& probes) const {
    detail::Forest forest(entering(rain, probes));
    for (Index i = 0; i < edges_.size(); ++i) forest.join(edges_[i].first, edges_[i].second, i);
    std::vector<Passed> lines(lines_.size());
    forest.settle([&](Index, Index from, Index to, double volume) {
      for (const auto& [line, other, in] : {std::tuple(to, from, volume), {from, to, -volume}}) {
        if (line >= lines.size()) continue;
        lines[line].volume += std::max(in, 0.0);
        if (other == node_of(lines_[line].mouths[0])) lines[line].by_first += in;
        if (other == node_of(lines_[line].mouths[1])) lines[line].by_first -= in;
      }
    });
    return lines;
  }

 private:
  [[nodiscard]] Index node_of(Index mouth) const {
    return static_cast<Index>(lines_.size() +
                              (std::ranges::lower_bound(mouths_, mouth) - mouths_.begin()));
  }

  /// At each node.
  [[nodiscard]] std::vector<double> entering(double rain, const detail::Probes& probes) const {
    const detail::LargeVector<detail::Spill> spills = detail::find_spills(model_, rain);
    const std::vector<double> flows = probes.flows(rain, spills);
    const auto flow_at = [&](Index mouth) { return flows[node_of(mouth) - lines_.size()]; };
    std::vector<double> volumes(node_of(kNone));
    const auto pass = [&](Index from, Index to, double volume) {
      volumes[node_of(from)] += volume;
      volumes[node_of(to)] -= volume;
    };
    for (const auto [inlet, outfall] : model_.basins.ways.pipes())
      pass(inlet, outfall, flow_at(inlet));
    const detail::Culverts& culverts = model_.culverts;
    for (const auto [way, to, volume] : spills) {
      const Index from = end_of(way ^ 1U, model_.hollows);
      if (std::ranges::binary_search(culverts.links, Link{std::min(from, to), std::max(from, to)}))
        pass(from, to, volume);
    }
    for (const Index mouth : culverts.drains) volumes[node_of(mouth)] = flow_at(mouth);
    return volumes;
  }

  const detail::FloodModel& model_;
  const std::vector<detail::Culverts::Line>& lines_;
  std::vector<Index> mouths_;
  std::vector<Link> edges_;
};

bool has_slid(const detail::Culverts::Line& line, const detail::Bed& bed) {
  constexpr std::size_t kMostCells = 3;
  return std::ranges::any_of(std::array{0, 1}, [&](int side) {
    const Index mouth = line.mouths.at(side);
    return mouth != kNone &&
           detail::rings_apart(bed.cell_at(mouth), bed.cell_at(line.ends.at(side))) > kMostCells;
  });
}

}  // namespace

CulvertFlows FloodStudy::culverts() const {
  constexpr double kEndless = 2;  // more than has ever fallen in a day
  const detail::FloodModel& model = core();
  const std::vector<detail::Culverts::Line>& lines = model.culverts.lines;
  const Pipework pipework(model);
  const detail::Probes probes(model, pipework.mouths());
  const double heaviest = rains_.empty() ? 0 : std::ranges::max(rains_);
  const std::vector most = pipework.passed(heaviest > 0 ? heaviest : kEndless, probes);

  const std::size_t count = culvert_names_.size();
  std::vector<std::size_t> busiest(count, lines.size());
  std::vector<std::string> slid;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].ends[0] == kNone) continue;
    std::size_t& own = busiest[culvert_of_line_[i]];
    if (own == lines.size() || most[i].volume > most[own].volume) own = i;
    if (has_slid(lines[i], model.bed)) slid.push_back(culvert_names_[culvert_of_line_[i]]);
  }
  slid.erase(std::unique(slid.begin(), slid.end()), slid.end());
  std::vector<Cell> inlets(count, kNoCell);
  std::vector<Cell> outlets(count, kNoCell);
  std::vector<std::string> idle;
  for (std::size_t i = 0; i < count; ++i) {
    if (busiest[i] == lines.size()) continue;
    const auto& [ends, mouths] = lines[busiest[i]];
    inlets[i] = model.bed.cell_at(mouths[0] == kNone ? ends[0] : mouths[0]);
    outlets[i] = model.bed.cell_at(mouths[1] == kNone ? ends[1] : mouths[1]);
    if (most[busiest[i]].by_first < 0) std::swap(inlets[i], outlets[i]);
    constexpr double kRounding = 1e-6;
    if (most[busiest[i]].volume < kRounding) idle.push_back(culvert_names_[i]);
  }
  Grid<double> volumes(rains_.size(), count, NAN);
  for (std::size_t rain = 0; rain < rains_.size(); ++rain) {
    const std::vector passed =
        rains_[rain] == heaviest && heaviest > 0 ? most : pipework.passed(rains_[rain], probes);
    for (std::size_t i = 0; i < count; ++i) {
      if (busiest[i] < lines.size()) volumes[{rain, i}] = passed[busiest[i]].volume;
    }
  }

  CulvertFlows flows;
  flows.table.columns.emplace_back("inlet_point", "", std::move(inlets));
  flows.table.columns.emplace_back("outlet_point", "", std::move(outlets));
  detail::add_for_rains(flows.table, "passed", "m3", rains_, volumes);
  detail::add_if_any(flows.findings, Finding::Kind::culvert_slid, "culverts", std::move(slid));
  detail::add_if_any(flows.findings, Finding::Kind::culvert_idle, "culverts", std::move(idle));
  return flows;
}

}  // namespace mulbul
