cmake_minimum_required(VERSION 3.22)
project(mulbul VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Where the water or the fire goes, and who gets out")

option(MULBUL_PROGRAM "Build the command as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(MULBUL_PACKAGE "Build the Python package, for Python_EXECUTABLE" OFF)
option(MULBUL_TESTS "Build the tests" OFF)
option(MULBUL_BENCH "Build the benchmarks" OFF)
option(MULBUL_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# A fused multiply-add rounds once, so results would depend on the processor.
add_compile_options(-ffp-contract=off -fno-semantic-interposition
                    -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${MULBUL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 sees overlaps in std::string that are not there
endif()

find_package(fmt QUIET)
find_package(hwy QUIET)
find_package(TBB QUIET)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
if(NOT (fmt_FOUND AND hwy_FOUND AND TBB_FOUND AND UTFCPP_INCLUDE_DIR))
  message(FATAL_ERROR "Building mulbul needs fmt, Highway, oneTBB and utfcpp, with their headers, "
                      "and not all were found. On Debian or Ubuntu:\n"
                      "  apt-get install libfmt-dev libhwy-dev libtbb-dev libutfcpp-dev")
endif()

# Lets a target include from those folders of the tree and no other, so that a front which reaches
# into src/ does not compile.
function(mulbul_may_include target scope)
  foreach(folder ${ARGN})
    string(MAKE_C_IDENTIFIER ${folder} name)
    set(root ${PROJECT_BINARY_DIR}/includes/only_${name})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
    target_include_directories(${target} ${scope} ${root})
  endforeach()
endfunction()

add_subdirectory(src)

if(MULBUL_PROGRAM)
  find_package(GIF 5.1 REQUIRED)
  find_package(GDAL 3.6)
  if(NOT GDAL_FOUND)
    message(WARNING "GDAL 3.6 or later was not found, so only fire, rain and check are built.")
  endif()
endif()
add_subdirectory(io)
if(MULBUL_PROGRAM)
  add_subdirectory(check)
  add_subdirectory(cli)
endif()

if(MULBUL_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(MULBUL_PACKAGE)
  add_subdirectory(python)
endif()
if(MULBUL_BENCH)
  add_subdirectory(bench)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  add_subdirectory(packaging)
endif()
