// Runs one kind of work on simulated ranks, with the same amount for each, and prints as JSON the
// most that any rank has sent and received, and has held in memory.
#include <sys/prctl.h>

#include <atomic>
#include <deque>
#include <iostream>

#include "Core/Analyses/CurveTrace.h"
#include "Core/Analyses/StreakMesh.h"
#include "Testing/Support/SimulatedRanks.h"
#include "Testing/Support/SpreadFlow.h"
#include "Testing/Support/Tracer.h"

namespace {

// What a rank's own thread has allocated, and no thread has yet freed. The pager's threads allocate
// only buffers for a batch of pages, and its frames are within its budget.
struct Heap {
  std::atomic<int64_t> bytes = 0;
  int64_t peak = 0;
};
thread_local Heap* own_heap = nullptr;

struct alignas(std::max_align_t) BlockHeader {
  Heap* heap;
  size_t bytes;
};

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  auto* header = static_cast<BlockHeader*>(std::malloc(sizeof(BlockHeader) + bytes));
  if (header == nullptr) throw std::bad_alloc();
  *header = {own_heap, bytes};
  if (own_heap != nullptr)
    own_heap->peak = std::max(own_heap->peak, own_heap->bytes += static_cast<int64_t>(bytes));
  return header + 1;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  BlockHeader* header = static_cast<BlockHeader*>(block) - 1;
  if (header->heap != nullptr) header->heap->bytes -= static_cast<int64_t>(header->bytes);
  std::free(header);
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }

namespace sluice {
namespace {

constexpr int kSeedsOfRank = 1000;

// Each rank's seeds are scattered over the whole field, so all ranks have some for all others.
void TracePathlines(Job& job) {
  const int64_t ranks = job.ranks().size();
  SpreadFlow flow(job, ranks);
  std::vector<Seed> seeds;
  for (int64_t id = int64_t{job.ranks().rank()} * kSeedsOfRank;
       const Vec3& point : ScatteredSeeds(kSeedsOfRank)) {
    const auto cube = static_cast<double>(Mix(id) % ranks);
    seeds.push_back({SpreadFlow::kSide * (point + Vec3{cube, 0, 0}), id++});
  }
  TraceCurves(flow.field(), seeds, {{0}, {1}}, IntervalsFrom(flow.field().catalog().times, 0, 1),
              {});
  flow.field().Finish();
}

// More ranks get more releases from the same curve.
void TraceStreaks(Job& job) {
  const int ranks = job.ranks().size();
  SpreadFlow flow(job, 4);
  Polyline line;
  for (int point = 0; point < 8; ++point) line.push_back({1, 0.5 + point, 4});
  const SeedCurves curves({line});
  const StreakTimes times{0, 8, 64.0 / kSeedsOfRank / ranks, 1};
  StreakParticles particles(flow.field(), curves, times, {}, {});
  PointNormals(
      job, BuildStreakMesh(flow.field(), curves, times, {.max_particles = INT32_MAX}, particles));
  flow.field().Finish();
}

void FailOnAllRanks(Job& job) {
  try {
    job.Together([] { throw Error("The file is missing."); });
  } catch (const Error&) {
    return;
  }
}

}  // namespace
}  // namespace sluice

int main(int count, char** arguments) {
  using namespace sluice;
  const std::map<std::string, void (*)(Job&)> kinds{
      {"pathlines", TracePathlines}, {"streaks", TraceStreaks}, {"failure", FailOnAllRanks}};
  if (count != 3 || !kinds.contains(arguments[1])) return 2;
  // Since 6.17, Linux sizes a process's table of waiting threads by its cores, not its threads.
  constexpr int kFutexHash = 78;
  prctl(kFutexHash, 1, 1 << 14, 0, 0);
  static std::deque<Heap> heaps(std::atoi(arguments[2]));
  const auto traffic =
      SimulateRanks(static_cast<int>(heaps.size()), [&](std::unique_ptr<Communicator> ranks) {
        own_heap = &heaps[ranks->rank()];
        Job job(std::move(ranks), 1);
        kinds.at(arguments[1])(job);
      });
  std::cout << R"({"messages": )" << std::ranges::max(traffic, {}, &Traffic::messages).messages
            << R"(, "bytes": )" << std::ranges::max(traffic, {}, &Traffic::bytes).bytes
            << R"(, "memory": )" << std::ranges::max_element(heaps, {}, &Heap::peak)->peak << "}\n";
}
