// Keeps a reader's preview or sample from all consumers but views.
//
//     reader --> post filter --> views, and Sluice's filters and writers that page
//        \-----> vtkSluiceTrueData --> post filter --> all other consumers
//
// ParaView connects every consumer in the first way, and this moves those that need the true data.
// The reader's own output never changes with its consumers, so views stay cheap, nothing is read
// until a filter asks for it, and the memory is freed with the last such filter.
#pragma once

#include <vtkSmartPointer.h>

#include <functional>

#include "Core/Pipeline/Views/ConsumerWatch.h"

namespace sluice {

// What vtkSluiceTrueData asks of its reader.
struct TrueDataSource {
  // Whether the reader's output is less than the true data. If not, that output is passed on.
  std::function<bool()> shows_less;
  // Puts the true data's extent and geometry in an output's information.
  std::function<void(vtkInformation* output)> describe;
  // Fills that output of `algorithm`, or reports an error and returns false. It is collective.
  std::function<bool(vtkAlgorithm* algorithm, vtkInformation* output)> read;
  // Whether Sluice's filters and writers read the reader's pages in place of its output.
  bool is_paged = false;
  // An empty data set of the true data's kind, if that may not be the output's.
  std::function<vtkSmartPointer<vtkDataObject>()> new_output{};
};

// The reader owns the route, and forwards its SetExecutive and ComputePipelineMTime to it.
class TrueDataRoute {
 public:
  TrueDataRoute(vtkAlgorithm* reader, TrueDataSource source)
      : reader_(reader), source_(std::move(source)) {}

  // From SetExecutive, since a new executive brings a new output.
  void WatchOutput(vtkExecutive* executive);
  // From ComputePipelineMTime, which starts every update, before any request is made.
  void MoveConsumers();

  [[nodiscard]] const TrueDataSource& source() const { return source_; }
  // The consumers that have been moved and still exist.
  [[nodiscard]] std::vector<vtkAlgorithm*> Moved() const;
  // Whether a moved consumer is a writer other than Sluice's. Sluice's notice a failure themselves.
  [[nodiscard]] bool FeedsOtherWriter() const { return end_ != nullptr && FeedsOtherWriter(end_); }

 private:
  [[nodiscard]] bool FeedsOtherWriter(vtkAlgorithm* producer) const;
  [[nodiscard]] bool NeedsTrueData(const ConsumerWatch::Connection& connection) const;
  void MoveConsumersOf(vtkAlgorithm* producer);

  vtkAlgorithm* reader_;
  TrueDataSource source_;
  ConsumerWatch watch_;
  // The last filter on the true data's branch. Its consumers own it.
  vtkWeakPointer<vtkAlgorithm> end_;
};

}  // namespace sluice
