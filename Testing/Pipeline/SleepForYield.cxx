// Preloaded into the tests' ranks. A rank that waits for a message spins on sched_yield, and with
// more ranks than cores that takes most of the time of those that have work. Here it sleeps
// instead.
#include <ctime>

extern "C" __attribute__((visibility("default"))) int sched_yield() {
  const timespec pause{0, 50'000};
  return nanosleep(&pause, nullptr);
}
