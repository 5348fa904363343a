#pragma once

#include "io/report/subject.hpp"
#include "mulbul/evacuation.hpp"
#include "mulbul/network_evacuation.hpp"

namespace mulbul::report {

struct EscapeMarks {
  std::span<const Cell> closed{};
  /// If the study is `drawn_on_frame`. The page then counts lengths of road, and not areas.
  std::span<const RoadPiece> pieces{};
};

/// `own` has the user's fields for each row of people.
std::string escape_page(const Subject& subject, const Evacuation& study, const Table& own,
                        const EscapeMarks& marks);

}  // namespace mulbul::report
