// A movement, as tables, totals and findings.
#pragma once

#include "mulbul/findings.hpp"
#include "mulbul/outcomes.hpp"
#include "src/crowd/movement.hpp"

namespace mulbul::detail {

struct Tally {
  ByOutcome heads_by_outcome{};
  double heads_unplaced = 0;
  Crowd crowd{};
};

/// All of the crowd but its what-ifs.
Tally tally(Ways& ways, const Movement& movement, const CrowdOptions& options, Findings& findings);

/// The columns of `Evacuation::people` that follow its `point`.
void add_people_columns(const Movement& movement, const CrowdOptions& options,
                        std::span<const std::string> exit_names, Table& table);

/// Adds `people` and `last_out`. `row_of` has the table's row for each exit.
void add_exit_columns(const Movement& movement, std::span<const std::size_t> row_of, Table& table);

/// Throws `InputError` unless there is none, or one for each of so many places of exit.
void check_capacities(std::span<const double> capacities, std::size_t places);

}  // namespace mulbul::detail
