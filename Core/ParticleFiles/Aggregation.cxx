#include "Core/ParticleFiles/Aggregation.h"

#include <numeric>

#include "Core/Base/Memory.h"
#include "Core/ParticleFiles/ProcessGrid.h"
#include "Core/ParticleFiles/Random.h"

namespace sluice {
namespace {

// With this many samples, a file's share of the particles errs by about 4%, and among thousands of
// files by 20% at worst.
constexpr int64_t kSamplesPerFile = 512;
constexpr int64_t kFewestSamples = 1 << 16;
constexpr int64_t kMostSamples = 1 << 24;
constexpr size_t kSamplesPerProbe = 32;

struct RankLoad {
  int64_t particles = 0;
  Bounds bounds;
};

// Aggregators are evenly spaced among the ranks (Kumar et al. 2019, section 3.2), and in the order
// of the ranks that the leaves' particles are on, so that few particles travel.
std::vector<int> SpreadAggregators(const Partition& partition,
                                   const std::vector<std::span<const Vec3>>& probes_by_rank) {
  std::vector<int> homes(partition.LeafCount(), -1);
  for (int rank = 0; rank < std::ssize(probes_by_rank); ++rank) {
    for (size_t at = 0; at < probes_by_rank[rank].size(); at += kSamplesPerProbe) {
      homes[partition.Locate(probes_by_rank[rank][at])] = rank;
    }
  }
  for (size_t leaf = 1; leaf < homes.size(); ++leaf) {
    if (homes[leaf] < 0) homes[leaf] = homes[leaf - 1];
  }
  std::vector<uint32_t> leaves(homes.size());
  std::iota(leaves.begin(), leaves.end(), 0);
  std::ranges::stable_sort(leaves, {}, [&](uint32_t leaf) { return homes[leaf]; });
  std::vector<int> aggregators(leaves.size());
  for (size_t slot = 0; slot < leaves.size(); ++slot) {
    aggregators[leaves[slot]] = static_cast<int>(slot * probes_by_rank.size() / leaves.size());
  }
  return aggregators;
}

Aggregation PlanUniform(const std::vector<RankLoad>& loads, const Index3& factor) {
  std::vector<Bounds> occupied;
  std::vector<Vec3> centres(loads.size());
  std::vector<std::span<const Vec3>> probes(loads.size());
  for (size_t rank = 0; rank < loads.size(); ++rank) {
    if (loads[rank].particles == 0) continue;
    occupied.push_back(loads[rank].bounds);
    centres[rank] = occupied.back().Centre();
    probes[rank] = {&centres[rank], 1};
  }
  const Partition grid = AggregationGrid(occupied, std::ssize(loads), factor);
  return {grid, SpreadAggregators(grid, probes)};
}

Aggregation PlanAdaptive(Job& job, const LocalParticles& mine, const std::vector<RankLoad>& loads,
                         double target_file_mib, uint64_t seed) {
  int64_t total = 0;
  int64_t first = 0;
  for (int rank = 0; rank < std::ssize(loads); ++rank) {
    if (rank == job.ranks().rank()) first = total;
    total += loads[rank].particles;
  }
  const int64_t files = AdaptiveFileCount(total, RecordBytes(mine.arrays()), target_file_mib);
  Bytes samples;
  job.Together([&] {
    for (const int64_t at : ParticleSampling(total, files, seed).Taken(first, mine.count())) {
      AppendValue(samples, mine.Position(at));
    }
  });
  const std::vector<Bytes> gathered = Gather(job.ranks(), std::move(samples));
  Bytes shared;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    std::vector<std::span<const Vec3>> by_rank;
    for (const Bytes& bytes : gathered) {
      by_rank.emplace_back(reinterpret_cast<const Vec3*>(bytes.data()),
                           bytes.size() / sizeof(Vec3));
    }
    const Aggregation plan = PlanFromSamples(by_rank, files, job.team());
    AppendSequence(shared, plan.aggregators);
    Append(shared, plan.partition.Encoded());
  });
  shared = job.ranks().Broadcast(std::move(shared));
  ByteReader reader(shared);
  std::vector<int> aggregators = reader.Vector<int>();
  return {Partition(reader.rest()), std::move(aggregators)};
}

}  // namespace

void AggregationOptions::Check() const {
  for (const int64_t ranks : partition_factor) {
    if (ranks < 1)
      throw Error("PartitionFactor has ", ranks, " on an axis; each must be at least 1.");
  }
  if (!(target_file_mib > 0) || !std::isfinite(target_file_mib)) {
    throw Error("TargetFileSize is ", target_file_mib, " MiB; it must be above 0 and finite.");
  }
}

Aggregation PlanAggregation(Job& job, const LocalParticles& mine, const AggregationOptions& options,
                            uint64_t seed) {
  const auto loads = AllGatherValue(job.ranks(), RankLoad{mine.count(), mine.bounds()});
  if (options.kind == AggregationKind::kUniform)
    return PlanUniform(loads, options.partition_factor);
  return PlanAdaptive(job, mine, loads, options.target_file_mib, seed);
}

ParticleSampling::ParticleSampling(int64_t particles, int64_t files, uint64_t seed)
    : particles_(particles),
      samples_(
          std::min(particles, std::clamp(files * kSamplesPerFile, kFewestSamples, kMostSamples))),
      seed_(seed) {}

std::vector<int64_t> ParticleSampling::Taken(int64_t first, int64_t count) const {
  const auto start_of = [&](int64_t stretch) {
    return MultiplyDivide(stretch, particles_, samples_);
  };
  std::vector<int64_t> taken;
  for (int64_t stretch = MultiplyDivide(first, samples_, particles_);; ++stretch) {
    const int64_t start = start_of(stretch);
    if (start >= first + count) return taken;
    const int64_t at = start + RandomBelow(start_of(stretch + 1) - start, seed_, stretch) - first;
    if (at >= 0 && at < count) taken.push_back(at);
  }
}

int64_t AdaptiveFileCount(int64_t particles, int64_t record_bytes, double target_file_mib) {
  const auto count = static_cast<double>(particles);
  // Half the limit leaves room for a file that comes out larger than planned.
  const double per_file = std::clamp(target_file_mib * kMiB / static_cast<double>(record_bytes),
                                     1.0, static_cast<double>(kMaxParticlesPerFile) / 2);
  const auto files = static_cast<int64_t>(std::ceil(count / per_file));
  if (files <= kMaxParticleFiles) return files;
  throw Error("TargetFileSize of ", target_file_mib, " MiB makes ", files,
              " files of one step; the limit is ", kMaxParticleFiles, ". Choose a larger size.");
}

Aggregation PlanFromSamples(const std::vector<std::span<const Vec3>>& by_rank, int64_t files,
                            ThreadTeam& team) {
  size_t count = 0;
  for (const auto& samples : by_rank) count += samples.size();
  const MappedMemory memory(count * sizeof(Vec3));
  const std::span all(reinterpret_cast<Vec3*>(memory.data()), count);
  auto next = all.begin();
  for (const auto& samples : by_rank) next = std::ranges::copy(samples, next).out;
  const Partition partition = Partition::ByCount(all, files, team);
  return {partition, SpreadAggregators(partition, by_rank)};
}

}  // namespace sluice
