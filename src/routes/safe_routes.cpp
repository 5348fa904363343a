// Most people's shortest way is safe, and is read off the walking time. The rest need a search,
// which that field guides badly, since it knows nothing of the hazard. So while their searches are
// costly, they are halved by when they get out. The closings that part them guide each half better.
#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "mulbul/error.hpp"
#include "mulbul/escape.hpp"
#include "src/grid/workers.hpp"
#include "src/routes/route_search.hpp"
#include "src/routes/shortest_ways.hpp"

namespace mulbul {
namespace {

using detail::kNever;
using detail::Person;

/// Someone who needs a search, with bounds on when they get out.
struct Seeker {
  Person person;
  double soonest = 0;
  double latest = kNever;
};

/// People who share a bracket. What becomes of a group depends on nothing outside it, and so not on
/// the threads.
struct Group {
  std::vector<Seeker> seekers;
  detail::Bracket bracket{};
  std::size_t closing_cost = 0;  // in visits to tiles
  std::size_t patience = 1;      // doubles with each closing in a row that parts few from the rest
  std::size_t searches = 0;
  std::size_t waste = 0;  // their visits, beyond those that the best of guides would need

  /// As many as have been searched for, so that a bad guide is soon found out.
  [[nodiscard]] std::size_t next_batch() const {
    return std::min(seekers.size(), std::max<std::size_t>(searches, 2));
  }
  [[nodiscard]] bool is_worth_halving() const {
    constexpr std::size_t kWorthOne = 4;  // a closing saves only a part of the waste
    return waste * seekers.size() > kWorthOne * patience * closing_cost * searches;
  }
};

/// Whether `a` comes first on a Z-shaped curve, along which neighbours are mostly close.
bool precedes(Cell a, Cell b) {
  const std::size_t rows = a.row ^ b.row;
  const std::size_t columns = a.column ^ b.column;
  return rows < columns && rows < (rows ^ columns) ? a.column < b.column : a.row < b.row;
}

class Router {
 public:
  Router(const Scene& scene, const Escape& fields,
         const std::function<void(std::size_t, Route)>& take, const Execution& execution)
      : scene_(scene), walker_(scene.ground), fields_(fields), take_(take), execution_(execution) {}

  void route(std::vector<Person> everyone) {
    total_ = everyone.size();
    std::ranges::stable_sort(everyone, precedes, &Person::start);
    std::vector<Seeker> seekers = take_shortest_ways(everyone);
    if (seekers.empty()) return;

    tiled_.emplace(scene_, fields_, walker_, execution_);
    searches_.resize(worker_count(execution_));
    std::vector<Group> waiting{{std::move(seekers), {}, 2 * tiled_->tiling.size()}};
    while (!waiting.empty()) {
      // The newest first, so that few closings are kept.
      const auto first = waiting.end() - std::min(std::ssize(waiting), std::ssize(searches_));
      std::vector<Group> groups(std::make_move_iterator(first),
                                std::make_move_iterator(waiting.end()));
      waiting.erase(first, waiting.end());
      search_batches(groups);
      halve_costly(groups);
      for (Group& group : groups) {
        if (!group.seekers.empty()) waiting.push_back(std::move(group));
      }
    }
  }

 private:
  void report(unsigned worker) const {
    if (worker == 0)
      detail::report(execution_, static_cast<double>(done_) / static_cast<double>(total_));
  }

  void deliver(const Person& person, Route route) {
    const std::scoped_lock lock(mutex_);
    take_(person.number, std::move(route));
    ++done_;
  }

  /// Calls `work(worker, i)` for each `i` below `count`, until one throws.
  void share_out(std::size_t count, const std::function<void(unsigned, std::size_t)>& work) const {
    std::atomic<std::size_t> next = 0;
    detail::run_workers(execution_, count, [&](unsigned worker) {
      try {
        for (std::size_t i = 0; (i = next++) < count;) {
          report(worker);
          work(worker, i);
        }
      } catch (...) {
        next = count;
        throw;
      }
    });
  }

  /// Returns those for whom it is not safe.
  std::vector<Seeker> take_shortest_ways(const std::vector<Person>& people) {
    constexpr std::size_t kInTurn = 64;
    std::vector<std::uint8_t> is_safe(people.size());
    share_out((people.size() + kInTurn - 1) / kInTurn, [&](unsigned, std::size_t part) {
      detail::ShortestWays ways(scene_, walker_, fields_.walk_time);
      for (std::size_t i = part * kInTurn; i < std::min((part + 1) * kInTurn, people.size()); ++i) {
        std::optional<Route> route = ways.if_safe(people[i].start, people[i].delay);
        if (!route) continue;
        is_safe[i] = 1;
        deliver(people[i], std::move(*route));
      }
    });
    std::vector<Seeker> seekers;
    for (std::size_t i = 0; i < people.size(); ++i) {
      if (is_safe[i] == 0)
        seekers.push_back({people[i], people[i].delay + fields_.walk_time[people[i].start]});
    }
    return seekers;
  }

