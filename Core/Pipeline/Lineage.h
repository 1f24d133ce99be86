// Where an input comes from, found by walking up the pipeline.
#pragma once

#include <string>

class vtkAlgorithm;
class vtkInformation;

namespace sluice {

class PagedHandle;

// One output of an algorithm.
struct Port {
  vtkAlgorithm* algorithm = nullptr;
  int index = 0;

  [[nodiscard]] vtkInformation* Info() const;
};

// Behind the filters that ParaView adds unseen.
Port VisibleProducer(const Port& port);

// The paged source that is attached directly to the first input, even if it has failed; or null.
PagedHandle* DirectPagedSource(vtkAlgorithm* consumer);

// See Upstream::IsSimulation. The consumer's first input must be connected.
bool StartsInSimulation(const Port& port);
bool ComesFromSimulation(vtkAlgorithm* consumer);

// Whether a part that is asked for alone has the values that it has in the whole.
bool GivesAnyExtent(const Port& port);

// Throws Error, naming `property`, if it is computed from a preview or a reader that has failed.
void RefusePreviews(const Port& port, const std::string& property);

}  // namespace sluice
