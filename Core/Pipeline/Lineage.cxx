#include "Core/Pipeline/Lineage.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>

#include <set>

#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"

namespace sluice {
namespace {

Port InputOf(vtkAlgorithm* consumer, int port, int connection) {
  Port input;
  input.algorithm = consumer->GetInputAlgorithm(port, connection, input.index);
  return input;
}

// Steps over the filters that `passes` accepts.
template <class Test>
Port Behind(Port port, const Test& passes) {
  while (passes(port.algorithm) && port.algorithm->GetNumberOfInputConnections(0) == 1) {
    port = InputOf(port.algorithm, 0, 0);
  }
  return port;
}

// ParaView puts one of these after every output, and another before some writers.
bool IsHidden(vtkAlgorithm* filter) {
  return filter->IsA("vtkPVPostFilter") || filter->IsA("vtkCompleteArrays");
}

bool IsPointwise(vtkAlgorithm* filter) {
  if (PagedHandle::In(filter->GetOutputInformation(0)) != nullptr) return false;
  return IsHidden(filter) || filter->IsA("vtkArrayCalculator") ||
         filter->IsA("vtkPassSelectedArrays") || filter->IsA("vtkTemporalShiftScale") ||
         filter->IsA("vtkSluiceTrueData") || filter->IsA("vtkSluiceCalculator");
}

void RefuseUnseenPreviews(const Port& port, const std::string& property,
                          std::set<vtkAlgorithm*>& seen) {
  // The outputs of these come from the full field.
  const bool pages =
      port.algorithm->IsA("vtkSluiceTracer") || port.algorithm->IsA("vtkSluiceQuery");
  if (!seen.insert(port.algorithm).second || pages) return;
  if (const PagedHandle* source = PagedHandle::In(port.Info())) {
    if (!source->failure.empty()) throw Error(property, ": ", source->failure);
    if (!source->shows_reduced) return;
    throw Error(property, " is computed from the coarse preview of ",
                Quoted(source->field()->name()),
                ". Attach to the reader directly, or set the reader's Resolution to Auto, or to ",
                "Full with any Level at -1.");
  }
  for (int input = 0; input < port.algorithm->GetNumberOfInputPorts(); ++input) {
    for (int at = 0; at < port.algorithm->GetNumberOfInputConnections(input); ++at) {
      RefuseUnseenPreviews(InputOf(port.algorithm, input, at), property, seen);
    }
  }
}

}  // namespace

vtkInformation* Port::Info() const { return algorithm->GetOutputInformation(index); }

Port VisibleProducer(const Port& port) { return Behind(port, IsHidden); }

PagedHandle* DirectPagedSource(vtkAlgorithm* consumer) {
  if (consumer->GetNumberOfInputConnections(0) == 0) return nullptr;
  return PagedHandle::In(VisibleProducer(InputOf(consumer, 0, 0)).Info());
}

bool StartsInSimulation(const Port& port) {
  const Port source =
      Behind(port, [](vtkAlgorithm* filter) { return filter->GetNumberOfInputPorts() > 0; });
  return (source.algorithm->IsA("vtkTrivialProducer") ||
          source.algorithm->IsA("vtkConduitSource")) &&
         !AdvertisedTimes(source.Info()).empty();
}

bool ComesFromSimulation(vtkAlgorithm* consumer) {
  return StartsInSimulation(InputOf(consumer, 0, 0));
}

bool GivesAnyExtent(const Port& port) {
  const Port source = Behind(port, IsPointwise);
  return (source.algorithm->GetTotalNumberOfInputConnections() == 0 ||
          PagedHandle::In(source.Info()) != nullptr) &&
         source.Info()->Get(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT()) != 0;
}

void RefusePreviews(const Port& port, const std::string& property) {
  std::set<vtkAlgorithm*> seen;
  RefuseUnseenPreviews(port, property, seen);
}

}  // namespace sluice
