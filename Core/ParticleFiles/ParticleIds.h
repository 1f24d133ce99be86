// Samples that follow the particles' ids, and so show the same particles at every time.
//
// Each particle has a *key*, a hash of its id, and a sample is all those with keys below a limit.
#pragma once

#include "Core/Parallel/Job.h"
#include "Core/ParticleFiles/Particles.h"

namespace sluice {

// Keys are below this. Their lowest bits are left to tell apart particles that have the same id.
inline constexpr int64_t kKeyLimit = int64_t{1} << 62;
inline constexpr int64_t kKeysOfOneId = 1 << 20;

// The lowest key of each of the ids.
std::vector<int64_t> KeysOf(const ArrayInfo& array, const std::byte* ids, int64_t count,
                            uint64_t seed);

// For a file of that many particles, the key at which each tier ends.
std::vector<int64_t> KeysOfTiers(int64_t particles);

// The array that `name` means. With no name, it is the global ids, or else an integer array named
// `id` or `ParticleId`, or else nothing. Throws Error, naming IdArray.
std::optional<uint32_t> FindIds(const ParticleArrays& arrays, const std::string& name);

// Collective. Whether the array tells nearly all the particles apart, as a few thousand show.
bool AreDistinct(Job& job, const ParticleArrays& arrays, uint32_t array,
                 std::span<const ParticleBlock> blocks);

}  // namespace sluice
