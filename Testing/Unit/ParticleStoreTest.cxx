#include <rapidcheck.h>

#include <numeric>

#include "Core/ParticleFiles/ParticleReader.h"
#include "Core/ParticleFiles/ParticleWriter.h"
#include "Core/ParticleFiles/Random.h"
#include "Testing/Unit/StoreFixture.h"

namespace sluice {
namespace {

const std::string kParticlePath = "/data/run.lodparticles";

// Positions are on a lattice of `grain` places an axis, so that many lie on planes and faces.
struct Swarm {
  Swarm(int count, int grain, uint64_t seed) : ids(count) {
    std::iota(ids.begin(), ids.end(), 0);
    for (int at = 0; at < 3 * count; ++at) positions.push_back(RandomBelow(grain, seed, at));
  }

  std::vector<float> positions;
  std::vector<int32_t> ids;
};

struct ParticleFixture {
  FakeFileSystem disk;
  Job job{SingleProcess(), 1};

  void Write(const Swarm& swarm, double file_mib, uint64_t seed = 0) {
    ParticleWriter writer(job, disk, kParticlePath, {{}, {.target_file_mib = file_mib}, seed});
    writer.BeginStep({{}, {{.components = 3}, {.name = "id", .type = ScalarType::kInt32}}});
    const ParticleBlock block{std::ssize(swarm.ids),
                              {std::as_bytes(std::span(swarm.positions)).data(),
                               std::as_bytes(std::span(swarm.ids)).data()}};
    writer.Add({&block, 1});
    writer.EndStep();
    writer.Commit();
  }

  ParticleReader Open() { return {job, {{std::shared_ptr<void>(), &disk}, kParticlePath}}; }

  // The ids, ascending, of all pieces. Each must come with its own position.
  std::vector<int32_t> Read(ParticleReader& reader, ParticleQuery query, const Swarm& written) {
    std::vector<int32_t> all;
    for (query.piece = 0; query.piece < query.pieces; ++query.piece) {
      Swarm found(0, 1, 0);
      reader.Read(job, query, [&](const ParticleArrays&, int64_t count) {
        found.positions.resize(3 * count);
        found.ids.resize(count);
        return std::vector{reinterpret_cast<std::byte*>(found.positions.data()),
                           reinterpret_cast<std::byte*>(found.ids.data())};
      });
      for (int64_t at = 0; at < std::ssize(found.ids); ++at) {
        all.push_back(written.ids.at(found.ids[at]));
        EXPECT_EQ(PositionAt(found.positions.data(), at),
                  PositionAt(written.positions.data(), found.ids[at]));
      }
    }
    std::ranges::sort(all);
    return all;
  }

  std::vector<int32_t> Read(const ParticleQuery& query, const Swarm& written) {
    ParticleReader reader = Open();
    return Read(reader, query, written);
  }
};

int Pick(int low, int end) { return *rc::gen::resize(100, rc::gen::inRange(low, end)); }

ParticleQuery AnyQuery(int count, int grain) {
  ParticleQuery query{.pieces = Pick(1, 6)};
  if (Pick(0, 3) > 0) {
    query.bounds.emplace();
    for (int corner = 0; corner < 2; ++corner) {
      query.bounds->Include(
          Vec3{1.0 * Pick(-1, grain), 1.0 * Pick(0, grain), 1.0 * Pick(0, grain + 1)});
    }
  }
  query.range_array = "id";
  query.range = {1.0 * Pick(0, count + 1), 1.0 * Pick(0, count + 1)};
  return query;
}

std::vector<int32_t> BruteForce(const Swarm& swarm, const ParticleQuery& query) {
  std::vector<int32_t> ids = swarm.ids;
  std::erase_if(ids, [&](int32_t id) {
    const Vec3 at = PositionAt(swarm.positions.data(), id);
    if (query.bounds &&
        (Largest(query.bounds->low - at) > 0 || Largest(at - query.bounds->high) > 0)) {
      return true;
    }
    return query.range.low <= query.range.high && (id < query.range.low || id > query.range.high);
  });
  return ids;
}

TEST(ParticleStore, QueriesEqualBruteForceAndSamplesNest) {
  EXPECT_TRUE(rc::check([] {
    const int count = Pick(0, 2) == 0 ? Pick(0, 80) : Pick(0, 12000);
    const int grain = Pick(1, 30);
    const Swarm swarm(count, grain, Pick(0, 1000));
    ParticleFixture store;
    store.Write(swarm, std::max(count, 1) * 16.0 / kMiB / Pick(1, 9));
    ParticleReader reader = store.Open();
    ParticleQuery query = AnyQuery(count, grain);
    std::vector<int32_t> larger = BruteForce(swarm, query);
    RC_ASSERT(store.Read(reader, query, swarm) == larger);
    while (larger.size() > 1) {
      query.limits.budget = Pick(1, static_cast<int>(larger.size()));
      const std::vector<int32_t> sample = store.Read(reader, query, swarm);
      RC_ASSERT(static_cast<double>(sample.size()) == query.limits.budget);
      RC_ASSERT(std::ranges::includes(larger, sample));
      query.pieces = Pick(1, 4);
      RC_ASSERT(store.Read(query, swarm) == sample);
      larger = sample;
    }
  }));
}

// Each budget ends within a tier, where a prefix in the order of space would favour one corner.
TEST(ParticleStore, EveryParticleIsAsLikelyToBeInASample) {
  constexpr int kCount = 300;
  constexpr int kTrials = 400;
  const Swarm swarm(kCount, 1000, 1);
  std::map<int, std::vector<int>> hits;
  for (const int budget : {10, 110, 250}) hits[budget].resize(kCount);
  for (int seed = 0; seed < kTrials; ++seed) {
    ParticleFixture store;
    store.Write(swarm, 100 * 16.0 / kMiB, seed);
    for (auto& [budget, counts] : hits) {
      for (const int32_t id : store.Read({.limits = {.budget = 1.0 * budget}}, swarm)) ++counts[id];
    }
  }
  for (const auto& [budget, counts] : hits) {
    const double chance = 1.0 * budget / kCount;
    double chi_squared = 0;
    for (const int count : counts) {
      chi_squared += std::pow(count - kTrials * chance, 2) / (kTrials * chance * (1 - chance));
    }
    EXPECT_NEAR(chi_squared, kCount, 4 * std::sqrt(2 * kCount)) << budget;
  }
}

TEST(ParticleStore, EveryFlippedByteOfADataFileIsNoticed) {
  const Swarm swarm(70, 50, 1);
  ParticleFixture store;
  store.Write(swarm, 1);
  ParticleReader reader = store.Open();
  const std::vector<std::string> paths = store.disk.Paths();
  const std::string path =
      *std::ranges::find_if(paths, [](const std::string& one) { return one.ends_with(".h5part"); });
  for (std::byte& byte : store.disk.Contents(path)) {
    byte ^= std::byte{4};
    ASSERT_THAT([&] { store.Read(reader, {}, swarm); }, ThrowsError(path));
    byte ^= std::byte{4};
  }
  EXPECT_EQ(store.Read(reader, {}, swarm), swarm.ids);
}

}  // namespace
}  // namespace sluice
