#include "cli/maps/pond_tables.hpp"

#include <algorithm>

namespace mulbul::cli {

using Kind = gis::Column::Kind;
using Shape = gis::VectorWriter::Shape;

PondTables::PondTables(const Flood& flood, const Terrain& terrain,
                       const std::vector<Rainfall>& rains, double least_depth, double least_volume)
    : flood_(flood), terrain_(terrain), rains_(rains), stand_ins_(flood.ponds().size() + 1) {
  for (std::size_t id = 1; id < stand_ins_.size(); ++id) {
    const Pond& pond = flood.ponds()[id - 1];
    const bool is_listed = pond.deepest >= least_depth && pond.capacity >= least_volume;
    stand_ins_[id] = is_listed ? id : pond.spills_into;
    if (is_listed) listed_.push_back(id);
  }
  for (std::size_t id = 1; id < stand_ins_.size(); ++id) {
    std::size_t end = id;
    while (stand_ins_[end] != end) end = stand_ins_[end];
    for (std::size_t on = id; on != end;) on = std::exchange(stand_ins_[on], end);
  }
}

std::vector<gis::Column> PondTables::columns() const {
  std::vector<gis::Column> columns{
      {"id", Kind::whole},          {"area_m2", Kind::real},        {"capacity_m3", Kind::real},
      {"deepest_m", Kind::real},    {"spill_height_m", Kind::real}, {"catchment_m2", Kind::real},
      {"spills_into", Kind::whole}, {"full_at_mm", Kind::real}};
  for (const Rainfall& rain : rains_) {
    columns.insert(columns.end(), {{"volume_m3_" + rain.name, Kind::real},
                                   {"spilled_in_m3_" + rain.name, Kind::real}});
  }
  return columns;
}

Record PondTables::record(std::size_t id) const {
  const Pond& pond = flood_.ponds()[id - 1];
  Record record{static_cast<std::int64_t>(id),
                pond.area,
                pond.capacity,
                pond.deepest,
                pond.spill_height + terrain_.metres_at_zero,
                pond.catchment,
                static_cast<std::int64_t>(stand_ins_[pond.spills_into]),
                pond.full_at * 1000};
  for (const Rainfall& rain : rains_)
    record.insert(record.end(),
                  {rain.balance.ponds[id - 1].volume, rain.balance.ponds[id - 1].spilled_in});
  return record;
}

void PondTables::write_table(const files::fs::path& path) const {
  write_csv(path, columns(), listed_.size(), [&](std::size_t i) { return record(listed_[i]); });
}

void PondTables::write_outflows(gis::VectorWriter& writer) const {
  std::vector<gis::Column> columns{{"catchment_m2", Kind::real}};
  for (const Rainfall& rain : rains_) columns.push_back({"outflow_m3_" + rain.name, Kind::real});
  writer.start_layer("outflow_points", Shape::point, columns);
  for (std::size_t i = 0; i < flood_.outlets().size(); ++i) {
    Record record{flood_.outlets()[i].catchment};
    for (const Rainfall& rain : rains_) record.emplace_back(rain.balance.outflows[i]);
    writer.add_point(flood_.outlets()[i].cell, record);
  }
}

void PondTables::write_layers(const files::fs::path& path) const {
  gis::VectorWriter writer(path, terrain_.frame);
  Grid<std::int32_t> ids = flood_.pond_cells();
  std::ranges::replace_if(
      ids, [&](std::size_t id) { return stand_ins_[id] != id; }, 0);
  writer.start_layer("ponds", Shape::area, columns());
  writer.add_outlines(ids, [&](std::int32_t id) { return record(id); });
  writer.start_layer("spill_points", Shape::point, columns());
  for (const std::size_t id : listed_)
    writer.add_point(flood_.ponds()[id - 1].spill_point, record(id));
  write_outflows(writer);
  writer.close();
}

}  // namespace mulbul::cli
