# Built for the tests, as C++11 so that any judge takes them.
foreach(problem fire rain)
  add_executable(judge_${problem} judge/${problem}.cpp)
  set_target_properties(judge_${problem} PROPERTIES CXX_STANDARD 11)
endforeach()

add_executable(library_example library.cpp)
target_link_libraries(library_example PRIVATE mulbul::text)

add_test(NAME docs.cpp_shows_the_library_example WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh -c [[sed -n '/^```cpp$/,/^```$/p' docs/cpp.md | grep -v '^```' | diff - examples/library.cpp]])
