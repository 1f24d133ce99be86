// The vector types of the kernels. Highway compiles each -inl.h file once for each instruction set,
// so their guards toggle.
#if defined(SLUICE_KERNEL_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_VECTORS_INL_H
#undef SLUICE_KERNEL_VECTORS_INL_H
#else
#define SLUICE_KERNEL_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "Core/Kernel/Kernel.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// One value of each of several particles. At most eight, so that a mask is one byte.
using Across = hn::CappedTag<double, 8>;
using Values = hn::Vec<Across>;
using Mask = hn::Mask<Across>;

HWY_INLINE size_t Width() { return hn::Lanes(Across()); }
HWY_INLINE Values All(double value) { return hn::Set(Across(), value); }
HWY_INLINE Values Get(const LaneValues& values, size_t at) {
  return hn::Load(Across(), values.data() + at);
}
HWY_INLINE void Put(Values from, LaneValues& values, size_t at) {
  hn::Store(from, Across(), values.data() + at);
}
HWY_INLINE void PutIf(Mask mask, Values from, LaneValues& values, size_t at) {
  Put(hn::IfThenElse(mask, from, Get(values, at)), values, at);
}

HWY_INLINE LaneMask BitsOf(Mask mask, size_t at) {
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(Across(), mask, bits.data());
  return LaneMask{bits[0]} << at;
}

HWY_INLINE bool AnyAt(LaneMask lanes, size_t at) {
  return (lanes >> at & ((1U << Width()) - 1)) != 0;
}

HWY_INLINE Mask MaskOf(LaneMask lanes, size_t at) {
  const std::array<uint8_t, 8> bits{static_cast<uint8_t>(lanes >> at & ((1U << Width()) - 1))};
  return hn::LoadMaskBits(Across(), bits.data());
}

// NaN becomes `low`.
HWY_INLINE Values Bound(Values x, Values low, Values high) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::Min(hn::Max(x, low), high);  // These give their second operand if either is NaN.
#else
  return hn::Min(hn::IfThenElse(x > low, x, low), high);
#endif
}

// See Space::Nearest.
HWY_INLINE Values Nearest(Values difference, double period) {
  if (period == 0) return difference;
  return difference - All(period) * hn::Floor(difference / All(period) + All(0.5));
}

// See the scalar CosOfLatitude. The even and the odd terms are summed apart, to halve the wait.
HWY_INLINE Values CosOfLatitude(Values degrees) {
  const Values square = degrees * degrees;
  const Values fourth = square * square;
  Values even = All(kCosineSeries[0]);
  Values odd = All(kCosineSeries[1]);
  for (size_t at = 2; at < kCosineSeries.size(); at += 2) {
    even = hn::MulAdd(even, fourth, All(kCosineSeries[at]));
    if (at + 1 < kCosineSeries.size()) odd = hn::MulAdd(odd, fourth, All(kCosineSeries[at + 1]));
  }
  return hn::Max(hn::MulAdd(odd, square, even), All(1e-16));
}

HWY_INLINE Values SquaredNorm(Values x, Values y, Values z) {
  return hn::MulAdd(x, x, hn::MulAdd(y, y, z * z));
}

HWY_INLINE Values LargestSize(Values x, Values y, Values z) {
  return hn::Max(hn::Abs(x), hn::Max(hn::Abs(y), hn::Abs(z)));
}

// One vector of each of several particles.
struct Vectors {
  Values x;
  Values y;
  Values z;
};

HWY_INLINE Vectors All(const Vec3& v) { return {All(v[0]), All(v[1]), All(v[2])}; }
HWY_INLINE Vectors Get(const LaneVectors& from, size_t at) {
  return {Get(from[0], at), Get(from[1], at), Get(from[2], at)};
}
HWY_INLINE void Put(const Vectors& from, LaneVectors& to, size_t at) {
  Put(from.x, to[0], at);
  Put(from.y, to[1], at);
  Put(from.z, to[2], at);
}
HWY_INLINE void PutIf(Mask mask, const Vectors& from, LaneVectors& to, size_t at) {
  PutIf(mask, from.x, to[0], at);
  PutIf(mask, from.y, to[1], at);
  PutIf(mask, from.z, to[2], at);
}

// The overloads below would hide those for a Vec3.
using sluice::operator+;
using sluice::operator-;
using sluice::operator*;
using sluice::Scaled;

HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vectors operator*(Values scale, const Vectors& v) {
  return {scale * v.x, scale * v.y, scale * v.z};
}
HWY_INLINE Vectors Scaled(const Vectors& a, const Vectors& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
// a + scale * b
HWY_INLINE Vectors Plus(const Vectors& a, Values scale, const Vectors& b) {
  return {hn::MulAdd(scale, b.x, a.x), hn::MulAdd(scale, b.y, a.y), hn::MulAdd(scale, b.z, a.z)};
}
HWY_INLINE Values Dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Values LargestSize(const Vectors& v) { return LargestSize(v.x, v.y, v.z); }

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
