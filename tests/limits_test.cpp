#include "src/grid/limits.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

#include "mulbul/evacuation.hpp"
#include "mulbul/flood.hpp"

namespace mulbul {
namespace {

/// On a system that has only these files.
double quota_with(const std::string& groups, const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  std::string name = testing::TempDir() + "mulbul-XXXXXX";
  const fs::path root = ::mkdtemp(name.data());
  const auto write = [](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", groups);
  for (const auto& [path, text] : files) write(root / "sys/fs/cgroup" / path, text);
  const double quota = detail::cpu_quota(root);
  fs::remove_all(root);
  return quota;
}

TEST(CpuQuota, IsTheLeastOfTheGroupsAroundTheProcess) {
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "150000 100000"}}), 1.5);
  EXPECT_EQ(quota_with("0::/jobs/a:b/step", {{"jobs/a:b/step/cpu.max", "max 100000"},
                                             {"jobs/a:b/cpu.max", "100000 50000"},
                                             {"jobs/cpu.max", "800000 100000"},
                                             {"jobs/other/cpu.max", "1000 100000"}}),
            2);
}

TEST(CpuQuota, IsReadFromVersionOne) {
  const std::map<std::string, std::string> files{{"cpu/cpu.cfs_quota_us", "300000"},
                                                 {"cpu/cpu.cfs_period_us", "100000"},
                                                 {"cpu/other/cpu.cfs_quota_us", "1000"},
                                                 {"cpu/other/cpu.cfs_period_us", "100000"}};
  // Docker names the host's group, and mounts it as the outermost.
  EXPECT_EQ(quota_with("5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n0::/", files), 3);
  EXPECT_EQ(quota_with("4:cpuacct,cpu:/other", files), 0.01);
}

TEST(CpuQuota, IsInfiniteWithoutOne) {
  EXPECT_EQ(quota_with("", {}), INFINITY);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "max 100000"}}), INFINITY);
  EXPECT_EQ(
      quota_with("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}),
      INFINITY);
}

TEST(MakeRoom, IsToldOfPitsAndMayRefuse) {
  Grid<float> heights(21, 21, 1);
  for (std::size_t pit = 0; pit < 100; ++pit) heights[Cell{pit / 10 * 2 + 1, pit % 10 * 2 + 1}] = 0;
  FloodOptions options;
  Demand told;
  options.drainage.execution.make_room = [&](const Demand& demand) {
    told = demand;
    throw Cancelled();
  };
  EXPECT_THROW(Flood(heights.view(), options), Cancelled);
  EXPECT_EQ(told.count, 100U);
  EXPECT_EQ(told.things, "pits");
}

/// Of 1000 people who are 10 cells from one exit and 390 from the other.
double bytes_asked_for(std::string_view things, GridView<const double> hazard) {
  const Grid<float> corridor(1, 401, 1);
  double asked = 0;
  const auto add = [&](const Demand& demand) {
    asked += demand.things == things ? demand.bytes : 0;
  };
  const Evacuation study =
      evacuate(Site(corridor.view(), {}), {.exits = {{place_at({0, 0}), place_at({0, 400})}},
                                           .hazard = hazard,
                                           .people = Places(1000, place_at({0, 10})),
                                           .execution = {.make_room = add}});
  return asked;
}

TEST(MakeRoom, IsToldOfRoutesAndOfDetours) {
  EXPECT_NEAR(bytes_asked_for("routes", {}), 1000.0 * 11 * sizeof(Cell), 20'000);
  Grid<double> hazard(1, 401, INFINITY);
  hazard[Cell{0, 5}] = 0;
  EXPECT_NEAR(bytes_asked_for("routes", hazard), 1000.0 * 391 * sizeof(Cell), 50'000);
  EXPECT_EQ(bytes_asked_for("steps of routes", {}), 0);
  EXPECT_GT(bytes_asked_for("steps of routes", hazard), 1000.0 * 391 * sizeof(std::size_t) / 2);
}

}  // namespace
}  // namespace mulbul
