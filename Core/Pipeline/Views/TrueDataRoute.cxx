#include "Core/Pipeline/Views/TrueDataRoute.h"

#include <vtkAlgorithmOutput.h>
#include <vtkDemandDrivenPipeline.h>
#include <vtkSmartPointer.h>

#include <algorithm>
#include <string_view>

#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/vtkSluiceTrueData.h"

namespace sluice {
namespace {

// ParaView also gives every output a filter that extracts the selection for views to highlight.
// The Extract Selection that users add is a subclass of that one.
bool IsPartOfView(vtkAlgorithm* consumer) {
  return consumer->IsA("vtkDataRepresentation") != 0 || consumer->IsA("vtkAbstractMapper") != 0 ||
         std::string_view(consumer->GetClassName()) == "vtkPVExtractSelection";
}

// True of Sluice's tracers and writers.
bool UpdatesOwnInputs(vtkAlgorithm* consumer) {
  return consumer->GetExecutive()->IsA("vtkSluiceExecutive") != 0;
}

// VTK can only set a whole port, so the other connections are made again, in their order. The
// subclass is bypassed because, as far as it is concerned, its inputs stay the same.
void Reconnect(const ConsumerWatch::Connection& connection, vtkAlgorithm* from, vtkAlgorithm* to) {
  const auto [consumer, port] = connection;
  std::vector<std::pair<vtkSmartPointer<vtkAlgorithm>, int>> inputs;
  for (int at = 0; at < consumer->GetNumberOfInputConnections(port); ++at) {
    vtkAlgorithmOutput* input = consumer->GetInputConnection(port, at);
    if (input == nullptr) continue;
    inputs.emplace_back(input->GetProducer() == from ? to : input->GetProducer(),
                        input->GetIndex());
  }
  consumer->vtkAlgorithm::SetInputConnection(port, nullptr);
  for (const auto& [producer, index] : inputs) {
    consumer->vtkAlgorithm::AddInputConnection(port, producer->GetOutputPort(index));
  }
}

}  // namespace

void TrueDataRoute::WatchOutput(vtkExecutive* executive) {
  if (executive != nullptr) watch_.Watch(executive->GetOutputInformation(0));
}

void TrueDataRoute::MoveConsumers() {
  for (const auto& [consumer, port] : watch_.ConnectionsTo(reader_)) {
    if (IsPostFilter(consumer)) MoveConsumersOf(consumer);
  }
  MoveConsumersOf(reader_);
}

std::vector<vtkAlgorithm*> TrueDataRoute::Moved() const {
  std::vector<vtkAlgorithm*> moved;
  if (end_ == nullptr) return moved;
  for (const auto& connection : watch_.ConnectionsTo(end_)) moved.push_back(connection.consumer);
  return moved;
}

bool TrueDataRoute::FeedsOtherWriter(vtkAlgorithm* producer) const {
  return std::ranges::any_of(watch_.ConnectionsTo(producer), [this](const auto& connection) {
    vtkAlgorithm* consumer = connection.consumer;
    if (consumer->GetNumberOfOutputPorts() > 0) return FeedsOtherWriter(consumer);
    return !UpdatesOwnInputs(consumer) && !IsPartOfView(consumer);
  });
}

bool TrueDataRoute::NeedsTrueData(const ConsumerWatch::Connection& connection) const {
  const auto [consumer, port] = connection;
  if (IsPartOfView(consumer) || IsPostFilter(consumer) || consumer->IsA("vtkSluiceTrueData") != 0) {
    return false;
  }
  if (IsUnseenFilter(consumer)) {
    return std::ranges::any_of(watch_.ConnectionsTo(consumer),
                               [this](const auto& next) { return NeedsTrueData(next); });
  }
  return !source_.is_paged || (port != 0 && port != kDriftPort) || !UpdatesOwnInputs(consumer);
}

void TrueDataRoute::MoveConsumersOf(vtkAlgorithm* producer) {
  std::vector<ConsumerWatch::Connection> moving = watch_.ConnectionsTo(producer);
  std::erase_if(moving, [this](const auto& connection) { return !NeedsTrueData(connection); });
  if (moving.empty()) return;
  vtkSmartPointer<vtkAlgorithm> end = end_.Get();
  if (end == nullptr) {
    const vtkNew<vtkSluiceTrueData> added;
    added->Serve(reader_, this);
    watch_.Watch(added->GetOutputInformation(0));
    end = added.Get();
  }
  // ParaView's filters rely on a post filter to convert arrays for them.
  if (IsPostFilter(producer) && !IsPostFilter(end)) {
    const auto post_filter = vtk::TakeSmartPointer(producer->NewInstance());
    post_filter->SetInputConnection(end->GetOutputPort(0));
    end = post_filter;
  }
  end_ = end;
  for (const auto& connection : moving) Reconnect(connection, producer, end);
  vtkSluiceTrueData::SafeDownCast(IsPostFilter(end) ? end->GetInputAlgorithm() : end.Get())
      ->NoteNewConsumers();
  // The update that is under way has gone past these filters. This calls MoveConsumers again.
  vtkDemandDrivenPipeline::SafeDownCast(end->GetExecutive())->UpdatePipelineMTime();
}

}  // namespace sluice
