add_library(mulbul_check STATIC
  cases.cpp check.cpp judge.cpp process_tree.cpp runner.cpp shrinker.cpp)
target_include_directories(mulbul_check PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(mulbul_check PUBLIC mulbul PRIVATE fmt::fmt)
