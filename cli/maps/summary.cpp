#include "cli/maps/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/characters.hpp"

namespace mulbul::cli {

std::string summary_line(std::string_view label, std::string_view value) {
  // Two spaces, since a long label may end in a number.
  return text::printable(fmt::format("{:<12}  {}", label, value)) + '\n';
}

std::vector<std::string> aligned(std::vector<std::string> figures, std::size_t least) {
  const auto starts_character = [](unsigned char c) { return (c & 0xC0U) != 0x80U; };
  std::size_t width = least;
  for (const std::string& figure : figures)
    width = std::max<std::size_t>(width, std::ranges::count_if(figure, starts_character) + 1);
  for (std::string& figure : figures) figure = fmt::format("{:>{}}", figure, width);
  return figures;
}

}  // namespace mulbul::cli
