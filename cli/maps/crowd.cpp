#include "cli/maps/crowd.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "cli/description.hpp"
#include "io/gis/place_fields.hpp"
#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "io/text/series.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

/// Head counts are whole unless their weights are not.
Json count_of(double heads) {
  return heads == std::trunc(heads) && heads < 1e15 ? Json(static_cast<std::int64_t>(heads))
                                                    : Json(heads);
}

std::string_view people_noun(double heads) { return heads == 1 ? "person" : "people"; }

std::string as_people(double heads) {
  return fmt::format("{} {}", readable(heads), people_noun(heads));
}

std::vector<std::string> column_of(const ByOutcome& totals, std::size_t least_width) {
  std::vector<std::string> figures(totals.size());
  std::ranges::transform(totals, figures.begin(), readable);
  return aligned(std::move(figures), least_width);
}

bool has_unplaced(const Outcomes& outcomes) {
  return outcomes.heads_unplaced > 0 ||
         std::ranges::count(outcomes.people.values<std::string>("outcome"), "unplaced") > 0;
}

/// With `x` and `y` after its `point`.
Table with_coordinates(Table table, const Frame& frame) {
  if (table.columns.empty() || table.find("x") != nullptr) return table;
  const std::array place = coordinates_of("", table.values<Cell>("point"), frame);
  table.columns.insert(std::ranges::find(table.columns, "point", &Column::name), place.begin(),
                       place.end());
  return table;
}

/// Adds the first rows of a table, of which the text has fewer. `line` gets each with its place,
/// and is empty for one that is not worth showing.
void summarise_rows(const Table& given, const Frame& frame, const char* key, const char* label,
                    const std::function<std::string(const Json&, const std::string&)>& line,
                    Json& json, std::string& text) {
  constexpr std::size_t kMostInJson = 100;
  constexpr std::size_t kMostInText = 5;
  if (given.columns.empty()) return;
  std::vector<std::size_t> first(std::min(given.rows(), kMostInJson));
  std::iota(first.begin(), first.end(), 0);
  const Json& rows = json[key] = rows_of(with_coordinates(given.select(first), frame));
  for (std::size_t i = 0; i < std::min(rows.size(), kMostInText); ++i) {
    const std::string name = rows[i].value("name", "");
    const std::string at =
        fmt::format("{:.8g},{:.8g}", rows[i]["x"].get<double>(), rows[i]["y"].get<double>());
    const std::string words = line(rows[i], name.empty() ? at : fmt::format("{}, at {}", name, at));
    if (!words.empty()) text += summary_line(fmt::format("{} {}", label, i + 1), words);
  }
}

}  // namespace

void CrowdArguments::add_to(CLI::App& command) {
  using text::Dimension;
  add_places(command, "--exits", exits, R"(The ways out (required); also "edge", or "unreached")");
  describe_value(command, "--exits", "PLACES|edge|unreached");
  add_quantity(command, "--refuge", Dimension::area, refuge,
               "The least patch of unreached ground that counts");
  command.option_defaults()->group("The people");
  CLI::Option* const given =
      add_places(command, "--people", people, "Whose outcomes and routes to write");
  add_path(command, "--weight", "FIELD", weight, "Their field of head counts")->needs(given);
  add_path(command, "--label", "FIELD", label, "What the report calls them")->needs(given);
  command.add_flag("--scatter", scatter, "Spread an area's people evenly over it")->needs(given);
  add_quantity(command, "--delay", Dimension::time, delay, "Before people set off (default: 0s)");
  add_path(command, "--delays", "SERIES", delays,
           "The share that has left by each time after that");
  command.add_flag("--person-fields", person_fields, R"(Read their own "speed" and "delay")")
      ->needs(given);
  command.add_flag("--capacities", capacities, R"(An exit takes only its "capacity")");
  command.add_flag("--queues", queues, "Doors and roads admit only so many a second");
  command.option_defaults()->group("What if");
  add_places(command, "--rank", rank, R"(Close each in turn; on a network, also "bridges")");
  describe_value(command, "--rank", "PLACES|bridges");
  CLI::Option* const adds =
      in_decimal(command.add_option("--add-exits", add_exits, "Site so many exits or towers"))
          ->type_name("N")
          ->check(CLI::Range(1, 1000).description(""));
  add_places(command, "--candidates", candidates, "Where those may stand (default: anywhere)")
      ->needs(adds);
  command.option_defaults()->group("Options");
}

