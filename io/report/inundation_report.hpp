#pragma once

#include "io/report/page.hpp"
#include "mulbul/inundation.hpp"

namespace mulbul::report {

/// Films a run as it goes, in memory that does not grow with the run's length.
class InundationReport {
 public:
  /// The run must be at its start, and outlive this. Throws `InputError` if the memory for the film
  /// and its page is not free.
  InundationReport(const Inundation& run, const Frame& frame, const Places& gauges);

  /// Call it at each of the run's moments.
  void watch();
  /// `own` has the user's fields for each building, and `label` is the one to call it by, if any.
  [[nodiscard]] std::string page(const Subject& subject, double deeper_than, const Table& own,
                                 const Column* label) const;

 private:
  struct Gauge {
    std::string name;
    Cell cell;
    std::vector<double> depths{};  ///< At each of `times_`.
  };

  void read_gauges();
  void take_frame();
  [[nodiscard]] bool paint(const Subject& subject, GridView<const float> arrival,
                           Picture& picture) const;

  const Inundation& run_;
  Frame frame_;
  std::size_t moments_ = 0;
  std::size_t step_;  // of the film
  std::size_t film_columns_;
  std::size_t film_rows_;
  std::vector<Grid<std::uint8_t>> frames_;
  std::vector<double> stops_;  // the frames' times
  std::vector<double> times_;  // the curves'
  std::vector<Gauge> gauges_;
  std::size_t gauge_count_;
};

}  // namespace mulbul::report
