#include "Core/Paging/Pace.h"

#include <sys/resource.h>

#include <algorithm>

namespace sluice {

ReadTimer::Usage ReadTimer::Now() {
  rusage usage{};
#ifdef RUSAGE_THREAD
  getrusage(RUSAGE_THREAD, &usage);
#else
  getrusage(RUSAGE_SELF, &usage);
#endif
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_nvcsw, usage.ru_inblock};
}

Pace ReadTimer::Judge(int64_t pages) const {
  const Usage end = Now();
  const double idle_seconds = clock_.Seconds() - (end.processor_seconds - start_.processor_seconds);
  const double too_long = std::max(2e-3, 2.5e-4 * static_cast<double>(pages));
  if (end.sleeps > start_.sleeps && idle_seconds > too_long) return Pace::kSlow;
  return end.blocks_read > start_.blocks_read ? Pace::kQuick : Pace::kInstant;
}

// Waits cost so much that one read in five decides.
void PaceGauge::Note(Pace read) {
  slow_votes_ = std::clamp(slow_votes_ + (read == Pace::kSlow ? 4 : -1), 0, kMostVotes);
  quick_votes_ = std::clamp(quick_votes_ + (read == Pace::kQuick ? 4 : -1), 0, kMostVotes);
  if (slow_votes_ >= kMostVotes / 2) {
    pace_ = Pace::kSlow;
  } else {
    pace_ = quick_votes_ >= kMostVotes / 4 ? Pace::kQuick : Pace::kInstant;
  }
}

}  // namespace sluice
