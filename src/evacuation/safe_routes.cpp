// Most people's shortest way is safe, and is read off the walking time. The rest need a search,
// which that field guides badly: it points to an exit that will be gone. So they are put in groups,
// and each group gets a guide of its own, over only the ground that one of them can reach in time.
#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "mulbul/error.hpp"
#include "mulbul/escape.hpp"
#include "src/evacuation/route_search.hpp"
#include "src/grid/workers.hpp"

namespace mulbul {
namespace {

using detail::kNever;

struct Person {
  std::size_t number;
  Cell start;
  double delay;
  Cell aim{};  // the exit that their last guide led to
};
using Group = std::vector<Person>;

class Router {
 public:
  Router(const Scene& scene, const Escape& fields,
         const std::function<void(std::size_t, Route)>& take, const Execution& execution)
      : scene_(scene),
        walker_(scene.ground),
        fields_(fields),
        take_(take),
        execution_(execution),
        silent_(execution) {
    if (execution.progress)
      silent_.progress = [this](double) { return execution_.progress(share_done()); };
  }

  void route(const Group& everyone) {
    total_ = everyone.size();
    std::vector<Group> waiting;
    const Group unsafe = route_by(everyone, fields_.walk_time, 0);
    if (Group rest = route_by(unsafe, fields_.walk_time, budget_for(unsafe)); !rest.empty())
      waiting.push_back(std::move(rest));
    while (!waiting.empty()) {
      const Group group = std::move(waiting.back());
      waiting.pop_back();
      const Grid<double> guide = guide_for(group);
      const Group harder = route_by(group, guide, 0);
      Group rest = route_by(harder, guide, budget_for(harder));
      if (rest.size() <= kFew) {
        route_by(rest, guide, SIZE_MAX);
      } else {
        split(std::move(rest), waiting);
      }
    }
  }

 private:
  static constexpr std::size_t kFew = 16;

  [[nodiscard]] double share_done() const {
    return static_cast<double>(done_) / static_cast<double>(total_);
  }

  /// Searching may take a group about as long as a new guide would.
  [[nodiscard]] std::size_t budget_for(const Group& group) const {
    constexpr std::size_t kSweptPerSearched = 8;
    return fields_.walk_time.size() / kSweptPerSearched / std::max<std::size_t>(group.size(), 1) +
           1;
  }

  /// Returns those whose search ran over the budget.
  Group route_by(const Group& group, GridView<const double> guide, std::size_t budget) {
    std::vector<std::optional<Cell>> aims(group.size());
    std::atomic<std::size_t> next = 0;
    detail::run_workers(execution_, group.size(), [&](unsigned worker) {
      detail::RouteSearch search(scene_, walker_, fields_.latest_departure);
      try {
        for (std::size_t i = 0; (i = next++) < group.size();) {
          if (worker == 0) detail::report(execution_, share_done());
          std::optional<Route> route = search.find(group[i].start, group[i].delay, guide, budget);
          if (!route) {
            aims[i] = search.aim();
            continue;
          }
          const std::scoped_lock lock(mutex_);
          take_(group[i].number, std::move(*route));
          ++done_;
        }
      } catch (...) {
        next = group.size();
        throw;
      }
    });
    Group left;
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (aims[i]) left.push_back({group[i].number, group[i].start, group[i].delay, *aims[i]});
    }
    return left;
  }

  [[nodiscard]] Grid<double> guide_for(const Group& group) const {
    const auto seeds = [&](const detail::Seed& seed) {
      for (const Person& person : group) seed(person.start, person.delay);
    };
    Grid<double> barred = detail::travel(walker_, {}, seeds, silent_);
    detail::for_each_row(execution_, barred.rows(), barred.columns(), [&](std::size_t row) {
      std::ranges::transform(barred.row(row), fields_.latest_departure.row(row),
                             barred.row(row).begin(), [](double soonest, double latest) {
                               return soonest - 2e-9 * std::abs(soonest) < latest ? kNever
                                                                                  : -kNever;
                             });
    });
    return detail::walk_time(scene_, walker_, barred, silent_);
  }

  /// In two, along whichever they differ in most: where they start, or where they aim.
  static void split(Group group, std::vector<Group>& waiting) {
    constexpr std::array<std::size_t (*)(const Person&), 4> kKeys{
        [](const Person& p) { return p.start.row; }, [](const Person& p) { return p.start.column; },
        [](const Person& p) { return p.aim.row; }, [](const Person& p) { return p.aim.column; }};
    const auto key = std::ranges::max(kKeys, {}, [&](auto candidate) {
      const auto [least, most] = std::ranges::minmax(group, {}, candidate);
      return candidate(most) - candidate(least);
    });
    std::ranges::stable_sort(group, {}, key);
    const std::size_t middle = (key(group.front()) + key(group.back())) / 2;
    auto cut = std::ranges::upper_bound(group, middle, {}, key);
    if (cut == group.end()) cut = group.begin() + std::ssize(group) / 2;
    waiting.emplace_back(group.begin(), cut);
    waiting.emplace_back(cut, group.end());
  }

  const Scene& scene_;
  detail::Walker walker_;
  const Escape& fields_;
  const std::function<void(std::size_t, Route)>& take_;
  const Execution& execution_;
  Execution silent_;  // for the guides: it can cancel, but their progress is not the whole's
  std::mutex mutex_;
  std::atomic<std::size_t> done_ = 0;
  std::size_t total_ = 0;
};

}  // namespace

void safe_routes(const Scene& scene, const Escape& fields, std::span<const Cell> starts,
                 double delay, const std::function<void(std::size_t, Route)>& take,
                 const Execution& execution) {
  if (!std::isfinite(delay)) throw InputError("the delay must be finite");
  safe_routes(scene, fields, starts, std::vector(starts.size(), delay), take, execution);
}

void safe_routes(const Scene& scene, const Escape& fields, std::span<const Cell> starts,
                 std::span<const double> delays,
                 const std::function<void(std::size_t, Route)>& take, const Execution& execution) {
  if (delays.size() != starts.size()) throw InputError("each start must have one delay");
  detail::check_fit(scene);
  for (const Grid<double>* field : {&fields.walk_time, &fields.latest_departure}) {
    if (field->rows() == scene.ground.rows() && field->columns() == scene.ground.columns())
      continue;
    throw InputError("the fields were not worked out for this scene");
  }
  Group everyone;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (!detail::contains(scene.ground, starts[i]))
      throw InputError(fmt::format("start {} is off the grid", i));
    if (!std::isfinite(delays[i])) throw InputError("the delay must be finite");
    if (fields.latest_departure[starts[i]] > delays[i])
      everyone.push_back({i, starts[i], delays[i]});
  }
  Router(scene, fields, take, execution).route(everyone);
}

}  // namespace mulbul
