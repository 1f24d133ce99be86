// Writes the ranks' trajectories as one file, in the multidimensional form of CF's chapter 9.
#pragma once

#include <map>

#include "Core/Parallel/Job.h"
#include "Core/Trajectories/TrajectoryFile.h"

namespace sluice {

// What a rank knows of some particles. Two ranks may each have a part of the same one.
struct TrajectoryPart {
  struct Particle {
    int64_t id = 0;
    int64_t observations = 0;
    // Of two ranks that both have observations of it, that with the higher grade counts.
    int64_t grade = 0;
  };
  std::vector<Particle> particles;  // By ascending id.
  // Appends the values of one variable for one of them: none if it has none, and else one or one
  // for each observation. It is not called for text.
  std::function<void(size_t particle, size_t variable, Bytes& out)> append;
};

struct TrajectorySet {
  std::vector<TrajectoryVariable> variables;  // The same on all ranks, without the two indices.
  Attributes attributes;
  // For rank 0: the texts of each variable that has them, by the value of `text_index`, an i64.
  std::map<size_t, std::vector<std::string>> texts{};
  size_t text_index = 0;
};

// Collective. Rank 0 writes, a few MiB at a time, with the rows in the order of the ids.
void WriteTrajectories(Job& job, const std::string& path, const TrajectorySet& set,
                       const TrajectoryPart& mine);

}  // namespace sluice
