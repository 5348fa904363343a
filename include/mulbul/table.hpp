#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mulbul/grid.hpp"

namespace mulbul {

/// In a column of cells, for a row that is nowhere.
inline constexpr Cell kNoCell{SIZE_MAX, SIZE_MAX};

struct Column {
  /// Numbers are in metres and seconds, with NaN where they do not apply. Cells say where a row
  /// lies, and their column's name ends in "point".
  using Values = std::variant<std::vector<double>, std::vector<float>, std::vector<std::int64_t>,
                              std::vector<std::string>, std::vector<Cell>>;

  /// `unit` is that of a file, where "mm" is the only one that differs from the values'. `rain`
  /// names the rainfall that the column is for.
  Column(std::string_view quantity, std::string_view unit, Values column,
         std::string_view rain = {});

  [[nodiscard]] bool holds_cells() const {
    return std::holds_alternative<std::vector<Cell>>(values);
  }

  std::string name;     ///< "onset", or "depth_60mm".
  std::string heading;  ///< In a file: "onset_mm", or "depth_m_60mm".
  double scale = 1;     ///< From the values to the heading's unit.
  Values values;
};

/// Columns of one length.
struct Table {
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const;
  /// Null if there is none of that name.
  [[nodiscard]] const Column* find(std::string_view name) const&;
  const Column* find(std::string_view name) const&& = delete;
  /// Throws `InputError`, with the names that there are, if none is that.
  [[nodiscard]] const Column& at(std::string_view name) const&;
  const Column& at(std::string_view name) const&& = delete;
  /// Throws `std::bad_variant_access` if they are of another type.
  template <class T>
  [[nodiscard]] std::span<const T> values(std::string_view name) const& {
    return std::get<std::vector<T>>(at(name).values);
  }
  /// A copy, since a span would outlive the table.
  template <class T>
  [[nodiscard]] std::vector<T> values(std::string_view name) const&& {
    return std::get<std::vector<T>>(at(name).values);
  }
  /// Those rows, in that order.
  [[nodiscard]] Table select(std::span<const std::size_t> rows) const;
  /// A column's cells, without `kNoCell`.
  [[nodiscard]] std::vector<Cell> cells(std::string_view name) const;
};

/// Names for a user's own columns, beside those that are `taken`. One that is taken, in any case,
/// gets "_2", and an empty one is "column".
[[nodiscard]] std::vector<std::string> free_names(std::span<const std::string> own,
                                                  const std::vector<std::string>& taken);

}  // namespace mulbul
