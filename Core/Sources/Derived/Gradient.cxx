#include "Core/Sources/Derived/Gradient.h"

#include "Core/Grid/Globe.h"
#include "Core/Sources/Derived/BoxMargin.h"

namespace sluice {
namespace {

// Replaces each tangent that is zero, as along a flat axis, with one perpendicular to the others.
void CompleteTangents(Matrix3& tangents) {
  for (int axis = 0; axis < 3; ++axis) {
    if (tangents[axis] != Vec3{}) continue;
    const Vec3& next = tangents[(axis + 1) % 3];
    const Vec3& last = tangents[(axis + 2) % 3];
    Vec3 across = Cross(next, last);
    if (next == Vec3{} || last == Vec3{}) {
      const Vec3 size = Abs(next + last);
      across = Cross(next + last, kIdentity[std::ranges::min_element(size) - size.begin()]);
    }
    if (across != Vec3{}) tangents[axis] = (1 / Largest(Abs(across))) * across;
  }
}

class CentralDifferences final : public ArrayTransform {
 public:
  CentralDifferences(const PageSource& source, uint32_t array, const GradientProduct& product)
      : ArrayTransform(source, product.result(), product.Signature()),
        array_(array),
        product_(product) {}

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    const BoxMargin margin = MarginOf(frame);
    margin.ListCells(pages);
    margin.List(array_, pages);
  }

  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    const ArrayInfo& input = catalog().arrays[array_];
    const BoxMargin margin = MarginOf(frame);
    PageViews views(pages);
    const PageCells cells = margin.TakeCells(views);
    const Box wide = margin.Wide(input.centering);
    const std::vector<double> all =
        ValuesOfPage(catalog(), input, margin.Take(array_, wide, views));
    const std::vector<Vec3> places = cells.PlacesOf(input.centering);
    const Index3 strides{1, wide.Size(0), wide.Size(0) * wide.Size(1)};
    const bool may_wrap =
        catalog().conventions.IsGeographic() && catalog().grid(frame.zone).HasPagedPoints();
    std::vector<Vec3> own_places;
    std::vector<double> values;
    std::vector<Vec3> slopes;
    ForEachIndex(margin.Own(input.centering), [&](const Index3& at) {
      const int64_t here = wide.OffsetOf(at);
      Index3 lower{};
      Index3 upper{};
      Matrix3 tangents{};
      for (int axis = 0; axis < 3; ++axis) {
        const auto beside = [&](bool exists, int64_t other) {
          return exists && !cells.IsHidden(input.centering, other) &&
                         !std::isnan(all[other * input.components])
                     ? other
                     : here;
        };
        lower[axis] = beside(at[axis] > wide.begin[axis], here - strides[axis]);
        upper[axis] = beside(at[axis] + 1 < wide.end[axis], here + strides[axis]);
        tangents[axis] = places[upper[axis]] - places[lower[axis]];
        if (may_wrap) tangents[axis][0] = NearLongitude(tangents[axis][0], 0);
      }
      CompleteTangents(tangents);
      const Matrix3 inverse =
          Dot(tangents[0], Cross(tangents[1], tangents[2])) != 0 ? Reciprocal(tangents) : Matrix3{};
      own_places.push_back(places[here]);
      for (int component = 0; component < input.components; ++component) {
        const auto value = [&](int64_t sample) {
          return all[sample * input.components + component];
        };
        values.push_back(cells.IsHidden(input.centering, here) ? kNaN : value(here));
        slopes.push_back(SumOfRows(
            inverse, {value(upper[0]) - value(lower[0]), value(upper[1]) - value(lower[1]),
                      value(upper[2]) - value(lower[2])}));
      }
    });
    FromDoubles(product_.From(own_places, values, slopes), result().type, out);
  }

 private:
  // After lossy compression, pages disagree on the points that they share. The owner's value
  // counts, and the owner may be a diagonal neighbour.
  [[nodiscard]] BoxMargin MarginOf(const Key& frame) const {
    return {source_, frame,
            source_.MayDisagree(frame.step, array_) ? BoxMargin::Reach::kAll
                                                    : BoxMargin::Reach::kFaces};
  }

