// A movement, as tables, totals and findings.
#pragma once

#include "mulbul/findings.hpp"
#include "mulbul/outcomes.hpp"
#include "src/crowd/movement.hpp"

namespace mulbul::detail {

/// Sets the totals of heads and all of the crowd but its what-ifs, and adds findings.
void tally(Ways& ways, const Movement& movement, const CrowdOptions& options, Outcomes& found);

/// The columns of `Outcomes::people` that follow its `point`.
void add_people_columns(const Movement& movement, const CrowdOptions& options,
                        std::span<const std::string> exit_names, Table& table);

/// Adds `people` and `last_out`. `row_of` has the table's row for each exit.
void add_exit_columns(const Movement& movement, std::span<const std::size_t> row_of, Table& table);

/// `arrivals` has, for each of the first exits, when the hazard covers the last of it.
void note_exits_reached(std::span<const std::string> names, std::span<const double> arrivals,
                        Findings& findings);

/// Throws `InputError` unless there is none, or one for each of so many places of exit.
void check_capacities(std::span<const double> capacities, std::size_t places);

/// For each of so many exits, of which the first are the places `placed`; none if none is `given`.
std::vector<double> capacities_of(std::span<const double> given,
                                  std::span<const std::size_t> placed, std::size_t exits);

}  // namespace mulbul::detail
