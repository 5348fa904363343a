#include "io/text/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::text {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_total(std::string_view field) {
  return is_among(squeezed(field),
                  {"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "totale",
                   "totaal", "합계", "소계", "총계", "계", "合計", "合计", "总计"});
}

FieldType spelling_of(std::string_view field) {
  constexpr std::size_t kMostDigits = 15;  // that a reader of JSON keeps
  if (is_missing(field)) return FieldType::blank;
  if (field.starts_with('-')) field.remove_prefix(1);
  const auto digits =
      static_cast<std::size_t>(std::ranges::find_if_not(field, is_digit) - field.begin());
  if (field.starts_with('+') || (digits > 1 && field[0] == '0') || digits > kMostDigits)
    return FieldType::text;
  if (digits == field.size()) return FieldType::integer;
  // "12E3" is sooner a code than a number that a program wrote.
  const auto is_mark = [](char c) { return c == '.' || c == ',' || c == '+' || c == '-'; };
  const bool is_real = std::ranges::any_of(field, is_mark) && std::isfinite(number_in(field));
  return is_real ? FieldType::real : FieldType::text;
}

/// Of "Rain Mm H", "speed-km-h" or, as R has it, "speed..km.h.".
std::optional<double> rate_in_words(std::string_view heading, Dimension dimension) {
  std::string spaced = lower_case(heading);
  std::ranges::replace_if(
      spaced, [](char c) { return c == '-' || c == '.' || c == '_'; }, ' ');
  std::vector<std::string_view> words = split(spaced, ' ');
  std::erase(words, "");
  if (words.size() < 3) return std::nullopt;
  const std::string_view amount = words[words.size() - 2];
  // "time in h" is in hours, and "rain 0.1 mm h" in tenths.
  if (amount == "in" || is_digit(words[words.size() - 3].back())) return std::nullopt;
  return unit_size(fmt::format("{}/{}", amount, words.back()), dimension);
}

using Names = std::initializer_list<std::string_view>;

std::optional<std::array<std::size_t, 2>> find_pair(const Fields& header, Names xs, Names ys) {
  const auto x = find_column(header, xs);
  const auto y = find_column(header, ys);
  return x && y ? std::optional(std::array{*x, *y}) : std::nullopt;
}

struct Sum {
  double value = 0;
  std::size_t terms = 0;

  [[nodiscard]] Sum plus(double number) const { return {value + number, terms + 1}; }
  /// Next to a single row, a near miss is a neighbour's coordinate.
  [[nodiscard]] bool is(double total) const {
    return terms == 1 ? total == value : adds_up(total, value);
  }
};

/// Of a column: since the last row of totals, and from the top.
struct Sums {
  Sum group;
  Sum all;

  [[nodiscard]] bool match(double total) const { return group.is(total) || all.is(total); }
};

/// `numbers` are those in its fields.
bool is_row_of_totals(const Fields& fields, std::span<const double> numbers,
                      std::span<const std::size_t> keys, std::span<const Sums> sums) {
  const auto is_own = [&](std::size_t key) {
    if (std::isfinite(numbers[key])) return !sums[key].match(numbers[key]);
    return !is_missing(fields[key]) && !mentions_total(fields[key]);
  };
  if (std::ranges::any_of(keys, is_own)) return false;
  if (std::ranges::any_of(fields, is_total)) return true;
  bool has_sum = false;
  for (std::size_t i = 0; i < fields.size(); ++i) has_sum = has_sum || sums[i].match(numbers[i]);
  return has_sum && std::ranges::any_of(fields, mentions_total);
}

}  // namespace

bool mentions(std::string_view heading, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [lower = lower_case(heading)](std::string_view word) {
    return lower.find(word) != std::string::npos;
  });
}

bool names_heads(std::string_view heading) {
  return lower_case(heading) == "pop" ||
         mentions(heading,
                  {"people", "persons", "residents", "inhabitants", "occupants", "population"});
}

