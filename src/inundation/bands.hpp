// A step as one pass over the grid, in place, shared among threads.
#pragma once

#include "src/inundation/passes.hpp"
#include "src/inundation/reach.hpp"

namespace mulbul::detail {

/// A band goes down its lines with the last three in buffers. It needs old values from the lines at
/// its ends, which its neighbours change, so a first round does the work at each seam.
class Bands {
 public:
  /// The step and the reach must outlive it.
  Bands(const TimeStep& step, const Reach& reach, unsigned threads);

  /// Cuts bands with even shares of the reach. How they are cut changes no bit.
  void cut();
  [[nodiscard]] std::size_t count() const { return seams_.size() - 1; }
  [[nodiscard]] std::size_t cells() const { return cells_; }

  /// A step calls the first for each band, and then the second.
  void begin(std::size_t band);
  void sweep(std::size_t band);

  struct Fastest {
    float rate = 0;  ///< As `WaterPasses::fastest` has it.
    std::size_t line = 1;
  };
  /// Between steps. Of equals, it is the first line.
  [[nodiscard]] Fastest fastest();
  /// Since the start.
  [[nodiscard]] Volumes tally() const;

 private:
  /// Outside its spans it is 0.
  struct Buffer {
    Plane values;
    std::vector<Span> spans;
  };
  struct alignas(64) Room {
    std::array<Buffer, 3> ring;
    std::array<Buffer, 2> seam;  // the line above the band, and its first
    Plane spare;
  };

  Buffer& buffer_of(std::size_t band, std::size_t line);
  LinePass line_of(std::size_t band, std::size_t line);
  void find_fluxes(std::size_t band, std::size_t line);
  void measure(std::size_t line);

  const TimeStep& step_;
  const Reach& reach_;
  unsigned threads_;
  WaterPasses passes_ = water_passes();
  std::vector<std::size_t> seams_;  // a band is the lines after one of these, up to the next
  std::size_t cells_ = 0;
  std::vector<Room> rooms_;
  Buffer blank_;                  // for the walls above and below the map
  std::vector<Volumes> tallies_;  // by line, so that their sum does not depend on the bands
  std::vector<float> rates_;
};

}  // namespace mulbul::detail
