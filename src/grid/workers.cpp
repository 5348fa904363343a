#include "src/grid/workers.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "src/grid/limits.hpp"

namespace mulbul {

unsigned worker_count(const Execution& execution) {
  if (execution.threads == 1) return 1;
  if (execution.launch && execution.threads > 0) return execution.threads;
  // A thread maps a stack and a heap of its own, and oneTBB aborts if it cannot start one.
  constexpr double kAddressesEach = 256 * 0x1p20;
  static const double quota = std::ceil(detail::cpu_quota());
  // oneTBB gives no more than the cores, and would warn.
  const auto most =
      static_cast<unsigned>(std::min({static_cast<double>(tbb::info::default_concurrency()), quota,
                                      std::max(detail::address_limit() / kAddressesEach, 1.0)}));
  return execution.threads == 0 ? most : std::min(execution.threads, most);
}

}  // namespace mulbul

namespace mulbul::detail {
namespace {

void launch_on_tbb(unsigned count, const std::function<void(unsigned)>& work) {
  // One that is dropped lingers until a worker visits it, and each that lingers slows the next.
  thread_local std::map<unsigned, tbb::task_arena> arenas;
  arenas.try_emplace(count, static_cast<int>(count)).first->second.execute([&] {
    tbb::task_group group;
    for (unsigned worker = 1; worker < count; ++worker)
      group.run([&work, worker] { work(worker); });
    work(0);
    group.wait();
  });
}

}  // namespace

void run_workers(const Execution& execution, std::size_t most,
                 const std::function<void(unsigned)>& work) {
  if (execution.threads == 1 || most <= 1) return work(0);
  const auto count = static_cast<unsigned>(std::min<std::size_t>(worker_count(execution), most));

  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](unsigned worker) {
    try {
      work(worker);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  if (execution.launch) {
    execution.launch(count, guarded);
  } else {
    launch_on_tbb(count, guarded);
  }
  if (failure) std::rethrow_exception(failure);
}

void for_each_task(const Execution& execution, std::size_t count,
                   const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  run_workers(execution, count, [&](unsigned) {
    for (std::size_t task = 0; (task = next++) < count;) work(task);
  });
}

void for_each_row(const Execution& execution, std::size_t rows, std::size_t columns,
                  const std::function<void(std::size_t)>& work) {
  // Bands as large as a huge page keep two threads from clearing the same one.
  constexpr std::size_t kBandCells = std::size_t{1} << 19U;
  constexpr std::size_t kLeastBands = 4;
  const std::size_t band = std::max<std::size_t>(
      1, std::min(kBandCells / std::max<std::size_t>(columns, 1), rows / kLeastBands));
  for_each_task(execution, (rows + band - 1) / band, [&](std::size_t task) {
    for (std::size_t row = task * band; row < std::min((task + 1) * band, rows); ++row) work(row);
  });
}

void for_each_range(const Execution& execution, std::uint32_t count,
                    const std::function<void(std::uint32_t, std::uint32_t)>& work) {
  constexpr std::size_t kEach = 4096;
  for_each_task(execution, (count + kEach - 1) / kEach, [&](std::size_t task) {
    work(static_cast<std::uint32_t>(task * kEach),
         static_cast<std::uint32_t>(std::min<std::size_t>((task + 1) * kEach, count)));
  });
}

void in_rounds(const Execution& execution, std::size_t count,
               const std::function<void(std::size_t)>& work,
               const std::function<std::size_t()>& next) {
  if (count == 0) return;
  // Tasks are numbered on from round to round. No worker leads, since any may start late.
  std::atomic<std::size_t> taken = 0;
  std::atomic<std::size_t> done = 0;
  std::atomic<std::size_t> end = count;
  std::atomic<bool> is_over = false;
  std::size_t first = 0;
  const auto take_tasks = [&] {
    while (true) {
      const std::size_t task = taken++;
      std::size_t own_end = 0;
      for (unsigned spins = 0; task >= (own_end = end); ++spins) {
        if (is_over) return;
        if (spins > 2000) std::this_thread::yield();
      }
      work(task - first);
      if (++done < own_end) continue;
      const std::size_t more = next();
      if (more == 0) return;
      first = own_end;
      end = own_end + more;
    }
  };
  run_workers(execution, count, [&](unsigned) {
    const auto stop = [](std::atomic<bool>* flag) { *flag = true; };
    const std::unique_ptr<std::atomic<bool>, decltype(stop)> on_any_exit(&is_over, stop);
    take_tasks();
  });
}

void report(const Execution& execution, double share) {
  if (execution.progress && !execution.progress(share)) throw Cancelled();
}

void make_room(const Execution& execution, const Demand& demand) {
  if (execution.make_room) execution.make_room(demand);
}

}  // namespace mulbul::detail
