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
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_nvcsw};
}

Pace ReadTimer::Judge(int64_t pages) const {
  const Usage end = Now();
  const double idle_seconds = clock_.Seconds() - (end.processor_seconds - start_.processor_seconds);
  if (end.sleeps == start_.sleeps) return Pace::kInstant;
  const double too_long = std::max(1e-3, 2.5e-4 * static_cast<double>(pages));
  return idle_seconds > too_long ? Pace::kSlow : Pace::kQuick;
}

// Any read may have waited for a core, so one quick read outweighs several slow ones.
void PaceGauge::Note(Pace read) {
  const int vote = read == Pace::kSlow ? 8 : read == Pace::kQuick ? -24 : -1;
  votes_ = std::clamp(votes_ + vote, 0, kMostVotes);
}

}  // namespace sluice
