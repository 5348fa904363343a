#include "src/network/box_tree.hpp"

#include <algorithm>

namespace mulbul::detail {
namespace {

Bounds joined(const Bounds& one, const Bounds& other) {
  return {{std::min(one.least.x, other.least.x), std::min(one.least.y, other.least.y)},
          {std::max(one.most.x, other.most.x), std::max(one.most.y, other.most.y)}};
}

/// A share from 0 to 1, as the even bits of a word.
std::uint64_t spread_bits(double share) {
  std::uint64_t bits = clamped(share * 0x1p32, UINT32_MAX);
  bits = (bits | bits << 16U) & 0x0000ffff0000ffff;
  bits = (bits | bits << 8U) & 0x00ff00ff00ff00ff;
  bits = (bits | bits << 4U) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits << 2U) & 0x3333333333333333;
  return (bits | bits << 1U) & 0x5555555555555555;
}

struct Branch {
  std::size_t level, number;
  double square;  // of its distance
};

}  // namespace

Bounds box_of(Point one, Point other) { return joined({one, one}, {other, other}); }

BoxTree::BoxTree(const std::vector<Bounds>& boxes) {
  Bounds all;
  for (const Bounds& box : boxes) all = joined(all, box);
  const double side = std::max(all.most.x - all.least.x, all.most.y - all.least.y);
  std::vector<std::pair<std::uint64_t, Index>> order;
  order.reserve(boxes.size());
  for (const Bounds& box : boxes) {
    const Point middle = box.middle();
    order.emplace_back(spread_bits((middle.x - all.least.x) / side) |
                           spread_bits((middle.y - all.least.y) / side) << 1U,
                       order.size());
  }
  std::ranges::sort(order);
  levels_.emplace_back().reserve(boxes.size());
  numbers_.reserve(boxes.size());
  for (const auto& [key, number] : order) {
    levels_[0].push_back(boxes[number]);
    numbers_.push_back(number);
  }
  while (levels_.back().size() > kFan) {
    const std::vector<Bounds>& below = levels_.back();
    std::vector<Bounds> above((below.size() + kFan - 1) / kFan);
    for (std::size_t i = 0; i < below.size(); ++i)
      above[i / kFan] = joined(above[i / kFan], below[i]);
    levels_.push_back(std::move(above));
  }
}

void BoxTree::for_each_in(const Bounds& box, const std::function<void(Index)>& visit) const {
  for (std::vector<Branch> ahead{{levels_.size(), 0, 0}}; !ahead.empty();) {
    const auto [level, number, square] = ahead.back();
    ahead.pop_back();
    if (level == 0) {
      visit(numbers_[number]);
      continue;
    }
    const std::vector<Bounds>& below = levels_[level - 1];
    for (std::size_t i = number * kFan; i < std::min((number + 1) * kFan, below.size()); ++i) {
      if (below[i].least.x <= box.most.x && below[i].most.x >= box.least.x &&
          below[i].least.y <= box.most.y && below[i].most.y >= box.least.y)
        ahead.push_back({level - 1, i, 0});
    }
  }
}

void BoxTree::for_each_near(Point point, Point scale, const double& reach,
                            const std::function<void(Index)>& visit) const {
  const auto is_near = [&](double square) { return square <= reach * reach * (1 + 1e-9); };
  std::vector<Branch> ahead;
  ahead.reserve(4 * kFan);
  for (ahead.push_back({levels_.size(), 0, 0}); !ahead.empty();) {
    const auto [level, number, square] = ahead.back();
    ahead.pop_back();
    if (!is_near(square)) continue;
    if (level == 0) {
      visit(numbers_[number]);
      continue;
    }
    const std::vector<Bounds>& below = levels_[level - 1];
    const auto before = std::ssize(ahead);
    for (std::size_t i = number * kFan; i < std::min((number + 1) * kFan, below.size()); ++i) {
      const auto& [least, most] = below[i];
      const double x = scale.x * std::max({least.x - point.x, point.x - most.x, 0.0});
      const double y = scale.y * std::max({least.y - point.y, point.y - most.y, 0.0});
      if (is_near(x * x + y * y)) ahead.push_back({level - 1, i, x * x + y * y});
    }
    std::ranges::sort(ahead.begin() + before, ahead.end(), std::greater(), &Branch::square);
  }
}

}  // namespace mulbul::detail
