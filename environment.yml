# All that builds and tests mulbul, for those without root. See docs/install.md.
name: mulbul
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - cli11
  - fmt
  - giflib
  - libgdal-core
  - libgdal-netcdf
  - libhwy
  - nlohmann_json
  - tbb-devel
  - utfcpp
  # For the tests.
  - gdal
  - gtest
  - numpy
  - pillow
  - pytest
  - python
  - rapidcheck
  - selenium
  - time
