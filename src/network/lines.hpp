// A network's lines, and places along them in metres.
#pragma once

#include <span>
#include <vector>

#include "mulbul/cell_sizes.hpp"
#include "src/network/box_tree.hpp"

namespace mulbul::detail {

/// In metres. Places that are nearer are one.
inline constexpr double kTouching = 1e-3;

struct Spot {
  Index line = kNone;
  double along = 0;

  friend auto operator<=>(const Spot&, const Spot&) = default;
};

struct Stretch {
  Index line = kNone;
  double from = 0;
  double to = 0;
};

struct Line {
  Index road = kNone;  ///< None for the gap at a junction, and for the walk to or from a road.
  double speed = NAN;  ///< NaN if it is walked.
  bool forward = true;
  bool backward = true;
};

class Lines {
 public:
  /// The frame is north-up, and with its sizes gives the map's scale.
  Lines(Frame frame, CellSizes sizes) : frame_(std::move(frame)), sizes_(std::move(sizes)) {}

  /// Returns its number. It must have two points, and none that repeats the one before.
  Index add(std::span<const Point> points, Line line);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const CellSizes& sizes() const { return sizes_; }
  /// The metres in a unit of x and of y.
  [[nodiscard]] Point scale_at(Point point) const;

  [[nodiscard]] Index size() const { return static_cast<Index>(lines_.size()); }
  [[nodiscard]] const Line& operator[](Index line) const { return lines_[line]; }
  [[nodiscard]] std::span<const Point> points(Index line) const {
    return std::span(points_).subspan(starts_[line], starts_[line + 1] - starts_[line]);
  }
  /// Of each point.
  [[nodiscard]] std::span<const double> alongs(Index line) const {
    return std::span(alongs_).subspan(starts_[line], starts_[line + 1] - starts_[line]);
  }
  [[nodiscard]] double length(Index line) const { return alongs(line).back(); }

  [[nodiscard]] Point point_at(Spot spot) const;
  /// Calls `visit(point, along)` for each vertex that is strictly inside, and then for its end. It
  /// may run backward.
  void trace(Stretch stretch, const std::function<void(Point, double)>& visit) const;

 private:
  Frame frame_;
  CellSizes sizes_;
  std::vector<Line> lines_;
  std::vector<std::size_t> starts_{0};
  std::vector<Point> points_;
  std::vector<double> alongs_;
};

struct Nearby {
  Spot spot;
  double metres = 0;
};

/// Finds the lines that there are when it is made, from `first` on. They must outlive it.
class LineIndex {
 public:
  explicit LineIndex(const Lines& lines, Index first = 0);

  /// The nearest point of each segment within `reach`, which `visit` may lower.
  void for_each_near(Point point, const double& reach,
                     const std::function<void(Nearby)>& visit) const;
  /// What an area covers, with its outline; or what lies within a centimetre of a line, but for
  /// `spare` metres at each of its ends. They are in order, and apart.
  [[nodiscard]] std::vector<Stretch> under(const Shape& shape, double spare = 0) const;

 private:
  struct Segment {
    Index line, first;
  };

  void add_inside(const Shape& area, std::vector<Stretch>& stretches) const;

  const Lines& lines_;
  std::vector<Segment> segments_;
  BoxTree tree_;
};

}  // namespace mulbul::detail
