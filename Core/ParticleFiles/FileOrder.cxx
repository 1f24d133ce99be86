#include "Core/ParticleFiles/FileOrder.h"

#include <numeric>

#include "Core/ParticleFiles/ParticleIds.h"
#include "Core/ParticleFiles/Random.h"

namespace sluice {
namespace {

// Shorter runs let a query skip more, and make the index larger.
constexpr uint32_t kUsualRunParticles = 512;

// Rounding to floats can only make runs less compact: their bounds are of the true positions.
struct Placed {
  std::array<float, 3> at;
  uint32_t particle;
};

std::vector<Placed> PlaceInUnitCube(const ParticleArrays& arrays, const ParticleBlock& particles) {
  std::vector<Placed> placed;
  placed.reserve(particles.count);
  WithPositions(arrays, particles.tuples[0], [&](const auto* positions) {
    Bounds bounds;  // Halved, so that its size cannot overflow.
    for (int64_t at = 0; at < particles.count; ++at)
      bounds.Include(0.5 * PositionAt(positions, at));
    const double scale = 1 / std::max(Largest(bounds.Size()), 1e-300);
    for (uint32_t at = 0; at < particles.count; ++at) {
      const Vec3 p = scale * (0.5 * PositionAt(positions, at) - bounds.low);
      placed.push_back(
          {{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])}, at});
    }
  });
  return placed;
}

int LongestAxis(std::span<const Placed> placed) {
  Bounds bounds;
  for (size_t at = 0; at < placed.size(); at += placed.size() / 64 + 1) {
    bounds.Include(Vec3{placed[at].at[0], placed[at].at[1], placed[at].at[2]});
  }
  const Vec3 size = bounds.Size();
  return static_cast<int>(std::ranges::max_element(size) - size.begin());
}

// As std::nth_element, whose unpredictable branches make it four times as slow as this.
void SelectAlong(int axis, std::span<Placed> part, size_t nth) {
  constexpr size_t kProbes = 15;
  while (part.size() > 2 * kProbes) {
    std::array<float, kProbes> probes{};
    for (size_t at = 0; at < kProbes; ++at) probes[at] = part[at * part.size() / kProbes].at[axis];
    // A little towards the middle, so that the smaller side is likely to be the one that is left.
    const size_t chosen = 2 + nth * (kProbes - 4) / part.size();
    std::ranges::nth_element(probes, probes.begin() + chosen);
    const float pivot = probes[chosen];
    size_t below = 0;
    for (Placed& one : part) {
      const bool is_below = one.at[axis] < pivot;
      std::swap(one, part[below]);
      below += is_below ? 1 : 0;
    }
    if (below < part.size() / 64 + 1 && nth >= below) break;  // Ties would make it quadratic.
    part = nth < below ? part.first(below) : part.subspan(below);
    nth -= nth < below ? 0 : below;
  }
  std::ranges::nth_element(part, part.begin() + nth, {},
                           [axis](const Placed& one) { return one.at[axis]; });
}

// Makes each of `leaves` equal stretches a leaf of a k-d tree. The second child of a node is
// mirrored on the other axes, so that it starts beside where the first ends.
void SortInSpace(Job& job, std::span<Placed> placed, int64_t leaves) {
  for (int64_t nodes = 1; nodes < leaves; nodes *= 2) {
    const auto place = [&](int64_t half) {
      return placed.begin() + std::ssize(placed) * half / (2 * nodes);
    };
    const auto halve = [&](int64_t node) {
      const std::span<Placed> part(place(2 * node), place(2 * node + 2));
      const int axis = LongestAxis(part);
      const size_t half = place(2 * node + 1) - part.begin();
      SelectAlong(axis, part, half);
      if (nodes >= 8) return;  // Deeper down it is not worth a pass.
      for (Placed& one : part.subspan(half)) {
        for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) one.at[other] = -one.at[other];
      }
    };
    job.team().ForEach(nodes, halve, [&] { job.Poll(); });
  }
}

// These two return the tier of each of the placed particles.
std::vector<uint8_t> DealTiers(int64_t count, uint64_t seed) {
  std::vector<uint8_t> tiers;
  tiers.reserve(count);
  for (uint8_t tier = 0; const int64_t end : UsualTierEnds(count)) tiers.resize(end, tier++);
  for (int64_t at = count - 1; at > 0; --at) {
    std::swap(tiers[at], tiers[RandomBelow(at + 1, seed, at)]);
  }
  return tiers;
}

std::vector<uint8_t> TiersOfIds(const ParticleStep& step, const ParticleBlock& particles,
                                std::span<const Placed> placed) {
  const std::vector<int64_t> ends = KeysOfTiers(particles.count);
  std::vector<uint8_t> of_particles;
  of_particles.reserve(particles.count);
  for (const int64_t key : KeysOf(step.arrays[step.id_array], particles.tuples[step.id_array],
                                  particles.count, step.seed)) {
    size_t tier = ends.size() - 1;
    while (tier > 0 && key < ends[tier - 1]) --tier;
    of_particles.push_back(static_cast<uint8_t>(tier));
  }
  std::vector<uint8_t> tiers(placed.size());
  for (size_t at = 0; at < tiers.size(); ++at) tiers[at] = of_particles[placed[at].particle];
  return tiers;
}

// `starts` has the first place of each of some leaves' particles in one tier, and then their end.
void AddRuns(std::span<const uint32_t> starts, std::vector<RunSpan>& runs) {
  const uint32_t count = starts.back() - starts.front();
  if (count > kUsualRunParticles && starts.size() > 2) {
    AddRuns(starts.first(starts.size() / 2 + 1), runs);
    AddRuns(starts.subspan(starts.size() / 2), runs);
  } else if (count > 0) {
    runs.push_back({starts.front(), count});
  }
}

}  // namespace

FileOrder OrderParticles(Job& job, const ParticleStep& step, const ParticleBlock& particles,
                         uint64_t seed) {
  const int64_t count = particles.count;
  int64_t leaves = kCellsPerFile;
  while (leaves * kMaxRunParticles < count) leaves *= 2;
  std::vector<Placed> placed = PlaceInUnitCube(step.arrays, particles);
  SortInSpace(job, placed, leaves);

  const std::vector<uint8_t> tier_of =
      step.id_array != 0 ? TiersOfIds(step, particles, placed) : DealTiers(count, seed);
  std::vector<uint32_t> next(UsualTierEnds(count).size());
  for (const uint8_t tier : tier_of) ++next[tier];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), uint32_t{0});
  FileOrder order{std::vector<uint32_t>(count), std::vector<ParticleTier>(next.size())};
  std::vector<std::vector<uint32_t>> leaf_starts(next.size());
  for (int64_t leaf = 0, at = 0; leaf <= leaves; ++leaf) {
    for (const int64_t end = count * leaf / leaves; at < end; ++at) {
      order.sources[next[tier_of[at]]++] = placed[at].particle;
    }
    for (size_t tier = 0; tier < next.size(); ++tier) leaf_starts[tier].push_back(next[tier]);
  }
  for (size_t tier = 0; tier < next.size(); ++tier) {
    AddRuns(leaf_starts[tier], order.runs);
    order.tiers[tier].runs_end = order.runs.size();
    for (int cell = 0; cell < kCellsPerFile; ++cell) {
      order.tiers[tier].cell_ends[cell] = leaf_starts[tier][leaves / kCellsPerFile * (cell + 1)];
    }
  }
  return order;
}

}  // namespace sluice