std::string squeezed(std::string_view heading) {
  std::string letters = lower_case(heading);
  std::erase_if(letters, [](char c) {
    return std::string_view(" \t\n_-.:()[]").find(c) != std::string_view::npos;
  });
  return letters;
}

std::optional<double> unit_in(std::string_view heading, Dimension dimension) {
  if (heading.ends_with(')') || heading.ends_with(']')) heading.remove_suffix(1);
  for (std::size_t start = 0; start < heading.size(); ++start) {
    if (start > 0 && heading.find_first_of(" _([", start - 1) != start - 1) continue;
    // "(0.1 mm)" is not in mm, nor "(mm/10 min)" in minutes.
    const bool is_in_brackets = heading.find_first_of("([") < start;
    if (is_in_brackets && start > 1 && heading[start - 1] == ' ' && is_digit(heading[start - 2]))
      continue;
    std::string unit(heading.substr(start));
    std::ranges::replace(unit, '_', '/');
    if (const auto size = unit_size(unit, dimension)) return size;
  }
  return dimension == Dimension::speed || dimension == Dimension::discharge
             ? rate_in_words(heading, dimension)
             : std::nullopt;
}

std::optional<double> unit_after(std::string_view heading, std::string_view stem,
                                 Dimension dimension) {
  if (!lower_case(heading).starts_with(stem)) return std::nullopt;
  std::string rest(heading.substr(stem.size()));
  if (rest.empty()) return 0;
  if (rest.size() == 1) return std::nullopt;  // a plural
  rest.erase(0, rest.find_first_not_of(" _-(["));
  if (rest.ends_with(')') || rest.ends_with(']')) rest.pop_back();
  std::ranges::replace_if(
      rest, [](char c) { return c == '_' || c == ' ' || c == '-'; }, '/');
  return dimension == Dimension::speed && lower_case(rest) == "ms" ? 1 : unit_size(rest, dimension);
}

std::optional<double> start_unit(std::string_view heading) {
  if (lower_case(heading) == "start") return 1;
  const Fields known{"starts",       "startsec", "startseconds", "startmin",
                     "startminutes", "starth",   "starthours"};
  if (std::ranges::count(known, squeezed(heading)) == 0) return std::nullopt;
  if (lower_case(heading) == "starts") return std::nullopt;
  return unit_size(squeezed(heading).substr(std::size("start") - 1), Dimension::time);
}

bool is_discharge(std::string_view heading) {
  const std::string word = squeezed(heading);
  const std::size_t end = std::min(heading.find_first_of(" _(["), heading.size());
  const std::string stem = lower_case(heading.substr(0, end));
  if (word == "discharge" || word == "q") return true;
  if (stem != "discharge" && stem != "q") return false;
  if (unit_in(heading, Dimension::discharge)) return true;
  if (stem == "q") return false;
  throw InputError(
      fmt::format("the field {} has no unit that is known here; name it as in "
                  "discharge_m3_s or discharge_cfs, or if it is no discharge, otherwise",
                  describe_text(heading)));
}

std::optional<std::array<std::size_t, 2>> find_axes(const Fields& header, Axes axes) {
  return axes == Axes::map
             ? find_pair(header, {"x", "easting"}, {"y", "northing"})
             : find_pair(header, {"longitude", "lon", "long", "lng"}, {"latitude", "lat"});
}

std::optional<std::array<std::size_t, 2>> find_axes_loosely(const Fields& header, Axes axes) {
  if (const auto plain = find_axes(header, axes)) return plain;
  Fields words;
  for (const std::string& heading : header) {
    std::string& word = words.emplace_back(squeezed(heading));
    for (const std::string_view unit : {"°", "degrees", "deg", "dd", "wgs84"}) {
      if (word.ends_with(unit)) word.resize(word.size() - unit.size());
    }
  }
  if (axes == Axes::degrees) {
    return find_pair(words, {"longitude", "lon", "long", "lng", "decimallongitude", "경도"},
                     {"latitude", "lat", "decimallatitude", "위도"});
  }
  return find_pair(
      words,
      {"pointx", "xcoord", "xcoordinate", "coordx", "x", "xm", "easting", "eastingm", "east"},
      {"pointy", "ycoord", "ycoordinate", "coordy", "y", "ym", "northing", "northingm", "north"});
}

