// What ranks do together, on more of them than MPI can start here.
#include <gtest/gtest.h>

#include <mutex>

#include "Core/Analyses/CurveTrace.h"
#include "Core/Analyses/StreakMesh.h"
#include "Core/Parallel/Fetcher.h"
#include "Core/Sources/InMemory/PieceSurvey.h"
#include "Testing/Support/SimulatedRanks.h"
#include "Testing/Support/SpreadFlow.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

std::vector<Traffic> OnRanks(int count, const std::function<void(Job&)>& work) {
  return SimulateRanks(count, [&](std::unique_ptr<Communicator> ranks) {
    Job job(std::move(ranks), 1);
    work(job);
  });
}

int64_t MostMessages(const std::vector<Traffic>& traffic) {
  return std::ranges::max(traffic, {}, &Traffic::messages).messages;
}

int64_t MostBytes(const std::vector<Traffic>& traffic) {
  return std::ranges::max(traffic, {}, &Traffic::bytes).bytes;
}

Bytes LetterOf(int sender, int receiver) {
  const std::string text = (sender + receiver) % 5 == 0 ? "" : Text(sender, " to ", receiver);
  return {AsBytes(text).begin(), AsBytes(text).end()};
}

void WriteToEveryRank(Job& job) {
  const int rank = job.ranks().rank();
  Mail outgoing;
  Mail wanted;
  for (int peer = 0; peer < job.ranks().size(); ++peer) {
    outgoing[peer] = LetterOf(rank, peer);
    if (!LetterOf(peer, rank).empty()) wanted[peer] = LetterOf(peer, rank);
  }
  EXPECT_EQ(Exchange(job.ranks(), outgoing), wanted);
}

TEST(Ranks, ReductionsKeepTheOrderOfTheRanks) {
  for (const int count : {1, 2, 7, 37}) {
    OnRanks(count, [&](Job& job) {
      Communicator& ranks = job.ranks();
      const int64_t rank = ranks.rank();
      EXPECT_EQ(SumOverLowerRanks(ranks, rank), rank * (rank - 1) / 2);
      EXPECT_EQ(MaxOverRanks(ranks, rank), count - 1);
      std::string distinct;
      for (const Bytes& one : DistinctOverRanks(ranks, AsBytes(Text((5 * rank + 2) % 3))))
        distinct += AsText(one);
      EXPECT_EQ(distinct, std::string("210").substr(0, count));
      const std::array keys{uint64_t{7}, static_cast<uint64_t>(100 + rank / 2)};
      EXPECT_EQ(AreHeldByLowerRanks(ranks, keys), std::vector({rank > 0, rank % 2 == 1}));
      const std::vector<Bytes> all = Gather(ranks, LetterOf(ranks.rank(), 0));
      EXPECT_EQ(std::ssize(all), rank == 0 ? count : 0);
      for (int at = 0; at < std::ssize(all); ++at) EXPECT_EQ(all[at], LetterOf(at, 0));
    });
  }
}

TEST(Ranks, MailFromAllToAllTakesFewMessages) {
  OnRanks(9, WriteToEveryRank);
  const int64_t few = MostMessages(OnRanks(27, WriteToEveryRank));
  EXPECT_LT(MostMessages(OnRanks(216, WriteToEveryRank)), 5 * few / 2);
}

TEST(Ranks, AFailureStopsAllWithTheLowestRanksMessageAndLeavesNoAlarmBehind) {
  const auto traffic = OnRanks(100, [](Job& job) {
    for (const int failing : {61, 1}) {
      try {
        job.Together([&] {
          if (job.ranks().rank() % failing == failing / 2) throw Error("Rank ", job.ranks().rank());
          for (const Stopwatch waited;; job.Idle(waited)) job.Poll();
        });
        ADD_FAILURE();
      } catch (const Error& failure) {
        EXPECT_EQ(failure.what(), Text("Rank ", failing / 2));
      }
      EXPECT_NO_THROW(job.Together([&] { job.Poll(); }));
    }
  });
  EXPECT_LT(MostMessages(traffic), 400);
}

