// CSV, and the table of speeds.
#include <cmath>

#include "io/text/columns.hpp"
#include "io/text/csv_writer.hpp"
#include "io/text/speed_table.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace mulbul::fuzz {
namespace {

text::Csv read(std::string_view text) {
  return table_in(text)([](const text::Fields& header) {
    return text::find_column(header, {"class"}) && text::find_column(header, {"speed"});
  });
}

std::string line_of(const text::Fields& fields) {
  std::string line;
  for (const std::string& field : fields) line += text::csv_text(field) + ',';
  line.back() = '\n';
  return line;
}

void check_round_trip(const text::Csv& table) {
  // With a byte-order mark, lest a first field that starts with U+FEFF be taken for one.
  std::string written = "\xEF\xBB\xBF" + line_of(table.header);
  for (const auto& row : table.rows) written += line_of(row.fields);
  const text::Csv again = accepted([&] { return read(written); });
  const auto is_same = [](const std::string& before, const std::string& after) {
    return after == before || after == "'" + before;  // a formula is disarmed
  };
  require(std::ranges::equal(table.header, again.header, is_same), "a header survives writing");
  require(std::ranges::equal(table.rows, again.rows,
                             [&](const auto& before, const auto& after) {
                               return std::ranges::equal(before.fields, after.fields, is_same);
                             }),
          "the rows survive writing");
}

}  // namespace

void try_text(std::string_view text) {
  const text::Csv table = read(text);
  if (!table.header.empty()) check_round_trip(table);

  bool has_note = false;
  const std::map<double, double> by_class =
      text::read_speed_table(table_in(text), "speeds", [&](std::string_view note) {
        check_message(note);
        has_note = true;
      }).speeds;
  for (const auto& [cover, speed] : by_class)
    require(std::isfinite(speed) && speed >= 0, "a speed is finite and not negative");
  const bool is_plain = !has_note && text.find('%') == std::string_view::npos;
  // Of headings such as "class" and "class_", the reader takes the one over numbers.
  if (!is_plain || std::ranges::count(table.header, "class", text::squeezed) != 1) return;
  const std::size_t classes = *text::find_column(table.header, {"class"});
  const std::size_t speeds = *text::find_column(table.header, {"speed"});
  for (const text::Csv::Row& row : table.rows) {
    require(by_class.at(plain_number(row.fields[classes])) == plain_number(row.fields[speeds]),
            "a class gets the speed in its row");
  }
}

}  // namespace mulbul::fuzz
