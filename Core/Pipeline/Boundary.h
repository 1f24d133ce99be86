// Where VTK calls into Core: exceptions stop here and become VTK errors.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "Core/Parallel/Job.h"
#include "Core/Remote/Origin.h"

class vtkAlgorithm;

namespace sluice {

struct JobOptions {
  int threads = 0;
  bool alone = false;  // Work that the other ranks take no part in.
};

// Collective, over ParaView's ranks. Runs `work` with the algorithm's progress, abort and warnings.
// Whatever `work` throws outside Job::Together, it must throw on all ranks.
//
// Returns nothing on success. After an error, which it has reported, or an abort, it empties the
// algorithm's outputs and returns the message.
std::optional<std::string> RunJob(vtkAlgorithm* algorithm, const JobOptions& options,
                                  const std::function<void(Job&)>& work);

// The message of the last RunJob for the algorithm; empty if that succeeded.
std::string LastFailureOf(vtkAlgorithm* algorithm);

int RankCount();
// Collective.
std::unique_ptr<Communicator> AllRanks();

// Collective. Throws Error, naming FileName.
Origin OriginNamed(Job& job, const std::string& file_name);

// A size that a user gave in MiB. Throws Error, naming the property, unless it is in range.
int64_t BudgetBytes(double mebibytes);

}  // namespace sluice
