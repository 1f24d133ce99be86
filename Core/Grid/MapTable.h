// Three smooth functions of a map's x and y, as a small table that is interpolated by cubics.
#pragma once

#include <functional>
#include <vector>

#include "Core/Grid/Vec3.h"

namespace sluice {

// Being a function of position, it stays true of a field that is cut, resampled or stored.
// Thread-safe.
class MapTable {
 public:
  static constexpr int kMaxNodes = 129;  // On an axis.

  MapTable() = default;
  // From what numbers() gave. Throws Error, naming `what`, if they are not such a table.
  MapTable(std::vector<double> numbers, const char* what);

  // Samples `values` in a rectangle, on as few nodes as reproduce them to `tolerance` of their
  // size, or else on kMaxNodes. Returns the numbers.
  static std::vector<double> Fit(const std::array<double, 4>& x_and_y_ranges,
                                 const std::function<Vec3(double x, double y)>& values,
                                 double tolerance);

  bool operator==(const MapTable&) const = default;

  [[nodiscard]] bool empty() const { return numbers_.empty(); }
  // xmin, xmax, ymin, ymax and the nodes on an axis; then the three values of each node, x fastest.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

 protected:
  static constexpr size_t kHeaderNumbers = 5;

  // Outside the rectangle, they are those of the nearest point within.
  [[nodiscard]] Vec3 ValuesAt(double x, double y) const;

 private:
  std::vector<double> numbers_;
};

}  // namespace sluice
