// The fields that say something of their places. `decimals` are those of each source.
#pragma once

#include <span>

#include "io/gis/places.hpp"

namespace mulbul::gis {

/// From a column "start", or one with its unit such as "start (min)".
void read_starts(PlaceTable& table, std::span<text::Decimals> decimals);

/// From the column `options.weight`, whose index it returns.
std::size_t read_heads(PlaceTable& table, std::span<text::Decimals> decimals,
                       const PlaceOptions& options);

/// From the column `options.floor`, in the unit of its heading or of each number, or else metres.
void read_floors(PlaceTable& table, std::span<text::Decimals> decimals,
                 const PlaceOptions& options);

/// From a column such as "discharge" or "Q (L/s)", in the same way.
void read_discharges(PlaceTable& table, std::span<text::Decimals> decimals,
                     const PlaceOptions& options);

/// Manning's, from a column "n", which each place must have.
void read_roughness(PlaceTable& table, std::span<text::Decimals> decimals,
                    const PlaceOptions& options);

/// From columns such as "speed_km_h" and "delay (min)", in the same way as floors.
void read_person_fields(PlaceTable& table, std::span<text::Decimals> decimals,
                        const PlaceOptions& options);

/// From a column "capacity".
void read_capacities(PlaceTable& table, std::span<text::Decimals> decimals);

/// From a column "arrival", which each place must have, and whose unit is never assumed.
void read_arrivals(PlaceTable& table, std::span<text::Decimals> decimals,
                   const PlaceOptions& options);

/// From a column "divert", if there is one.
void read_diverts(PlaceTable& table);

/// The column of a name that the user gave to `option`. Throws `InputError` if there is none.
std::size_t column_named(const Table& fields, std::string_view name, std::string_view option,
                         std::string_view owners);

/// From a column "name" or "id". Messages then have them too.
void read_names(PlaceTable& table);

/// Notes a row that may be the total of its source's heads. It stays, since it may be people.
void note_totals(const Places& places, const Note& note);

}  // namespace mulbul::gis