void note_twin(const Fields& header, std::size_t column, std::string_view name, const Note& note) {
  if (std::ranges::count(header, lower_case(header[column]), lower_case) < 2) return;
  note(fmt::format("{}: several columns are called {}, and the first is the one read", name,
                   describe_text(header[column])));
}

bool is_missing(std::string_view field) {
  return field.empty() || (!is_digit(field.back()) &&
                           is_among(lower_case(field), {"na", "n/a", "#n/a", "nan", "null",
                                                        "<null>", "\\n", "none", "-", "–", "—"}));
}

FieldType type_of(std::span<const std::string> column, Decimals decimals) {
  FieldType type = FieldType::blank;
  for (const std::string& field : column) {
    type = std::max(type, spelling_of(field));
    if (type == FieldType::text) return type;
  }
  if (type != FieldType::real) return type;
  try {
    // The other numbers may show what the mark in a doubtful one is.
    for (const std::string& field : column) {
      if (!is_missing(field)) decimals.parse(field, "", "");
    }
    for (const std::string& field : column) {
      if (could_be_grouped(field)) decimals.parse_amount(field, "", "");
    }
  } catch (const InputError&) {
    return FieldType::text;
  }
  return type;
}

double number_in(std::string_view field) {
  if (const auto number = to_number(field)) return *number;
  if (field.find(',') == std::string_view::npos) return NAN;
  std::string pointed(field);
  std::ranges::replace(pointed, ',', '.');
  return to_number(pointed).value_or(NAN);
}

bool mentions_total(std::string_view field) {
  return is_total(field.substr(0, field.find(' '))) || is_total(field.substr(field.rfind(' ') + 1));
}

bool adds_up(double total, double sum) {
  return sum != 0 && std::abs(total - sum) <= 1e-4 * std::abs(sum);
}

std::pair<std::string_view, std::string_view> number_and_unit(std::string_view field) {
  const std::size_t end = std::min(field.find_first_not_of("0123456789.,+-eE"), field.size());
  if (field.find_first_of("0123456789") >= end) return {"", field};
  return {field.substr(0, end), trim(field.substr(end))};
}

std::optional<bool> truth_of(std::string_view field) {
  const std::string word = lower_case(trim(field));
  if (is_among(word, {"true", "t", "yes", "y"}) || number_in(word) == 1) return true;
  if (is_among(word, {"false", "f", "no", "n"}) || number_in(word) == 0 || is_missing(word))
    return false;
  return std::nullopt;
}

void drop_totals(Csv& table, std::span<const std::size_t> keys, const Note& note) {
  std::vector<Sums> sums(table.header.size());
  std::vector<Csv::Row> kept;
  kept.reserve(table.rows.size());
  Fields dropped;
  std::vector<double> numbers(sums.size());
  for (Csv::Row& row : table.rows) {
    std::ranges::transform(row.fields, numbers.begin(), number_in);
    if (is_row_of_totals(row.fields, numbers, keys, sums)) {
      dropped.push_back(std::move(row.where));
      for (Sums& sum : sums) sum.group = {};
      continue;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (const double number = numbers[i]; std::isfinite(number))
        sums[i] = {sums[i].group.plus(number), sums[i].all.plus(number)};
    }
    kept.push_back(std::move(row));
  }
  table.rows = std::move(kept);
  if (!dropped.empty())
    note(fmt::format("left out, for being a row of totals: {}", listed(dropped)));
}

}  // namespace mulbul::text
