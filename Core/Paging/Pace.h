// Whether a page source keeps its readers waiting, judged from its recent reads.
#pragma once

#include <atomic>
#include <cstdint>

#include "Core/Base/Stopwatch.h"

namespace sluice {

enum class Pace {
  kInstant,  // The read did not wait at all: the pages were in some cache.
  kQuick,    // A local solid-state disk, where the processor is what limits reading.
  kSlow,     // Milliseconds: a network or a spinning disk.
};

// Times one read on the calling thread.
class ReadTimer {
 public:
  [[nodiscard]] Pace Judge(int64_t pages) const;

 private:
  struct Usage {
    double processor_seconds = 0;
    int64_t sleeps = 0;
  };
  static Usage Now();

  Usage start_ = Now();
  Stopwatch clock_;
};

// Only IsSlow is thread-safe.
class PaceGauge {
 public:
  explicit PaceGauge(bool starts_slow) : votes_(starts_slow ? kMostVotes : 0) {}

  [[nodiscard]] bool IsSlow() const { return votes_ >= kMostVotes / 2; }
  void Note(Pace read);

 private:
  static constexpr int kMostVotes = 128;

  std::atomic<int> votes_;
};

}  // namespace sluice
