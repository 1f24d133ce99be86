// Vectors and matrices of three doubles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace sluice {

using Vec2 = std::array<double, 2>;  // x and y, or longitude and latitude in degrees.
using Vec3 = std::array<double, 3>;
using Matrix3 = std::array<Vec3, 3>;  // By rows.

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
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

inline Vec3 Abs(const Vec3& v) { return {std::abs(v[0]), std::abs(v[1]), std::abs(v[2])}; }
constexpr double Largest(const Vec3& v) { return std::max({v[0], v[1], v[2]}); }
constexpr Vec3 Scaled(const Vec3& a, const Vec3& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2]};
}

constexpr Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr Vec3 Multiply(const Matrix3& m, const Vec3& v) {
  return {Dot(m[0], v), Dot(m[1], v), Dot(m[2], v)};
}

// The transpose of the product: the rows of `m`, weighted by `v`.
constexpr Vec3 SumOfRows(const Matrix3& m, const Vec3& v) {
  return v[0] * m[0] + v[1] * m[1] + v[2] * m[2];
}

constexpr Matrix3 Transposed(const Matrix3& m) {
  return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

// The transposed inverse: row i has a dot product of 1 with row i of `m`, and of 0 with the others.
constexpr Matrix3 Reciprocal(const Matrix3& m) {
  const Vec3 first = Cross(m[1], m[2]);
  const double scale = 1 / Dot(m[0], first);
  return {scale * first, scale * Cross(m[2], m[0]), scale * Cross(m[0], m[1])};
}

}  // namespace sluice
