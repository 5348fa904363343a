find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(unit_tests
  blocks_test.cpp
  crowd_test.cpp
  drainage_test.cpp
  escape_test.cpp
  fill_test.cpp
  fire_behaviour_test.cpp
  fire_front_test.cpp
  fire_test.cpp
  flood_test.cpp
  grid_test.cpp
  inundation_cases_test.cpp
  inundation_test.cpp
  limits_test.cpp
  network_test.cpp
  places_test.cpp
  plan_text_test.cpp
  rain_test.cpp
  scenarios_test.cpp
  spread_test.cpp
  strides_test.cpp
  study_test.cpp
  terrain_test.cpp
  thread_sanitizer.cpp
  town_test.cpp)
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(unit_tests PRIVATE -O1)
target_link_libraries(unit_tests PRIVATE mulbul::text hwy::hwy TBB::tbb GTest::gtest_main rapidcheck)

# For the `sanitize` preset, whose own flags would make the kernels some 50 times slower. UBSan's
# checks of pointers take a third of the compile time, and ASan sees most of what they would.
# HWY_DISABLED_TARGETS is the library's to define.
if(MULBUL_LIGHT_KERNELS)
  foreach(target mulbul unit_tests)
    target_compile_options(${target} PRIVATE -O1 --param=asan-instrumentation-with-call-threshold=7000
      -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr)
    target_compile_definitions(${target} PRIVATE "HWY_BROKEN_TARGETS=(HWY_SSSE3|HWY_SSE4)")
  endforeach()
endif()

include(GoogleTest)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

add_subdirectory(released)
add_subdirectory(fronts)

add_executable(faulty_solution cli/solutions/faulty.cpp)
target_compile_options(faulty_solution PRIVATE -O1 -fno-sanitize=all)
target_link_options(faulty_solution PRIVATE -fno-sanitize=all)

# The system's Python is the one that sees the distribution's pytest.
find_program(MULBUL_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${command_tests})
  cmake_path(GET file STEM name)
  add_test(NAME cli.${name} COMMAND ${MULBUL_PYTHON} -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT "MULBUL_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
# With no times from an earlier run, ctest would start these late and leave the other cores idle.
set_tests_properties(cli.test_check cli.test_report PROPERTIES COST 100)
