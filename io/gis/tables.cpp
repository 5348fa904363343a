#include "io/gis/tables.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <algorithm>

#include "io/gis/layers.hpp"
#include "io/text/characters.hpp"
#include "io/text/text_input.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {

std::string checked_text(std::string_view field, std::string_view where) {
  const std::string_view odd = text::find_not_utf8(field);
  if (!odd.empty())
    throw InputError(fmt::format("{}: a field has {}", where, text::describe_character(odd)));
  return std::string(field);
}

text::Fields headings_of(OGRLayer& layer, std::string_view where) {
  text::Fields headings;
  const OGRFeatureDefn& fields = *layer.GetLayerDefn();
  for (int i = 0; i < fields.GetFieldCount(); ++i)
    headings.push_back(text::as_seen(checked_text(fields.GetFieldDefn(i)->GetNameRef(), where)));
  return headings;
}

text::Fields fields_of(const OGRFeature& feature, std::string_view where) {
  text::Fields fields;
  for (int i = 0; i < feature.GetFieldCount(); ++i) {
    const OGRFieldDefn& field = *feature.GetFieldDefnRef(i);
    if (field.GetType() != OFTReal || !feature.IsFieldSetAndNotNull(i)) {
      fields.push_back(checked_text(feature.GetFieldAsString(i), where));
    } else if (const double number = feature.GetFieldAsDouble(i);
               field.GetSubType() == OFSTFloat32) {
      fields.push_back(fmt::format("{}", static_cast<float>(number)));
    } else {
      fields.push_back(fmt::format("{}", number));
    }
  }
  return fields;
}

void check_read(std::string_view name) {
  if (const auto failure = take_failure()) {
    throw InputError(
        fmt::format("{}: cannot read it all; it may be truncated or damaged ({})", name, *failure));
  }
}

std::optional<std::string> read_bytes(const std::string& name) {
  constexpr GIntBig kMostBytes = GIntBig{1} << 30U;
  start_gdal();
  VSILFILE* const file = VSIFOpenL(name.c_str(), "rb");
  if (file == nullptr) return std::nullopt;
  take_failure();
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  const bool is_read = VSIIngestFile(file, name.c_str(), &bytes, &size, kMostBytes) != 0;
  const std::unique_ptr<GByte, decltype(&VSIFree)> owner(bytes, VSIFree);
  VSIFCloseL(file);
  check_read(name);
  if (!is_read) throw InputError(fmt::format("{}: cannot read it", name));
  return std::string(reinterpret_cast<const char*>(bytes), size);
}

std::optional<std::string> text_table_in(const LayerName& name) {
  const std::string extension = extension_of(name.file);
  const bool is_table = extension == ".csv" || extension == ".tsv" || extension == ".psv";
  const text::Fields tables = is_table || extension == ".txt"
                                  ? text::Fields{name.file}
                                  : members_of(name.file, {".csv", ".tsv"});
  if (tables.empty()) return std::nullopt;
  const bool has_others = !vector_members_of(name.file).empty();
  if (tables.size() == 1 && name.layer.empty() && !has_others) return tables[0];
  text::Fields layers;
  for (const std::string& table : tables) {
    const std::filesystem::path path = table;
    layers.push_back(path.stem());
    if (layers.back() == name.layer || path.filename() == name.layer) return table;
  }
  if (has_others) return std::nullopt;
  refuse_layers(name, layers);
}

text::Csv read_text_table(const std::string& table, const std::string& file,
                          const text::IsHeader& is_header) {
  if (!table.starts_with("/vsizip/") && !table.starts_with("/vsitar/") &&
      !table.starts_with("/vsigzip/"))
    return text::read_csv(table, is_header);
  const std::optional<std::string> bytes = read_bytes(table);
  if (!bytes) throw InputError(fmt::format("{}: cannot open; it is missing or damaged", file));
  text::TextInput input(file, *bytes);
  return text::read_csv(input, is_header);
}

text::Csv read_sheet(OGRLayer& sheet, const std::string& name, const text::IsHeader& is_header,
                     bool only_header) {
  text::Csv table;
  if (text::Fields headings = headings_of(sheet, name); is_header(headings))
    table.header = std::move(headings);
  std::size_t titles = 0;
  for (const OGRFeatureUniquePtr& row : sheet) {
    if (table.header.empty() ? titles > text::kMostTitleLines : only_header) break;
    std::string where = fmt::format("{}, row {}", name, row->GetFID());
    text::Fields fields = fields_of(*row, where);
    for (std::string& field : fields)
      field = table.header.empty() ? text::as_seen(field) : std::string(text::trim_unseen(field));
    if (std::ranges::all_of(fields, &std::string::empty)) continue;
    if (!table.header.empty()) {
      table.rows.push_back({std::move(where), std::move(fields)});
    } else if (++titles; is_header(fields)) {
      table.header = std::move(fields);
    }
  }
  check_read(name);
  text::drop_empty_columns(table);
  return table;
}

text::Csv read_table(const std::string& name, const text::IsHeader& is_header) {
  const LayerName parts = split_layer(name);
  if (const auto table = text_table_in(parts))
    return read_text_table(*table, parts.file, is_header);
  if (extension_of(parts.file).empty()) return text::read_csv(name, is_header);
  const LayerFile file(parts);
  const std::vector<OGRLayer*> sheets = file.layers(
      [&](OGRLayer& sheet) { return !read_sheet(sheet, name, is_header, true).header.empty(); });
  if (sheets.size() > 1) refuse_layers(parts, layer_names(sheets));
  if (!sheets.empty()) return read_sheet(*sheets[0], name, is_header);
  const bool is_text = file.layers([](OGRLayer&) { return true; }).empty();
  return is_text ? text::read_csv(name, is_header) : text::Csv();
}

}  // namespace mulbul::gis
