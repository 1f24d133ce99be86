// How long particles stay in each cell of an image.
#pragma once

#include "Core/Analyses/WatchedParticles.h"
#include "Core/Base/ExactSum.h"

namespace sluice {

// Each step's time is shared among the cells that its chord crosses, by the times at which it gets
// to their faces. Every rank keeps sums for the whole image.
class Residence final : public WatchedParticles {
 public:
  // Collective. `counts` are the image's points. Without `bounds`, it covers the field. Along an
  // axis with one point, all that lies within the bounds counts, or all if they have no thickness.
  Residence(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
            const TraceOptions& options, const Index3& counts, const std::optional<Bounds>& bounds);

  [[nodiscard]] const Grid& image() const { return image_; }

  struct Cells {
    std::vector<double> times;  // Summed over the particles.
    // For a source that gives one particle in a unit of time, spread evenly over those that
    // started.
    std::vector<double> concentrations;
  };
  // Collective. For this rank's box of the image's cells, which may be empty.
  [[nodiscard]] Cells CellsIn(Job& job, const Box& part) const;

 private:
  void See(const StepRun& run) override;
  // In cells from the image's origin.
  [[nodiscard]] Vec3 PlaceOf(const Vec3& point) const;
  void Deposit(const Vec3& from, const Vec3& to, const StepTiming& timing);
  [[nodiscard]] double VolumeOf(const Index3& cell) const;

  Grid image_;
  Box cells_;
  Matrix3 to_cells_{};
  Bounds counted_;  // In cells.
  Vec3 centre_{};
  std::vector<ExactSum> sums_;
};

}  // namespace sluice
