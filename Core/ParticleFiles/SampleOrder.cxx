#include "Core/ParticleFiles/SampleOrder.h"

#include "Core/ParticleFiles/ParticleIds.h"
#include "Core/ParticleFiles/Random.h"

namespace sluice {
namespace {

constexpr int kMaxLevel = 1 << 20;
constexpr double kMoreThanAnyStep = 0x1p60;

// `starts` has the particles before each of these files, and then before the next.
void Apportion(int64_t prefix, std::span<const int64_t> starts, uint64_t seed,
               std::span<int64_t> shares) {
  if (prefix == 0) return;
  if (shares.size() == 1) {
    shares[0] = prefix;
    return;
  }
  const size_t half = shares.size() / 2;
  const int64_t all = starts.back() - starts.front();
  const int64_t left =
      MultiplyDivide(prefix, starts[half] - starts.front(), all, RandomBelow(all, seed, 0));
  Apportion(left, starts.first(half + 1), RandomAt(seed, 1), shares.first(half));
  Apportion(prefix - left, starts.subspan(half), RandomAt(seed, 2), shares.subspan(half));
}

}  // namespace

int64_t ParticleCount(const ParticleStep& step) {
  int64_t count = 0;
  for (const ParticleFile& file : step.files) count += file.particles;
  return count;
}

int64_t WholePrefix(const ParticleStep& step) {
  return step.id_array != 0 ? kKeyLimit : ParticleCount(step);
}

int64_t ParticlesIn(const ParticleStep& step, int64_t prefix) {
  return step.id_array != 0 ? MultiplyDivide(prefix, ParticleCount(step), kKeyLimit) : prefix;
}

std::vector<int64_t> SharesOfPrefix(const ParticleStep& step, int64_t prefix) {
  std::vector<int64_t> shares(step.files.size(), step.id_array != 0 ? prefix : 0);
  if (step.id_array != 0) return shares;
  std::vector<int64_t> starts{0};
  for (const ParticleFile& file : step.files) starts.push_back(starts.back() + file.particles);
  Apportion(prefix, starts, ~step.seed, shares);
  return shares;
}

int64_t SampleLimits::Most(int ranks) const {
  if (level < -1 || level > kMaxLevel) {
    throw Error("Level is ", level, "; it must be from 0 to ", kMaxLevel, ", or -1 for all.");
  }
  if (level_size < 1) throw Error("LevelSize is ", level_size, "; it must be at least 1.");
  if (!(level_scale >= 1)) throw Error("LevelScale is ", level_scale, "; it must be at least 1.");
  if (!(budget >= 1) && budget != 0) {
    throw Error("ParticleBudget is ", budget, "; it must be at least 1, or 0 for no limit.");
  }
  double most = level < 0 ? kMoreThanAnyStep : 0;
  double added = static_cast<double>(ranks) * level_size;
  for (int at = 0; at <= level && most < kMoreThanAnyStep; ++at) {
    most += std::floor(added);
    added *= level_scale;
  }
  return static_cast<int64_t>(std::min({most, budget > 0 ? budget : most, kMoreThanAnyStep}));
}

}  // namespace sluice
