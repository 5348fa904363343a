#include "io/text/road_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "mulbul/error.hpp"

namespace mulbul::text {
namespace {

constexpr double kKilometreAnHour = 1 / 3.6;

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// A row's fields, with those that GDAL packs in `other_tags` as "key"=>"value","key"=>"value".
/// Keys are squeezed, so "lanes:forward" and "Lanes_Forward" are one.
class RoadTags {
 public:
  RoadTags(const Fields& keys, std::span<const std::string> row) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] == "othertags")
        unpack(row[i]);
      else if (!is_missing(row[i]))
        tags_.emplace(keys[i], trim_unseen(row[i]));
    }
  }

  /// The first of them that it has; or empty.
  [[nodiscard]] std::string text(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
      if (const auto found = tags_.find(key); found != tags_.end()) return found->second;
    }
    return {};
  }
  [[nodiscard]] std::string word(std::initializer_list<std::string_view> keys) const {
    return lower_case(text(keys));
  }
  /// Any value but a no, such as "viaduct".
  [[nodiscard]] bool is(std::string_view key) const {
    const std::string value = word({key});
    return !value.empty() && value != "f" && truth_of(value).value_or(number_in(value) != 0);
  }

 private:
  void unpack(std::string_view packed) {
    Fields quoted;
    bool is_inside = false;
    for (std::size_t i = 0; i < packed.size(); ++i) {
      if (packed[i] == '"') {
        if (!std::exchange(is_inside, !is_inside)) quoted.emplace_back();
      } else if (is_inside) {
        quoted.back() += packed[i] == '\\' && i + 1 < packed.size() ? packed[++i] : packed[i];
      }
    }
    for (std::size_t i = 1; i < quoted.size(); i += 2)
      tags_.emplace(squeezed(quoted[i - 1]), quoted[i]);
  }

  std::map<std::string, std::string, std::less<>> tags_;
};

Fields keys_of(const Fields& headings) {
  Fields keys(headings.size());
  std::ranges::transform(headings, keys.begin(), squeezed);
  return keys;
}

/// Of "50;30", or of "['25 mph', '35 mph']" as OSMnx writes a merged way.
Fields items_of(std::string field) {
  if (field.starts_with('[')) std::ranges::replace(field, ',', ';');
  std::ranges::replace(field, '|', ';');
  std::erase_if(field, [&](char c) { return field.starts_with('[') && (c == '\'' || c == '"'); });
  std::erase_if(field, [](char c) { return c == '[' || c == ']'; });
  Fields items;
  for (const std::string_view item : split(field, ';')) items.emplace_back(trim(item));
  return items;
}

/// The least of its amounts, which are in `unit` unless they have their own. NaN if it has none.
double least_in(const std::string& field, Dimension dimension, double unit) {
  double least = NAN;
  for (const std::string& item : items_of(field)) {
    const auto [number, own] = number_and_unit(item);
    const double size = own.empty() ? unit : unit_size(own, dimension).value_or(NAN);
    least = std::fmin(least, number_in(number) * size);
  }
  return least;
}

double if_positive(double number) { return number > 0 && std::isfinite(number) ? number : NAN; }

class RoadReader {
 public:
  RoadReader(const RoadFields& fields, const RoadFieldOptions& options, std::size_t rows)
      : fields_(fields), options_(options), keys_(keys_of(fields.headings)) {
    const auto has = [&](std::string_view key) { return std::ranges::count(keys_, key) > 0; };
    is_raw_map_ = has("othertags") && has("highway") && has("waterway");
    has_letters_ = has("fclass");
    const auto oneway =
        static_cast<std::size_t>(std::ranges::find(keys_, "oneway") - keys_.begin());
    for (std::size_t row = 0; oneway < keys_.size() && row < rows; ++row) {
      const std::string value = lower_case(trim_unseen(fields.row(row)[oneway]));
      has_letters_ = has_letters_ || value == "b";
      has_from_to_ = has_from_to_ || value == "ft" || value == "tf";
    }
    if (!options.speed_field.empty()) {
      find_speed_field();
    } else if (options.by == By::car) {
      note_unread_speeds();
    }
  }

  void read(std::size_t row, Road& road) {
    const RoadTags tags(keys_, fields_.row(row));
    const std::string name = tags.text({"name", "ref"});
    const std::string id = tags.text({"osmid", "id"});
    road.name = name.empty() || id.empty() ? name + id : fmt::format("{} ({})", name, id);
    const Fields classes = items_of(tags.word({"highway", "fclass"}));
    if (!is_open(tags, classes)) return leave_out(road, classes[0]);

    const bool is_tunnel = tags.is("tunnel");
    road.is_bridge = tags.is("bridge");
    const double layer = number_in(tags.text({"layer"}));
    road.level = std::abs(layer) < 100 && layer != 0 ? static_cast<int>(layer)
                                                     : int{road.is_bridge} - int{is_tunnel};
    road.has_frontage = !road.is_bridge && !is_tunnel && !classes[0].starts_with("motorway");
    if (options_.by == By::foot) {
      road.width = width_of(tags);
      return;
    }
    road.speed = speed_of(row, tags, classes);
    road.lanes = lanes_of(tags, ways_of(row, tags, classes[0]));
    if (road.speed == 0) leave_out(road, "a speed of 0");
    if (road.lanes[0] + road.lanes[1] == 0) leave_out(road, "no sure direction");
  }

