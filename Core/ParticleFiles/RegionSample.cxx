#include "Core/ParticleFiles/RegionSample.h"

#include <thread>

#include "Core/ParticleFiles/SampleOrder.h"

namespace sluice {
namespace {

// The threads mostly wait for the disk or the network.
constexpr int kFewestReaders = 8;

}  // namespace

RegionSample::RegionSample(const ParticleStore& store,
                           std::shared_ptr<const ParticleStore::Step> step, ParticleFilter filter,
                           int piece, int pieces)
    : store_(store),
      step_(std::move(step)),
      filter_(std::move(filter)),
      piece_(piece),
      pieces_(pieces) {
  for (const FilePart& part : RegionOf(*step_, filter_, piece, pieces)) {
    parts_.emplace_back(store, *step_, filter_, part);
  }
}

void RegionSample::CheckFits(int64_t bytes) const {
  if (bytes <= limit_bytes_ / 10 * 9) return;
  throw Error(
      "Showing these particles of ", Quoted(store_.name()), " takes at least ", bytes / kMiB,
      " MiB, too much for this machine. Lower ParticleBudget, set Bounds, or use more nodes.");
}

void RegionSample::ForEachPart(Job& job,
                               const std::function<void(size_t, const PartSample::Watch&)>& work) {
  const auto pipeline_thread = std::this_thread::get_id();
  std::atomic<int64_t> done = 0;
  std::atomic<bool> stopping = false;
  const auto poll = [&] {
    job.SetProgress(static_cast<double>(done) / static_cast<double>(parts_.size()));
    try {
      job.Poll();
    } catch (...) {
      stopping = true;
      store_.files().files().Interrupt();
      throw;
    }
  };
  const PartSample::Watch watch = [&](int64_t bytes) {
    CheckFits(2 * (kept_bytes_ += bytes));  // What is kept is copied to the output too.
    if (stopping) throw Aborted();
    if (std::this_thread::get_id() == pipeline_thread) poll();
  };
  const auto work_on = [&](int64_t part) {
    work(part, watch);
    ++done;
  };
  ThreadTeam(std::max(job.team().size(), kFewestReaders))
      .ForEach(std::ssize(parts_), work_on, poll);
}

void RegionSample::Load(Job& job, int64_t prefix) {
  if (filter_.TakesAll()) {
    const double bytes = static_cast<double>(ParticlesIn(*step_, prefix)) *
                         static_cast<double>(RecordBytes(step_->arrays)) / pieces_;
    CheckFits(static_cast<int64_t>(std::min(bytes, 0x1p62)));
  }
  const std::vector<int64_t> shares = SharesOfPrefix(*step_, prefix);
  ForEachPart(job, [&](size_t at, const PartSample::Watch& watch) {
    parts_[at].Load(shares[parts_[at].file()], watch);
  });
}

int64_t RegionSample::Count(int64_t prefix) const {
  const std::vector<int64_t> shares = SharesOfPrefix(*step_, prefix);
  int64_t count = 0;
  for (const PartSample& part : parts_) count += part.Count(shares[part.file()]);
  return count;
}

void RegionSample::CopyOut(Job& job, int64_t prefix, const Allocate& allocate) {
  const std::vector<int64_t> shares = SharesOfPrefix(*step_, prefix);
  std::vector<int64_t> starts{0};
  for (const PartSample& part : parts_)
    starts.push_back(starts.back() + part.Count(shares[part.file()]));
  CheckFits(starts.back() * RecordBytes(step_->arrays));
  const std::vector<std::byte*> all = allocate(starts.back());
  ForEachPart(job, [&](size_t at, const PartSample::Watch& watch) {
    std::vector<std::byte*> out;
    for (const ArrayInfo& array : step_->arrays) {
      out.push_back(all[out.size()] + starts[at] * array.TupleBytes());
    }
    parts_[at].CopyTo(shares[parts_[at].file()], std::move(out), watch);
  });
}

}  // namespace sluice
