// Many ranks as threads of one process, with counts of what each sends and receives.
#pragma once

#include <functional>

#include "Core/Parallel/Communicator.h"

namespace sluice {

struct Traffic {
  int64_t messages = 0;
  int64_t bytes = 0;
};

// Calls `work` for each rank, on a thread of its own, and returns each rank's traffic in both
// directions. A barrier counts as the messages of a dissemination barrier, and a broadcast goes
// down a binomial tree. Each host has 16 ranks. `work` must not throw.
std::vector<Traffic> SimulateRanks(int count,
                                   const std::function<void(std::unique_ptr<Communicator>)>& work);

}  // namespace sluice
