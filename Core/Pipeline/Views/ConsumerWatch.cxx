#include "Core/Pipeline/Views/ConsumerWatch.h"

#include <vtkExecutive.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>

#include <algorithm>

namespace sluice {

ConsumerWatch::ConsumerWatch() {
  callback_->SetClientData(this);
  callback_->SetCallback([](vtkObject* output, unsigned long, void* self, void* key) {
    if (key != vtkExecutive::CONSUMERS()) return;
    static_cast<ConsumerWatch*>(self)->TakeConsumers(vtkInformation::SafeDownCast(output));
  });
}

ConsumerWatch::~ConsumerWatch() {
  for (vtkInformation* output : outputs_) {
    if (output != nullptr) output->RemoveObserver(callback_);
  }
}

void ConsumerWatch::Watch(vtkInformation* output) {
  std::erase(outputs_, nullptr);
  if (std::count(outputs_.begin(), outputs_.end(), output) > 0) return;
  outputs_.emplace_back(output);
  output->AddObserver(vtkCommand::ModifiedEvent, callback_);
  TakeConsumers(output);
}

void ConsumerWatch::TakeConsumers(vtkInformation* output) {
  vtkInformationExecutivePortVectorKey* key = vtkExecutive::CONSUMERS();
  if (key->Length(output) == 0) return;
  vtkExecutive** first = key->GetExecutives(output);
  const std::vector<vtkExecutive*> added(first, first + key->Length(output));
  output->Remove(key);
  std::erase(consumers_, nullptr);
  for (vtkExecutive* executive : added) {
    vtkAlgorithm* consumer = executive->GetAlgorithm();
    if (std::count(consumers_.begin(), consumers_.end(), consumer) > 0) continue;
    consumers_.emplace_back(consumer);
    if (IsUnseenFilter(consumer) || consumer->IsA("vtkPassSelectedArrays") != 0) {
      Watch(consumer->GetOutputInformation(0));
    }
  }
}

std::vector<ConsumerWatch::Connection> ConsumerWatch::ConnectionsTo(vtkAlgorithm* producer) const {
  std::vector<Connection> connections;
  for (vtkAlgorithm* consumer : consumers_) {
    for (int port = 0; consumer != nullptr && port < consumer->GetNumberOfInputPorts(); ++port) {
      for (int at = 0; at < consumer->GetNumberOfInputConnections(port); ++at) {
        if (consumer->GetInputConnection(port, at) != producer->GetOutputPort(0)) continue;
        connections.push_back({consumer, port});
        break;
      }
    }
  }
  return connections;
}

}  // namespace sluice
