#include "Core/Remote/Throttle.h"

#include <algorithm>
#include <cmath>

namespace sluice {
namespace {

constexpr int kMostPauses = 9;
constexpr double kFirstPauseSeconds = 0.05;
constexpr size_t kMostSuccessesToRaise = 1024;

}  // namespace

double Throttle::LongestWait() const { return std::max(30 * timeout_seconds_, 60.0); }

void Throttle::NoteSuccess() {
  pauses_ = 0;
  if (++successes_ < successes_to_raise_) return;
  successes_ = 0;
  limit_ = std::min(most_, limit_ + std::max<size_t>(1, limit_ / 4));
  // Each raise that holds makes the next come sooner, so a passing fault is soon forgotten.
  successes_to_raise_ = std::max(successes_to_raise_ * 3 / 4, kFewestSuccessesToRaise);
}

void Throttle::Halve(double sent, double now, size_t under_way) {
  if (sent <= slowed_at_) return;
  slowed_at_ = now;
  successes_ = 0;
  if (under_way == 1) return;
  limit_ = std::max<size_t>(1, std::min(limit_, under_way) / 2);
  successes_to_raise_ = std::min(3 * successes_to_raise_, kMostSuccessesToRaise);
}

bool Throttle::NoteRefusal(const Refusal& refusal) {
  // Requests that were sent before the last slowing down say nothing about whether it was enough.
  const bool is_news = refusal.sent > slowed_at_;
  if (refusal.retry_after > LongestWait() || (is_news && pauses_ == kMostPauses)) return false;
  resume_at_ = std::max(resume_at_, refusal.now + refusal.retry_after);
  if (!is_news) return true;
  const double pause = std::min(std::ldexp(kFirstPauseSeconds, pauses_++), timeout_seconds_);
  resume_at_ = std::max(resume_at_, refusal.now + pause) +
               pause * std::uniform_real_distribution(0.0, 0.5)(jitter_);
  Halve(refusal.sent, refusal.now, refusal.under_way);
  return true;
}

}  // namespace sluice
