find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The package needs Python 3.11 or later, with its headers. "
                      "On Debian or Ubuntu:\n  apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS
  binding/blocks.cpp
  binding/earth.cpp
  binding/drainage.cpp
  binding/escape.cpp
  binding/fill.cpp
  binding/flood.cpp
  binding/inundation.cpp
  binding/module.cpp
  binding/network.cpp
  binding/places.cpp
  binding/puzzles.cpp
  binding/results.cpp
  binding/site.cpp
  binding/wildfire.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_compile_definitions(_core PRIVATE MULBUL_VERSION="${PROJECT_VERSION}")
mulbul_may_include(_core PRIVATE python io)
target_link_libraries(_core PRIVATE mulbul::text)
if(SKBUILD)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _core DESTINATION mulbul)
  return()
endif()

# With links to the sources beside the extension, this build folder serves as PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/mulbul)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS mulbul/*.py mulbul/*.pyi mulbul/py.typed)
foreach(file ${sources})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(MULBUL_TESTS)
  file(GLOB package_tests CONFIGURE_DEPENDS tests/test_*.py)
  foreach(file ${package_tests})
    cmake_path(GET file STEM name)
    add_test(NAME python.${name}
             COMMAND ${Python_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider ${file})
    set_tests_properties(python.${name} PROPERTIES TIMEOUT 600
      ENVIRONMENT "MULBUL_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}")
  endforeach()
endif()
