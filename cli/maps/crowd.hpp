// The people of `escape`, on a grid or on a network: their options, their tables and their summary.
#pragma once

#include <functional>

#include "cli/maps/job.hpp"
#include "io/gis/vector_writer.hpp"
#include "mulbul/crowd.hpp"
#include "mulbul/outcomes.hpp"

namespace mulbul::cli {

struct CrowdArguments {
  std::vector<std::string> exits;
  std::optional<double> refuge;
  bool capacities = false;
  std::optional<double> delay;
  std::vector<std::string> people;
  std::string weight;
  std::string label;
  bool person_fields = false;
  std::string delays;
  bool scatter = false;
  bool queues = false;
  std::vector<std::string> rank;
  std::size_t add_exits = 0;
  std::vector<std::string> candidates;

  void add_to(CLI::App& command);
  /// The files that it may add to a DIR. Throws `InputError` for options that need people.
  [[nodiscard]] std::vector<FolderFile> files(bool has_people) const;
};

struct ExitPlaces {
  gis::PlaceTable given;
  bool edge = false;
  bool unreached = false;
};

ExitPlaces read_exits(const CrowdArguments& arguments, const Frame& frame, bool with_shapes,
                      Job& job);
gis::PlaceTable read_people(const CrowdArguments& arguments, const Frame& frame, bool with_shapes,
                            Job& job);
CrowdOptions read_crowd(const CrowdArguments& arguments, const gis::PlaceTable& people,
                        const gis::PlaceTable& exits, Job& job);

/// Their table and their routes, whose shapes differ between a grid and a network.
void write_people(const Table& found, gis::PlaceTable given, const Frame& frame, Job& job,
                  const std::function<void(gis::VectorWriter&, const Table&)>& add_routes);

/// Those of the exits, the queues and the what-ifs.
void write_crowd_tables(const Table& exits, const Crowd& crowd, const Frame& frame, Job& job);

/// How much of the map has each outcome.
struct Extent {
  ByOutcome totals;
  std::string_view key;  ///< In the JSON.
  std::string_view unit;
};

/// Adds to the summary, in both of its forms.
void summarise(const Outcomes& outcomes, const Extent& extent, const Frame& frame, Json& json,
               std::string& text);

/// For the report.
std::vector<std::string> crowd_assumptions(const CrowdArguments& arguments,
                                           const Outcomes& outcomes, bool has_hazard);
/// Their fields, with --label first.
Table labelled(const CrowdArguments& arguments, Table fields);

}  // namespace mulbul::cli
