#include "src/travel/descent.hpp"

namespace mulbul::detail {

std::vector<Cell> descend(const Walker& walker, GridView<const double> field, Heading grew,
                          Cell start, const std::function<double(Cell)>& seed_value) {
  using Field = SettledField<const std::function<double(Cell)>&>;
  return Descent(walker, Field{walker, field, grew, seed_value}).from(start);
}

}  // namespace mulbul::detail
