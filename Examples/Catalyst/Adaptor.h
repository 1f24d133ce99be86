// Hands the channel to a Catalyst script, in the shape that Catalyst 2 delivers: a partitioned data
// set whose pieces have their own origins, and extents that start at 0.
#pragma once

#include <string>

#include "Channel.h"

// All are collective over MPI_COMM_WORLD.
namespace adaptor {

void Initialize(const std::string& script);
void Execute(int step, double time, const Channel& channel);
void Finalize();

}  // namespace adaptor
