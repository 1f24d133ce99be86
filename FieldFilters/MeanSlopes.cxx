#include "FieldFilters/MeanSlopes.h"

namespace sluice {

void MeanSlopes::Add(size_t tuple, int grade, std::span<const Vec3> sum, int count) {
  if (grade < grades_[tuple]) return;
  const bool is_first = std::exchange(grades_[tuple], grade) < grade;
  counts_[tuple] = is_first ? count : counts_[tuple] + count;
  for (Vec3* own = &sums_[tuple * width_]; const Vec3& slope : sum) {
    *own = is_first ? slope : *own + slope;
    ++own;
  }
}

void MeanSlopes::AddCorner(size_t tuple, VtkCell& cell, uint32_t corner,
                           std::span<const double> values) {
  if (!cell.SlopesAtCorner(corner, values, scratch_)) return AddCentre(tuple, cell, values);
  Add(tuple, 2 * cell.dimension() + 1, scratch_);
}

void MeanSlopes::AddCentre(size_t tuple, VtkCell& cell, std::span<const double> values) {
  if (cell.SlopesAtCentre(values, scratch_)) Add(tuple, 2 * cell.dimension(), scratch_);
}

std::vector<Vec3> MeanSlopes::Take() {
  for (size_t at = 0; at < sums_.size(); ++at) {
    const int count = counts_[at / width_];
    sums_[at] = (count > 0 ? 1.0 / count : kNaN) * sums_[at];
  }
  return std::move(sums_);
}

}  // namespace sluice
