#include "Core/Grid/MapScale.h"

#include "Core/Base/Error.h"

namespace sluice {

MapScale::MapScale(std::vector<double> given) : MapTable(std::move(given), "MapScale") {
  const std::vector<double>& all = numbers();
  for (size_t at = kHeaderNumbers; at < all.size(); at += 3) {
    if (all[at] <= 0 || all[at] * all[at + 1] <= all[at + 2] * all[at + 2])
      throw Error("MapScale is not a table of finite, positive scale factors.");
  }
}

MapScale MapScale::Fit(const std::array<double, 4>& x_and_y_ranges,
                       const std::function<Stretch(double, double)>& stretch, double tolerance) {
  const auto values = [&](double x, double y) {
    const auto [xx, yy, xy] = stretch(x, y);
    return Vec3{xx, yy, xy};
  };
  return MapScale(MapTable::Fit(x_and_y_ranges, values, tolerance));
}

Stretch MapScale::At(double x, double y) const {
  if (empty()) return {};
  const auto [xx, yy, xy] = ValuesAt(x, y);
  return {xx, yy, xy};
}

}  // namespace sluice
