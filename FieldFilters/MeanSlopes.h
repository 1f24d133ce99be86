// Means of the derivatives that cells give to their points.
#pragma once

#include "FieldFilters/VtkCell.h"

namespace sluice {

// For each tuple, the mean of the slopes of the highest grade that it has been given.
class MeanSlopes {
 public:
  MeanSlopes(size_t tuples, size_t width)
      : width_(width), sums_(tuples * width), counts_(tuples), grades_(tuples) {}

  // `sum` is of `count` slopes.
  void Add(size_t tuple, int grade, std::span<const Vec3> sum, int count = 1);
  // These two take a tuple of `values` for each of the cell's points. Cells of higher dimension
  // have a higher grade. A corner that has collapsed gets the centre's slopes, at a lower one.
  void AddCorner(size_t tuple, VtkCell& cell, uint32_t corner, std::span<const double> values);
  void AddCentre(size_t tuple, VtkCell& cell, std::span<const double> values);

  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] int grade(size_t tuple) const { return grades_[tuple]; }
  [[nodiscard]] int count(size_t tuple) const { return counts_[tuple]; }
  [[nodiscard]] std::span<const Vec3> sum(size_t tuple) const {
    return std::span(sums_).subspan(tuple * width_, width_);
  }

  // NaN for a tuple that has been given none.
  std::vector<Vec3> Take();

 private:
  size_t width_;
  std::vector<Vec3> sums_;
  std::vector<int> counts_;
  std::vector<int> grades_;
  std::vector<Vec3> scratch_ = std::vector<Vec3>(width_);
};

// Copies the tuples of a cell's points. Returns whether all have values.
template <class Points>
bool GatherTuples(const Points& points, std::span<const double> all, size_t width,
                  std::vector<double>& values) {
  values.clear();
  for (const size_t point : points)
    values.insert(values.end(), &all[point * width], &all[point * width] + width);
  return std::ranges::none_of(values, [](double value) { return std::isnan(value); });
}

}  // namespace sluice
