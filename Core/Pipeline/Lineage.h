// Where an input comes from, found by walking up the pipeline.
#pragma once

#include <string>

class vtkAlgorithm;
class vtkInformation;

namespace sluice {

class PagedHandle;

// A tracer's inputs. The first and the drifts are paged.
inline constexpr int kSeedSourcePort = 1;
inline constexpr int kSeedWidgetPort = 2;
inline constexpr int kDriftPort = 3;
inline constexpr int kBoundariesPort = 4;
inline constexpr int kRegionsPort = 5;

// One input of an algorithm.
struct InputPlace {
  int port = 0;
  int connection = 0;
};

// One output of an algorithm.
struct Port {
  vtkAlgorithm* algorithm = nullptr;
  int index = 0;

  [[nodiscard]] vtkInformation* Info() const;
};

// The output that the user sees as `port`, found by skipping ParaView's hidden filters.
Port VisibleProducer(const Port& port);

// The paged source that is attached directly to the first input, even if it has failed; or null.
PagedHandle* DirectPagedSource(vtkAlgorithm* consumer);

// Whether the data comes from a running simulation; see Upstream::IsSimulation. The second function
// asks this of the consumer's first input, which must be connected.
bool StartsInSimulation(const Port& port);
bool ComesFromSimulation(vtkAlgorithm* consumer);

// Whether a sub-extent that is requested alone has the same values as it has in the whole.
bool GivesAnyExtent(const Port& port);

// Throws Error, naming `property`, if the port's data is computed from a preview or from a reader
// that has failed.
void RefusePreviews(const Port& port, const std::string& property);

}  // namespace sluice