// Every rank wants the same page of one rank, and a page of its own from another.
void FetchACrowdedPage(Job& job) {
  const int rank = job.ranks().rank();
  const int count = job.ranks().size();
  int edition = 0;
  const auto page = [&](int holder, int number) {
    return Text(holder, " ", number, " ", edition, std::string(10'000, '.'));
  };
  Fetcher fetcher(job.ranks(), [&](ByteView name, Bytes& out) {
    Append(out, AsBytes(page(rank, ByteReader(name).Value<int>())));
  });
  const std::array<std::pair<int, int>, 2> pages{{{(rank + 19) % count, rank}, {5, -1}}};
  std::vector<Fetcher::Request> wanted;
  for (const auto& [holder, number] : pages) {
    if (holder != rank) wanted.push_back(Fetcher::RequestFor(holder, number));
  }
  for (; edition < 2; ++edition, fetcher.Forget()) {
    size_t delivered = 0;
    const auto check = [&](size_t at, ByteView bytes) {
      delivered += AsText(bytes) == page(pages[at].first, pages[at].second) ? 1 : 0;
    };
    job.Together([&] { fetcher.Fetch(wanted, check); }, [&] { fetcher.Serve(); });
    EXPECT_EQ(delivered, wanted.size());
  }
}

TEST(Ranks, APageThatAllWantDoesNotSwampItsHolder) {
  EXPECT_LT(MostBytes(OnRanks(300, FetchACrowdedPage)), 2 * 40 * 10'000);
}

// The piece of a rank, in a grid of layers of 6 x 5 pieces, each of 4 cells a side.
PieceDescription PieceOfRank(int rank, GridKind kind, bool has_own_indices) {
  const Index3 start{rank % 6 * int64_t{4}, rank / 6 % 5 * int64_t{4}, rank / 30 * int64_t{4}};
  Grid grid{kind, has_own_indices ? Index3() : start, {5, 5, 5}};
  PieceDescription piece;
  for (int axis = 0; axis < 3; ++axis) {
    const auto low = static_cast<double>(start[axis]);
    if (kind == GridKind::kImage && has_own_indices) grid.origin[axis] = low;
    if (kind == GridKind::kRectilinear)
      grid.coordinates[axis] = {low, low + 0.5, low + 2, low + 3, low + 4};
    for (int corner = 0; corner < 8; ++corner)
      piece.corners[corner][axis] = low + 4 * (corner >> axis & 1);
  }
  piece.catalog = {{{grid}}, {1, 1, 1}, {{"", Centering::kPoints, ScalarType::kFloat64, 3}}};
  if (kind != GridKind::kCurvilinear) piece.catalog.arrays[0].name = "Velocity";
  return piece;
}

TEST(Ranks, PiecesAreJoinedWithoutAnyRankHearingOfThemAll) {
  for (const auto& way :
       {std::pair(GridKind::kImage, false), std::pair(GridKind::kImage, true),
        std::pair(GridKind::kRectilinear, true), std::pair(GridKind::kCurvilinear, false)}) {
    const auto join = [&](Job& job) {
      const PieceDescription piece = PieceOfRank(job.ranks().rank(), way.first, way.second);
      Bytes mine;
      AppendDescription(mine, piece);
      const JoinedBlocks joined = JoinPieces(job.ranks(), mine).value_or(JoinedBlocks());
      ASSERT_EQ(joined.blocks.size(), 1);
      EXPECT_EQ(joined.blocks[0].catalog.grid(0).points,
                (Index3{25, 21, job.ranks().size() / 30 * int64_t{4} + 1}));
      for (int axis = 0; axis < 3; ++axis)
        EXPECT_EQ(joined.mine[0].start[axis], piece.corners[0][axis]);
    };
    EXPECT_LT(MostBytes(OnRanks(240, join)), 3 * MostBytes(OnRanks(30, join)));
  }
}

TEST(Ranks, PiecesWithAHoleAreNotJoined) {
  OnRanks(30, [](Job& job) {
    Bytes mine;
    if (job.ranks().rank() != 14)
      AppendDescription(mine, PieceOfRank(job.ranks().rank(), GridKind::kImage, false));
    EXPECT_FALSE(JoinPieces(job.ranks(), mine));
  });
}

constexpr int64_t kCubes = 40;

std::map<int64_t, Vec3> EndsOn(int count, std::vector<size_t>& shares) {
  std::map<int64_t, Vec3> ends;
  std::mutex mutex;
  OnRanks(count, [&](Job& job) {
    SpreadFlow flow(job, kCubes);
    std::vector<Seed> seeds;
    for (const Vec3& point : ScatteredSeeds(job.ranks().rank() == count / 2 ? 8000 : 0))
      seeds.push_back({Scaled(point, {8 * kCubes, 8, 8}), std::ssize(seeds)});
    const auto intervals = IntervalsFrom(flow.field().catalog().times, 0, 1);
    const TracedCurves curves = TraceCurves(flow.field(), seeds, {{0}, {1}}, intervals, {});
    flow.field().Finish();
    const std::lock_guard lock(mutex);
    shares.push_back(curves.particles.size());
    for (const Particle& particle : curves.particles) ends[particle.id] = particle.position;
  });
  return ends;
}

TEST(Ranks, SeedsAreDealtEvenlyAndEndWhereTheyDoOnOneRank) {
  std::vector<size_t> whole;
  std::vector<size_t> shares;
  EXPECT_EQ(EndsOn(37, shares), EndsOn(1, whole));
  EXPECT_EQ(whole[0], 8000);
  EXPECT_LT(std::ranges::max(shares), 1.05 * 8000 / 37);
}

struct Surface {
  std::vector<std::array<Vec3, 2>> corners;  // Each one's position and normal.
  size_t most_particles = 0;
};

// It is shown at an earlier time first, so that particles have to move between ranks.
Surface StreakOn(int count, const StreakOptions& options) {
  std::vector<Surface> parts(count);
  OnRanks(count, [&](Job& job) {
    SpreadFlow flow(job, kCubes);
    const SeedCurves curves({{{3, 1, 2}, {3, 7, 2}, {4, 7, 6}, {4, 1, 6}, {3, 1, 2}},
                             {{300, 1, 1}, {310, 3, 3}, {318, 7, 4}}});
    StreakMemory memory;
    StreakMesh mesh;
    for (const double now : {5.0, 8.0}) {
      StreakParticles particles(flow.field(), curves, {0, now, 0.5, 1}, {}, std::move(memory));
      mesh = BuildStreakMesh(flow.field(), curves, {0, now, 0.5, 1}, options, particles);
      memory = particles.TakeMemory();
    }
    const std::vector<Vec3> normals = PointNormals(job, mesh);
    flow.field().Finish();
    Surface& part = parts[job.ranks().rank()];
    part.most_particles = mesh.births.size();
    for (const Triangle& triangle : mesh.triangles) {
      for (const uint32_t at : triangle)
        part.corners.push_back({*mesh.points[at].position, normals[at]});
    }
  });
  Surface whole;
  for (const Surface& part : parts) {
    std::ranges::copy(part.corners, std::back_inserter(whole.corners));
    whole.most_particles = std::max(whole.most_particles, part.most_particles);
  }
  return whole;
}

TEST(Ranks, AStreakSurfaceIsDividedAmongThemAndIsTheSameToTheBit) {
  for (const int64_t cap : {100'000, 700}) {
    const StreakOptions options{.max_edge_length = 0.4, .max_particles = cap};
    const Surface whole = StreakOn(1, options);
    const Surface divided = StreakOn(11, options);
    EXPECT_EQ(whole.most_particles == 700, cap == 700);
    EXPECT_GT(whole.corners.size(), 2000);
    EXPECT_TRUE(divided.corners == whole.corners);
    EXPECT_LT(divided.most_particles, whole.most_particles / 2);
  }
}

}  // namespace
}  // namespace sluice
