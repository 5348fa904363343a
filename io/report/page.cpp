#include "io/report/page.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/gis/frame.hpp"
#include "io/gis/pack.hpp"
#include "io/text/characters.hpp"

namespace mulbul::report {

const char* page_source();  // made by embed.cmake

namespace {

std::span<const Column> first_few(const Table& fields) {
  constexpr std::size_t kMostFields = 4;
  return std::span(fields.columns).first(std::min(fields.columns.size(), kMostFields));
}

/// A note quotes names, which may be of any length. It keeps its start, and the remedy at its end.
std::vector<std::string> cut_short(std::vector<std::string> notes) {
  constexpr std::size_t kMostBytes = 2000;
  constexpr std::size_t kEndBytes = 300;
  for (std::string& note : notes) {
    if (note.size() <= kMostBytes) continue;
    const auto whole_from = [&](std::size_t at) {
      while (at < note.size() && (static_cast<unsigned char>(note[at]) & 0xC0U) == 0x80U) ++at;
      return at;
    };
    const std::size_t from = whole_from(kMostBytes - kEndBytes);
    note.replace(from, whole_from(note.size() - kEndBytes) - from, "…");
  }
  return notes;
}

/// As base64, nothing from a user's file can be read as markup.
std::string data_element(std::string_view name, std::string_view bytes) {
  return fmt::format("<script type=\"application/octet-stream\" id=\"data-{}\">{}</script>\n", name,
                     gis::pack(bytes));
}

/// In radians, clockwise from the top of the page, at the middle of the map. It is true north if
/// the map is on Earth, and else the way that y grows.
Json north_of(const Subject& subject) {
  const Frame& frame = subject.frame;
  if (!frame.transform) return {};
  const Conversion to_degrees = gis::facts_of(frame.crs).to_degrees;
  const auto northing = [&](double right, double down) {
    const Point point = frame.to_map({static_cast<double>(frame.columns) / 2 + right,
                                      static_cast<double>(frame.rows) / 2 + down});
    return (to_degrees ? to_degrees(point) : point).y;
  };
  const double right = (northing(0.5, 0) - northing(-0.5, 0)) / subject.sizes.width(frame.rows / 2);
  const double up = (northing(0, -0.5) - northing(0, 0.5)) / subject.sizes.height(frame.rows / 2);
  if (!(std::hypot(right, up) > 0)) return {};  // as at a pole
  return std::atan2(right, subject.shape().south_up ? -up : up);
}

/// Adds each run of a footprint, joined to those below that span the same columns.
void add_boxes(const Place& footprint, Layers& layers) {
  const std::vector<Run>& runs = footprint.runs;
  std::size_t boxes = 0;
  for (std::size_t first = 0, end = 0; first < runs.size(); first = end, ++boxes) {
    const Run& top = runs[first];
    while (end < runs.size() && runs[end].begin == top.begin && runs[end].end == top.end &&
           runs[end].row == top.row + (end - first))
      ++end;
    layers["box_left"].add(static_cast<double>(top.begin));
    layers["box_top"].add(static_cast<double>(top.row));
    layers["box_width"].add(static_cast<double>(top.end - top.begin));
    layers["box_height"].add(static_cast<double>(end - first));
  }
  layers["house_boxes"].add(static_cast<double>(boxes));
}

std::string label_for(const Place& footprint, std::size_t row, const Column* label) {
  return shown(label == nullptr ? footprint.name
                                : std::get<std::vector<std::string>>(label->values)[row]);
}

}  // namespace

Picture sample(const Frame& frame, std::size_t step) {
  const auto middle = [&](std::size_t first, std::size_t count) {
    return std::min(first + step / 2, count - 1);
  };
  Picture picture{step, {}};
  for (std::size_t row = 0; row < frame.rows; row += step) {
    for (std::size_t column = 0; column < frame.columns; column += step)
      picture.cells.push_back({middle(row, frame.rows), middle(column, frame.columns)});
  }
  return picture;
}

std::size_t least_step(const Frame& frame) {
  constexpr double kMostPixels = 1.5e6;
  constexpr double kMostSide = 8192;  // of a canvas, in any browser
  const auto rows = static_cast<double>(frame.rows);
  const auto columns = static_cast<double>(frame.columns);
  return static_cast<std::size_t>(std::ceil(
      std::max(std::sqrt(rows * columns / kMostPixels), std::max(rows, columns) / kMostSide)));
}

void Layer::add(double value) {
  constexpr double kNone = -(1 << 29);  // so that any difference fits
  const auto whole = static_cast<std::int32_t>(
      std::isfinite(value) ? std::lrint(std::clamp(value, kNone + 1, -kNone)) : std::lrint(kNone));
  const std::int32_t change = whole - std::exchange(last_, whole);
  auto folded = static_cast<std::uint32_t>(change) << 1U ^ static_cast<std::uint32_t>(change >> 31);
  for (; folded >= 128; folded >>= 7U) bytes_ += static_cast<char>(folded | 128U);
  bytes_ += static_cast<char>(folded);
  ++size_;
}

std::string make_page(const Subject& subject, Json facts,
                      const std::function<bool(Picture&)>& paint) {
  constexpr std::size_t kMostBytes = 10'000'000;
  constexpr std::string_view kSlot = "<!-- data -->\n";
  const Frame& frame = subject.frame;
  facts["subject"] = subject.name;
  facts["command"] = subject.command_line;
  facts["assumptions"] = cut_short(subject.assumptions);
  facts["warnings"] = cut_short(subject.warnings);
  facts["grid"] = {{"rows", frame.rows},
                   {"columns", frame.columns},
                   {"cell_width", subject.sizes.width(frame.rows / 2)},
                   {"cell_height", subject.sizes.height(frame.rows / 2)},
                   {"south_up", subject.shape().south_up},
                   {"north", north_of(subject)},
                   {"crs", frame.transform ? shown(gis::crs_name(frame.crs)) : "no georeference"},
                   {"transform", frame.transform ? Json(*frame.transform) : Json()}};
  const std::string basemap = subject.basemap.colours.empty()
                                  ? ""
                                  : data_element("basemap", subject.basemap.colours) +
                                        data_element("cover", subject.basemap.cover);
  for (std::size_t step = least_step(frame);; step = coarser(step)) {
    Picture picture = sample(frame, step);
    if (!paint(picture)) continue;
    facts["grid"]["step"] = step;
    std::string data = basemap;
    for (const auto& [name, layer] : picture.layers) {
      facts["layers"][name] = layer.size();
      data += data_element(name, layer.bytes());
    }
    data += data_element("facts", text_of(facts));
    std::string page = page_source();
    page.replace(page.find(kSlot), kSlot.size(), data);
    if (page.size() <= kMostBytes || picture.cells.size() == 1) return page;
  }
}

std::string text_of(const Json& facts) {
  return facts.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string hex_of(draw::Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

Json list_grades(std::span<const draw::Grade> scale) {
  Json grades = Json::array();
  for (const auto& [from, colour, width] : scale)
    grades.push_back({{"from", from}, {"colour", hex_of(colour)}, {"width", width}});
  return grades;
}

void paint_relief(const Subject& subject, const draw::Field& height, Picture& picture) {
  const draw::Relief relief(subject.shape(), height, (picture.step + 1) / 2);
  picture.fill("shade",
               [&](Cell cell) { return 4 * std::round(63 * std::max(0.0, relief.light(cell))); });
  picture.fill("height", [&](Cell cell) { return 100 * height(cell); });
}

Json list_marks(std::size_t count, const std::function<Json(std::size_t)>& mark) {
  constexpr std::size_t kMostMarks = 20'000;
  const std::size_t stride = stride_for(count, kMostMarks);
  Json marks = Json::array();
  for (std::size_t i = 0; i < count; i += stride) marks.push_back(mark(i));
  return {{"every", stride}, {"marks", std::move(marks)}};
}

std::string shown(const std::string& text) {
  constexpr std::size_t kMostBytes = 100;
  if (text.size() <= kMostBytes) return text;
  const std::string start = text.substr(0, kMostBytes);
  return start.substr(0, start.size() - text::find_not_utf8(start).size()) + "…";
}

Marks fitted(std::size_t count, std::size_t most_bytes,
             const std::function<Marks(std::size_t)>& mark) {
  for (;; count = count * 2 / 3) {
    Marks marks = mark(count);
    std::size_t bytes = gis::pack(text_of(marks.facts)).size();
    for (const auto& [name, layer] : marks.layers) bytes += gis::pack(layer.bytes()).size();
    if (bytes <= most_bytes || count == 0) return marks;
  }
}

Marks building_marks(Json facts, const Table& own, const Column* label) {
  facts.update({{"label", label == nullptr ? Json() : Json(shown(label->name))},
                {"labels", Json::array()},
                {"columns", own_columns(own)},
                {"rows", Json::array()}});
  return {std::move(facts), {}};
}

void add_building(const Place& footprint, std::size_t row, const Table& own, const Column* label,
                  Marks& marks) {
  constexpr std::size_t kMostRows = 2000;
  marks.facts["labels"].push_back(label_for(footprint, row, label));
  if (Json& rows = marks.facts["rows"]; rows.size() < kMostRows)
    rows.push_back({{"fields", own_fields(own, row)}, {"cell", to_json(footprint.cell())}});
  add_boxes(footprint, marks.layers);
  marks.layers["house_number"].add(static_cast<double>(row + 1));
}

Json own_fields(const Table& fields, std::size_t row) {
  Json cells = Json::array();
  for (const Column& column : first_few(fields))
    cells.push_back(shown(std::get<std::vector<std::string>>(column.values)[row]));
  return cells;
}

Json own_columns(const Table& fields) {
  Json names = Json::array();
  for (const Column& column : first_few(fields)) names.push_back(shown(column.name));
  return names;
}

double shortened(double value) {
  return std::abs(value) < 1e5 ? text::to_number(fmt::format("{:.6g}", value)).value_or(value)
                               : std::round(value);
}

std::vector<double> slider_stops(double step, double last, std::span<const double> extra) {
  std::vector<double> stops(extra.begin(), extra.end());
  for (int count = 0; count < 2 || (count - 1) * step < last; ++count) {
    const double stop = count * step;
    if (std::ranges::none_of(extra,
                             [&](double given) { return std::abs(given - stop) < 1e-6 * step; }))
      stops.push_back(stop);
  }
  std::ranges::sort(stops);
  return stops;
}

}  // namespace mulbul::report
