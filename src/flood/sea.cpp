#include "src/flood/sea.hpp"

#include "src/flood/culverts.hpp"
#include "src/terrain/fill_rule.hpp"

namespace mulbul::detail {

template <class T>
Grid<T> find_sea_onset(GridView<const T> heights, const Surface<T>& surface,
                       const FloodOptions& options) {
  const FillOptions& drainage = options.drainage;
  const std::size_t rows = heights.rows();
  const std::size_t columns = heights.columns();
  const BitGrid nodata = find_nodata(heights, drainage);
  BitGrid walls = surface.nodata;
  BitGrid sea = regions_with(walls, options.sea, drainage.neighbours);
  remove(walls, sea);
  add(sea, options.sea);

  // A culvert that ends under a building lets the sea in there, though it takes no rain.
  Surface<T> bare{{rows, columns}, {}, surface.outlets};
  Grid<T>& ground = bare.heights;
  std::ranges::copy(heights, ground.begin());
  for_each_cell(nodata, [&](Cell cell) {
    ground[cell] = surface.nodata[cell] ? NAN : std::numeric_limits<T>::lowest();
  });
  lay_culverts(options, {}, bare);
  std::vector<Link> passages;
  for (const Culverts* culverts : {&surface.culverts, &std::as_const(bare.culverts)}) {
    passages.insert(passages.end(), culverts->links.begin(), culverts->links.end());
    passages.insert(passages.end(), culverts->outfalls.begin(), culverts->outfalls.end());
  }
  for_each_cell(nodata, [&](Cell cell) { ground[cell] = std::numeric_limits<T>::lowest(); });

  using Rule = FillRule<T, T>;
  Grid<T> onset(rows, columns, Rule::kTop);
  if (onset.size() == 0) return onset;
  sweep::Engine engine(Rule(ground, onset.mutable_view(), &walls), rows, columns);
  engine.seed(
      sea, [&](Cell cell) { return Rule::widen(ground[cell]); }, drainage.execution);
  // Each round passes one more culvert, and settles only the ground that that lowers.
  for (bool is_lowered = true; std::exchange(is_lowered, false);) {
    engine.run(drainage.neighbours, drainage.execution);
    for (const auto [first, second] : passages) {
      for (const auto [from, to] : {Link{first, second}, Link{second, first}}) {
        const T before = onset[to];
        engine.seed(heights.cell_at(to), std::max(onset[from], Rule::widen(ground[to])));
        is_lowered = is_lowered || onset[to] < before;
      }
    }
  }
  return onset;
}

template Grid<float> find_sea_onset(GridView<const float>, const Surface<float>&,
                                    const FloodOptions&);
template Grid<double> find_sea_onset(GridView<const double>, const Surface<double>&,
                                     const FloodOptions&);

}  // namespace mulbul::detail
