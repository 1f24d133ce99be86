// Threads that run one function together, and the number of cores there are for them.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "Core/Base/Thread.h"

namespace sluice {

// Member 0 is the calling thread. The others start when first needed and sleep between calls.
// One thread uses a team at a time.
class ThreadTeam {
 public:
  explicit ThreadTeam(int size) : size_(size) {}
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  [[nodiscard]] int size() const { return size_; }

  // Calls work(member) on up to `members` threads and waits for all. Rethrows the first exception.
  // Member 0 calls `while_waiting` often once its own part is done.
  void Run(int64_t members, const std::function<void(int)>& work,
           const std::function<void()>& while_waiting = {});

  // Calls work(item) for each item in [0, count), and takes no new item after an exception.
  // Member 0 calls `between` after each of its items and while it waits.
  void ForEach(int64_t count, const std::function<void(int64_t)>& work,
               const std::function<void()>& between = {});

  // The same for items of a few nanoseconds each, which are taken by the thousand.
  template <class Work>
  void ForEachSmall(int64_t count, const Work& work) {
    constexpr int64_t kPart = 1 << 13;
    ForEach((count + kPart - 1) / kPart, [&](int64_t part) {
      for (int64_t at = part * kPart; at < std::min((part + 1) * kPart, count); ++at) work(at);
    });
  }

 private:
  void Serve(int member, uint64_t seen_round);
  void Guard(const std::function<void()>& action);

  int size_;
  std::vector<Thread> threads_;
  std::mutex mutex_;
  std::condition_variable start_;
  std::condition_variable finish_;
  const std::function<void(int)>* work_ = nullptr;
  uint64_t round_ = 0;
  int members_ = 0;
  int running_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
};

// The ids of the cores this process may run on.
std::vector<int> AllowedCores();

}  // namespace sluice
