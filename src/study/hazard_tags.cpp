#include "mulbul/hazard_tags.hpp"

#include "mulbul/wording.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

constexpr const char* kCutShort = "still_spreading_after";
constexpr const char* kBareGround = "spares_unburnable_ground";
constexpr const char* kLeftOut = "leaves_out";
constexpr const char* kSudden = "sudden_release";

}  // namespace

Tags hazard_tags(const Findings& findings, double until) {
  Tags tags;
  for (const Finding& finding : findings) {
    const Kind kind = finding.kind;
    if (kind == Kind::still_burning || kind == Kind::still_rising || kind == Kind::ends_early)
      tags[kCutShort] = readable_time(until);
    if (kind == Kind::fire_at_bare_ground) tags[kBareGround] = "yes";
    if (kind == Kind::no_spotting) tags[kLeftOut] = "embers";
    if (kind == Kind::unsafe_but_shallow) tags[kLeftOut] = "water that is shallow but fast";
    if (kind == Kind::sudden_release) tags[kSudden] = "yes";
  }
  return tags;
}

Tags pond_tags() { return {{kLeftOut, "water that runs on its way to a pond"}}; }

Findings check_hazard_tags(const Tags& tags) {
  Findings findings;
  if (const auto end = tags.find(kCutShort); end != tags.end())
    findings.push_back({Kind::hazard_cut_short, "hazard", 1, {end->second}});
  if (tags.contains(kBareGround)) findings.push_back({Kind::hazard_spares_roads, "hazard"});
  if (const auto what = tags.find(kLeftOut); what != tags.end())
    findings.push_back({Kind::hazard_leaves_out, "hazard", 1, {what->second}});
  if (tags.contains(kSudden)) findings.push_back({Kind::hazard_runs_late, "hazard"});
  return findings;
}

}  // namespace mulbul
