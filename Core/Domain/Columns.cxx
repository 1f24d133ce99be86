#include "Core/Domain/Columns.h"

#include <tuple>

#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

struct Column {
  Index3 foot;
  double weight;
  const double* heights;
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
        columns_[count_++] = {
            foot, (i == 0 ? 1 - x : x) * (j == 0 ? 1 - y : y),
            reinterpret_cast<const double*>(frame + layout.ColumnAt(foot[0], foot[1]))};
      }
    }
  }

  void Locate(Centering centering, ColumnPlace& place) const {
    const auto between = [&](int64_t level) { return HeightBetween(level); };
    std::tie(place.layers.floor, place.layers.ceiling) =
        std::minmax({between(0), between(levels_ - 1)});
    for (const Column& column : std::span(columns_.data(), count_)) {
      if (column.heights[0] == column.heights[levels_ - 1]) {
        place.is_open = false;
      } else if (centering == Centering::kPoints) {
        AddColumn(column, place);
      }
    }
    if (centering == Centering::kPoints || !place.is_open) return;
    const Bracket at =
        Find(between, levels_, std::clamp(query_.height, place.layers.floor, place.layers.ceiling));
    place.stencil.Add({query_.cell[0], query_.cell[1], at.level}, 1);
    place.layers.per_length = at.per_length;
  }

 private:
  // Exact on a level that is flat.
  [[nodiscard]] double HeightBetween(int64_t level) const {
    const double first = columns_[0].heights[level];
    double height = first;
    for (size_t at = 1; at < count_; ++at)
      height += columns_[at].weight * (columns_[at].heights[level] - first);
    return height;
  }

  void AddColumn(const Column& column, ColumnPlace& place) const {
    const auto [low, high] = std::minmax(column.heights[0], column.heights[levels_ - 1]);
    const auto add = [&](double height, double share) {
      const Bracket at =
          Find([&](int64_t level) { return column.heights[level]; }, levels_, height);
      place.stencil.Add({column.foot[0], column.foot[1], at.level}, share * (1 - at.weight));
      place.stencil.Add({column.foot[0], column.foot[1], at.level + 1}, share * at.weight);
      return at;
    };
    const double within = std::clamp(query_.height, low, high);
    const bool is_mirrored = within != query_.height;
    const Bracket at = add(within, is_mirrored ? 2 * column.weight : column.weight);
    if (is_mirrored) add(std::clamp(2 * within - query_.height, low, high), -column.weight);
    place.layers.per_length = std::max(place.layers.per_length, at.per_length);
    if (layout_.IsHidden(frame_,
                         layout_.samples.OffsetOf({query_.cell[0], query_.cell[1], at.level}))) {
      place.is_open = false;
    }
  }

  const FrameLayout& layout_;
  const std::byte* frame_;
  const ColumnQuery& query_;
  int64_t levels_;
  std::array<Column, 4> columns_{};
  size_t count_ = 0;
};

ColumnSample SampleStep(const FrameLayout& layout, const std::byte* frame,
                        const ColumnQuery& query) {
  const ColumnPlace place = LocateInColumns(layout, frame, query, layout.centering);
  ColumnSample sample{.layers = place.layers};
  if (!place.is_open) return {{kNaN, kNaN, kNaN}, {}, place.layers};
  const Vec3 first = layout.VelocityAt(frame + layout.OffsetOf(place.stencil.taps()[0].sample));
  sample.velocity = first;
  for (const auto& [at, weight] : place.stencil.taps()) {
    const Vec3 value = layout.VelocityAt(frame + layout.OffsetOf(at));
    sample.velocity = sample.velocity + weight * (value - first);
    for (int axis = 0; axis < 3; ++axis)
      sample.peak[axis] = std::max(sample.peak[axis], std::abs(value[axis]));
  }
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
  return sample;
}

bool IsOpenCell(const FrameLayout& layout, const std::byte* frame, const std::byte* later,
                const Index3& cell, double height) {
  if (layout.heights_at == 0)
    return layout.IsOpen(frame, cell) && (later == nullptr || layout.IsOpen(later, cell));
  return !std::isnan(
      SampleColumns(layout, frame, later, 0, {cell, {0.5, 0.5}, height}).velocity[0]);
}

}  // namespace sluice
