// An emulated disk, to be preloaded into a process whose files are in memory. It takes what is
// written at SLUICE_DISK_RATE bytes a second, in the background, and a sync waits for it.
#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

std::mutex disk;
Clock::time_point idle_at;

ssize_t Queue(int file, ssize_t bytes) {
  static const double rate = std::atof(std::getenv("SLUICE_DISK_RATE"));
  struct stat status {};
  if (bytes <= 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return bytes;
  const std::chrono::duration<double> seconds(static_cast<double>(bytes) / rate);
  const std::lock_guard lock(disk);
  idle_at = std::max(idle_at, Clock::now()) + std::chrono::duration_cast<Clock::duration>(seconds);
  return bytes;
}

template <class Function>
Function* Next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-*): the C library names these.
extern "C" [[gnu::visibility("default")]] ssize_t write(int file, const void* data, size_t bytes) {
  static auto* const next = Next<ssize_t(int, const void*, size_t)>("write");
  return Queue(file, next(file, data, bytes));
}

extern "C" [[gnu::visibility("default")]] ssize_t pwrite(int file, const void* data, size_t bytes,
                                                         off_t at) {
  static auto* const next = Next<ssize_t(int, const void*, size_t, off_t)>("pwrite");
  return Queue(file, next(file, data, bytes, at));
}

extern "C" [[gnu::visibility("default")]] int fsync(int /*file*/) {
  std::unique_lock lock(disk);
  const Clock::time_point until = idle_at;
  lock.unlock();
  std::this_thread::sleep_until(until);
  return 0;
}
// NOLINTEND(readability-*)
