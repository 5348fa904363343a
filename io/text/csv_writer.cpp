#include "io/text/csv_writer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/text/characters.hpp"
#include "io/text/csv_reader.hpp"

namespace mulbul::text {

double in_file_units(const Column& column, double value) { return value * column.scale; }

double in_file_units(const Column& column, float value) {
  return in_file_units(column, to_number(fmt::format("{}", value)).value_or(NAN));
}

std::string csv_number(double number) {
  return fmt::format("{:.{}g}", number == 0 ? 0.0 : number, kCsvDigits);
}

void write_csv(const Table& table, const std::function<void(std::string_view)>& write) {
  constexpr std::size_t kPiece = 1U << 16U;
  std::string csv;
  for (const Column& column : table.columns) {
    if (!column.holds_cells()) csv += csv_text(column.heading) + ',';
  }
  csv.back() = '\n';
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns) {
      const auto add = [&]<class T>(const std::vector<T>& values) {
        if constexpr (std::is_floating_point_v<T>) {
          const double number = in_file_units(column, values[row]);
          if (std::isfinite(number)) csv += csv_number(number);
        } else if constexpr (std::is_integral_v<T>) {
          csv += std::to_string(values[row]);
        } else if constexpr (!std::is_same_v<T, Cell>) {
          csv += csv_text(values[row]);
        }
      };
      std::visit(add, column.values);
      if (!column.holds_cells()) csv += ',';
    }
    csv.back() = '\n';
    if (csv.size() > kPiece) write(std::exchange(csv, {}));
  }
  write(csv);
}

std::string csv_text(const std::string& field) {
  std::string pointed = field;
  std::ranges::replace(pointed, ',', '.');
  const bool is_number = std::isfinite(to_number(pointed).value_or(NAN));
  // A spreadsheet may trim the spaces before one.
  const std::size_t sign = field.find_first_of("=+-@\t\r");
  const bool is_formula =
      !is_number && sign != std::string::npos && sign == field.find_first_not_of(' ');
  // Semicolons and tabs too: a spreadsheet may split on them, and run what follows.
  const std::string quote = field.find_first_of(",;\t\"\r\n") != std::string::npos ? "\"" : "";
  std::string text = quote + (is_formula ? "'" : "");
  for (const char c : field) text.append(c == '"' ? 2 : 1, c);
  return text + quote;
}

}  // namespace mulbul::text
