#include "cli/fire_printer.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/json_line.hpp"
#include "io/draw/terminal.hpp"
#include "mulbul/race.hpp"

namespace mulbul::cli {
namespace {

Json as_json(Cell cell) { return {cell.row, cell.column}; }

Json as_json(const Race& race) {
  Json json{{"seconds", nullptr}, {"route", Json::array()}, {"cut_off", nullptr}};
  if (race.seconds) json["seconds"] = *race.seconds;
  Json& route = json["route"];
  for (const Cell cell : race.route) route.push_back(as_json(cell));
  if (race.cut_off) {
    json["cut_off"] = {{"cell", as_json(*race.cut_off)},
                       {"second", race.route.size()},
                       {"fire_arrival", static_cast<std::int64_t>(race.arrival[*race.cut_off])}};
  }
  return json;
}

}  // namespace

FirePrinter::FirePrinter(bool json, bool explain)
    : json_(json), explain_(explain), colour_(wants_colour()) {}

std::string FirePrinter::solve(std::span<const Plan> plans) const {
  std::string text;
  for (const Plan& plan : plans) {
    if (!text.empty()) text += separator();
    text += explain_ ? explained(plan) : answer(fire(plan));
  }
  return text;
}

void FirePrinter::print(const std::string& answers) {
  if (answers.empty()) return;
  const char* const opening = json_ ? R"({"cases": [)" : "";
  print_result((started_ ? separator() : opening) + answers);
  started_ = true;
}

void FirePrinter::finish(bool failed) const {
  if (json_ && started_) print_result("]}\n");
  if (json_ && !started_ && !failed) print_result("{\"cases\": []}\n");
}

const char* FirePrinter::separator() const {
  if (json_) return ", ";
  return explain_ ? "\n" : "";
}

std::string FirePrinter::answer(std::optional<std::int64_t> seconds) const {
  if (!json_) return seconds ? std::to_string(*seconds) + '\n' : "IMPOSSIBLE\n";
  // There may be millions of these, and a `Json` costs more than solving a small case.
  return fmt::format(R"({{"seconds": {}}})", seconds ? std::to_string(*seconds) : "null");
}

std::string FirePrinter::explained(const Plan& plan) const {
  const Race result = race(plan);
  return json_ ? json_line(as_json(result))
               : answer(result.seconds) + draw::draw_fire(plan, result, colour_);
}

}  // namespace mulbul::cli
