#include "Core/Geometry/Lattice/LatticeKernel.h"

namespace sluice {
namespace {

constexpr int64_t kMaxTagSlots = 1 << 16;

using ParkedWay = std::pair<WayProgress, Barrier>;

}  // namespace

BlockletTags::BlockletTags(const Box& blocklets)
    : slots(std::bit_ceil<uint64_t>(std::min(blocklets.Count(), kMaxTagSlots))),
      strides{1, blocklets.Size(0), blocklets.Size(0) * blocklets.Size(1)},
      shares_slots(blocklets.Count() > kMaxTagSlots) {
  if (!shares_slots) return;
  // Blocklets must share slots, so the strides are chosen to keep neighbours apart.
  constexpr int64_t kGoldenShare = 40503;
  strides[1] |= 1;
  strides[2] = strides[1] * blocklets.Size(1);
  strides[2] += (kGoldenShare - strides[2]) & (kMaxTagSlots - 1);
}

PageRef BlockletTags::PageOf(uint64_t tag) const {
  const int64_t in_layer = static_cast<int64_t>(tag) % strides[2];
  return {.page = MortonCode({in_layer % strides[1], in_layer / strides[1],
                              static_cast<int64_t>(tag) / strides[2]})};
}

LatticeKernel::LatticeKernel(const LatticeGeometry& geometry, Pager& pager)
    : state_{geometry, BlockletTags(geometry.tiling(0).Blocklets()),
             PageWindow(pager, BlockletTags(geometry.tiling(0).Blocklets()).slots)} {}

void LatticeKernel::Begin(const KernelSetup& setup) {
  state_.window.LookAt(setup.pages);
  PageSpreads& bounds = state_.bounds;
  if (setup.most_stride_cells > 0 &&
      (bounds.tags.empty() || bounds.time_steps != setup.pages.time_steps)) {
    bounds.time_steps = setup.pages.time_steps;
    bounds.tags.assign(state_.tags.slots, ~uint64_t{0});
    bounds.spreads.assign(state_.tags.slots, kNaN);
  }
  const VelocityTransform& transform = state_.geometry.transform();
  state_.hides_cells = transform.MayHideCells(setup.pages.time_steps[0]) ||
                       transform.MayHideCells(setup.pages.time_steps[1]);
}

std::shared_ptr<const void> LatticeKernel::Park(int lane) const {
  if (state_.ways[lane] == WayProgress()) return nullptr;
  return std::make_shared<ParkedWay>(state_.ways[lane], state_.shores[lane]);
}

void LatticeKernel::Enter(int lane, const void* parked) {
  state_.ways[lane] = {};
  if (parked != nullptr)
    std::tie(state_.ways[lane], state_.shores[lane]) = *static_cast<const ParkedWay*>(parked);
}

bool LatticeKernel::RetrySeed(Lanes& lanes, int lane, Particle& particle) const {
  while (++particle.face_attempts < 8) {
    const auto moved = state_.geometry.lattice().AcrossFaces(particle.seed, particle.face_attempts);
    if (!moved) continue;
    Set(lanes.position, lane, *moved);
    if (state_.geometry.is_layered()) lanes.location[lane] = {};
    return true;
  }
  Set(lanes.position, lane, particle.seed);
  return false;
}

std::optional<LocalMotion> LatticeKernel::LocalMotionOf(const Lanes& lanes, int lane,
                                                        std::optional<Vec3> velocity) const {
  LocalMotion motion{.velocity = velocity};
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = state_.geometry.lattice().axis(index);
    const AxisPlace place = axis.Locate(lanes.position[index][lane]);
    motion.position[index] = static_cast<double>(place.cell) + std::clamp(place.weight, 0.0, 1.0);
    if (motion.velocity) (*motion.velocity)[index] *= axis.sign * place.cells_per_length;
  }
  return motion;
}

}  // namespace sluice
