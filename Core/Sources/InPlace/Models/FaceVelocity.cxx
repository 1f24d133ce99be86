#include "Core/Sources/InPlace/Models/FaceVelocity.h"

namespace sluice {
namespace {

bool AreAllClosed(const double* faces, int count) {
  return std::all_of(faces, faces + count, [](double value) { return std::isnan(value); });
}

// Models may leave out the half of the last row that repeats the other.
LazyArray MendedAtFold(const LazyArray& faces, const CellColumns& columns) {
  LazyArray mended = faces;
  mended.read = [faces, fold = *columns.fold, cells = columns.cells](
                    uint32_t step, uint32_t zone, std::span<const BoxTarget> targets) {
    faces.read(step, zone, targets);
    const int count = faces.info.components;
    for (const BoxTarget& target : targets) {
      if (target.box.end[1] < cells[1] || target.box.Empty()) continue;
      Box row = target.box;
      row.begin[1] = cells[1] - 1;
      std::vector<BoxTarget> mirrors;
      ForEachIndex(row, [&](Index3 at) {
        at[0] = WithinPeriod(fold.mirror - at[0], cells[0], cells[0]);
        mirrors.push_back({BoxAt(at)});
      });
      const std::vector<double> others = ReadAsDoubles(faces, step, zone, mirrors);
      std::vector<double> values = ReadAsDoubles(faces, step, zone, {&target, 1});
      ForEachIndex(row, [&](const Index3& at) {
        double* own = &values[target.box.OffsetOf(at) * count];
        const double* other = &others[row.OffsetOf(at) * count];
        if (!fold.is_through_cells && std::isnan(own[3]) && !AreAllClosed(own, 4))
          own[3] = -other[3];
        for (int face = 0; face < count && fold.is_through_cells; ++face) {
          if (std::isnan(own[face])) own[face] = face < 4 ? -other[face ^ 1] : other[face];
        }
      });
      StoreDoubles(values, faces.info, {&target, 1});
    }
  };
  return mended;
}

// For each column: what the velocity through each side adds to the cells crossed in a second, and
// the way across the cell along each index, on the ground and in metres.
LazyArray ColumnMetrics(const CellColumns& columns, double meters) {
  return OverPlane(
      [corners = columns.corners, is_globe = columns.is_globe, meters](const Box& box) {
        const Box wider{box.begin, {box.end[0] + 1, box.end[1] + 1, 1}};
        const std::vector<double> xy = ReadPlane(corners, wider);
        std::vector<std::array<double, 8>> metrics;
        ForEachIndex(box, [&](const Index3& at) {
          std::array<Vec2, 4> four{};
          for (int corner = 0; corner < 4; ++corner)
            std::copy_n(&xy[2 * wider.OffsetOf({at[0] + corner % 2, at[1] + corner / 2, 0})], 2,
                        four[corner].begin());
          const Footprint footprint(four, is_globe, {});
          const Vec2 centre = footprint.PointAt({}, four[0]);
          const double share =
              1 / (2 * meters * std::abs(footprint.area) * footprint.AreaScaleAt(centre[1]));
          const auto [west, east, south, north] = SideLengths(four, is_globe);
          const Vec2 first = footprint.OnGround(footprint.along_x, centre);
          const Vec2 second = footprint.OnGround(footprint.along_y, centre);
          metrics.push_back({share * west, share * east, share * south, share * north,
                             meters * first[0], meters * first[1], meters * second[0],
                             meters * second[1]});
        });
        return metrics;
      });
}

}  // namespace

LazyArray FaceVelocities(const FaceInputs& inputs, const CellColumns& columns) {
  const int64_t corner = inputs.is_b_grid ? 1 : 0;
  std::vector parts{Neighbours(inputs.components[0], {1, corner, 0}),
                    Neighbours(inputs.components[1], {corner, 1, 0})};
  const int across = inputs.is_b_grid ? 8 : 4;
  const int count = across + (inputs.rising ? 2 : 0);
  if (inputs.rising) parts.push_back(Neighbours(*inputs.rising, {0, 0, 1}));
  const ArrayInfo info{"", Centering::kCells, WidestOf(parts), count};
  if (inputs.wet) {
    parts.push_back(Stencilled(*inputs.wet, {2, 2, 2}, 7, [](const double* in, double* out) {
      // In the 3 x 3 x 3 stencil: the cell itself, and its two neighbours along x, y and z.
      for (const int place : {13, 12, 14, 10, 16, 4, 22}) *out++ = in[place];
    }));
  }
  if (inputs.present) parts.push_back(*inputs.present);
  const LazyArray faces = Derive(
      info, std::move(parts),
      [=, has_mask = inputs.wet.has_value(), has_nest = inputs.present.has_value(),
       zero_is_land = inputs.zero_is_land && !inputs.wet](const double* in, double* out) {
        const double* wet = in + count;
        if ((has_mask && wet[0] == 0) || (has_nest && std::isnan(in[count + (has_mask ? 7 : 0)])))
          return static_cast<void>(std::fill_n(out, count, kNaN));
        for (int face = 0; face < count; ++face) {
          const bool is_side = face < across;
          const bool meets_land = has_mask && (!is_side || across == 4) &&
                                  wet[is_side ? 1 + face : 5 + face - across] == 0;
          out[face] = meets_land || (zero_is_land && is_side && in[face] == 0) ? kNaN : in[face];
        }
        if (has_mask && wet[0] == 1 && AreAllClosed(out, across) && !AreAllClosed(in, across))
          std::fill_n(out, across, 0);
      });
  return columns.fold && !inputs.is_b_grid ? MendedAtFold(faces, columns) : faces;
}

LazyArray StartingFromRest(LazyArray faces) {
  LazyArray started = faces;
  started.read = [faces = std::move(faces)](uint32_t step, uint32_t zone,
                                            std::span<const BoxTarget> targets) {
    if (step > 0) return faces.read(step, zone, targets);
    std::vector<double> values = ReadAsDoubles(faces, 0, zone, targets);
    const std::vector<double> later = ReadAsDoubles(faces, 1, zone, targets);
    for (size_t at = 0; at < values.size(); ++at) {
      if (std::isnan(values[at])) values[at] = 0 * later[at];
    }
    StoreDoubles(values, faces.info, targets);
  };
  return started;
}

LazyArray CentreVectors(const VectorInputs& inputs, const CellColumns& columns) {
  const int count = inputs.faces.info.components;
  const int across = count / 4 * 4;
  std::vector parts{
      inputs.faces,
      ColumnMetrics(columns, columns.is_globe ? kMetersPerDegree : inputs.meters_per_unit)};
  if (inputs.heights) parts.push_back(Neighbours(*inputs.heights, {1, 1, 1}));
  ArrayInfo info{"", Centering::kCells, inputs.faces.info.type, 3,
                 0,  kActiveVectors,    {"X", "Y", "Z"}};
  return Derive(
      info, std::move(parts),
      [=, has_slopes = inputs.heights.has_value()](const double* in, double* out) {
        if (AreAllClosed(in, across)) return static_cast<void>(std::fill_n(out, 3, kNaN));
        const auto value = [&](int at) { return std::isnan(in[at]) ? 0 : in[at]; };
        const auto side = [&](int at) {
          return across == 4 ? value(at)
                 : at < 2    ? (value(at) + value(at + 2)) / 2
                             : (value(2 * at) + value(2 * at + 1)) / 2;
        };
        const double* metrics = in + count;
        const Vec2 rates{side(0) * metrics[0] + side(1) * metrics[1],
                         side(2) * metrics[2] + side(3) * metrics[3]};
        for (const int axis : {0, 1})
          out[axis] = rates[0] * metrics[4 + axis] + rates[1] * metrics[6 + axis];
        out[2] = count > across ? (value(across) + value(across + 1)) / 2 : 0;
        for (int corner = 0; corner < 8 && has_slopes; ++corner)
          out[2] += metrics[8 + corner] *
                    (rates[0] * ((corner & 1) - 0.5) + rates[1] * ((corner >> 1 & 1) - 0.5)) / 2;
      });
}

}  // namespace sluice
