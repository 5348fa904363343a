find_package(CLI11 REQUIRED)

# What the commands share.
add_library(mulbul_cli STATIC console.cpp options.cpp program.cpp)
target_include_directories(mulbul_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(mulbul_cli PRIVATE MULBUL_VERSION="${PROJECT_VERSION}")
target_link_libraries(mulbul_cli PUBLIC mulbul::text CLI11::CLI11 fmt::fmt TBB::tbb)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(mulbul_cli PUBLIC -O1)

add_executable(mulbul_program main.cpp fire.cpp rain.cpp)
target_link_libraries(mulbul_program PRIVATE mulbul_cli)
set_target_properties(mulbul_program PROPERTIES
  OUTPUT_NAME mulbul RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
