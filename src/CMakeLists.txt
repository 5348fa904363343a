add_library(mulbul STATIC
  fire/block_search.cpp
  fire/fire.cpp
  fire/passage_search.cpp
  fire/ways.cpp
  water/rain.cpp)
add_library(mulbul::mulbul ALIAS mulbul)
target_compile_features(mulbul PUBLIC cxx_std_20)
target_include_directories(mulbul PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mulbul PRIVATE fmt::fmt hwy::hwy TBB::tbb)
