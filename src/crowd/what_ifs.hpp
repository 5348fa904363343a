#pragma once

#include "mulbul/crowd.hpp"
#include "mulbul/execution.hpp"
#include "mulbul/findings.hpp"
#include "src/crowd/ways.hpp"

namespace mulbul::detail {

struct Closure {
  std::string name;
  std::size_t position = kNowhere;
  double heads_out = 0;  ///< While it is closed; NaN if it closes nothing.
};

/// `Crowd::ranking`.
Table rank(const Ways& ways, std::vector<Closure> closures, double heads_out);

/// `Crowd::new_exits`. `candidates` are rising positions; with none, any will do.
Table site_exits(Ways& ways, std::span<const Traveller> travellers, std::size_t count,
                 const std::vector<std::size_t>* candidates, Findings& findings,
                 const Execution& execution);

struct Circumstances {
  bool has_hazard, is_on_roads, ranks;
};

/// Of what a study, and the what-ifs that were asked for, leave out.
void note_limits(const CrowdOptions& options, Circumstances study, Findings& findings);

/// The same execution for one of several jobs, which reports only the share of them that is done.
Execution as_job(const Execution& whole, std::size_t done, std::size_t jobs);

}  // namespace mulbul::detail
