#include "Core/ParticleFiles/ParticleReader.h"

#include <numeric>

namespace sluice {

ParticleReader::Answer ParticleReader::Read(Job& job, const ParticleQuery& query,
                                            const Allocate& allocate) {
  try {
    Answer answer = TryRead(job, query, allocate);
    if (answer.prefix == answer.total) sample_.reset();
    return answer;
  } catch (...) {
    sample_.reset();
    throw;
  }
}

ParticleReader::Answer ParticleReader::TryRead(Job& job, const ParticleQuery& query,
                                               const Allocate& allocate) {
  const int64_t most = query.limits.Most(query.pieces);
  if (AnyRank(job.ranks(), !step_ || step_->number != query.step)) {
    sample_.reset();
    step_ = store_.ReadStep(job, query.step);
  }
  const int64_t total = ParticleCount(*step_);
  // A step with no particles may not know its arrays.
  const ParticleFilter filter(step_->arrays, query.bounds, query.range_array,
                              total > 0 ? query.range : ValueRange());
  job.BeginStage(0, 0.5);
  const int64_t prefix =
      most >= total || filter.TakesAll() ? std::min(most, total) : LongestPrefix(job, filter, most);
  job.Together([&] {
    RegionSample& sample = SampleOf(filter, query.piece, query.pieces);
    const double loading = filter.TakesAll() && prefix == total ? 0 : 0.9;
    job.BeginStage(0, loading);
    sample.Load(job, prefix);
    job.BeginStage(loading, 1);
    sample.CopyOut(job, prefix, [&](int64_t count) { return allocate(step_->arrays, count); });
  });
  return {step_, total, prefix};
}

RegionSample& ParticleReader::SampleOf(const ParticleFilter& filter, int piece, int pieces) {
  if (!sample_ || !sample_->IsOf(*step_, filter, piece, pieces)) {
    sample_.emplace(store_, step_, filter, piece, pieces);
  }
  return *sample_;
}

// The longest prefix of which the filter takes at most `most` particles. It grows a prefix until
// there are too many, and then bisects.
int64_t ParticleReader::LongestPrefix(Job& job, const ParticleFilter& filter, int64_t most) {
  const int64_t total = ParticleCount(*step_);
  const auto taken_of = [&](int64_t prefix) {
    return SumOverRanks(job.ranks(), sample_->Count(prefix));
  };
  int64_t fits = most;
  int64_t tried = most + 1;
  for (;;) {
    job.Together(
        [&] { SampleOf(filter, job.ranks().rank(), job.ranks().size()).Load(job, tried); });
    const int64_t taken = taken_of(tried);
    if (taken > most) break;
    if (tried == total) return total;
    fits = tried;
    const double growth = 1.05 * static_cast<double>(most + 1) / static_cast<double>(taken + 1);
    tried = std::min(total,
                     1 + static_cast<int64_t>(static_cast<double>(tried) * std::min(growth, 8.0)));
  }
  while (tried - fits > 1) {
    const int64_t middle = std::midpoint(fits, tried);
    (taken_of(middle) <= most ? fits : tried) = middle;
  }
  return fits;
}

}  // namespace sluice
