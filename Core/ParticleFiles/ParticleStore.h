// A .lodparticles data set, opened for reading.
#pragma once

#include "Core/ParticleFiles/ParticleSchema.h"
#include "Core/Remote/Origin.h"
#include "Core/Store/StoreReader.h"

namespace sluice {

// Shows one commit for as long as it lives. Thread-safe.
class ParticleStore {
 public:
  // Collective. Reads only the manifest.
  ParticleStore(Job& job, Origin origin);

  [[nodiscard]] const std::string& name() const { return origin_.path; }
  [[nodiscard]] const ParticleSeries& series() const { return series_; }
  [[nodiscard]] const StoreReader& store() const { return store_; }
  [[nodiscard]] StoreFiles& files() const { return store_.files(); }

  struct Step : ParticleStep {
    uint32_t number = 0;
    uint64_t commit = 0;
  };
  // Collective. Only rank 0 reads the step file.
  [[nodiscard]] std::shared_ptr<const Step> ReadStep(Job& job, uint32_t number) const;

  [[nodiscard]] std::string PathOf(const Step& step, uint32_t file) const {
    return files().paths().Bulk(step.commit, step.number, file);
  }

 private:
  Origin origin_;
  StoreReader store_;
  ParticleSeries series_;
};

}  // namespace sluice
