#include "io/gis/text_grids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "io/text/characters.hpp"
#include "io/text/text_input.hpp"

namespace mulbul::gis {
namespace {

constexpr std::size_t kLongestLine = std::size_t{1} << 30U;

template <class Visit>
void for_each_word(std::string_view line, std::string_view separators, const Visit& visit) {
  for (std::size_t begin = 0, end = 0;
       (begin = line.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = std::min(line.find_first_of(separators, begin), line.size());
    visit(line.substr(begin, end - begin));
  }
}

std::optional<double> with_either_mark(std::string_view word) {
  if (const auto number = text::to_number(word)) return number;
  std::string pointed(word);
  std::ranges::replace(pointed, ',', '.');
  return text::to_number(pointed);
}

bool is_header_key(std::string_view word) {
  constexpr std::array<std::string_view, 10> kKeys{
      "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
      "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
  return std::ranges::find(kKeys, text::lower_case(word)) != kKeys.end();
}

/// Whether the nearest float is this value, or would be printed as it.
bool fits_float(double value) {
  if (std::abs(value) > std::numeric_limits<float>::max()) return true;  // nodata, in any type
  const auto narrow = static_cast<float>(value);
  if (narrow == value || std::isnan(value)) return true;
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.begin(), digits.end(), narrow).ptr;
  return text::to_number({digits.cbegin(), end}) == value;
}

}  // namespace

void scan_ascii_grid(const std::filesystem::path& path, const Frame& frame,
                     const std::function<void(std::size_t, double)>& take) {
  text::TextInput input(path);
  const std::size_t cells = frame.rows * frame.columns;
  std::size_t count = 0;
  std::string key;          // of the header, while its value is awaited
  std::string nodata_word;  // may be no number, such as "null"
  const auto read_word = [&](std::string_view word) {
    if (count == 0 && key.empty() && is_header_key(word)) {
      key = text::lower_case(word);
      return;
    }
    std::optional<double> number = with_either_mark(word);
    if (key == "nodata_value") nodata_word = word;
    if (!number && word == nodata_word) number = NAN;
    if (!number) {
      input.fail(input.last_line(),
                 fmt::format("expected a number, but found {}; write a missing value as "
                             "the header's NODATA_value",
                             text::describe_text(word)));
    }
    if (key.empty() && count++ < cells) take(count - 1, *number);
    key.clear();
  };
  while (const auto line = input.next_line(kLongestLine)) for_each_word(*line, " \t\r", read_word);
  if (count == cells) return;
  input.fail(input.last_line(),
             fmt::format("the grid has {}, but its header says {} columns × {} rows{}",
                         text::counted(count, "value"), frame.columns, frame.rows,
                         count < cells ? "; the file may be truncated" : ""));
}

CellType type_of_ascii_grid(const std::filesystem::path& path, const Frame& frame) {
  bool whole = true;
  bool narrow = true;
  scan_ascii_grid(path, frame, [&](std::size_t, double value) {
    whole = whole && value == std::trunc(value) &&
            std::abs(value) <= std::numeric_limits<std::int32_t>::max();
    narrow = narrow && fits_float(value);
  });
  if (whole) return CellType::int32;
  return narrow ? CellType::float32 : CellType::float64;
}

void check_xyz(const std::filesystem::path& path, const Frame& frame, bool has_nodata) {
  text::TextInput input(path);
  std::size_t points = 0;
  while (const auto line = input.next_line(kLongestLine)) {
    std::size_t numbers = 0;
    std::string_view odd;
    for_each_word(*line, " \t\r,;", [&](std::string_view word) {
      if (text::to_number(word))
        ++numbers;
      else
        odd = word;
    });
    if (points == 0 && numbers == 0) continue;  // the header
    if (numbers < 3 || !odd.empty()) {
      input.fail(input.last_line(), fmt::format("expected the numbers x, y and z, but found {}",
                                                text::describe_text(*line)));
    }
    ++points;
  }
  if (points >= frame.rows * frame.columns || has_nodata) return;
  input.fail(
      input.last_line(),
      fmt::format("{} points leave gaps in a grid of {} × {}, which would read as 0; give each "
                  "gap a line, with a value for --nodata",
                  points, frame.columns, frame.rows));
}

}  // namespace mulbul::gis
