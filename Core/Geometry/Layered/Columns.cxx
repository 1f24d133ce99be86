#include "Core/Geometry/Layered/Columns.h"

#include <tuple>

#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

struct Column {
  Index3 foot;
  double weight;
  const double* heights;
  CornerSet corners;
};

struct Bracket {
  int64_t level = 0;
  double weight = 0;  // Of the level above.
  double per_length = 0;
};

// The height is within the column, which is not empty. Empty layers are never chosen.
template <class HeightAt>
Bracket Find(const HeightAt& height_at, int64_t levels, double height) {
  const double first = height_at(0);
  const double sign = height_at(levels - 1) < first ? -1 : 1;
  int64_t below = 0;
  for (int64_t above = levels - 1; above - below > 1;) {
    const int64_t middle = (below + above) / 2;
    const double there = height_at(middle);
    (sign * there >= sign * height && there != first ? above : below) = middle;
  }
  const double per_length = 1 / (height_at(below + 1) - height_at(below));
  return {below, (height - height_at(below)) * per_length, std::abs(per_length)};
}

class Locator {
 public:
  Locator(const FrameLayout& layout, const std::byte* frame, const ColumnQuery& query)
      : layout_(layout), frame_(frame), query_(query), levels_(layout.points.Size(2)) {
    for (int64_t j = 0; j < std::min<int64_t>(layout.points.Size(1), 2); ++j) {
      for (int64_t i = 0; i < std::min<int64_t>(layout.points.Size(0), 2); ++i) {
        const Index3 foot{query.cell[0] + i, query.cell[1] + j, 0};
        const auto [x, y] = query.weights;
        // Along a flat axis, one column stands for both sides.
        const CornerSet along_x = layout.points.Size(0) == 1 ? kAllCorners : 0x55U << i;
        const CornerSet along_y = layout.points.Size(1) == 1 ? kAllCorners : 0x33U << 2 * j;
        const Column column{
            foot, (i == 0 ? 1 - x : x) * (j == 0 ? 1 - y : y),
            reinterpret_cast<const double*>(frame + layout.ColumnAt(foot[0], foot[1])),
            along_x & along_y};
        if (column.heights[0] == column.heights[levels_ - 1]) {
          empty_ |= column.corners;
        } else {
          columns_[count_++] = column;
        }
      }
    }
    if (empty_ != 0) Reweigh(columns_, count_);
  }

  void Locate(Centering centering, ColumnPlace& place) const {
    place.dry = empty_ != 0 && layout_.centering == Centering::kCells ? kAllCorners : empty_;
    place.is_open = !IsOnLand(place.dry, Weights());
    if (count_ == 0) return;
    const auto between = [&](int64_t level) { return HeightBetween(level); };
    if (place.is_open) {
      std::tie(place.layers.floor, place.layers.ceiling) =
          std::minmax({between(0), between(levels_ - 1)});
    }
    if (centering == Centering::kPoints) return AddColumns(place);
    if (!place.is_open) return;
    const Bracket at =
        Find(between, levels_, std::clamp(query_.height, place.layers.floor, place.layers.ceiling));
    place.stencil.Add({query_.cell[0], query_.cell[1], at.level}, 1);
    place.layers.per_length = at.per_length;
  }

 private:
  [[nodiscard]] Vec3 Weights() const { return {query_.weights[0], query_.weights[1], 0}; }

  // Makes the weights of the columns that are left add up to 1.
  static void Reweigh(std::array<Column, 4>& columns, size_t count) {
    double total = 0;
    for (Column& column : std::span(columns).first(count))
      total += column.weight = std::max(column.weight, std::numeric_limits<double>::min());
    for (Column& column : std::span(columns).first(count)) column.weight /= total;
  }

  // The height of a level between the columns. It is exact where the level is flat.
  [[nodiscard]] double HeightBetween(int64_t level) const {
    const double first = columns_[0].heights[level];
    double height = first;
    for (size_t at = 1; at < count_; ++at)
      height += columns_[at].weight * (columns_[at].heights[level] - first);
    return height;
  }

  [[nodiscard]] Bracket FindIn(const Column& column, double height) const {
    const auto [low, high] = std::minmax(column.heights[0], column.heights[levels_ - 1]);
    return Find([&](int64_t level) { return column.heights[level]; }, levels_,
                std::clamp(height, low, high));
  }

  [[nodiscard]] bool IsDry(const Column& column, int64_t level) const {
    return layout_.centering == Centering::kPoints &&
           layout_.IsDry(frame_, {column.foot[0], column.foot[1], level});
  }

  // As across the columns, the bed lies halfway to a dry level.
  [[nodiscard]] bool IsDry(const Column& column, const Bracket& at) const {
    return (at.weight > 0.5 + kShoreRounding || IsDry(column, at.level)) &&
           (at.weight < 0.5 - kShoreRounding || IsDry(column, at.level + 1));
  }

