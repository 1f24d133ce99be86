#include "Core/ParticleFiles/ParticleStore.h"

namespace sluice {

ParticleStore::ParticleStore(Job& job, Origin origin)
    : origin_(std::move(origin)),
      store_(job, *origin_.files, {origin_.path, kParticleKind}),
      series_(DecodeParticleSeries(store_.manifest().metadata, name())) {
  store_.CheckSteps(series_.StepCount());
}

std::shared_ptr<const ParticleStore::Step> ParticleStore::ReadStep(Job& job,
                                                                   uint32_t number) const {
  Bytes shared;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    const auto contents = store_.Step(number);
    AppendValue(shared, contents->bulk_commit);
    Append(shared, AsBytes(contents->metadata));
  });
  shared = job.ranks().Broadcast(std::move(shared));
  ByteReader reader(shared);
  const auto commit = reader.Value<uint64_t>();
  return std::make_shared<Step>(
      Step{DecodeParticleStep(AsText(reader.rest()), name()), number, commit});
}

}  // namespace sluice
