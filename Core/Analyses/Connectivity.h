// How many particles get from each region to each, and how soon.
#pragma once

#include <map>

#include "Core/Analyses/Region.h"
#include "Core/Analyses/WatchedParticles.h"

namespace sluice {

// A particle is from the first region that has its seed. It counts once for every region that it
// enters, at its first entry; for its own, that is when it first comes back.
class Connectivity final : public WatchedParticles {
 public:
  // Collective.
  Connectivity(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
               const TraceOptions& options, std::span<const FacetBlock> blocks);

  struct Link {
    int from = -1;  // -1 for seeds that are in no region.
    int to = 0;
    int64_t count = 0;
    double mean_time = 0;
  };
  // Collective. Rank 0 gets the links that any particle has made, sorted by `from` and then `to`.
  [[nodiscard]] std::vector<Link> Links(Job& job) const;

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  // The earliest age at which each particle, by its id, was seen to enter each region.
  using Entries = std::map<std::pair<int64_t, int>, double>;

  void See(const StepRun& run) override;
  // `box` has those steps of the run.
  void SeeSteps(const StepRun& run, int first, int end, const Bounds& box);
  // Calls visit(region, periods) for each region whose bounds the box touches once `periods` is
  // subtracted from it.
  template <class Visit>
  void ForEachNear(const Bounds& box, const Visit& visit) const;
  // This rank's entries and origins, each addressed to the rank numbered particle id modulo
  // `ranks`.
  [[nodiscard]] Mail Reports(int ranks) const;

  std::vector<Region> regions_;
  std::vector<std::string> names_;
  BoxTree tree_;
  Bounds centres_;
  std::vector<Entries> entries_;  // By thread.
};

}  // namespace sluice
