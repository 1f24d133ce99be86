#include "Core/Geometry/Unstructured/MeshColumns.h"

#include "Core/Grid/Interpolation.h"
#include "Core/Mesh/MeshIndex.h"

namespace sluice {

bool ColumnFrames::IsFloat(uint32_t array) const {
  const std::vector<ArrayInfo>& arrays = source_.catalog().arrays;
  return arrays[array].type == ScalarType::kFloat32 &&
         arrays[heights_].type == ScalarType::kFloat32;
}

std::string ColumnFrames::Signature() const {
  Bytes numbers;
  AppendSequence(numbers, missing_.declared());
  return Text("columns ", heights_, " ", AsText(numbers));
}

int64_t ColumnFrames::FrameBytes(const Key& frame) const {
  const MeshPage page = source_.MeshAt(frame.step, frame.zone)->pages.at(frame.page);
  const ArrayInfo& values = source_.catalog().arrays[frame.array];
  const int64_t numbers =
      int64_t{page.points} * source_.catalog().MeshLevels() +
      int64_t{values.centering == Centering::kPoints ? page.points : page.cells} *
          values.components;
  return page.points * int64_t{sizeof(Vec3)} + numbers * (IsFloat(frame.array) ? 4 : 8);
}

void ColumnFrames::Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const {
  out = std::fill_n(
      out, source_.MeshAt(frame.step, frame.zone)->pages.at(frame.page).points * sizeof(Vec3),
      std::byte{0});
  const bool is_float = IsFloat(frame.array);
  for (const int part : {0, 1}) {
    WithScalarType(
        source_.catalog().arrays[part == 0 ? heights_ : frame.array].type, [&]<class T>(T) {
          for (ByteReader page(pages[part]); !page.rest().empty(); out += is_float ? 4 : 8) {
            auto value = static_cast<double>(page.Value<T>());
            if (!std::isnan(value) && missing_.MayBeMissing(value) &&
                missing_.IsMissingComponent(value))
              value = kNaN;
            const auto rounded = static_cast<float>(value);
            is_float ? std::memcpy(out, &rounded, 4) : std::memcpy(out, &value, 8);
          }
        });
  }
}

ColumnProbe::ColumnProbe(const Terms& terms, const MeshPlace& place, const Vec4& at)
    : frames_{terms.frames[kValuesSlot],
              terms.frames[kValuesSlot + (terms.frames[kValuesSlot + 1] != nullptr ? 1 : 0)]},
      points_(terms.points),
      levels_(terms.levels),
      is_float_(terms.is_float),
      time_weight_(terms.time_weight),
      cell_(place.cell) {
  const MeshCell cell = CellPage(terms.frames[kCellsSlot])[place.cell];
  const Vec3 within{std::max(at[0], 0.0), std::max(at[1], 0.0), std::max(at[2], 0.0)};
  const auto add = [&](int64_t point, double share) {
    if (count_ == columns_.size() ||
        std::isnan(Number(0, point * levels_) + Number(1, point * levels_)))
      return;
    total_ += (columns_[count_++] = {point, share / (within[0] + within[1] + within[2])}).weight;
  };
  const bool is_split = !cell.kind->IsSimplex();
  const int first = is_split ? cell.faces.starts[cell.faces.FaceOf(place.corner)] : 0;
  for (int end = 0; end < 2 && is_split; ++end) add(cell.PointAt(first + end), within[1 + end]);
  for (int point = 0; point < cell.head.points; ++point)
    add(cell.points[point], is_split ? within[0] / cell.head.points : within[point % 3]);
  ceiling_ = HeightOf(0);
  floor_ = HeightOf(levels_ - 1);
}

// It is exact where the level is flat.
double ColumnProbe::HeightOf(int level) const {
  const auto own = [&](const Column& column) {
    const int64_t at = column.point * levels_ + level;
    return Blend(Number(0, at), Number(1, at), time_weight_);
  };
  if (count_ == 0) return kNaN;
  const double first = own(columns_[0]);
  double sum = 0;
  for (const Column& column : columns().subspan(1)) sum += column.weight * (own(column) - first);
  return first + sum / total_;
}

void ColumnProbe::Locate(double height) {
  // No layer counts as thinner than this share of the mean, so that an empty one stalls no step.
  constexpr double kThinnest = 0.01;
  height = std::max(std::min(height, ceiling_), floor_);
  std::array<double, 2> around{ceiling_, floor_};
  level_ = 0;
  for (int below = levels_ - 1; below - level_ > 1;) {
    const int middle = (level_ + below) / 2;
    const double there = HeightOf(middle);
    const bool is_above = there > height || (there == height && there == ceiling_);
    (is_above ? level_ : below) = middle;
    around[is_above ? 0 : 1] = there;
  }
  const double thickness = around[0] - around[1];
  share_ = thickness > 0 ? (around[0] - height) / thickness : 0;
  per_length_ = 1 / std::max(thickness, kThinnest * (ceiling_ - floor_) / levels_);
  if (!std::isfinite(per_length_)) per_length_ = 0;
}

// The bed lies halfway to a dry level.
double ColumnProbe::ValueIn(int later, int64_t column, int width, int component) const {
  const int64_t at = points_ * levels_ + (column * levels_ + level_) * width + component;
  const double upper = Number(later, at);
  const double lower = Number(later, at + width);
  if (!std::isnan(upper + lower)) return upper + share_ * (lower - upper);
  return share_ <= 0.5 ? upper : lower;
}

Vec3 ColumnProbe::ValueAt(int width, int first, Vec3* peak) const {
  Vec3 sum{};
  double wet = 0;
  for (const Column& column : columns()) {
    std::array<Vec3, 2> own{};
    for (int at = 0; at < std::min(width - first, 3); ++at) {
      own[0][at] = ValueIn(0, column.point, width, first + at);
      own[1][at] =
          frames_[1] == frames_[0] ? own[0][at] : ValueIn(1, column.point, width, first + at);
    }
    const Vec3 now = own[0] + time_weight_ * (own[1] - own[0]);
    if (std::isnan(now[0] + now[1] + now[2])) continue;
    sum = sum + column.weight * now;
    wet += column.weight;
    for (int at = 0; at < 3 && peak != nullptr; ++at)
      (*peak)[at] = std::max({(*peak)[at], std::abs(own[0][at]), std::abs(own[1][at])});
  }
  return wet >= 0.5 - kSimplexSlack ? (1 / wet) * sum : Vec3{kNaN, kNaN, kNaN};
}

double ColumnProbe::ValueOfCell(int width, int component) const {
  return Blend(ValueIn(0, cell_, width, component), ValueIn(1, cell_, width, component),
               time_weight_);
}

}  // namespace sluice