std::vector<FolderFile> CrowdArguments::files(bool has_people) const {
  for (const auto& [is_given, option] : {std::pair(queues, "--queues"),
                                         {capacities, "--capacities"},
                                         {!delays.empty(), "--delays"},
                                         {!rank.empty(), "--rank"},
                                         {add_exits > 0, "--add-exits"}}) {
    if (is_given && !has_people) throw InputError(fmt::format("{} needs --people", option));
  }
  return {{"people.csv", has_people, "needs --people"},
          {"exits.csv", has_people, "needs --people", true},
          {"queues.csv", queues, "needs --queues"},
          {"ranking.csv", !rank.empty(), "needs --rank"},
          {"new_exits.csv", add_exits > 0, "needs --add-exits"}};
}

ExitPlaces read_exits(const CrowdArguments& arguments, const Frame& frame, bool with_shapes,
                      Job& job) {
  std::vector<std::string> places = arguments.exits;
  const bool edge = std::erase(places, "edge") > 0 || arguments.exits.empty();
  const bool unreached = std::erase(places, "unreached") > 0;
  if (arguments.refuge && !unreached) throw InputError("--refuge is for --exits unreached");
  gis::PlaceTable given = job.read_places(
      places, frame,
      {.option = "--exits", .with_shapes = with_shapes, .with_capacities = arguments.capacities});
  if (!arguments.capacities && text::find_column(gis::names_of(given.fields), {"capacity"}))
    job.note("the exits' field capacity is read only with --capacities");
  return {std::move(given), edge, unreached};
}

gis::PlaceTable read_people(const CrowdArguments& arguments, const Frame& frame, bool with_shapes,
                            Job& job) {
  gis::PlaceTable people = job.read_places(arguments.people, frame,
                                           {.option = "--people",
                                            .by_cell = true,
                                            .weight = arguments.weight,
                                            .with_shapes = with_shapes,
                                            .with_person_fields = arguments.person_fields});
  for (const std::string& name : gis::names_of(people.fields)) {
    if (!arguments.person_fields && (text::unit_after(name, "speed", text::Dimension::speed) ||
                                     text::unit_after(name, "delay", text::Dimension::time)))
      job.note(fmt::format("the people's field {} is read only with --person-fields", name));
    if (arguments.weight.empty() && text::names_heads(name)) {
      job.note(
          fmt::format("each place counts as one person; if its field {} has head counts, pass "
                      "that as --weight",
                      text::describe_text(name)));
    }
  }
  if (!arguments.label.empty())
    gis::column_named(people.fields, arguments.label, "--label", "people");
  return people;
}

CrowdOptions read_crowd(const CrowdArguments& arguments, const gis::PlaceTable& people,
                        const gis::PlaceTable& exits, Job& job) {
  CrowdOptions options{.speeds = people.speeds,
                       .delays = people.delays,
                       .scatter = arguments.scatter,
                       .capacities = exits.capacities,
                       .queues = arguments.queues,
                       .add_exits = arguments.add_exits};
  if (arguments.delays.empty()) return options;
  const TableFile table = job.open_table(arguments.delays, "delays");
  options.departures = text::read_shares(table, table.name, job.notes());
  return options;
}

void write_people(const Table& found, gis::PlaceTable given, const Frame& frame, Job& job,
                  const std::function<void(gis::VectorWriter&, const Table&)>& add_routes) {
  if (!job.wants("people.csv") && !job.wants("routes.gpkg")) return;
  Table table = gis::beside_own(std::move(given.fields), found);
  if (job.wants("people.csv")) job.write_table("people.csv", table);
  if (!job.wants("routes.gpkg")) return;
  gis::VectorWriter writer(job.in_folder("routes.gpkg"), frame);
  add_routes(writer, gis::with_numbers(std::move(table), std::move(given.numbers)));
  writer.close();
}

void write_crowd_tables(const Table& exits, const Crowd& crowd, const Frame& frame, Job& job) {
  for (const auto& [name, table] : {std::pair("exits.csv", &exits),
                                    {"queues.csv", &crowd.queues},
                                    {"ranking.csv", &crowd.ranking},
                                    {"new_exits.csv", &crowd.new_exits}}) {
    if (job.wants(name)) job.write_table(name, with_coordinates(*table, frame));
  }
}