  uint32_t array_;
  GradientProduct product_;
};

}  // namespace

GradientProduct::GradientProduct(const ArrayInfo& input, GradientPart part, std::string name,
                                 Conventions conventions)
    : input_(input),
      part_(part),
      result_{std::move(name), input.centering,
              input.type == ScalarType::kFloat64 ? input.type : ScalarType::kFloat32,
              part == GradientPart::kGradient    ? 3 * input.components
              : part == GradientPart::kVorticity ? 3
                                                 : 1},
      conventions_(std::move(conventions)) {
  constexpr std::array kProperties{"", "ComputeVorticity", "ComputeQCriterion",
                                   "ComputeDivergence"};
  if (part != GradientPart::kGradient && !MayBeVelocity(input)) {
    throw Error(kProperties[static_cast<int>(part)], " needs a velocity, but ScalarArray is the ",
                Describe(input), ", with ", input.components,
                input.components == 1 ? " component." : " components.");
  }
  if (result_.components > kMaxComponents)
    throw Error("ScalarArray: the gradient would have over ", kMaxComponents, " components.");
}

std::string GradientProduct::Signature() const {
  return Text("gradient ", static_cast<int>(part_), " of ", Describe(input_), " as ",
              Quoted(result_.name));
}

void GradientProduct::ToGround(const Vec3& place, std::span<const double> value,
                               std::span<Vec3> slopes) const {
  const double per_z =
      conventions_.MetersPerUnitOfZ() > 0 ? 1 / conventions_.MetersPerUnitOfZ() : 1;
  if (!conventions_.IsGeographic()) {
    const double per_length = 1 / conventions_.MetersPerLengthUnit();
    const Stretch stretch =
        conventions_.map_scale.empty() ? Stretch() : conventions_.map_scale.At(place[0], place[1]);
    for (Vec3& slope : slopes)
      slope = Scaled({per_length, per_length, per_z}, stretch.ToMap(slope));
    return;
  }
  // A pole has no east.
  const double cosine = std::abs(place[1]) < 90 - 1e-6 ? CosOfLatitude(place[1]) : kNaN;
  for (Vec3& slope : slopes)
    slope = Scaled({1 / (kMetersPerDegree * cosine), 1 / kMetersPerDegree, per_z}, slope);
  if (!MayBeVelocity(input_)) return;
  // East and north themselves turn along a circle of latitude.
  const double turning = std::sin(place[1] * kRadiansPerDegree) / (cosine * kEarthRadiusMeters);
  slopes[0][0] -= turning * value[1];
  slopes[1][0] += turning * value[0];
}

std::vector<double> GradientProduct::From(std::span<const Vec3> places,
                                          std::span<const double> values,
                                          std::span<Vec3> slopes) const {
  const size_t width = input_.components;
  std::vector<double> out;
  out.reserve(places.size() * result_.components);
  for (size_t at = 0; at < places.size(); ++at) {
    const std::span<Vec3> own = slopes.subspan(at * width, width);
    ToGround(places[at], values.subspan(at * width, width), own);
    for (size_t component = 0; component < width; ++component) {
      if (std::isnan(values[at * width + component])) own[component] = {kNaN, kNaN, kNaN};
      if (part_ == GradientPart::kGradient)
        out.insert(out.end(), own[component].begin(), own[component].end());
    }
    if (part_ == GradientPart::kGradient) continue;
    const Matrix3 g{own[0], own[1], width == 3 ? own[2] : Vec3{}};
    if (part_ == GradientPart::kVorticity) {
      out.insert(out.end(), {g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]});
    } else if (part_ == GradientPart::kDivergence) {
      out.push_back(g[0][0] + g[1][1] + g[2][2]);
    } else {
      const Matrix3 t = Transposed(g);
      out.push_back(-(Dot(g[0], t[0]) + Dot(g[1], t[1]) + Dot(g[2], t[2])) / 2);
    }
  }
  return out;
}

std::unique_ptr<ArrayTransform> GradientInBoxes(const PageSource& source, uint32_t array,
                                                const GradientProduct& product) {
  return std::make_unique<CentralDifferences>(source, array, product);
}

}  // namespace sluice
