#include "src/travel/route_room.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

constexpr std::size_t kSamples = 128;

double bytes_of(double cells) {
  constexpr double kBookkeeping = 16;  // the allocator's
  return cells * sizeof(Cell) + kBookkeeping;
}

}  // namespace

RouteRoom::RouteRoom(const Execution& execution, std::size_t routes,
                     const std::function<std::size_t(std::span<const std::size_t>)>& count_cells)
    : execution_(execution), count_(routes) {
  if (!execution.make_room || count_ < 4 * kSamples) return;
  const auto count = static_cast<double>(count_);
  std::array<std::size_t, kSamples> sample{};
  for (std::size_t i = 0; i < kSamples; ++i) {
    // Even steps could all fall in one column of a raster of people.
    const double share = std::fmod(static_cast<double>(i) * std::numbers::phi, 1);
    sample[i] = static_cast<std::size_t>(share * count);
  }
  ask(bytes_of(static_cast<double>(count_cells(sample)) / kSamples) * count);
}

void RouteRoom::keep(std::size_t cells) {
  taken_ += bytes_of(static_cast<double>(cells));
  ++kept_;
  if (taken_ > granted_)
    ask(taken_ / static_cast<double>(kept_) * static_cast<double>(count_ - kept_));
}

void RouteRoom::ask(double bytes) {
  make_room(execution_, {count_, "routes", bytes});
  granted_ = taken_ + bytes;
}

}  // namespace mulbul::detail
