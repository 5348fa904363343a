// What a crowd needs of a map, be it a grid or a network.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "mulbul/table.hpp"
#include "src/grid/sets.hpp"

namespace mulbul::detail {

/// For a position, which is a cell's index or a node; or for an exit's number.
inline constexpr std::size_t kNowhere = SIZE_MAX;

struct Start {
  std::size_t position = kNowhere;
  double moved = NAN;    ///< The metres from their own place to the ground or the road.
  double reached = NAN;  ///< The hazard's arrival at that place.
};

/// People who go together: a person, a car's load, or where it makes no odds a whole place.
struct Traveller {
  Start start;
  std::size_t row = 0;  ///< Of their place.
  double heads = 1;
  double speed = 1;
  double delay = 0;

  /// Whether the hazard is at their own place by the time that they set off.
  [[nodiscard]] bool is_overtaken() const { return start.reached <= delay; }
};

/// A piece of a route: a wait at a gate, and then a step.
struct Leg {
  enum class Kind : std::uint8_t {
    step,     ///< To the cell, or along the arc, that `over` numbers.
    crossed,  ///< That cell is passed in the course of a longer step.
    aside,    ///< It bears no load.
  };

  std::size_t over = 0;
  Kind kind = Kind::step;
  Index gate = kNone;
  double seconds = 0;
  double wait_until = INFINITY;  ///< The hazard's arrival where one waits.
  double deadline = INFINITY;    ///< Before which the step must end.

  friend bool operator==(const Leg&, const Leg&) = default;
};

struct Journey {
  std::span<const Leg> legs;  ///< At least one.
  double seconds = 0;
  std::size_t end = kNowhere;  ///< The position at which it is out.
};

struct Gate {
  double headway = 0;  ///< The seconds from one admission to the next.
  double width = NAN;
  std::size_t position = kNowhere;
  bool is_coarse = false;  ///< It has too few cells for its width to be trusted.
};

/// The SFPE Handbook's, with a boundary layer of 15 cm on each side.
inline double headway_on_foot(double width) { return 1 / (1.3 * std::max(width - 0.3, width / 2)); }

/// For each exit, whether it may be used. Empty for all.
using OpenExits = std::vector<bool>;

class Ways {
 public:
  Ways() = default;
  Ways(const Ways&) = delete;
  Ways& operator=(const Ways&) = delete;
  virtual ~Ways() = default;

  [[nodiscard]] virtual std::size_t positions() const = 0;
  [[nodiscard]] virtual std::size_t exit_count() const = 0;
  /// The heads that pass a gate in one turn.
  [[nodiscard]] virtual double seats() const { return 1; }
  /// Those of the exits at least, and all if there are queues.
  [[nodiscard]] virtual std::span<const Gate> gates() = 0;
  [[nodiscard]] virtual std::string name_of(Index /*gate*/) const { return {}; }
  /// Adds the columns that say where each row is.
  virtual void locate(std::span<const std::size_t> positions, Table& table) const = 0;

  /// What follows is for this speed and these exits.
  virtual void choose(double speed, const OpenExits& open) = 0;
  [[nodiscard]] virtual double latest_departure(std::size_t position) = 0;
  /// Those who were moved to their position must also leave their own place ahead of the hazard.
  [[nodiscard]] double latest_for(const Traveller& traveller) {
    return std::fmin(latest_departure(traveller.start.position), traveller.start.reached);
  }
  [[nodiscard]] bool is_in_time(const Traveller& traveller) {
    return latest_for(traveller) > traveller.delay;
  }
  /// Gives the fastest safe route of each, in any order. All must be in time.
  virtual void route(std::span<const Traveller> travellers,
                     const std::function<void(std::size_t, const Journey&)>& take) = 0;
  /// Cuts a route's cells or arcs down to those that are kept of it. The last stays.
  virtual void abridge(std::vector<std::size_t>& steps) const = 0;
  /// With the hazard ignored. There must be a way. It lasts until the next call.
  [[nodiscard]] virtual std::span<const Leg> shortest_way(std::size_t position) = 0;
  [[nodiscard]] virtual std::vector<std::size_t> exits_at(
      std::span<const std::size_t> ends) const = 0;
  /// The positions that they can get to ahead of the hazard. It lasts until the next call.
  [[nodiscard]] virtual std::span<const std::size_t> reach(const Traveller& traveller) = 0;
};

}  // namespace mulbul::detail
