#include "Core/ParticleFiles/FileIndex.h"

#include "Core/Store/Layout.h"

namespace sluice {

std::vector<int64_t> UsualTierEnds(int64_t particles) {
  constexpr int64_t kSmallestTier = 32;
  std::vector<int64_t> ends;
  for (int64_t end = 0; end < particles; ends.push_back(end))
    end = std::min(particles, end + std::max(kSmallestTier, end / 4));
  return ends;
}

Bytes EncodeIndexHead(const IndexHead& head) {
  Bytes payload;
  AppendValue(payload, head.seed);
  AppendValue(payload, head.header_checksum);
  Append(payload, std::as_bytes(std::span(head.tiers)));
  return Seal(kParticleIndexFormat, AsText(payload));
}

IndexHead DecodeIndexHead(ByteView sealed, const ParticleFile& file, bool follows_ids,
                          const std::string& path) {
  ByteReader reader(Unseal(kParticleIndexFormat, sealed, path));
  if (SealChecksum(sealed) != file.head_checksum) {
    throw CorruptData(path, "it is not the file that the manifest lists");
  }
  bool is_possible = reader.rest().size() % sizeof(ParticleTier) == 2 * sizeof(uint64_t);
  IndexHead head;
  if (is_possible) {
    head = {reader.Value<uint64_t>(), reader.Value<uint64_t>(),
            ToVector<ParticleTier>(reader.rest())};
  }
  const size_t count = head.tiers.size();
  if (follows_ids) is_possible = is_possible && count == UsualTierEnds(file.particles).size();
  const uint32_t least = follows_ids ? 0 : 1;
  for (size_t at = 0; at < count; ++at) {
    const ParticleTier& tier = head.tiers[at];
    is_possible = is_possible && std::ranges::is_sorted(tier.cell_ends) &&
                  tier.cell_ends[0] >= head.FirstParticle(at) &&
                  tier.end() - head.FirstParticle(at) >= least &&
                  tier.runs_end >= head.FirstRun(at) && tier.runs_end - head.FirstRun(at) >= least;
  }
  if (is_possible && head.FirstParticle(count) == file.particles &&
      std::cmp_equal(head.FirstRun(count), file.runs)) {
    return head;
  }
  throw CorruptData(path, "it has an impossible index");
}

uint64_t RunChecksum(uint64_t seed, const RunSpan& run, const ArrayInfo& array,
                     const std::byte* first, int64_t stride) {
  const int64_t value_bytes = SizeOf(array.type);
  uint64_t checksum = seed + run.first;
  for (int64_t component = 0; component < array.components; ++component) {
    checksum = Checksum(ByteView(first + component * stride * value_bytes, run.count * value_bytes),
                        checksum);
  }
  return checksum;
}

}  // namespace sluice
