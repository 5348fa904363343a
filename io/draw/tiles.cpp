#include "io/draw/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mulbul::draw {
namespace {

constexpr std::size_t kMostRows = 30;

std::size_t digits(std::size_t number) { return std::to_string(number).size(); }

}  // namespace

std::string Tile::print(std::size_t width, bool colour) const {
  std::string padded = std::string(width - std::min(width, text.size()), padding) + text;
  if (!colour || style.paper == 0) return padded;
  return fmt::format("\x1b[38;5;{};48;5;{}m{}\x1b[0m", style.ink, style.paper, padded);
}

Range Range::around(std::size_t centre, std::size_t most, std::size_t total) {
  const std::size_t count = std::min(most, total);
  return {std::min(centre - std::min(centre, count / 2), total - count), count};
}

std::string ruler(Range columns, std::size_t width, std::size_t indent) {
  const std::size_t room = digits(columns.end() - 1) + 1;
  const std::size_t every = room <= width ? 1 : room <= 5 * width ? 5 : 10;
  std::string line;
  for (std::size_t column = columns.first; column < columns.end(); ++column) {
    const std::size_t end = indent + (column - columns.first + 1) * width;
    if (column % every == 0 && line.size() + digits(column) <= end) {
      line += fmt::format("{:>{}}", column, end - line.size());
    }
  }
  return line + '\n';
}

Window::Window(std::size_t rows, std::size_t columns, Cell centre, Tiles tiles)
    : tiles_(std::move(tiles)),
      all_rows_(rows),
      all_columns_(columns),
      rows_(Range::around(centre.row, kMostRows, rows)),
      indent_(digits(rows_.end() - 1) + 1) {
  // Longer numbers need wider tiles, which leave room for fewer.
  for (;; ++width_) {
    columns_ = Range::around(centre.column, (kLineWidth - indent_) / width_, columns);
    if (tiles_fit()) break;
  }
}

bool Window::tiles_fit() const {
  for (std::size_t row = rows_.first; row < rows_.end(); ++row) {
    for (std::size_t column = columns_.first; column < columns_.end(); ++column) {
      if (tiles_({row, column}).text.size() >= width_) return false;
    }
  }
  return true;
}

std::string Window::print(std::string_view what, bool colour) const {
  std::string text;
  if (rows_.count < all_rows_ || columns_.count < all_columns_) {
    text = fmt::format("Cropped to {} of {} rows and {} of {} columns, around {}:\n", rows_.count,
                       all_rows_, columns_.count, all_columns_, what);
  }
  text += ruler(columns_, width_, indent_);
  for (std::size_t row = rows_.first; row < rows_.end(); ++row) {
    text += fmt::format("{:>{}} ", row, indent_ - 1);
    for (std::size_t column = columns_.first; column < columns_.end(); ++column) {
      text += tiles_({row, column}).print(width_, colour);
    }
    text += '\n';
  }
  return text;
}

}  // namespace mulbul::draw
