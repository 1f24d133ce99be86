// Limits the requests to a server that says that it is busy.
#pragma once

#include <cstddef>
#include <random>

namespace sluice {

// Each refusal pauses all requests and halves the number under way at once. Successes raise that
// number again, more slowly after each refusal. Times are in seconds. Not thread-safe.
class Throttle {
 public:
  Throttle(size_t most_at_once, double timeout_seconds)
      : most_(most_at_once), limit_(most_at_once), timeout_seconds_(timeout_seconds) {}

  [[nodiscard]] bool Admits(size_t under_way, double now) const {
    return under_way < limit_ && now >= resume_at_;
  }
  // The longest Retry-After that is waited for.
  [[nodiscard]] double LongestWait() const;

  void NoteSuccess();
  // Lowers the limit without a pause, unless it has already been lowered since the time `sent`.
  void Halve(double sent, double now, size_t under_way);

  struct Refusal {
    double sent = 0;
    double now = 0;
    size_t under_way = 1;    // Including the refused request.
    double retry_after = 0;  // 0 if the server did not say.
  };
  // Returns false if it is time to give up: the server asks for too long a wait, or has served
  // nothing after many pauses.
  bool NoteRefusal(const Refusal& refusal);

 private:
  static constexpr size_t kFewestSuccessesToRaise = 16;

  size_t most_;
  size_t limit_;
  double timeout_seconds_;
  double resume_at_ = 0;
  double slowed_at_ = -1;
  int pauses_ = 0;  // Since the last success.
  size_t successes_ = 0;
  size_t successes_to_raise_ = kFewestSuccessesToRaise;
  // Ranks that were refused together must not come back together.
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace sluice
