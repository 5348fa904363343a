// A run: its times, its records, and what it finds.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "mulbul/wording.hpp"
#include "src/grid/workers.hpp"
#include "src/inundation/state.hpp"
#include "src/places/describe.hpp"

namespace mulbul {
namespace {

using detail::Span;
using Kind = Finding::Kind;

constexpr std::size_t kMoments = 200;

std::vector<double> records_of(const InundationOptions& options) {
  constexpr double kShortest = 1e-6;
  constexpr double kLongest = 1e9;
  const double until = options.until;
  if (!(until >= kShortest && until <= kLongest))
    throw InputError("the time to simulate must be above 0, and under 30 years");
  if (!(options.deeper_than >= 0 && std::isfinite(options.deeper_than)))
    throw InputError("the depth of an arrival must be 0 or more");
  const double every = options.every.value_or(until / kMoments);
  if (!(every > 0)) throw InputError("the time between records must be above 0");
  const double count = std::max(1.0, std::ceil(until / every * (1 - 1e-9)));
  if (count > Inundation::kMostRecords) {
    throw InputError(fmt::format("a record every {} would make {}, and the most is {}; take fewer",
                                 readable_time(every), readable(count),
                                 readable(Inundation::kMostRecords)));
  }
  std::vector<double> times(static_cast<std::size_t>(count), until);
  for (std::size_t i = 1; i < times.size(); ++i) {
    const auto number = static_cast<double>(i);
    times[i - 1] = options.every ? every * number : until * number / kMoments;
  }
  return times;
}

std::vector<double> moments_of(const std::vector<double>& records) {
  std::vector<double> moments;
  for (double last = 0; const double record : records) {
    const auto parts =
        static_cast<int>(std::ceil((record - last) / records.back() * kMoments * (1 - 1e-9)));
    for (int part = 1; part < parts; ++part)
      moments.push_back(last + (record - last) * part / parts);
    moments.push_back(last = record);
  }
  return moments;
}

/// From the sum of each line's depths.
double volume_of(const detail::Domain& domain, const detail::Solver& solver,
                 const std::function<double(std::size_t)>& depths_in) {
  constexpr std::size_t kWorthThreads = 200'000;
  const auto [rows, columns] = domain.layout;
  std::vector<double> volumes(rows);
  detail::for_each_row(
      rows * columns < kWorthThreads ? Execution{.threads = 1} : solver.execution(), rows, columns,
      [&](std::size_t row) { volumes[row] = depths_in(row + 1) * domain.lines[row + 1].area; });
  return std::accumulate(volumes.begin(), volumes.end(), 0.0);
}

void append(Findings& findings, Findings more) {
  std::ranges::move(more, std::back_inserter(findings));
}

}  // namespace

Inundation::State::State(const Terrain& terrain, const InundationOptions& options)
    : records(records_of(options)),
      moments(moments_of(records)),
      domain(terrain, options, findings),
      surroundings(domain.footprints, domain.roofs, domain.nodata, Neighbours::four, findings),
      forcing(domain, options),
      solver(domain, forcing, starting_water(domain, options, forcing.sea_level(0), findings),
             options),
      start(stored()) {
  append(findings, check_start(options));
  detail::check_fit(options.gauges, terrain.rows(), terrain.columns());
  check_on_map(options.gauges, "gauges", findings);
  std::vector<std::string> walled;
  for (const Place& gauge : options.gauges) {
    const bool is_open = !gauge.runs.empty() && is_shown(gauge.cell());
    if (!gauge.runs.empty() && !is_open) walled.push_back(detail::describe(gauge, "gauges"));
    gauge_names.push_back(label_of(options.gauges, gauges.size()));
    gauges.push_back(is_open ? gauge.cell() : kNoCell);
  }
  detail::add_if_any(findings, Kind::gauges_on_walls, "gauges", std::move(walled));
}

double Inundation::State::stored() const {
  return volume_of(domain, solver, [&](std::size_t line) {
    const float* const depth = solver.water().depth.line(line);
    const float* const carry = solver.water().carry.line(line);
    double sum = 0;
    for (const Span span : solver.reach().spans(line))
      sum += detail::sum_over(span, [=](std::size_t i) { return double{depth[i]} + carry[i]; });
    for (const auto [begin, end] : domain.lines[line].sea)
      sum -= std::accumulate(depth + begin, depth + end, 0.0);
    return std::max(sum, 0.0);
  });
}

Inundation::State::Balance Inundation::State::balance() const {
  const double fallen = forcing.fallen(solver.time());
  const auto lost = [&](float loss) { return std::min<double>(loss, fallen); };
  const detail::Volumes tally = solver.tally();
  Balance now{fallen * domain.land_area, forcing.inflow(solver.time()) + tally.inflow, tally.soaked,
              tally.outflow, stored()};
  for (const auto [area, loss] : domain.shedding) {
    now.rain += fallen * area;
    now.loss += lost(loss) * area;
  }
  if (domain.initial_loss.is_uniform()) {
    now.loss += lost(domain.initial_loss[{0, 0}]) * domain.land_area;
    return now;
  }
  now.loss += volume_of(domain, solver, [&](std::size_t line) {
    double sum = 0;
    for (Cell cell{line - 1, 0}; cell.column < domain.layout.columns; ++cell.column)
      sum += domain.is_land(cell) ? lost(domain.initial_loss[cell]) : 0;
    return sum;
  });
  return now;
}

Inundation::Inundation(const Terrain& terrain, const InundationOptions& options)
    : state_(std::make_unique<State>(terrain, options)) {}

Inundation::Inundation(Inundation&&) noexcept = default;
Inundation& Inundation::operator=(Inundation&&) noexcept = default;
Inundation::~Inundation() = default;

bool Inundation::advance() {
  State& state = *state_;
  if (state.moments_done == state.moments.size()) return false;
  const double late = State::kLate * state.records.back();
  const bool was_early = time() < late;
  state.solver.advance_to(state.moments[state.moments_done]);
  ++state.moments_done;
  if (was_early && time() >= late) state.late = {state.stored(), state.peak_sums()};
  if (!is_at_record()) return true;
  state.balances.push_back(state.balance());
  for (const Cell cell : state.gauges) {
    state.readings.push_back(cell == kNoCell ? State::Reading{NAN, NAN}
                                             : State::Reading{depth_at(cell), speed_at(cell)});
  }
  if (state.moments_done == state.moments.size()) append(state.findings, state.check_end(*this));
  return true;
}

void Inundation::run() {
  while (advance()) {
  }
}

const std::vector<double>& Inundation::moments() const { return state_->moments; }
const std::vector<double>& Inundation::records() const { return state_->records; }
double Inundation::time() const { return state_->solver.time(); }
bool Inundation::is_at_record() const { return std::ranges::binary_search(records(), time()); }
std::size_t Inundation::steps() const { return state_->solver.steps(); }
const Findings& Inundation::findings() const { return state_->findings; }
const Places& Inundation::footprints() const { return state_->domain.footprints; }
const BitGrid& Inundation::roofs() const { return state_->domain.roofs; }

}  // namespace mulbul
