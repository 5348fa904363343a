#include "cli/maps/records.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/files/outputs.hpp"

namespace mulbul::cli {

std::vector<gis::Column> with_results(const gis::Places& places,
                                      const std::vector<gis::Column>& results) {
  text::Fields taken;
  for (const gis::Column& result : results) taken.push_back(result.name);
  std::vector<gis::Column> columns;
  for (const std::string& name : places.columns) {
    columns.push_back(
        {taken.emplace_back(text::unused_name(name.empty() ? "column" : name, taken))});
  }
  columns.insert(columns.end(), results.begin(), results.end());
  return columns;
}

Record with_results(const gis::Place& place, const Record& results) {
  Record record(place.fields.begin(), place.fields.end());
  record.insert(record.end(), results.begin(), results.end());
  return record;
}

void write_csv(const std::filesystem::path& path, const std::vector<gis::Column>& columns,
               std::size_t count, const std::function<Record(std::size_t)>& record) {
  text::Fields fields;
  for (const gis::Column& column : columns) fields.push_back(column.name);
  std::string csv = text::csv_line(fields);
  for (std::size_t i = 0; i < count; ++i) {
    fields.clear();
    for (const gis::Value& value : record(i)) {
      const auto* const real = std::get_if<double>(&value);
      fields.push_back(
          real != nullptr && !std::isfinite(*real)
              ? ""
              : std::visit([](const auto& known) { return fmt::format("{}", known); }, value));
    }
    csv += text::csv_line(fields);
  }
  files::write_file(path, csv);
}

}  // namespace mulbul::cli
