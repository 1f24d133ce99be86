// Follows how far the particles around each sample have parted, while they are on their way.
#pragma once

#include <vector>

#include "Core/Kernel/Particle.h"

namespace sluice {

// The logarithm of the flow map's largest singular value at one sample.
struct LogStretch {
  double value = kNaN;    // NaN if one of the particles that it needs has stopped early.
  bool has_left = false;  // Every one of them that stopped early left the domain.
};

// What is made of the stretch, other than the plain exponent at the end.
struct StretchRule {
  // If this is above 0, the exponent is the finite-size one: it is taken over the time that the
  // stretch needs to reach this factor.
  double separation_factor = 0;
  // A sample whose particles leave the domain has the exponent of the time that they all stayed.
  bool keeps_leaving = false;

  [[nodiscard]] bool NeedsHistory() const { return separation_factor > 0 || keeps_leaving; }
};

// The stretch is looked at after ages that each are a tenth greater than the last, from a
// thousandth of the duration. So the time that it takes to part is known equally well however long
// it is.
class StretchHistory {
 public:
  StretchHistory(const StretchRule& rule, double duration, int64_t samples);

  // The age at which it is next to be looked at. Looks at other ages are welcome.
  [[nodiscard]] double next_age() const { return next_age_; }
  [[nodiscard]] bool IsSettled(int64_t sample) const { return entries_[sample].is_settled; }
  [[nodiscard]] bool AreAllSettled() const;
  // For a sample that is not settled. Threads may note different samples at once.
  void Note(int64_t sample, double age, const LogStretch& stretch);
  // Moves next_age beyond `age`.
  void Pass(double age);

  struct Result {
    double exponent;
    double time;  // The time over which the exponent is taken.
    bool is_valid;
  };
  [[nodiscard]] Result ResultOf(int64_t sample) const;

 private:
  struct Entry {
    double stretch = 0;
    double age = 0;
    bool is_settled = false;
  };

  StretchRule rule_;
  double goal_;  // The logarithm of the separation factor.
  double next_age_;
  std::vector<Entry> entries_;
};

}  // namespace sluice
