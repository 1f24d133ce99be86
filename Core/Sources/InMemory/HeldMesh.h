// One time step of an in-memory mesh, made ready to be paged.
#pragma once

#include <map>

#include "Core/Mesh/MeshSurvey.h"
#include "Core/Mesh/PointAverages.h"
#include "Core/Paging/StepFacts.h"

namespace sluice {

struct HeldMesh {
  std::shared_ptr<const CutMesh> cut;
  std::array<ZoneSurvey, 2> surveys;
  std::vector<PartValues> values;
  std::map<uint32_t, std::vector<Bytes>> means;  // By cell array, and then by part.
  StepFacts facts;                               // Without the outlines.
};

struct MeshRequest {
  CutOptions cut;
  StepFacts facts;                   // The arrays and their absences.
  std::vector<uint32_t> continuous;  // The cell arrays whose means at the points are wanted.
};

// It remembers the last mesh, and repeats only the work that a change in it calls for.
class MeshHolder {
 public:
  // Collective. The parts have the arrays of `catalog`.
  std::shared_ptr<const HeldMesh> Hold(Job& job, MeshParts parts, const Catalog& catalog,
                                       MeshRequest request);

 private:
  void Update(Job& job, const MeshParts& parts, const CutOptions& options);

  std::shared_ptr<const CutMesh> cut_;
  std::optional<uint64_t> points_checksum_;  // Of this rank's, as they were surveyed.
  std::array<ZoneSurvey, 2> surveys_;
  std::optional<PointAverages> averages_;
};

}  // namespace sluice
