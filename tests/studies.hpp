#pragma once

#include "mulbul/crowd.hpp"
#include "mulbul/findings.hpp"
#include "mulbul/table.hpp"
#include "tests/support.hpp"

namespace mulbul::test {

using Kind = Finding::Kind;

inline std::vector<Kind> kinds_of(const Findings& findings) {
  std::vector<Kind> kinds(findings.size());
  std::ranges::transform(findings, kinds.begin(), &Finding::kind);
  return kinds;
}

inline bool has(const Findings& findings, Kind kind) {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

inline double heads_out_of(const Outcomes& study) {
  return study.heads_by_outcome[0] + study.heads_by_outcome[1];
}

template <class T>
std::vector<T> column_of(const Table& table, std::string_view name) {
  const std::span<const T> values = table.values<T>(name);
  return {values.begin(), values.end()};
}

}  // namespace mulbul::test
