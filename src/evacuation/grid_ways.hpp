#pragma once

#include <optional>

#include "src/crowd/forward_search.hpp"
#include "src/evacuation/exits.hpp"
#include "src/evacuation/gates.hpp"
#include "src/routes/scene.hpp"

namespace mulbul::detail {

/// A position is a cell's index.
class GridWays : public Ways {
 public:
  struct Options {
    const Escape* fields = nullptr;  ///< Of the scene as it is, if they are known.
    bool queues = false;
    bool keeps_routes = false;           ///< Whether the caller does, one for each row.
    std::optional<double> road_width{};  ///< No gate is wider, however coarse the cells.
    Execution execution{};
    bool only_turns = false;  ///< Whether it keeps just their ends and turns.
  };

  /// The scene, the exits and the fields must outlive this.
  GridWays(const Scene& scene, const PlacedExits& exits, Options options);

  [[nodiscard]] std::size_t positions() const override { return given_.ground.pace().size(); }
  [[nodiscard]] std::size_t exit_count() const override { return exits_.count(); }
  [[nodiscard]] std::span<const Gate> gates() override { return gate_map().list(); }
  void locate(std::span<const std::size_t> positions, Table& table) const override;

  void choose(double speed, const OpenExits& open) override;
  [[nodiscard]] double latest_departure(std::size_t position) override;
  void route(std::span<const Traveller> travellers,
             const std::function<void(std::size_t, const Journey&)>& take) override;
  void abridge(std::vector<std::size_t>& steps) const override;
  [[nodiscard]] std::span<const Leg> shortest_way(std::size_t position) override;
  [[nodiscard]] std::vector<std::size_t> exits_at(std::span<const std::size_t> ends) const override;
  [[nodiscard]] std::span<const std::size_t> reach(const Traveller& traveller) override;

 private:
  [[nodiscard]] bool has_given_fields() const;
  const Gates& gate_map();
  const Escape& fields();
  std::vector<Cell> descend_from(Cell start);
  [[nodiscard]] std::size_t count_kept(std::span<const Cell> route) const;
  std::span<const Leg> legs_of(std::span<const Cell> route);
  /// The cells that a diagonal or a longer step passes on its way.
  void add_passing(Cell from, Direction way, double wait_until);

  const Scene& given_;
  const PlacedExits& exits_;
  Options options_;
  std::optional<Gates> gates_;

  // As chosen.
  OpenExits open_;
  Scene scene_;
  std::unique_ptr<Walker> walker_;
  Escape own_fields_;

  std::vector<Leg> legs_;
  ForwardSearch search_;
};

}  // namespace mulbul::detail
