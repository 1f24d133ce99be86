// A thread that takes little address space.
#pragma once

#include <pthread.h>

#include <functional>
#include <memory>

namespace sluice {

// The usual thread maps a stack of `ulimit -s`, and 64 MiB for an arena of the allocator. Some
// dozens of those exhaust a batch job's `ulimit -v`. The destructor waits for the work to end.
class Thread {
 public:
  // `work` must not throw. Throws Error if the system allows no more threads.
  explicit Thread(std::function<void()> work);
  Thread(Thread&&) noexcept = default;
  Thread& operator=(Thread&&) = delete;
  ~Thread();

 private:
  std::unique_ptr<std::function<void()>> work_;  // Null once moved from.
  pthread_t id_{};
};

}  // namespace sluice
