#include "src/inundation/bands.hpp"

#include <algorithm>

namespace mulbul::detail {

Bands::Bands(const TimeStep& step, const Reach& reach, unsigned threads)
    : step_(step),
      reach_(reach),
      threads_(threads),
      blank_{Plane(4, step.domain.layout.stride(), 0), {}},
      tallies_(step.domain.layout.lines()),
      rates_(tallies_.size()) {
  for (std::size_t line = 0; line < tallies_.size(); ++line)
    tallies_[line].by_edge.resize(step.domain.lines[line].edges.size());
  cut();
  for (std::size_t line = 1; line <= step.domain.layout.rows; ++line) measure(line);
}

void Bands::cut() {
  // Several to a thread even out their luck, and each must be worth handing out.
  constexpr std::size_t kEach = 4;
  constexpr std::size_t kLeastCells = 2048;
  constexpr std::size_t kLeastLines = 4;
  const Layout& layout = step_.domain.layout;
  const std::size_t last = layout.rows + 2;
  cells_ = 0;
  for (std::size_t line = 1; line < last; ++line) cells_ += reach_.cells(line);
  const std::size_t each =
      std::clamp<std::size_t>(cells_ / (threads_ * kLeastCells * kEach), 1, kEach);
  const std::size_t wanted = threads_ == 1 ? 1 : std::min(threads_ * each, cells_ / kLeastCells);
  seams_ = {0};
  for (std::size_t line = 1, done = 0; line + kLeastLines <= last && seams_.size() < wanted;
       ++line) {
    done += reach_.cells(line);
    if (done * wanted >= cells_ * seams_.size() && line >= seams_.back() + kLeastLines)
      seams_.push_back(line);
  }
  seams_.push_back(last);
  while (rooms_.size() < count()) {
    Room& room = rooms_.emplace_back();
    for (Buffer& buffer : room.ring) buffer.values = Plane(4, layout.stride(), 0);
    for (Buffer& buffer : room.seam) buffer.values = Plane(4, layout.stride(), 0);
    room.spare = Plane::uniform(layout.stride(), 0);
  }
}

Bands::Buffer& Bands::buffer_of(std::size_t band, std::size_t line) {
  if (line == 0 || line < seams_[band] || line > step_.domain.layout.rows + 1) return blank_;
  if (line >= seams_[band + 1]) return rooms_[band + 1].seam[line - seams_[band + 1]];
  if (line >= seams_[band] + 2) return rooms_[band].ring[line % 3];
  return rooms_[band].seam[line - seams_[band]];
}

LinePass Bands::line_of(std::size_t band, std::size_t line) {
  const auto view = [&](std::size_t index) {
    Plane& values = buffer_of(band, index).values;
    return LineBuffer{values.line(0), values.line(1), values.line(2), values.line(3)};
  };
  return {step_,      line,           reach_.spans(line), view(line - 1),
          view(line), view(line + 1), tallies_[line]};
}

void Bands::find_fluxes(std::size_t band, std::size_t line) {
  Buffer& buffer = buffer_of(band, line);
  if (&buffer == &blank_) return;
  const std::span<const Span> spans = reach_.spans(line);
  if (!std::ranges::equal(buffer.spans, spans)) {
    for (const auto [begin, end] : buffer.spans) {
      for (std::size_t part = 0; part < 4; ++part)
        std::fill(buffer.values.line(part) + begin, buffer.values.line(part) + end, 0);
    }
    buffer.spans.assign(spans.begin(), spans.end());
  }
  if (!spans.empty()) passes_.find_fluxes(line_of(band, line));
}

void Bands::measure(std::size_t line) {
  if (reach_.cells(line) > 0)
    rates_[line] = passes_.fastest(step_.domain, step_.water, line, reach_.spans(line));
}

void Bands::begin(std::size_t band) {
  const std::size_t seam = seams_[band];
  find_fluxes(band, seam);
  find_fluxes(band, seam + 1);
  if (reach_.cells(seam) > 0) passes_.move_water(line_of(band, seam), rooms_[band].spare.line(0));
}

void Bands::sweep(std::size_t band) {
  const std::size_t first = seams_[band] + 1;
  const std::size_t last = seams_[band + 1];
  for (std::size_t line = first; line <= last; ++line) {
    if (line + 1 < last) find_fluxes(band, line + 1);
    if (reach_.cells(line) > 0) {
      const LinePass here = line_of(band, line);
      if (line < last) passes_.move_water(here, rooms_[band].spare.line(0));
      passes_.accelerate(here);
    }
    if (line > first) measure(line - 1);
  }
}

Bands::Fastest Bands::fastest() {
  // A band's last line has its lower faces in the next.
  for (const std::size_t seam : seams_) measure(seam);
  const auto most = std::ranges::max_element(rates_);
  return {*most, static_cast<std::size_t>(most - rates_.begin())};
}

Volumes Bands::tally() const {
  Volumes sum;
  for (const auto& [inflow, outflow, soaked, by_edge] : tallies_) {
    sum.inflow += inflow;
    sum.outflow += std::accumulate(by_edge.begin(), by_edge.end(), outflow);
    sum.soaked += soaked;
    sum.by_edge.insert(sum.by_edge.end(), by_edge.begin(), by_edge.end());
  }
  return sum;
}

}  // namespace mulbul::detail
