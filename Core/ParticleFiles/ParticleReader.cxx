#include "Core/ParticleFiles/ParticleReader.h"

#include <numeric>

#include "Core/ParticleFiles/Random.h"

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
  const int64_t whole = WholePrefix(*step_);
  const bool is_known = filter.TakesAll() && step_->id_array == 0;
  const int64_t prefix = most >= total ? whole : is_known ? most : LongestPrefix(job, filter, most);
  job.Together([&] {
    RegionSample& sample = SampleOf(filter, query.piece, query.pieces);
    const double loading = filter.TakesAll() && prefix == whole ? 0 : 0.9;
    job.BeginStage(0, loading);
    sample.Load(job, prefix);
    job.BeginStage(loading, 1);
    sample.CopyOut(job, prefix, [&](int64_t count) { return allocate(step_->arrays, count); });
  });
  if (filter.TakesAll()) return {step_, total, std::min(most, total)};
  return {step_, total, std::max(ParticlesIn(*step_, prefix), std::min(most, total))};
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
  const int64_t whole = WholePrefix(*step_);
  const auto taken_of = [&](int64_t prefix) {
    return SumOverRanks(job.ranks(), sample_->Count(prefix));
  };
  int64_t fits = 0;
  int64_t tried = MultiplyDivide(most + 1, whole, ParticleCount(*step_));
  for (;;) {
    job.Together(
        [&] { SampleOf(filter, job.ranks().rank(), job.ranks().size()).Load(job, tried); });
    const int64_t taken = taken_of(tried);
    if (taken > most) break;
    if (tried == whole) return whole;
    fits = tried;
    const double growth = 1.05 * static_cast<double>(most + 1) / static_cast<double>(taken + 1);
    const double next = static_cast<double>(tried) * std::min(growth, 8.0);
    tried = next < static_cast<double>(whole) ? 1 + static_cast<int64_t>(next) : whole;
  }
  while (tried - fits > 1) {
    const int64_t middle = std::midpoint(fits, tried);
    const int64_t taken = taken_of(middle);
    (taken <= most ? fits : tried) = middle;
    if (taken == most && step_->id_array != 0) break;
  }
  return fits;
}

}  // namespace sluice
