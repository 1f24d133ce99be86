// The maps on which steps on the globe are integrated, for all lanes at once. See Chart.
#if defined(SLUICE_KERNEL_CHARTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CHARTS_INL_H
#undef SLUICE_KERNEL_CHARTS_INL_H
#else
#define SLUICE_KERNEL_CHARTS_INL_H
#endif

#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Lanes that start near a pole, or step over one, are taken one at a time.
class Charts {
 public:
  explicit Charts(const Lanes& lanes) : lanes_(lanes), end_(std::bit_width(lanes.occupied)) {}

  // Centres the charts on the particles. There, their axes are east and north.
  HWY_NOINLINE void Centre(LaneVectors& slopes) {
    LaneMask polar = 0;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values latitude = Get(lanes_.position[1], at);
      const Values cosine = CosOfLatitude(latitude);
      Put(cosine, cosine_, at);
      Put(All(1) / cosine, secant_, at);
      polar |= BitsOf(hn::Abs(latitude) > All(kPolarLatitude), at);
    }
    polar_ = polar & lanes_.occupied;
    ForEachLane(polar_, [&](int lane) {
      const Vec3 point = At(lanes_.position, lane);
      charts_[lane] = Chart(point);
      Set(slopes, lane, charts_[lane].Carry(point, At(slopes, lane)));
    });
  }

  // Turns offsets on the charts into points.
  HWY_NOINLINE void Leave(LaneVectors& offsets) const {
    const Lanes& lanes = lanes_;
    const LaneMask polar = polar_;
    LaneMask apart = polar;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values latitude = Get(lanes.position[1], at) + Get(offsets[1], at);
      const Mask plain = hn::Not(hn::Or(MaskOf(polar, at), hn::Abs(latitude) > All(90)));
      apart |= BitsOf(hn::Not(plain), at);
      PutIf(plain, hn::MulAdd(Get(offsets[0], at), Get(secant_, at), Get(lanes.position[0], at)),
            offsets[0], at);
      PutIf(plain, latitude, offsets[1], at);
      PutIf(plain, Get(lanes.position[2], at) + Get(offsets[2], at), offsets[2], at);
    }
    ForEachLane(apart & lanes.occupied, [&](int lane) {
      const Chart chart =
          (polar & Bit(lane)) != 0 ? charts_[lane] : Chart(At(lanes.position, lane));
      Set(offsets, lane, chart.PointAt(At(offsets, lane)));
    });
  }

  // Turns vectors to the east and north at `points` into vectors along the charts' axes.
  HWY_NOINLINE void Carry(const LaneVectors& points, LaneVectors& vectors) const {
    const LaneMask polar = polar_;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values east = Get(vectors[0], at);
      const Values carried = east * Get(cosine_, at) / CosOfLatitude(Get(points[1], at));
      Put(hn::IfThenElse(MaskOf(polar, at), east, carried), vectors[0], at);
    }
    ForEachLane(polar, [&](int lane) {
      Set(vectors, lane, charts_[lane].Carry(At(points, lane), At(vectors, lane)));
    });
  }

 private:
  alignas(64) LaneValues cosine_;  // Of the particles' latitudes.
  alignas(64) LaneValues secant_;
  std::array<Chart, kLanes> charts_;  // Of the polar lanes.
  const Lanes& lanes_;
  size_t end_;  // Past the last occupied lane.
  LaneMask polar_ = 0;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
