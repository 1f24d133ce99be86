#include "Core/ParticleFiles/ParticleIds.h"

#include "Core/Base/Words.h"
#include "Core/ParticleFiles/FileIndex.h"
#include "Core/ParticleFiles/Random.h"

namespace sluice {

std::vector<int64_t> KeysOf(const ArrayInfo& array, const std::byte* ids, int64_t count,
                            uint64_t seed) {
  std::vector<int64_t> keys(count);
  WithScalarType(array.type, [&]<class T>(T id) {
    for (int64_t at = 0; at < count; ++at) {
      std::memcpy(&id, ids + at * sizeof(T), sizeof(T));
      uint64_t bits = 0;
      if constexpr (std::is_floating_point_v<T>) {
        bits = std::bit_cast<uint64_t>(id + 0.0);
      } else {
        bits = static_cast<uint64_t>(+id);
      }
      keys[at] = static_cast<int64_t>(RandomAt(seed, bits) >> 2) / kKeysOfOneId * kKeysOfOneId;
    }
  });
  return keys;
}

std::vector<int64_t> KeysOfTiers(int64_t particles) {
  std::vector<int64_t> ends = UsualTierEnds(particles);
  for (int64_t& end : ends)
    end = MultiplyDivide(end, kKeyLimit / kKeysOfOneId, particles) * kKeysOfOneId;
  return ends;
}

std::optional<uint32_t> FindIds(const ParticleArrays& arrays, const std::string& name) {
  constexpr uint32_t kGlobalIds = 1 << 5;  // Among ArrayInfo::roles.
  if (!name.empty()) {
    const auto found = FindArray(arrays, name, Centering::kPoints);
    if (found && arrays[*found].components == 1) return found;
    throw Error("IdArray: the particles have no array ", Quoted(name),
                " with one component. They have ", Describe(arrays), ".");
  }
  std::optional<uint32_t> named;
  for (uint32_t at = 0; at < arrays.size(); ++at) {
    const ArrayInfo& array = arrays[at];
    if (array.components != 1 || IsFloating(array.type)) continue;
    if ((array.roles & kGlobalIds) != 0) return at;
    if (!named && (Lowered(array.name) == "id" || Lowered(array.name) == "particleid")) named = at;
  }
  return named;
}

// Equal ids have equal keys, so they are among the lowest keys together or not at all.
bool AreDistinct(Job& job, const ParticleArrays& arrays, uint32_t array,
                 std::span<const ParticleBlock> blocks) {
  constexpr int64_t kMostTested = 4096;
  constexpr int64_t kRun = 1 << 14;
  int64_t total = 0;
  for (const ParticleBlock& block : blocks) total += block.count;
  total = SumOverRanks(job.ranks(), total);
  const int64_t expected = std::min(total, kMostTested);
  const int64_t limit = MultiplyDivide(kKeyLimit, expected, std::max<int64_t>(total, 1));
  Bytes mine;
  for (const ParticleBlock& block : blocks) {
    for (int64_t first = 0; first < block.count; first += kRun) {
      const std::byte* ids = block.tuples[array] + first * arrays[array].TupleBytes();
      for (const int64_t key : KeysOf(arrays[array], ids, std::min(kRun, block.count - first), 0)) {
        if (key < limit && mine.size() < 2 * kMostTested * sizeof(key)) AppendValue(mine, key);
      }
    }
  }
  std::vector<int64_t> keys;
  for (const Bytes& theirs : job.ranks().AllGather(mine))
    std::ranges::copy(ToVector<int64_t>(theirs), std::back_inserter(keys));
  std::ranges::sort(keys);
  return std::unique(keys.begin(), keys.end()) - keys.begin() >= expected * 8 / 10;
}

}  // namespace sluice
