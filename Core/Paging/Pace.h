// How long a page source takes to answer, judged from its recent reads.
#pragma once

#include <atomic>
#include <cstdint>

#include "Core/Base/Stopwatch.h"

namespace sluice {

enum class Pace {
  kInstant,  // Memory, or the system's file cache: there is no wait to hide.
  kQuick,    // A local solid-state disk.
  kSlow,     // Milliseconds: a network or a spinning disk.
};

// Times one read on the calling thread.
class ReadTimer {
 public:
  ReadTimer() : start_(Now()) {}
  [[nodiscard]] Pace Judge(int64_t pages) const;

 private:
  struct Usage {
    double processor_seconds = 0;
    int64_t sleeps = 0;
    int64_t blocks_read = 0;
  };
  static Usage Now();

  Usage start_;
  Stopwatch clock_;
};

// Several reads must agree, as any one may have waited for a core. Only pace() is thread-safe.
class PaceGauge {
 public:
  explicit PaceGauge(bool starts_slow)
      : slow_votes_(starts_slow ? kMostVotes : 0), pace_(starts_slow ? Pace::kSlow : Pace::kInstant) {}

  [[nodiscard]] Pace pace() const { return pace_; }
  void Note(Pace read);

 private:
  static constexpr int kMostVotes = 64;

  int slow_votes_;
  int quick_votes_ = 0;
  std::atomic<Pace> pace_;
};

}  // namespace sluice
