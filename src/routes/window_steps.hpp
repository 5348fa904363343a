#pragma once

#include <unordered_map>

#include "mulbul/escape.hpp"
#include "src/routes/seams.hpp"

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
  /// From now on, keeps up to that much of the outward steps, if slopes or strides make them slow
  /// to work out.
  void remember(std::size_t bytes);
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

  struct Kept {
    std::size_t origin;  // the index of its window's first cell
    std::vector<double> seconds;
  };

  void add(Direction way, const double* seconds, const double* deadlines);
  void work_out(const sweep::Extent& extent, Heading heading);

  sweep::Plane<double> pace_;
  sweep::Steps steps_;
  const Walker& walker_;
  GridView<const double> hazard_;
  std::vector<Stride> strides_;
  std::vector<Fan> fans_;
  const double* rightward_ = nullptr;
  const double* leftward_ = nullptr;
  std::vector<double*> planes_;  // of seconds, that are in use
  std::vector<Kept> kept_;
  std::unordered_map<std::size_t, std::size_t> places_;  // in `kept_`, by origin
  bool is_slow_ = false;
  std::size_t room_ = 0;
  std::size_t worked_out_ = 0;
};

}  // namespace mulbul::detail
