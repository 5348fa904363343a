#pragma once

#include "mulbul/places.hpp"

namespace mulbul::detail {

/// The ground beside each building. One that has none, or a part with none, has the ground beside
/// its block: it is no safer for its neighbours.
class Surroundings {
 public:
  /// `roofs` has the cells of all the footprints.
  Surroundings(const Places& footprints, const BitGrid& roofs, const BitGrid& nodata,
               Neighbours neighbours, Findings& findings);

  /// The buildings amid one block share a list, so that it need be looked through only once.
  [[nodiscard]] std::size_t list_of(std::size_t building) const { return list_of_.at(building); }
  [[nodiscard]] std::span<const Cell> list(std::size_t number) const { return lists_[number]; }
  [[nodiscard]] std::span<const Cell> of(std::size_t building) const {
    return list(list_of(building));
  }
  /// Whether it, or a part of it, has no ground of its own beside it.
  [[nodiscard]] bool is_enclosed(std::size_t building) const { return is_enclosed_[building]; }

 private:
  void add_block(std::size_t building, std::size_t list);

  std::vector<std::vector<Cell>> lists_;  // each building's own, and then the blocks'
  std::vector<std::size_t> list_of_;
  std::vector<bool> is_enclosed_;
};

}  // namespace mulbul::detail
