#include "Core/Base/ThreadTeam.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <numeric>
#include <utility>

namespace sluice {

ThreadTeam::~ThreadTeam() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  start_.notify_all();
  threads_.clear();
}

void ThreadTeam::Run(int64_t members, const std::function<void(int)>& work,
                     const std::function<void()>& while_waiting) {
  const int count = static_cast<int>(std::clamp<int64_t>(members, 1, size_));
  std::unique_lock lock(mutex_);
  while (std::ssize(threads_) < count - 1) {
    threads_.emplace_back(
        std::bind_front(&ThreadTeam::Serve, this, static_cast<int>(threads_.size()) + 1, round_));
  }
  work_ = &work;
  members_ = count;
  running_ = count - 1;
  ++round_;
  lock.unlock();
  if (count > 1) start_.notify_all();
  Guard([&] { work(0); });

  lock.lock();
  while (!finish_.wait_for(lock, std::chrono::microseconds(200), [&] { return running_ == 0; })) {
    lock.unlock();
    if (while_waiting) Guard(while_waiting);
    lock.lock();
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadTeam::ForEach(int64_t count, const std::function<void(int64_t)>& work,
                         const std::function<void()>& between) {
  std::atomic<int64_t> next = 0;
  const auto take_items = [&](int member) {
    try {
      for (int64_t item = next++; item < count; item = next++) {
        work(item);
        if (member == 0 && between) between();
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  Run(count, take_items, between);
}

void ThreadTeam::Serve(int member, uint64_t seen_round) {
  std::unique_lock lock(mutex_);
  for (;;) {
    start_.wait(lock, [&] { return closing_ || round_ != seen_round; });
    if (closing_) return;
    seen_round = round_;
    if (member >= members_) continue;
    lock.unlock();
    Guard([&] { (*work_)(member); });
    lock.lock();
    if (--running_ == 0) finish_.notify_one();
  }
}

void ThreadTeam::Guard(const std::function<void()>& action) {
  try {
    action();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

std::vector<int> AllowedCores() {
  std::vector<int> cores;
#ifdef __linux__
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof(set), &set) == 0) {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) cores.push_back(core);
    }
    return cores;
  }
#endif
  cores.resize(std::max(1U, std::thread::hardware_concurrency()));
  std::iota(cores.begin(), cores.end(), 0);
  return cores;
}

}  // namespace sluice
