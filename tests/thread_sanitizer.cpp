// ThreadSanitizer cannot see oneTBB's locks, and would report races that are not there. So under it
// oneTBB gets no threads, and the tests' own, from `on_threads`, are the ones that are checked.
#ifdef __SANITIZE_THREAD__
#include <tbb/global_control.h>

namespace {
const tbb::global_control kOneThread(tbb::global_control::max_allowed_parallelism, 1);
}
#endif
