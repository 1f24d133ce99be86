#include "Core/Pipeline/Boundary.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationStringKey.h>
#include <vtkMultiProcessController.h>

#if VTK_MODULE_ENABLE_VTK_ParallelMPI
#include <vtkMPI.h>
#include <vtkMPICommunicator.h>

#include "Core/Parallel/MpiCommunicator.h"
#endif

namespace sluice {
namespace {

constexpr int kMaxThreads = 4096;
constexpr double kMaxBudgetMiB = 1 << 30;

JobObserver ObserverOf(vtkAlgorithm* algorithm) {
  const auto progress = [algorithm](double fraction) {
    algorithm->UpdateProgress(fraction);
    return algorithm->GetAbortExecute() == 0;
  };
  const auto warning = [algorithm](const std::string& message) {
    vtkWarningWithObjectMacro(algorithm, << message);
  };
  return {progress, warning};
}

vtkInformationStringKey* FailureKey() {
  // VTK's key manager owns it.
  static auto* const key = new vtkInformationStringKey("LAST_FAILURE", "sluice::RunJob");
  return key;
}

}  // namespace

std::unique_ptr<Communicator> AllRanks() {
  if (RankCount() == 1) return SingleProcess();
#if VTK_MODULE_ENABLE_VTK_ParallelMPI
  vtkCommunicator* world = vtkMultiProcessController::GetGlobalController()->GetCommunicator();
  if (auto* mpi = vtkMPICommunicator::SafeDownCast(world)) {
    return DuplicateMpiCommunicator(mpi->GetMPIComm()->GetHandle());
  }
#endif
  throw Error("Sluice needs MPI to run on several processes.");
}

std::optional<std::string> RunJob(vtkAlgorithm* algorithm, const JobOptions& options,
                                  const std::function<void(Job&)>& work) {
  std::string message;
  try {
    if (options.threads < 0 || options.threads > kMaxThreads) {
      throw Error("Threads is ", options.threads, "; it must be from 0 to ", kMaxThreads, ".");
    }
    Job job(options.alone ? SingleProcess() : AllRanks(), options.threads, ObserverOf(algorithm));
    work(job);
    algorithm->GetInformation()->Remove(FailureKey());
    return std::nullopt;
  } catch (const Aborted& aborted) {
    message = aborted.what();
    algorithm->AbortExecute = 0;  // Newer VTKs would leave it set for the next update.
  } catch (...) {
    message = DescribeCurrentException();
    vtkErrorWithObjectMacro(algorithm, << message);
  }
  for (int port = 0; port < algorithm->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject* output = vtkDataObject::GetData(algorithm->GetOutputInformation(port));
    if (output != nullptr) output->Initialize();
  }
  algorithm->GetInformation()->Set(FailureKey(), message.c_str());
  return message;
}

std::string LastFailureOf(vtkAlgorithm* algorithm) {
  const char* message = algorithm->GetInformation()->Get(FailureKey());
  return message != nullptr ? message : "";
}

int RankCount() {
  vtkMultiProcessController* controller = vtkMultiProcessController::GetGlobalController();
  return controller != nullptr ? controller->GetNumberOfProcesses() : 1;
}

Origin OriginNamed(Job& job, const std::string& file_name) {
  if (file_name.empty()) throw Error("FileName is not set.");
  Origin origin;
  job.Together([&] { origin = FindOrigin(file_name); });
  return origin;
}

int64_t BudgetBytes(double mebibytes) {
  if (mebibytes > 0 && mebibytes <= kMaxBudgetMiB) return static_cast<int64_t>(mebibytes * kMiB);
  throw Error("MemoryBudget is ", mebibytes, " MiB; it must be above 0 and at most 2^30.");
}

}  // namespace sluice
