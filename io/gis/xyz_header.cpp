#include "io/gis/xyz_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/gis/meaning.hpp"
#include "io/gis/text_numbers.hpp"
#include "io/gis/wrapped.hpp"
#include "io/text/columns.hpp"

namespace mulbul::gis {
namespace {

struct XyzName {
  std::string word;  // in lower case
  std::string unit;
};

/// "Elevation (ft)", "z[m]" or "height_ft".
XyzName xyz_name(std::string_view heading) {
  const std::string seen = text::as_seen(heading);
  const std::string_view field = seen;
  const std::size_t mark = std::min(field.find_first_of("(["), field.rfind('_'));
  if (mark == std::string_view::npos) return {text::lower_case(field), ""};
  const bool is_bracketed = field[mark] != '_';
  std::string_view unit = field.substr(mark + 1);
  if (is_bracketed && !unit.empty()) unit = text::trim(unit.substr(0, unit.size() - 1));
  const bool is_unit = measure_of(unit).has_value();
  return {text::lower_case(is_unit || is_bracketed ? text::trim(field.substr(0, mark)) : field),
          std::string(is_unit ? unit : "")};
}

std::vector<XyzName> xyz_names(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("#/ "), line.size()));
  const bool is_parted = line.find_first_of(",;\t") != std::string_view::npos;
  const CPLStringList fields(CSLTokenizeString2(
      std::string(line).c_str(), is_parted ? ",;\t" : " ",
      CSLT_HONOURSTRINGS |
          (line.starts_with(',') || line.starts_with("\"\"") ? CSLT_ALLOWEMPTYTOKENS : 0)));
  std::vector<std::string> whole;
  for (int i = 0; i < fields.size(); ++i) {
    const std::string_view field = fields[i];
    if (whole.empty() || !(field.starts_with('(') || field.starts_with('['))) whole.emplace_back();
    whole.back() += field;
  }
  std::vector<XyzName> names(whole.size());
  std::ranges::transform(whole, names.begin(), xyz_name);
  return names;
}

/// The place of the earliest of `words` that is among the names.
std::optional<std::size_t> place_named(const std::vector<XyzName>& names,
                                       std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    const auto found = std::ranges::find(names, word, &XyzName::word);
    if (found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

/// Leaves `columns` as it is unless the names include x, y and another.
bool read_xyz_header(const std::vector<XyzName>& names, XyzColumns& columns) {
  text::Fields words(names.size());
  std::ranges::transform(names, words.begin(), &XyzName::word);
  auto axes = text::find_axes_loosely(words, text::Axes::map);
  const bool in_degrees = !axes;
  if (in_degrees) axes = text::find_axes_loosely(words, text::Axes::degrees);
  if (!axes) return false;
  const auto [x, y] = *axes;
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_key = place_named({names[i]}, {"", "id", "fid", "oid", "objectid", "pointid",
                                                 "point_id", "index", "no", "row", "col", "column"})
                            .has_value();
    if (i != x && i != y && !is_key) others.push_back(i);
  }
  if (others.empty() && names.size() == 3) {
    others = {3 - x - y};
    columns.doubt = fmt::format("no column of values but {}, which is read",
                                text::describe_text(names[others[0]].word));
  }
  if (others.empty()) return false;
  const auto z = place_named(names, {"z", "point_z", "elevation", "elev", "height", "altitude",
                                     "alt", "value", "grid_code"});
  columns.places = {x, y, z.value_or(others[0])};
  columns.count = names.size();
  columns.unit = names[columns.places[2]].unit;
  columns.in_degrees = in_degrees;
  columns.suits_gdal = columns.places == XyzColumns().places;
  if (!z && others.size() > 1) {
    columns.doubt = fmt::format(
        "several columns of values, of which {} is read; call another z "
        "to have it read",
        text::describe_text(names[others[0]].word));
  }
  return true;
}

}  // namespace

XyzColumns xyz_columns(const std::string& name) {
  constexpr std::size_t kMostTitleLines = 20;
  text::TextInput input = open_text(name);
  XyzColumns columns;
  bool has_quotes = false;
  while (const auto line = input.next_line(text_numbers::kLongestGridLine)) {
    has_quotes = line->find('"') != std::string_view::npos;
    if (columns.header_line > 0 || input.last_line() > kMostTitleLines) break;
    std::size_t numbers = 0;
    const bool has_blanks = line->find_first_of(" \t;") != std::string_view::npos;
    text_numbers::for_each_word(*line, has_blanks ? " \t;\"" : ",\"", [&](std::string_view word) {
      if (word.ends_with(',')) word.remove_suffix(1);
      numbers += text_numbers::with_either_mark(word) ? 1 : 0;
    });
    if (numbers > 3) {
      columns.doubt = fmt::format(
          "{} columns, of which the third is read; a header such as "
          "x,y,id,z would choose another",
          numbers);
    }
    if (numbers >= 3) break;
    if (read_xyz_header(xyz_names(*line), columns)) columns.header_line = input.last_line();
  }
  // With more names than three, GDAL may choose other columns.
  columns.is_plain = !has_quotes && columns.suits_gdal && columns.header_line <= 1 &&
                     columns.count <= 3 && columns.unit.empty() && !columns.in_degrees;
  return columns;
}

}  // namespace mulbul::gis
