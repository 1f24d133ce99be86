// Four doubles that the compiler keeps in one vector register, where the processor has such.
#pragma once

#include "Core/Grid/Vec3.h"

namespace sluice {

// A point or a velocity, whose fourth number is 0, or the four barycentric coordinates of a point.
// No operation is fused, so every instruction set gives the same bits.
struct alignas(32) Vec4 {
  using Raw = double __attribute__((vector_size(32)));

  Raw raw{};

  Vec4() = default;
  Vec4(double a, double b, double c, double d = 0) : raw{a, b, c, d} {}
  explicit Vec4(const Raw& from) : raw(from) {}
  // The sum makes GCC build it in a register. Stored in parts, it would stall the load that
  // follows.
  explicit Vec4(const Vec3& from) : raw(Raw{from[0], from[1], from[2], 0} + Raw{}) {}
  // Not defaulted: that way it is passed in memory, on which code for all instruction sets agrees.
  Vec4(const Vec4& other) : raw(other.raw) {}
  Vec4& operator=(const Vec4&) = default;

  [[nodiscard]] double operator[](int at) const { return raw[at]; }
  [[nodiscard]] Vec3 xyz() const { return {raw[0], raw[1], raw[2]}; }
};

inline Vec4 operator+(const Vec4& a, const Vec4& b) { return Vec4(a.raw + b.raw); }
inline Vec4 operator-(const Vec4& a, const Vec4& b) { return Vec4(a.raw - b.raw); }
inline Vec4 operator*(double scale, const Vec4& v) { return Vec4(scale * v.raw); }
inline Vec4 Scaled(const Vec4& a, const Vec4& b) { return Vec4(a.raw * b.raw); }

inline double Dot(const Vec4& a, const Vec4& b) {
  const Vec4 terms = Scaled(a, b);
  return terms[0] + terms[1] + terms[2];
}

inline Vec4 Cross(const Vec4& a, const Vec4& b) {
  const auto turned = [](const Vec4& v) { return Vec4(v[1], v[2], v[0], v[3]); };
  return turned(Scaled(a, turned(b)) - Scaled(turned(a), b));
}

inline double Least(const Vec4& v) {
  const Vec4::Raw swapped{v[2], v[3], v[0], v[1]};
  const Vec4::Raw lesser = swapped < v.raw ? swapped : v.raw;
  return std::min(lesser[0], lesser[1]);
}

inline double LargestSize(const Vec4& v) { return -Least(Vec4(v.raw < 0 ? v.raw : -v.raw)); }

}  // namespace sluice
