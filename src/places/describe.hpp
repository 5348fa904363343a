// Checks of places, and findings about them.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "mulbul/places.hpp"

namespace mulbul::detail {

/// Throws `InputError` for a place with a cell that is not on a grid of that size.
void check_fit(const Places& places, std::size_t rows, std::size_t columns);

/// As a finding about `input` calls it.
std::string describe(const Place& place, std::string_view input);

Finding about(Finding::Kind kind, std::string_view input, std::vector<std::string> places,
              double size = 0);
void add_if_any(Findings& findings, Finding::Kind kind, std::string_view input,
                std::vector<std::string> places, double size = 0);
/// Adds it with the count of its places, unless it has none.
void add_counted(Findings& findings, Finding finding);

/// Refuses a file, or another source, of which no place can be used.
class SourceCheck {
 public:
  void use(std::optional<std::size_t> source);
  /// `fault` is called only for a source's first.
  void leave_out(std::optional<std::size_t> source, const std::function<Finding()>& fault);
  /// Throws `Refusal`, with the fault of the first such source.
  void finish() const;

 private:
  std::map<std::size_t, Finding> first_faults_;
  std::set<std::size_t> usable_;
};

}  // namespace mulbul::detail
