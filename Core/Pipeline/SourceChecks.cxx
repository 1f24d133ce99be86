#include "Core/Pipeline/SourceChecks.h"

#include <vtkAlgorithm.h>
#include <vtkDataArraySelection.h>
#include <vtkDataObject.h>
#include <vtkDemandDrivenPipeline.h>
#include <vtkExecutive.h>
#include <vtkNew.h>
#include <vtkXMLReader.h>

#include <set>

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/FailureLog.h"
#include "Core/Pipeline/Lineage.h"

namespace sluice {
namespace {

bool IsSluices(vtkAlgorithm* algorithm) {
  return std::string_view(algorithm->GetClassName()).starts_with("vtkSluice");
}

// Sources come before their consumers, in the same order on all ranks.
void ListSources(vtkAlgorithm* algorithm, std::set<vtkAlgorithm*>& seen,
                 std::vector<vtkAlgorithm*>& sources) {
  if (algorithm == nullptr || !seen.insert(algorithm).second) return;
  const bool is_tracer =
      algorithm->IsA("vtkSluiceTracer") != 0 && algorithm->GetNumberOfInputConnections(0) > 0;
  const bool pages = algorithm->GetExecutive()->IsA("vtkSluiceExecutive") != 0 &&
                     DirectPagedSource(algorithm) != nullptr;
  // The search stops at a live tracer, since running its inputs again would restart its particles.
  const int ports =
      is_tracer && ComesFromSimulation(algorithm) ? 0 : algorithm->GetNumberOfInputPorts();
  // A paged source's own output does not matter to a consumer that reads its pages.
  for (int port = pages ? 1 : 0; port < ports; ++port) {
    for (int at = 0; at < algorithm->GetNumberOfInputConnections(port); ++at) {
      ListSources(algorithm->GetInputAlgorithm(port, at), seen, sources);
    }
  }
  sources.push_back(algorithm);
}

std::vector<vtkAlgorithm*> SourcesUpTo(vtkAlgorithm* last) {
  std::set<vtkAlgorithm*> seen;
  std::vector<vtkAlgorithm*> sources;
  ListSources(last, seen, sources);
  return sources;
}

// Whether something may have failed while the algorithm ran, which was between the last change to
// its pipeline and the making of its outputs.
bool IsDoubtful(vtkAlgorithm* algorithm) {
  auto* executive = vtkDemandDrivenPipeline::SafeDownCast(algorithm->GetExecutive());
  if (executive == nullptr || IsSluices(algorithm) || algorithm->IsA("vtkTrivialProducer") != 0)
    return false;
  const vtkMTimeType changed = executive->GetPipelineMTime();
  vtkMTimeType made = 0;
  for (int port = 0; port < algorithm->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject* output = vtkDataObject::GetData(algorithm->GetOutputInformation(port));
    if (output != nullptr) made = std::max(made, output->GetUpdateTime());
  }
  // With no output yet, it may still have failed to read a file's header.
  return made > changed ? MayHaveFailed(changed, made) : MayHaveFailed(changed);
}

// The reader of a .pvd file keeps a reader for each part, which reads again only when the choice of
// arrays changes. So it is updated once with none.
void EmptyInnerReaders(vtkXMLReader* reader) {
  vtkDataObject* output = vtkDataObject::GetData(reader->GetOutputInformation(0));
  if (output == nullptr || output->GetUpdateTime() == 0) return;
  const std::array selections{reader->GetPointDataArraySelection(),
                              reader->GetCellDataArraySelection()};
  std::array<vtkNew<vtkDataArraySelection>, 2> chosen;
  for (size_t at = 0; at < selections.size(); ++at) {
    chosen[at]->CopySelections(selections[at]);
    selections[at]->DisableAllArrays();
  }
  reader->Update();
  for (size_t at = 0; at < selections.size(); ++at) selections[at]->CopySelections(chosen[at]);
}

}  // namespace

void RerunDoubtfulSources(Communicator& ranks, vtkAlgorithm* last) {
  WatchForFailures();
  const std::vector<vtkAlgorithm*> sources = SourcesUpTo(last);
  Bytes mine;
  for (vtkAlgorithm* source : sources) AppendValue(mine, IsDoubtful(source));
  const std::vector<Bytes> doubts = DistinctOverRanks(ranks, mine);
  for (size_t at = 0; at < sources.size(); ++at) {
    const auto doubts_it = [&](const Bytes& theirs) {
      return at < theirs.size() && theirs[at] != std::byte{0};
    };
    if (std::ranges::none_of(doubts, doubts_it)) continue;
    if (auto* reader = vtkXMLReader::SafeDownCast(sources[at])) EmptyInnerReaders(reader);
    sources[at]->Modified();
  }
}

std::optional<std::string> StandingFailure(vtkAlgorithm* last) {
  for (vtkAlgorithm* source : SourcesUpTo(last)) {
    // The error codes of VTK's own readers outlive the failure, so only Sluice's count.
    if (IsSluices(source) && source->GetErrorCode() != 0) {
      return Text(source->GetClassName(), " has failed. ", LastFailureOf(source));
    }
    if (source->GetAbortExecute() != 0) {
      return Text(source->GetClassName(), " was aborted before it had finished.");
    }
  }
  return std::nullopt;
}

}  // namespace sluice
