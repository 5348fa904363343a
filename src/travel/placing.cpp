// How a site puts places on its open ground, and what it says of them.

#include "mulbul/site.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"
#include "src/travel/snapping.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

class Placer {
 public:
  Placer(const Site& site, std::string_view input, Site::Role role)
      : ground_(site.ground()),
        closes_(role == Site::Role::exit && !site.blocked().empty()),
        strands_(role == Site::Role::people && site.is_roads() && !site.blocked().empty()),
        has_houses_(role == Site::Role::people && !site.is_roads()),
        counts_heads_(role == Site::Role::people && input == "people"),
        snapper_(
            ground_,
            [this, &site](Cell cell) {
              return ground_.is_open(cell) || ((closes_ || strands_) && site.blocked()[cell]);
            },
            site.snap(), role),
        off_closures_(
            ground_, [this](Cell cell) { return ground_.is_open(cell); },
            std::min(site.snap(), detail::usual_snap(ground_.sizes, ground_.rows())), role),
        input_(input),
        moved_(detail::about(Kind::moved, input, {}, site.snap())),
        unplaced_(detail::about(Kind::unplaced, input, {}, site.snap())),
        closed_(detail::about(Kind::closed, input, {})),
        nowhere_(detail::about(Kind::no_geometry, input, {})) {}

  /// They come in order.
  void place(Place& place) {
    if (place.parts.empty()) {
      place.runs = open_runs(place, 0);
    } else {
      Place whole;
      detail::for_each_part(place, input_, [&](const Place& part) {
        const std::size_t index = whole.parts.size();
        detail::add_part(whole, {open_runs(part, index), part.anchor, part.is_line},
                         place.parts[index].share);
      });
      place.runs = std::move(whole.runs);
      place.parts = std::move(whole.parts);
    }
    place.fringe.clear();
    if (!place.runs.empty()) sources_.use(place.source);
    ++index_;
  }

  Placed finish(Places places, Findings& findings) {
    sources_.finish();
    std::vector<std::string> left_out;
    for (const Finding* const finding : {&unplaced_, &nowhere_, &closed_})
      left_out.insert(left_out.end(), finding->places.begin(), finding->places.end());
    for (Finding* const finding : {&closed_, &moved_, &nowhere_, &unplaced_})
      detail::add_counted(findings, std::move(*finding));
    return {std::move(places), std::move(left_out), std::move(houses_)};
  }

 private:
  std::vector<Run> open_runs(const Place& part, std::size_t index) {
    auto [runs, moved_to] = snapper_.snap(part);
    if (runs.empty()) {
      leave_out(part);
      return {};
    }
    if (has_houses_ && moved_to && !part.runs.empty() && !detail::is_one_cell(part))
      houses_[{index_, index}] = part.runs;
    if (strands_) {
      auto [open, aside] = off_closures_.snap({runs, part.anchor});
      if (!open.empty()) runs = std::move(open);
      if (aside) moved_to = aside;
    }
    if (closes_) runs = detail::runs_where(runs, [&](Cell cell) { return ground_.is_open(cell); });
    if (runs.empty()) {
      closed_.places.push_back(detail::describe(part, input_));
    } else if (moved_to) {
      moved_.places.push_back(detail::describe(part, input_));
      moved_.cells.push_back(*moved_to);
    }
    return std::move(runs);
  }

  void leave_out(const Place& part) {
    Finding& finding = detail::is_nowhere(part) ? nowhere_ : unplaced_;
    finding.places.push_back(detail::describe(part, input_));
    if (counts_heads_) finding.heads += part.heads;
    snapper_.raise_to_reach(part, unplaced_.needed);
    sources_.leave_out(part.source, [&] {
      return detail::about(part.runs.empty() ? Kind::none_on_the_map : Kind::on_a_wall, input_,
                           {finding.places.back()}, unplaced_.size);
    });
  }

  const Ground& ground_;
  bool closes_, strands_, has_houses_, counts_heads_;
  detail::Snapper snapper_, off_closures_;
  std::string_view input_;
  Finding moved_, unplaced_, closed_, nowhere_;
  detail::SourceCheck sources_;
  decltype(Placed::houses) houses_;
  std::size_t index_ = 0;  // of the place in hand
};

}  // namespace

Placed Site::place(Places places, std::string_view input, Findings& findings, Role role) const {
  detail::check_fit(places, ground_.rows(), ground_.columns());
  Placer placer(*this, input, role);
  for (Place& place : places) placer.place(place);
  return placer.finish(std::move(places), findings);
}

}  // namespace mulbul
