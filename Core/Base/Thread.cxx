#include "Core/Base/Thread.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "Core/Base/Error.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sluice {
namespace {

constexpr size_t kStackBytes = size_t{2} << 20;

// Under `ulimit -v`, keeps glibc's arenas to a sixteenth of the limit, unless MALLOC_ARENA_MAX is
// set.
void LimitArenas() {
#ifdef __GLIBC__
  constexpr rlim_t kArenaBytes = rlim_t{64} << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
      std::getenv("MALLOC_ARENA_MAX") != nullptr)
    return;
  mallopt(M_ARENA_MAX,
          static_cast<int>(std::clamp<rlim_t>(limit.rlim_cur / 16 / kArenaBytes, 1, 1024)));
#endif
}

}  // namespace

Thread::Thread(std::function<void()> work)
    : work_(std::make_unique<std::function<void()>>(std::move(work))) {
  LimitArenas();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  const int failure = pthread_create(&id_, &attributes, run, work_.get());
  pthread_attr_destroy(&attributes);
  if (failure == 0) return;
  throw Error("Cannot start a thread: ", std::generic_category().message(failure),
              ". Lower Threads, or raise ulimit -v or ulimit -u.");
}

Thread::~Thread() {
  if (work_) pthread_join(id_, nullptr);
}

}  // namespace sluice
