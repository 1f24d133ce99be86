// The coefficients of the explicit Runge-Kutta methods.
#pragma once

#include <array>

#include "Core/Kernel/TraceOptions.h"

namespace sluice {

inline constexpr int kMaxStages = 6;

struct Tableau {
  using Row = std::array<double, kMaxStages>;

  int stages;
  Row times;                        // Of each stage, as a fraction of the step.
  std::array<Row, kMaxStages> mix;  // Of earlier stages in each stage's position.
  Row weights;
  Row error_weights;
  Row end_weights;    // They give the slope at the step's end.
  int latest_stage;   // The one that is farthest along the step.
  double most_cells;  // That an automatic step may cross.
};

// Within a step, the slope of an interpolated field has kinks at the cells' faces. They cause more
// error than the order of RK2 or RK4 does, so these two estimate the error of one kink.
inline constexpr Tableau kMidpoint{.stages = 2,
                                   .times = {0, 0.5},
                                   .mix = {{{}, {0.5}}},
                                   .weights = {0, 1},
                                   .error_weights = {-0.25, 0.25},
                                   .end_weights = {-1, 2},
                                   .latest_stage = 1,
                                   .most_cells = 0.5};

// Its samples stay less than two cells apart, which is the width of one point's interpolant.
inline constexpr Tableau kClassical{.stages = 4,
                                    .times = {0, 0.5, 0.5, 1},
                                    .mix = {{{}, {0.5}, {0, 0.5}, {0, 0, 1}}},
                                    .weights = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
                                    .error_weights = {1.0 / 12, -1.0 / 12, -1.0 / 12, 1.0 / 12},
                                    .end_weights = {0, 0, 0, 1},
                                    .latest_stage = 3,
                                    .most_cells = 3.9};

// Cash and Karp's pair. The fifth-order result is kept.
inline constexpr Tableau kCashKarp{
    .stages = 6,
    .times = {0, 0.2, 0.3, 0.6, 1, 0.875},
    .mix = {{{},
             {0.2},
             {3.0 / 40, 9.0 / 40},
             {0.3, -0.9, 1.2},
             {-11.0 / 54, 2.5, -70.0 / 27, 35.0 / 27},
             {1631.0 / 55296, 175.0 / 512, 575.0 / 13824, 44275.0 / 110592, 253.0 / 4096}}},
    .weights = {37.0 / 378, 0, 250.0 / 621, 125.0 / 594, 0, 512.0 / 1771},
    .error_weights = {37.0 / 378 - 2825.0 / 27648, 0, 250.0 / 621 - 18575.0 / 48384,
                      125.0 / 594 - 13525.0 / 55296, -277.0 / 14336, 512.0 / 1771 - 0.25},
    .end_weights = {0, 0, 0, 0, 1},
    .latest_stage = 4,
    .most_cells = 1.2};

constexpr const Tableau& TableauOf(Integrator integrator) {
  if (integrator == Integrator::kRk2) return kMidpoint;
  return integrator == Integrator::kRk4 ? kClassical : kCashKarp;
}

}  // namespace sluice
