// Flow past a cylinder at a Reynolds number of 150, by the lattice Boltzmann method (D2Q9, BGK).
#pragma once

#include <array>
#include <cstddef>
#include <vector>

// The channel is 18 by 6 diameters and the inflow has speed 1. Each rank of MPI_COMM_WORLD has a
// slab of columns.
class Channel {
 public:
  explicit Channel(int cells_per_diameter);

  // Collective. Advances by `duration`, to the nearest step of the lattice.
  void Advance(double duration);

  // This rank's points, which include the next rank's first column.
  [[nodiscard]] int columns() const { return own_ + (rank_ + 1 < ranks_ ? 1 : 0); }
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] double spacing() const { return 1.0 / diameter_; }
  [[nodiscard]] double left() const { return first_ * spacing(); }

  // Three floats a point, x fastest. They are NaN inside the cylinder.
  void Velocities(float* out) const;

 private:
  using Populations = std::array<float, 9>;

  [[nodiscard]] size_t At(int column, int row) const {
    return static_cast<size_t>(column + 1) * rows_ + row;
  }
  [[nodiscard]] bool IsSolid(int column, int row) const;
  void Update(int column, int row);
  void ExchangeColumns();

  int rank_ = 0;
  int ranks_ = 1;
  int diameter_;
  int rows_;
  int first_ = 0;
  int own_ = 0;
  float relaxation_;
  std::vector<Populations> now_;  // After collision, with one more column on either side.
  std::vector<Populations> next_;
  std::vector<char> solid_;
};
