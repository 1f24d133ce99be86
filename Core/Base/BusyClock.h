// Counts the time during which at least one thread is doing something.
#pragma once

#include <mutex>

#include "Core/Base/Stopwatch.h"

namespace sluice {

// Thread-safe.
class BusyClock {
 public:
  // The clock runs while any of these lives.
  class Span {
   public:
    explicit Span(BusyClock& clock) : clock_(clock) {
      const std::lock_guard lock(clock_.mutex_);
      if (clock_.spans_++ == 0) clock_.since_ = {};
    }
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;
    ~Span() {
      const std::lock_guard lock(clock_.mutex_);
      if (--clock_.spans_ == 0) clock_.seconds_ += clock_.since_.Seconds();
    }

   private:
    BusyClock& clock_;
  };

  // The total up to the last moment at which no Span was alive.
  [[nodiscard]] double Seconds() const {
    const std::lock_guard lock(mutex_);
    return seconds_;
  }

 private:
  mutable std::mutex mutex_;
  int spans_ = 0;
  Stopwatch since_;
  double seconds_ = 0;
};

}  // namespace sluice
