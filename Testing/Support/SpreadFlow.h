// A flow whose pieces are in the memory of many ranks, as a simulation's are.
#pragma once

#include <numbers>

#include "Core/Scheduling/FlowField.h"
#include "Core/Sources/InMemory/InMemorySource.h"

namespace sluice {

// A row of cubes of 8 cells a side, each with a vortex in a stream along the row. Lengths are in
// cells, and its times are 0, 4 and 8. The ranks have equal runs of the cubes.
class SpreadFlow final : private SourceHooks {
 public:
  static constexpr int64_t kSide = 8;

  // Collective.
  SpreadFlow(Job& job, int64_t cubes)
      : source_(std::make_shared<InMemorySource>(job.ranks(), CatalogOf(cubes))),
        pager_(source_, 4 * kMiB) {
    const auto [first, end] = ShareOf(cubes, job.ranks());
    for (uint32_t step = 0; step < 3; ++step) {
      std::vector<Piece> pieces;
      for (int64_t cube = first; cube < end; ++cube) pieces.push_back(PieceOf(cube, step));
      source_->Hold(job, step, std::move(pieces), {0}, 0);
    }
    job.Together([&] { field_.emplace(job, FlowSource{pager_, *source_, *this}, FlowArrays()); });
  }

  [[nodiscard]] FlowField& field() { return *field_; }

 private:
  static Catalog CatalogOf(int64_t cubes) {
    return {{{{.points = {kSide * cubes + 1, kSide + 1, kSide + 1}}}},
            {kSide, kSide, kSide},
            {{"Velocity", Centering::kPoints, ScalarType::kFloat64, 3}},
            {0, 4, 8}};
  }

  static Piece PieceOf(int64_t cube, uint32_t step) {
    const Box box{{kSide * cube, 0, 0}, {kSide * (cube + 1) + 1, kSide + 1, kSide + 1}};
    const auto values = std::make_shared<std::vector<Vec3>>();
    ForEachIndex(box, [&](const Index3& at) {
      const auto angle = [&](int axis) {
        return std::numbers::pi * static_cast<double>(at[axis] % (2 * kSide)) / kSide;
      };
      values->push_back({1 + std::sin(angle(0)) * std::cos(angle(1)),
                         -std::cos(angle(0)) * std::sin(angle(1)),
                         0.1 * step * std::sin(angle(2))});
    });
    return {0, box, box, {reinterpret_cast<const std::byte*>(values->data())}, values};
  }

  void Prepare(std::span<const uint32_t> /*time_steps*/) override {}
  void Serve() override { source_->exchange().Serve(); }
  void Finish() override {
    pager_.Settle([] {});
  }

  std::shared_ptr<InMemorySource> source_;
  Pager pager_;
  std::optional<FlowField> field_;
};

}  // namespace sluice
