#include "src/crowd/muster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "mulbul/wording.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

void check_own(const std::vector<double>& own, std::size_t places, std::string_view what,
               bool may_be_zero) {
  if (!own.empty() && own.size() != places)
    throw InputError(fmt::format("each of the {} places of people needs one {}", places, what));
  for (std::size_t row = 0; row < own.size(); ++row) {
    if (own[row] < 0 || std::isinf(own[row]) || (own[row] == 0 && !may_be_zero)) {
      throw InputError(fmt::format("place {} of the people has a {} of {}, but it must be {}",
                                   row + 1, what, own[row], may_be_zero ? "0 or more" : "above 0"));
    }
  }
}

void check_departures(const Series& departures) {
  const auto& [times, shares] = departures;
  if (times.size() != shares.size()) throw InputError("each time of leaving needs one share");
  if (times.empty()) return;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i]) || (i == 0 ? times[0] < 0 : times[i] <= times[i - 1]))
      throw InputError("the times of leaving must rise, from 0 or more");
    if (!(shares[i] >= (i == 0 ? 0 : shares[i - 1])))
      throw Refusal({.kind = Finding::Kind::shares_fall, .input = "delays", .size = times[i]});
  }
  if (std::abs(shares.back() - 1) > 1e-6)
    throw Refusal({.kind = Finding::Kind::shares_short, .input = "delays", .size = shares.back()});
}

/// Steps by it visit each of `count` things once, in an order that is unlike their own.
std::size_t shuffling_stride(std::size_t count) {
  auto stride = static_cast<std::size_t>(static_cast<double>(count) * (std::numbers::sqrt2 - 1));
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

}  // namespace

void check_heads(double heads, const std::function<std::string()>& where) {
  if (heads >= 0 && std::isfinite(heads)) return;
  throw InputError(
      fmt::format("{}: its head count is {}", where(), heads < 0 ? "negative" : "not a number"));
}

double golden_share(std::size_t number) {
  return std::fmod(0.5 + static_cast<double>(number) * (std::numbers::phi - 1), 1.0);
}

Muster::Muster(const CrowdOptions& options, Common common, std::size_t places, double heads,
               const Execution& execution)
    : options_(options), common_(common) {
  constexpr double kTravellerBytes = 240;
  if (!(common.delay >= 0) || std::isinf(common.delay))
    throw InputError("the delay must be 0 or more");
  check_own(options.speeds, places, "speed", false);
  check_own(options.delays, places, "delay", true);
  check_departures(options.departures);
  if (!options.queues && !options.scatter && options.departures.times.empty()) {
    travellers_.reserve(places);
    return;
  }
  const double count = heads / common.seats + static_cast<double>(places);
  if (count > kMostTravellers) {
    throw InputError(fmt::format(
        "queues, departure curves and scattering take people or cars one by one, and {} at most, "
        "but the head counts come to {}",
        readable(kMostTravellers), readable(heads)));
  }
  make_room(execution, {static_cast<std::size_t>(count), "people", count * kTravellerBytes});
}

Traveller Muster::traveller(std::size_t row, double heads, Start start) const {
  const auto own = [&](const std::vector<double>& values, double otherwise) {
    return values.empty() || std::isnan(values[row]) ? otherwise : values[row];
  };
  return {start, row, heads, own(options_.speeds, common_.speed),
          own(options_.delays, common_.delay)};
}

double Muster::time_to_leave(double quantile) const {
  const auto& [times, shares] = options_.departures;
  if (times.empty()) return 0;
  const auto next =
      static_cast<std::size_t>(std::ranges::lower_bound(shares, quantile) - shares.begin());
  if (next == 0) return times[0];
  if (next == times.size()) return times.back();
  return std::lerp(times[next - 1], times[next],
                   (quantile - shares[next - 1]) / (shares[next] - shares[next - 1]));
}

void Muster::add(std::size_t row, double heads, Start start) {
  if (start.position == kNowhere || (!options_.queues && options_.departures.times.empty()))
    return travellers_.push_back(traveller(row, heads, start));
  scatter(row, heads, [&](std::size_t, std::size_t) { return start; });
}

void Muster::scatter(std::size_t row, double heads,
                     const std::function<Start(std::size_t, std::size_t)>& start_of) {
  // A part's share of the heads may be whole but for rounding.
  const double whole = std::max(1.0, std::ceil(heads / common_.seats - 1e-9));
  const auto count = static_cast<std::size_t>(whole);
  const std::size_t stride = shuffling_stride(count);
  const double stagger = golden_share(parts_++);
  for (std::size_t i = 0; i < count; ++i) {
    const double aboard = i + 1 < count ? common_.seats : heads - (whole - 1) * common_.seats;
    Traveller& added = travellers_.emplace_back(traveller(row, aboard, start_of(i, count)));
    added.delay += time_to_leave((static_cast<double>(i * stride % count) + stagger) / whole);
  }
}

}  // namespace mulbul::detail
