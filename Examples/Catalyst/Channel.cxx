#include "Channel.h"

#include <mpi.h>

#include <cmath>

namespace {

constexpr float kInflow = 0.08F;  // In cells a step.
constexpr float kReynolds = 150;
constexpr std::array kAlongX{0, 1, -1, 0, 0, 1, -1, 1, -1};
constexpr std::array kAlongY{0, 0, 0, 1, -1, 1, -1, -1, 1};
constexpr std::array kOpposite{0, 2, 1, 4, 3, 6, 5, 8, 7};
constexpr std::array kWeights{4 / 9.F,  1 / 9.F,  1 / 9.F,  1 / 9.F, 1 / 9.F,
                              1 / 36.F, 1 / 36.F, 1 / 36.F, 1 / 36.F};

struct Moments {
  float density = 0;
  float u = 0;
  float v = 0;
};

Moments MomentsOf(const std::array<float, 9>& populations) {
  Moments sum;
  for (int way = 0; way < 9; ++way) {
    sum.density += populations[way];
    sum.u += populations[way] * static_cast<float>(kAlongX[way]);
    sum.v += populations[way] * static_cast<float>(kAlongY[way]);
  }
  return {sum.density, sum.u / sum.density, sum.v / sum.density};
}

std::array<float, 9> Equilibrium(const Moments& at) {
  std::array<float, 9> populations{};
  const float rest = 1 - 1.5F * (at.u * at.u + at.v * at.v);
  for (int way = 0; way < 9; ++way) {
    const float along =
        at.u * static_cast<float>(kAlongX[way]) + at.v * static_cast<float>(kAlongY[way]);
    populations[way] = kWeights[way] * at.density * (rest + along * (3 + 4.5F * along));
  }
  return populations;
}

}  // namespace

Channel::Channel(int cells_per_diameter)
    : diameter_(cells_per_diameter),
      rows_(6 * diameter_ + 1),
      relaxation_(1 / (0.5F + 3 * kInflow * static_cast<float>(diameter_) / kReynolds)) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  const int all = 18 * diameter_ + 1;
  first_ = all * rank_ / ranks_;
  own_ = all * (rank_ + 1) / ranks_ - first_;
  for (int column = -1; column <= own_; ++column) {
    // A sideways kick behind the cylinder starts the shedding sooner.
    const double behind = (first_ + column) * spacing() - 5;
    const auto kick = static_cast<float>(0.3 * kInflow * std::exp(-behind * behind));
    for (int row = 0; row < rows_; ++row) {
      now_.push_back(Equilibrium({1, kInflow, kick}));
      solid_.push_back(IsSolid(column, row) ? 1 : 0);
    }
  }
  next_ = now_;
}

bool Channel::IsSolid(int column, int row) const {
  return std::hypot((first_ + column) * spacing() - 4, row * spacing() - 3) < 0.5;
}

void Channel::Advance(double duration) {
  for (long left = std::lround(duration * diameter_ / kInflow); left > 0; --left) {
    for (int column = 0; column < own_; ++column) {
      for (int row = 0; row < rows_; ++row) Update(column, row);
    }
    now_.swap(next_);
    ExchangeColumns();
  }
}

// The inlet and the sides have the free stream, and populations bounce back from the cylinder.
void Channel::Update(int column, int row) {
  const size_t here = At(column, row);
  if (row == 0 || row == rows_ - 1 || first_ + column == 0 || solid_[here] != 0) {
    next_[here] = Equilibrium({1, kInflow, 0});
    return;
  }
  Populations arrived{};
  for (int way = 0; way < 9; ++way) {
    const size_t from = At(column - kAlongX[way], row - kAlongY[way]);
    arrived[way] = solid_[from] != 0 ? now_[here][kOpposite[way]] : now_[from][way];
  }
  const Populations settled = Equilibrium(MomentsOf(arrived));
  for (int way = 0; way < 9; ++way)
    next_[here][way] = arrived[way] + relaxation_ * (settled[way] - arrived[way]);
}

void Channel::ExchangeColumns() {
  const int before = rank_ > 0 ? rank_ - 1 : MPI_PROC_NULL;
  const int after = rank_ + 1 < ranks_ ? rank_ + 1 : MPI_PROC_NULL;
  const auto shift = [&](int column, int to, int into, int from) {
    MPI_Sendrecv(&now_[At(column, 0)], 9 * rows_, MPI_FLOAT, to, 0, &now_[At(into, 0)], 9 * rows_,
                 MPI_FLOAT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  shift(own_ - 1, after, -1, before);
  shift(0, before, own_, after);
  for (int row = 0; row < rows_ && after == MPI_PROC_NULL; ++row) {
    const Moments outflow = MomentsOf(now_[At(own_ - 1, row)]);
    now_[At(own_, row)] = Equilibrium({1, outflow.u, outflow.v});
  }
}

void Channel::Velocities(float* out) const {
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns(); ++column) {
      const Moments at = MomentsOf(now_[At(column, row)]);
      const float scale = solid_[At(column, row)] != 0 ? NAN : 1 / kInflow;
      *out++ = at.u * scale;
      *out++ = at.v * scale;
      *out++ = 0;
    }
  }
}
