# The peers that the benchmarks race against.
channels: [conda-forge]
dependencies:
  - python=3.12
  - matplotlib-base
  - numpy
  - richdem
  - scikit-image
  - pip
  - pip: [dijkstra3d, rasterio, tcod, topotoolbox]
