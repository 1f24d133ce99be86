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
  Row error_weights;  // Only if adaptive.
  bool adaptive;
  Row end_weights;  // They give the slope at the step's end.
};

inline constexpr Tableau kMidpoint{2, {0, 0.5}, {{{}, {0.5}}}, {0, 1}, {}, false, {-1, 2}};

inline constexpr Tableau kClassical{4,
                                    {0, 0.5, 0.5, 1},
                                    {{{}, {0.5}, {0, 0.5}, {0, 0, 1}}},
                                    {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
                                    {},
                                    false,
                                    {0, 0, 0, 1}};

// Cash and Karp's pair. The fifth-order result is kept.
inline constexpr Tableau kCashKarp{
    6,
    {0, 0.2, 0.3, 0.6, 1, 0.875},
    {{{},
      {0.2},
      {3.0 / 40, 9.0 / 40},
      {0.3, -0.9, 1.2},
      {-11.0 / 54, 2.5, -70.0 / 27, 35.0 / 27},
      {1631.0 / 55296, 175.0 / 512, 575.0 / 13824, 44275.0 / 110592, 253.0 / 4096}}},
    {37.0 / 378, 0, 250.0 / 621, 125.0 / 594, 0, 512.0 / 1771},
    {37.0 / 378 - 2825.0 / 27648, 0, 250.0 / 621 - 18575.0 / 48384, 125.0 / 594 - 13525.0 / 55296,
     -277.0 / 14336, 512.0 / 1771 - 0.25},
    true,
    {0, 0, 0, 0, 1}};

constexpr const Tableau& TableauOf(Integrator integrator) {
  if (integrator == Integrator::kRk2) return kMidpoint;
  return integrator == Integrator::kRk4 ? kClassical : kCashKarp;
}

}  // namespace sluice
