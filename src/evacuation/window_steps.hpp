#pragma once

#include "mulbul/escape.hpp"
#include "src/evacuation/seams.hpp"

namespace mulbul::detail {

/// Every step within one window, laid out for vectors.
class WindowSteps {
 public:
  /// Its numbers are by the slot at which the step ends.
  struct Way {
    int right;
    const double* seconds;
    const double* deadlines;  ///< Null if the step touches only its ends.
  };
  /// The ways that lead to one row.
  struct Fan {
    int down;
    std::vector<Way> ways;
  };

  WindowSteps(const Scene& scene, const Walker& walker);
  WindowSteps(const WindowSteps&) = delete;
  WindowSteps& operator=(const WindowSteps&) = delete;

  void load(const sweep::Extent& extent, Heading heading);
  /// Apart, because they matter only near the hazard.
  void load_deadlines(const sweep::Extent& extent);

  [[nodiscard]] const std::vector<Fan>& fans() const { return fans_; }
  [[nodiscard]] const double* rightward() const { return rightward_; }
  [[nodiscard]] const double* leftward() const { return leftward_; }

 private:
  struct Stride {
    sweep::Plane<double> seconds{};
    sweep::Plane<double> deadlines{};
    Direction way;
  };

  void add(Direction way, const double* seconds, const double* deadlines);

  sweep::Plane<double> pace_;
  sweep::Steps steps_;
  const Walker& walker_;
  GridView<const double> hazard_;
  std::vector<Stride> strides_;
  std::vector<Fan> fans_;
  const double* rightward_ = nullptr;
  const double* leftward_ = nullptr;
};

}  // namespace mulbul::detail
