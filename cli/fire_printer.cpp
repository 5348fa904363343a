#include "cli/fire_printer.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "io/draw/terminal.hpp"
#include "mulbul/race.hpp"

namespace mulbul::cli {
namespace {

std::string route_keys(const Race& race) {
  const auto pair = [](Cell cell) { return fmt::format("[{}, {}]", cell.row, cell.column); };
  std::string route;
  for (const Cell cell : race.route) route += (route.empty() ? "" : ", ") + pair(cell);
  const std::string cut_off =
      race.cut_off
          ? fmt::format(R"({{"cell": {}, "second": {}, "fire_arrival": {:.0f}}})",
                        pair(*race.cut_off), race.route.size(), race.arrival[*race.cut_off])
          : "null";
  return fmt::format(R"(, "route": [{}], "cut_off": {})", route, cut_off);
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

std::string FirePrinter::answer(std::optional<std::int64_t> seconds,
                                std::string_view more_keys) const {
  if (!json_) return seconds ? std::to_string(*seconds) + '\n' : "IMPOSSIBLE\n";
  return fmt::format(R"({{"seconds": {}{}}})", seconds ? std::to_string(*seconds) : "null",
                     more_keys);
}

std::string FirePrinter::explained(const Plan& plan) const {
  const Race result = race(plan);
  return json_ ? answer(result.seconds, route_keys(result))
               : answer(result.seconds) + draw::draw_fire(plan, result, colour_);
}

}  // namespace mulbul::cli
