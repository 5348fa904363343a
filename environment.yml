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
  - isa-l
  - libgdal-core
  - libgdal-netcdf
  - libhwy
  - libtiff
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
