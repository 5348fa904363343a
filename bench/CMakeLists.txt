add_executable(fire_queue fire_queue.cpp)

# The plain sum and the other baselines get every instruction that this processor has.
add_library(bench_kernels MODULE kernels.cpp network_kernels.cpp)
target_include_directories(bench_kernels PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(bench_kernels PRIVATE -march=native)
target_link_libraries(bench_kernels PRIVATE mulbul)
# Otherwise the peers' Python would lend it conda's Highway, in place of the one it was built for.
target_link_options(bench_kernels PRIVATE "LINKER:--enable-new-dtags,-rpath,$<TARGET_FILE_DIR:hwy::hwy>")
