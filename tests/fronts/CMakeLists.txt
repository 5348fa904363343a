find_package(nlohmann_json REQUIRED)

# The C++ side of python/tests/test_fronts.py.
add_executable(worked_examples worked_examples.cpp)
set_target_properties(worked_examples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(worked_examples PRIVATE -O0)
target_link_libraries(worked_examples PRIVATE mulbul::text nlohmann_json::nlohmann_json)

# With a front's include folders, a public header is found and a private one is not.
function(sees_only_the_public_headers target)
  add_test(NAME fronts.${target}_cannot_include_src WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    COMMAND sh -ec [[
      test -f "$1/src/grid/sets.hpp"
      shift
      echo '#include "mulbul/grid.hpp"' | "$0" -std=c++20 -M -x c++ "$@" - >/dev/null
      ! echo '#include "src/grid/sets.hpp"' | "$0" -std=c++20 -M -x c++ "$@" -]]
      ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}
      "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
    COMMAND_EXPAND_LISTS)
endfunction()
if(MULBUL_PROGRAM)
  sees_only_the_public_headers(mulbul_program)
endif()
if(TARGET mulbul_maps_program)
  sees_only_the_public_headers(mulbul_maps_program)
endif()
if(MULBUL_PACKAGE)
  sees_only_the_public_headers(_core)
endif()
