// A further flow whose velocity is added to the traced one.
#pragma once

#include "Core/Scheduling/SideFields.h"

namespace sluice {

class FlowField;

// All times here are the traced field's. Outside its own, a drift adds nothing.
class Drift {
 public:
  struct Options {
    double factor = 1;
    double length_ratio = 1;  // See DriftTerms.
    std::vector<double> times;
    double period = 0;
  };

  // The field must outlive it.
  Drift(FlowField& field, Options options) : field_(&field), options_(std::move(options)) {}

  [[nodiscard]] FlowField& field() const { return *field_; }

  // Its first time step after `time`, going in that direction.
  [[nodiscard]] std::optional<double> NextTime(double time, int direction) const;
  // Its time steps around a time, with the weight there; nothing if it has no data then.
  [[nodiscard]] std::optional<Interval> At(double time) const;
  // For the span between two of its time steps that has `time`. Those must be ready to be paged.
  [[nodiscard]] std::optional<DriftTerms> TermsAt(double time) const;

 private:
  [[nodiscard]] Timeline timeline() const { return {options_.times, options_.period}; }

  FlowField* field_;
  Options options_;
};

}  // namespace sluice
