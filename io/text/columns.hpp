// What the headings and the fields of a user's table mean.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/note.hpp"
#include "io/text/csv_reader.hpp"
#include "io/text/quantity.hpp"

namespace mulbul::text {

/// In lower case, without spaces, brackets and the like: "X_Coord" and "x coord" are "xcoord".
std::string squeezed(std::string_view heading);

/// Whether it has any of the words, which are in lower case, in it.
bool mentions(std::string_view heading, std::initializer_list<std::string_view> words);

/// Whether it looks like that of a column of head counts.
bool names_heads(std::string_view heading);

/// The unit that a heading such as "start (min)" or "speed_km_h" ends in, in metres and seconds.
std::optional<double> unit_in(std::string_view heading, Dimension dimension);

/// The unit of a heading that is `stem`, in lower case, and then a unit; 0 if it is `stem` alone.
std::optional<double> unit_after(std::string_view heading, std::string_view stem,
                                 Dimension dimension);

/// The seconds in a number of a column "start", or "start (min)"; nothing for another column. A
/// "start_hour" or a "start_day" is sooner a date's than a time since the beginning.
std::optional<double> start_unit(std::string_view heading);

/// Whether it is "discharge" or "Q", with or without a unit. Throws `InputError` for one such as
/// "discharge_gpm", whose unit is not known.
bool is_discharge(std::string_view heading);

enum class Axes { map, degrees };

/// The columns of x and y, or of longitude and latitude, by their plain headings.
std::optional<std::array<std::size_t, 2>> find_axes(const Fields& header, Axes axes);
/// The same, or failing that by such as "POINT_X" and "Lat (°)".
std::optional<std::array<std::size_t, 2>> find_axes_loosely(const Fields& header, Axes axes);

/// Notes that a column is the one read, if another has its heading.
void note_twin(const Fields& header, std::size_t column, std::string_view name, const Note& note);

/// Whether it is blank, or "NA" or the like, as programs write what they do not know.
bool is_missing(std::string_view field);

/// Each holds all that those before it do.
enum class FieldType { blank, integer, real, text };

/// Codes such as "007" or "+8210" are text, and so are numbers whose mark `decimals` doubts.
FieldType type_of(std::span<const std::string> column, Decimals decimals);

/// The number in a field of a numeric column, whatever its decimal mark; NaN if it has none.
double number_in(std::string_view field);

/// The two parts of "40 mm/h". The number is empty if it starts with none.
std::pair<std::string_view, std::string_view> number_and_unit(std::string_view field);

/// Of "true", "Y", "1" and the like. One that is missing is false.
std::optional<bool> truth_of(std::string_view field);

/// Takes out, with a note, the rows of totals that a spreadsheet adds. They are labelled so, and
/// have nothing of their own in the columns `keys`, so a shop called Total stays.
void drop_totals(Csv& table, std::span<const std::size_t> keys, const Note& note);

/// Whether it is a label such as "Total:", "Sum" or "North total".
bool mentions_total(std::string_view field);

/// Whether `total` is `sum`, as far as a spreadsheet shows it.
bool adds_up(double total, double sum);

}  // namespace mulbul::text