void summarise(const Outcomes& outcomes, const Extent& extent, const Frame& frame, Json& json,
               std::string& text) {
  constexpr std::size_t kMostListed = 20;
  const Crowd& crowd = outcomes.crowd;
  const bool has_people = outcomes.people.rows() > 0;
  json["delay_s"] = outcomes.delay;
  text += summary_line("delay", readable_time(outcomes.delay));
  const double whole = std::accumulate(extent.totals.begin(), extent.totals.end(), 0.0);
  const std::vector<std::string> extent_column = column_of(extent.totals, 13);
  const std::vector<std::string> head_column = column_of(outcomes.heads_by_outcome, 9);
  for (std::size_t i = 0; i < extent.totals.size(); ++i) {
    const std::string name(name_of(static_cast<Outcome>(i + 1)));
    const double heads = outcomes.heads_by_outcome[i];
    json[extent.key][name] = extent.totals[i];
    json["people"][name] = count_of(heads);
    text += summary_line(
        name, fmt::format(
                  "{} {} {:5.1f}%{}", extent_column[i], extent.unit, 100 * extent.totals[i] / whole,
                  has_people ? fmt::format(" {} {}", head_column[i], people_noun(heads)) : ""));
  }
  if (crowd.isolated > 0)
    text += summary_line("isolated", as_people(crowd.isolated) + " of those too late");
  if (crowd.turned_away > 0)
    text += summary_line("turned away", as_people(crowd.turned_away) + " of those too late");
  if (!std::isnan(crowd.clearance))
    text += summary_line("clearance", readable_time(crowd.clearance));

  const auto names = outcomes.exits.values<std::string>("name");
  const auto loads = outcomes.exits.values<double>("people");
  json["exits"] = Json::array();
  for (std::size_t i = 0; i < loads.size(); ++i) {
    json["exits"].push_back({{"name", names[i]}, {"people", count_of(loads[i])}});
    const bool is_given = i < outcomes.exits_placed.size() || names[i] == "edge";
    if (has_people && (loads[i] > 0 || (is_given && loads.size() <= kMostListed)))
      text += summary_line("exit " + names[i], as_people(loads[i]));
  }
  json["unplaced"] = outcomes.unplaced;
  json["people_unplaced"] = count_of(outcomes.heads_unplaced);
  json["isolated"] = count_of(crowd.isolated);
  json["turned_away"] = count_of(crowd.turned_away);
  json["clearance_s"] = crowd.clearance;
  std::size_t long_queues = crowd.long_queues();
  const auto queue = [&](const Json& row, const std::string& place) {
    if (long_queues == 0) return std::string();
    --long_queues;
    return fmt::format("{} wait up to {}: {}", as_people(row["people"]),
                       readable_time(row["longest_wait_s"]), place);
  };
  summarise_rows(crowd.queues, frame, "queues", "queue", queue, json, text);
  const auto closure = [](const Json& row, const std::string& place) {
    if (std::isnan(row["people_lost"].get<double>())) return std::string();
    return fmt::format("{} lost: {}", as_people(row["people_lost"]), place);
  };
  summarise_rows(crowd.ranking, frame, "ranking", "rank", closure, json, text);
  const auto tower = [](const Json& row, const std::string& place) {
    return fmt::format("{} saved: {}", as_people(row["people_saved"]), place);
  };
  summarise_rows(crowd.new_exits, frame, "new_exits", "new exit", tower, json, text);
  if (has_unplaced(outcomes))
    text += summary_line("not counted", as_people(outcomes.heads_unplaced));
  if (!outcomes.unplaced.empty()) text += summary_line("not placed", listed(outcomes.unplaced));
}

std::vector<std::string> crowd_assumptions(const CrowdArguments& arguments,
                                           const Outcomes& outcomes, bool has_hazard) {
  const bool is_together = arguments.delays.empty() && !arguments.person_fields;
  std::vector<std::string> lines{"Everyone takes the fastest way."};
  if (has_hazard) {
    lines = {fmt::format("Everyone sets off at {} time, knows where the hazard will go, and takes "
                         "the fastest way that stays ahead of it.",
                         is_together ? "the same" : "their own"),
             "A way is safe if every part of it, the exit included, is reached before the hazard "
             "gets there."};
  }
  lines[0] += arguments.queues
                  ? " They wait their turn where it is narrow, and keep to it whatever the queue."
              : has_hazard ? " Nobody is slowed by crowds, smoke or water."
                           : " Nobody is slowed by crowds.";
  if (arguments.capacities)
    lines.emplace_back("People are directed to the exits so that the most find room.");
  if (has_unplaced(outcomes)) {
    lines.push_back(fmt::format("People who could not be placed are not counted: {}.",
                                readable(outcomes.heads_unplaced)));
  }
  return lines;
}

Table labelled(const CrowdArguments& arguments, Table fields) {
  if (arguments.label.empty()) return fields;
  const auto label = fields.columns.begin() + static_cast<std::ptrdiff_t>(gis::column_named(
                                                  fields, arguments.label, "--label", "people"));
  std::rotate(fields.columns.begin(), label, label + 1);
  return fields;
}

}  // namespace mulbul::cli
