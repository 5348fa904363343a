#pragma once

#include "io/gis/places.hpp"
#include "io/report/subject.hpp"
#include "mulbul/escape.hpp"

namespace mulbul::report {

/// People at one place.
struct Household {
  std::size_t number = 0;  ///< Among the places given, from 0.
  Cell start;
  double heads = 0;
  const Route* route = nullptr;  ///< Null if there is none; it may hold only its last cell.
  std::size_t exit = 0;          ///< Where the route ends.
};

struct EscapeStudy {
  const Scene& scene;
  const Escape& fields;
  double delay;
  std::span<const std::string> exit_names;  ///< Places, then refuges, then the edge.
  std::span<const Cell> exit_marks;         ///< For the places.
  const gis::Places& places;
  std::vector<Household> people;
};

std::string escape_page(const Subject& subject, const EscapeStudy& study);

}  // namespace mulbul::report
