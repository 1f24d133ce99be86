// Vectors and matrices of three doubles.
#pragma once

#include <array>
#include <cmath>

namespace sluice {

using Vec3 = std::array<double, 3>;
using Matrix3 = std::array<Vec3, 3>;  // By rows.

inline constexpr Matrix3 kIdentity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
constexpr Vec3 operator*(double scale, const Vec3& v) {
  return {scale * v[0], scale * v[1], scale * v[2]};
}

constexpr double Dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double Norm(const Vec3& v) { return std::sqrt(Dot(v, v)); }

constexpr Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr Vec3 Multiply(const Matrix3& m, const Vec3& v) {
  return {Dot(m[0], v), Dot(m[1], v), Dot(m[2], v)};
}

}  // namespace sluice
