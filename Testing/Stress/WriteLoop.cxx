// The program that test_kills.py kills. Usage: SluiceWriteLoop FOLDER KIND [OPERATION]...
//
// KIND is a format's extension or "mesh", and an operation is create, append, overwrite or compact,
// with a version and times, as in "append 7 1 2". It prints "ready", and "done" after each. With
// none, it prints the time and the version of each step.
//
// KIND may also be "tier". With an operation it then fills the tier for ever, and otherwise prints
// how many of its blobs are right and wrong.
#include <iostream>
#include <iterator>
#include <sstream>

#include "Core/Caching/LocalTier.h"
#include "Core/Store/Compaction.h"
#include "Testing/Support/SampleBlobs.h"
#include "Testing/Support/SampleData.h"

#ifdef SLUICE_HAVE_MPI
#include <mpi.h>

#include "Core/Parallel/MpiCommunicator.h"
#endif

namespace sluice {
namespace {

using Operations = std::span<const std::string>;

void Say(Job& job, const char* word) {
  if (job.ranks().rank() == 0) std::cout << word << std::endl;
}

void UseTier(Job& job, const std::string& folder, Operations operations) {
  constexpr uint64_t kBlobs = 2000;
  const auto tier = OpenLocalTier(folder, kMiB, [](const std::string&) {});
  if (operations.empty()) {
    PutSamples(*tier, {0});
    const SampleTally tally = GetSamples(*tier, 0, kBlobs);
    std::cout << tally.right << " " << tally.wrong << "\n";
    return;
  }
  Say(job, "ready");
  for (uint64_t turn = job.ranks().rank();; turn += job.ranks().size()) {
    PutSamples(*tier, {Mix(turn) % kBlobs, turn % kBlobs});
    if (GetSamples(*tier, Mix(~turn) % kBlobs, 2).wrong > 0) Say(job, "wrong");
  }
}

void UseDataSet(Job& job, const SampleData& data, Operations operations) {
  if (operations.empty()) {
    for (const auto& [time, version] : data.Read()) std::cout << time << " " << version << "\n";
    return;
  }
  const std::map<std::string, WriteMode> modes{{"create", WriteMode::kCreate},
                                               {"append", WriteMode::kUpdate},
                                               {"overwrite", WriteMode::kReplace}};
  Say(job, "ready");
  for (const std::string& operation : operations) {
    std::istringstream words(operation);
    std::string name;
    int version = 0;
    words >> name >> version;
    const std::vector<double> times(std::istream_iterator<double>(words), {});
    name == "compact" ? Compact(job, LocalFileSystem(), data.paths())
                      : data.Write(modes.at(name), times, version);
    Say(job, "done");
  }
}

void Run(std::unique_ptr<Communicator> ranks, const std::vector<std::string>& arguments) {
  Job job(std::move(ranks), 1);
  const Operations operations = std::span(arguments).subspan(3);
  if (arguments.at(2) == "tier") return UseTier(job, arguments[1], operations);
  for (const SampleKind& kind : kSampleKinds) {
    if (kind.name == arguments[2])
      UseDataSet(job, {job, LocalFileSystem(), arguments[1], kind, 200}, operations);
  }
}

}  // namespace
}  // namespace sluice

// An error ends it with a message.
int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments, arguments + count);
#ifdef SLUICE_HAVE_MPI
  if (std::getenv("SLUICE_ON_RANKS") != nullptr) {
    MPI_Init(&count, &arguments);
    MPI_Comm world = MPI_COMM_WORLD;
    sluice::Run(sluice::DuplicateMpiCommunicator(&world), words);
    return MPI_Finalize();
  }
#endif
  sluice::Run(sluice::SingleProcess(), words);
}
