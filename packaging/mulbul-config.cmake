# The libraries are static, so whoever links them links these too.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(TBB)

include("${CMAKE_CURRENT_LIST_DIR}/mulbul-targets.cmake")