  /// Routes a batch of each group, taken evenly from it so that its cost speaks for the rest.
  void search_batches(std::vector<Group>& groups) {
    std::vector<std::pair<Group*, Person>> batch;
    for (Group& group : groups) {
      const std::size_t count = group.next_batch();
      const std::vector<Seeker> all = std::exchange(group.seekers, {});
      for (std::size_t i = 0, taken = 0; i < all.size(); ++i) {
        if (taken < count && i == (2 * taken + 1) * all.size() / (2 * count)) {
          batch.emplace_back(&group, all[i].person);
          ++taken;
        } else {
          group.seekers.push_back(all[i]);
        }
      }
      group.searches += count;
    }
    std::vector<std::size_t> waste(batch.size());
    share_out(batch.size(), [&](unsigned worker, std::size_t i) {
      std::unique_ptr<detail::RouteSearch>& search = searches_[worker];
      if (!search) search = std::make_unique<detail::RouteSearch>(*tiled_);
      const auto& [group, person] = batch[i];
      Route route = search->find(person, group->bracket);
      waste[i] = search->visits() - std::min(search->visits(), least_visits(route));
      deliver(person, std::move(route));
    });
    for (std::size_t i = 0; i < batch.size(); ++i) batch[i].first->waste += waste[i];
  }

  /// About twice the tiles on the route.
  [[nodiscard]] std::size_t least_visits(const Route& route) const {
    std::size_t cells = 0;
    for (std::size_t i = 1; i < route.cells.size(); ++i)
      cells += detail::rings_apart(route.cells[i - 1], route.cells[i]);
    return 2 * cells / tiled_->tiling.pitch();
  }

  void halve_costly(std::vector<Group>& groups) const {
    std::vector<Group*> costly;
    for (Group& group : groups) {
      if (group.is_worth_halving()) costly.push_back(&group);
    }
    std::vector<Group> sooner(costly.size());
    share_out(costly.size(),
              [&](unsigned worker, std::size_t i) { sooner[i] = halve(*costly[i], worker); });
    std::ranges::move(sooner, std::back_inserter(groups));
  }

  /// Returns those who get out sooner, and leaves the others.
  Group halve(Group& group, unsigned worker) const {
    constexpr double kDetour = 0.25;  // a guess, for want of an upper bound
    std::vector<Person> people;
    std::vector<double> guesses;
    for (const auto& [person, soonest, latest] : group.seekers) {
      people.push_back(person);
      guesses.push_back(latest == kNever ? soonest + kDetour * (soonest - person.delay)
                                         : (soonest + latest) / 2);
    }
    const auto median = guesses.begin() + std::ssize(guesses) / 2;
    std::ranges::nth_element(guesses, median);
    const detail::Cut cut = detail::close_exits(*tiled_, *median, people, group.bracket.made.get(),
                                                [&] { report(worker); });

    Group sooner{{}, {group.bracket.missed, cut.closing}, cut.visits};
    Group later{{}, {cut.closing, group.bracket.made}, cut.visits};
    for (std::size_t i = 0; i < people.size(); ++i) {
      Seeker seeker = group.seekers[i];
      const double lateness = seeker.person.delay - cut.latest[i];
      if (std::isfinite(lateness))
        (lateness < 0 ? seeker.latest : seeker.soonest) = cut.closing->time + lateness;
      (lateness < 0 ? sooner : later).seekers.push_back(seeker);
    }
    for (Group* const half : {&sooner, &later}) {
      if (8 * half->seekers.size() > 7 * people.size()) half->patience = 2 * group.patience;
    }
    group = std::move(later);
    return sooner;
  }

  const Scene& scene_;
  detail::Walker walker_;
  const Escape& fields_;
  const std::function<void(std::size_t, Route)>& take_;
  const Execution& execution_;
  std::optional<detail::TiledScene> tiled_;
  std::vector<std::unique_ptr<detail::RouteSearch>> searches_;  // for each worker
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
  std::vector<Person> everyone;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (!detail::contains(scene.ground, starts[i]))
      throw InputError(fmt::format("start {} is off the grid", i));
    if (!std::isfinite(delays[i])) throw InputError("the delay must be finite");
    if (fields.latest_departure[starts[i]] > delays[i])
      everyone.push_back({i, starts[i], delays[i]});
  }
  Router(scene, fields, take, execution).route(std::move(everyone));
}

}  // namespace mulbul
