// Checks every checksum of a data set.
#pragma once

#include "Core/Parallel/Job.h"
#include "Core/Remote/Origin.h"
#include "Core/Store/Layout.h"

namespace sluice {

struct Damage {
  std::string file;
  std::string message;
  std::vector<uint32_t> steps;  // The steps that cannot be read whole.
};

struct Verification {
  std::vector<double> times;
  int64_t files = 0;
  int64_t bytes = 0;
  std::vector<Damage> damaged;
};

// By the manifest's magic number, or else by its name. Throws Error if it is none of ours.
const StoreKind& KindOfStore(const Origin& origin);

// For a job of one rank. Throws Error only if there is no such data set.
Verification Verify(Job& job, const Origin& origin);

std::string ToJson(const Verification& verification);

}  // namespace sluice
