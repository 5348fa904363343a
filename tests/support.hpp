#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <random>

namespace mulbul::test {

/// Runs `body` once for each SIMD target that this processor has.
template <class Body>
void on_every_target(const Body& body) {
  struct Reset {
    ~Reset() { hwy::SetSupportedTargetsForTest(0); }
  } const reset;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    SCOPED_TRACE(hwy::TargetName(target));
    body();
  }
}

/// Makes a whole input from the one seed that a property is given, and reports if it fails.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  template <class T>
  T between(T low, T high) {
    return std::uniform_int_distribution<T>(low, high)(engine_);
  }
  double real(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(engine_);
  }
  bool chance(double probability) { return real(0, 1) < probability; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between<std::size_t>(0, choices.size() - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// RapidCheck's own integers start small, and would repeat.
inline Dice draw_dice() {
  return Dice(
      *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())));
}

}  // namespace mulbul::test