  void finish() const {
    if (!left_out_.empty()) {
      Fields kinds;
      for (const auto& [kind, count] : left_out_)
        kinds.push_back(fmt::format("{} {}", count, kind));
      options_.note(fmt::format("ways that are closed {} are left out: {}",
                                options_.by == By::car ? "to cars" : "to walkers", listed(kinds)));
    }
    if (unknown_speeds_ > 0) {
      options_.note(fmt::format("{} has no speed for {}, so their maxspeed or their class gives it",
                                options_.speed_option, counted(unknown_speeds_, "road")));
    }
    for (const auto& [what, fields] : unread_) {
      options_.note(
          fmt::format("a {} such as {} is no number with a known unit, so those roads are as if "
                      "they had none",
                      what, listed({fields.begin(), fields.end()})));
    }
  }

 private:
  void note_unread_speeds() const {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (!mentions(keys_[i], {"speed"}) ||
          is_any_of(keys_[i], {"maxspeed", "maxspeedforward", "maxspeedbackward"}))
        continue;
      options_.note(fmt::format("the roads' field {} is read only if {} names it",
                                describe_text(fields_.headings[i]), options_.speed_option));
    }
  }

  void find_speed_field() {
    std::string_view name = options_.speed_field;
    const auto column_of = [&] {
      return find_column(fields_.headings, {lower_case(as_seen(name))});
    };
    if (const std::size_t colon = name.rfind(':');
        !column_of() && colon != std::string_view::npos) {
      speed_unit_ = parse_unit(name.substr(colon + 1), Dimension::speed, options_.speed_option);
      name = name.substr(0, colon);
    }
    speed_column_ = column_of();
    if (!speed_column_) {
      throw InputError(fmt::format("{}: the roads have no field {}; theirs are: {}",
                                   options_.speed_option, describe_text(name),
                                   fields_.headings.empty() ? "none" : listed(fields_.headings)));
    }
    if (!speed_unit_) speed_unit_ = unit_in(name, Dimension::speed);
    if (!speed_unit_ && squeezed(name) == "maxspeed") speed_unit_ = kKilometreAnHour;
  }

  void leave_out(Road& road, const std::string& kind) {
    if (!road.geometry.empty()) ++left_out_[kind.empty() ? "of no class" : describe_text(kind)];
    road = {.name = std::move(road.name)};
  }

  [[nodiscard]] bool is_open(const RoadTags& tags, const Fields& classes) const {
    const By by = options_.by;
    if (is_raw_map_ && classes[0].empty()) return false;
    const std::string own =
        by == By::car ? tags.word({"motorcar", "motorvehicle", "vehicle"}) : tags.word({"foot"});
    // Those who live on a private road leave by it.
    for (const std::string& access : items_of(own.empty() ? tags.word({"access"}) : own)) {
      if (is_any_of(access,
                    {"no", "agricultural", "forestry", "emergency", "military", "psv", "bus"}))
        return false;
    }
    const bool is_allowed = is_any_of(own, {"yes", "designated", "permissive", "destination"});
    if (by == By::car && !is_allowed && tags.word({"service"}) == "emergency_access") return false;
    return std::ranges::all_of(classes, [&](const std::string& kind) {
      return is_open_to(by, kind) ||
             (is_allowed && (is_open_to(By::foot, kind) || is_open_to(By::car, kind)));
    });
  }

  /// As `least_in`, and keeps for a note a field that holds no amount.
  double amount_in(const std::string& field, const char* what, Dimension dimension, double unit) {
    const double amount = least_in(field, dimension, unit);
    if (!(amount >= 0) && !is_missing(field)) unread_[what].insert(describe_text(field));
    return amount;
  }

  double width_of(const RoadTags& tags) {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (const auto unit = unit_after(fields_.headings[i], "width", Dimension::length); unit > 0)
        return if_positive(amount_in(tags.text({keys_[i]}), "width", Dimension::length, *unit));
    }
    return if_positive(amount_in(tags.text({"width"}), "width", Dimension::length, 1));
  }

  double speed_of(std::size_t row, const RoadTags& tags, const Fields& classes) {
    const auto read = [&](const std::string& field, double unit) {
      if (lower_case(field) == "walk") return 5 * kKilometreAnHour;
      return amount_in(field, "speed", Dimension::speed, unit);
    };
    if (speed_column_) {
      const std::string& field = fields_.row(row)[*speed_column_];
      const double plain = number_in(field);
      if (plain < 0 || (plain > 0 && !speed_unit_)) {
        throw InputError(
            plain < 0
                ? fmt::format("{}: its speed is negative", fields_.where(row))
                : fmt::format("{0}: its speed of {1} has no unit, which is never guessed; name "
                              "the field with one, as {2}:km/h or {2}:mph",
                              fields_.where(row), field, fields_.headings[*speed_column_]));
      }
      if (const double speed = read(field, speed_unit_.value_or(kKilometreAnHour)); speed >= 0)
        return speed;
      ++unknown_speeds_;
    }
    double speed = NAN;
    for (const char* key : {"maxspeed", "maxspeedforward", "maxspeedbackward"})
      speed = std::fmin(speed, if_positive(read(tags.text({key}), kKilometreAnHour)));
    if (!std::isnan(speed)) return speed;
    for (const std::string& kind : classes) speed = std::fmin(speed, usual_speed(kind));
    return speed;
  }

  /// Whether one may go with the line, and against it.
  [[nodiscard]] std::array<bool, 2> ways_of(std::size_t row, const RoadTags& tags,
                                            std::string_view kind) const {
    const std::string way = tags.word({"oneway"});
    if (way.empty()) {
      return {true, !is_any_of(tags.word({"junction"}), {"roundabout", "circular"}) &&
                        kind != "motorway"};
    }
    if (way == "reversible" || (way == "n" && has_from_to_)) return {false, false};
    if (way == "ft" || (way == "f" && has_letters_) || number_in(way) == 1) return {true, false};
    if (is_any_of(way, {"tf", "reverse"}) || (way == "t" && has_letters_) || number_in(way) == -1)
      return {false, true};
    if (is_any_of(way, {"b", "both", "alternating"}) || number_in(way) == 0) return {true, true};
    // T and F alone may be true and false, or to and from.
    if (const auto is_one_way = truth_of(way); is_one_way && way != "t" && way != "f")
      return {true, !*is_one_way};
    throw InputError(fmt::format(
        "{}: its oneway is {}, whose meaning is not sure; use yes, no, or -1 for against the line",
        fields_.where(row), describe_text(tags.text({"oneway"}))));
  }

  std::array<double, 2> lanes_of(const RoadTags& tags, std::array<bool, 2> ways) {
    const auto count = [&](std::string_view key) {
      return if_positive(amount_in(tags.text({key}), "count of lanes", Dimension::length, 1));
    };
    const std::array own{count("lanesforward"), count("lanesbackward")};
    std::array<double, 2> lanes{};
    for (std::size_t way = 0; way < 2; ++way) {
      if (!ways.at(way)) continue;
      // An odd lane is mostly one for turning.
      double share = ways.at(1 - way) ? std::floor(count("lanes") / 2) : count("lanes");
      if (ways.at(1 - way)) share = std::fmin(share, count("lanes") - own.at(1 - way));
      lanes.at(way) = std::fmax(1, std::isnan(own.at(way)) ? share : own.at(way));
    }
    return lanes;
  }

  const RoadFields& fields_;
  const RoadFieldOptions& options_;
  Fields keys_;
  bool is_raw_map_;           // whose lines are rivers and fences too
  bool has_letters_;          // as Geofabrik's: F is forward only, T backward only, and B both
  bool has_from_to_ = false;  // as Esri's: FT, TF, and N for neither
  std::optional<std::size_t> speed_column_;
  std::optional<double> speed_unit_;
  std::map<std::string, std::size_t> left_out_;
  std::map<std::string, std::set<std::string>> unread_;
  std::size_t unknown_speeds_ = 0;
};

}  // namespace

void read_road_fields(const RoadFields& fields, const RoadFieldOptions& options,
                      std::span<Road> roads) {
  if (options.by == By::foot && !options.speed_field.empty())
    throw InputError(fmt::format("{} is for cars, and not for walkers", options.speed_option));
  RoadReader reader(fields, options, roads.size());
  for (std::size_t row = 0; row < roads.size(); ++row) reader.read(row, roads[row]);
  reader.finish();
  if (std::ranges::all_of(roads, [](const Road& road) { return road.geometry.empty(); })) {
    throw InputError(fmt::format("the roads have no way that is open to {}",
                                 options.by == By::car ? "cars" : "walkers"));
  }
}

bool needs_network(const Fields& headings, std::span<const std::string> row) {
  const RoadTags tags(keys_of(headings), row);
  return tags.is("bridge") || tags.is("tunnel") || tags.is("layer") ||
         (tags.is("oneway") && tags.word({"oneway"}) != "b");
}

}  // namespace mulbul::text
