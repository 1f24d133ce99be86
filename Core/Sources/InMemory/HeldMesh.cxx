#include "Core/Sources/InMemory/HeldMesh.h"

#include "Core/Base/Hash.h"

namespace sluice {

void MeshHolder::Update(Job& job, const MeshParts& parts, const CutOptions& options) {
  if (AnyRank(job.ranks(), !cut_) || !cut_->Fits(job, parts, options)) {
    *this = {};
    cut_ = std::make_shared<CutMesh>(job, parts, options);
  }
  uint64_t checksum = 0;
  for (const PartValues& part : parts.values) checksum = Mix(checksum + part.points_checksum);
  if (!AnyRank(job.ranks(), checksum != points_checksum_)) return;
  points_checksum_.reset();
  averages_.reset();
  for (const uint32_t zone : {kMeshZone, kSurfaceZone})
    surveys_[zone] = SurveyZone(job, *cut_, zone, parts.values);
  points_checksum_ = checksum;
}

std::shared_ptr<const HeldMesh> MeshHolder::Hold(Job& job, MeshParts parts, const Catalog& catalog,
                                                 MeshRequest request) {
  Update(job, parts, request.cut);
  HeldMesh held{cut_, surveys_, std::move(parts.values), {}, std::move(request.facts)};
  const MissingValues missing(catalog.conventions.fill_values);
  for (const uint32_t array : request.continuous) {
    if (AnyRank(job.ranks(), !averages_))
      averages_.emplace(job, *cut_, held.values, surveys_[kMeshZone].index->thin_axis);
    held.means[array] = averages_->Apply(job, held.values, array, catalog.arrays[array], missing);
  }
  return std::make_shared<HeldMesh>(std::move(held));
}

}  // namespace sluice