  void AddColumns(ColumnPlace& place) const {
    std::array<Column, 4> wet{};
    std::array<Bracket, 4> brackets{};
    size_t count = 0;
    for (const Column& column : std::span(columns_).first(count_)) {
      const Bracket at = FindIn(column, query_.height);
      place.layers.per_length = std::max(place.layers.per_length, at.per_length);
      if (layout_.IsHidden(frame_,
                           layout_.samples.OffsetOf({query_.cell[0], query_.cell[1], at.level}))) {
        place.dry = kAllCorners;
      } else if (IsDry(column, at)) {
        place.dry |= column.corners;
      } else {
        wet[count] = column;
        brackets[count++] = at;
      }
    }
    place.is_open = !IsOnLand(place.dry, Weights());
    if (count < count_) Reweigh(wet, count);
    for (size_t at = 0; at < count; ++at) AddColumn(wet[at], brackets[at], place.stencil);
  }

  void AddColumn(const Column& column, const Bracket& bracket, Stencil& stencil) const {
    const auto add = [&](const Bracket& at, double share) {
      const Index3 lower{column.foot[0], column.foot[1], at.level};
      const Index3 upper{column.foot[0], column.foot[1], at.level + 1};
      stencil.Add(IsDry(column, lower[2]) ? upper : lower, share * (1 - at.weight));
      stencil.Add(IsDry(column, upper[2]) ? lower : upper, share * at.weight);
    };
    const auto [low, high] = std::minmax(column.heights[0], column.heights[levels_ - 1]);
    const double within = std::clamp(query_.height, low, high);
    if (within == query_.height) return add(bracket, column.weight);
    const Bracket mirrored = FindIn(column, 2 * within - query_.height);
    if (IsDry(column, mirrored)) return add(bracket, column.weight);
    add(bracket, 2 * column.weight);
    add(mirrored, -column.weight);
  }

  const FrameLayout& layout_;
  const std::byte* frame_;
  const ColumnQuery& query_;
  int64_t levels_;
  std::array<Column, 4> columns_{};  // Those that have heights.
  size_t count_ = 0;
  CornerSet empty_ = 0;
};

ColumnSample SampleStep(const FrameLayout& layout, const std::byte* frame,
                        const ColumnQuery& query) {
  const ColumnPlace place = LocateInColumns(layout, frame, query, layout.centering);
  ColumnSample sample{{kNaN, kNaN, kNaN}, {}, place.layers, place.dry};
  if (!place.is_open) return sample;
  const Vec3 first = layout.VelocityAt(frame + layout.OffsetOf(place.stencil.taps()[0].sample));
  sample.velocity = first;
  for (const auto& [at, weight] : place.stencil.taps()) {
    const Vec3 value = layout.VelocityAt(frame + layout.OffsetOf(at));
    sample.velocity = sample.velocity + weight * (value - first);
    for (int axis = 0; axis < 3; ++axis)
      sample.peak[axis] = std::max(sample.peak[axis], std::abs(value[axis]));
  }
  if (std::isnan(sample.velocity[0])) sample.dry = kAllCorners;
  return sample;
}

}  // namespace

bool MendColumn(std::span<double> heights) {
  const auto first =
      std::ranges::find_if(heights, [](double height) { return !std::isnan(height); });
  double last = first != heights.end() ? *first : 0;
  for (double& height : heights) last = height = std::isnan(height) ? last : height;
  return std::ranges::is_sorted(heights) || std::ranges::is_sorted(heights, std::greater());
}

ColumnPlace LocateInColumns(const FrameLayout& layout, const std::byte* frame,
                            const ColumnQuery& query, Centering centering) {
  ColumnPlace place;
  Locator(layout, frame, query).Locate(centering, place);
  return place;
}

ColumnSample SampleColumns(const FrameLayout& layout, const std::byte* frame,
                           const std::byte* later, double time_weight, const ColumnQuery& query) {
  ColumnSample sample = SampleStep(layout, frame, query);
  if (later == nullptr) return sample;
  const ColumnSample next = SampleStep(layout, later, query);
  sample.velocity = sample.velocity + time_weight * (next.velocity - sample.velocity);
  for (int axis = 0; axis < 3; ++axis)
    sample.peak[axis] = std::max(sample.peak[axis], next.peak[axis]);
  sample.layers = {Blend(sample.layers.floor, next.layers.floor, time_weight),
                   Blend(sample.layers.ceiling, next.layers.ceiling, time_weight),
                   std::max(sample.layers.per_length, next.layers.per_length)};
  sample.dry |= next.dry;
  return sample;
}

CornerSet DryCornersOf(const FrameLayout& layout, const std::byte* frame, const std::byte* later,
                       const Index3& cell, double height) {
  if (layout.heights_at != 0)
    return SampleColumns(layout, frame, later, 0, {cell, {0.5, 0.5}, height}).dry;
  return layout.DryCorners(frame, cell) | (later != nullptr ? layout.DryCorners(later, cell) : 0);
}

}  // namespace sluice
