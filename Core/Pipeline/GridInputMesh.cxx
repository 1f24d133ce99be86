// How GridInput opens a step that is a mesh.
#include "Core/Grid/Times.h"
#include "Core/Pipeline/DistributedMesh.h"
#include "Core/Pipeline/GridInput.h"
#include "Core/Pipeline/PagedHandle.h"

namespace sluice {

void GridInput::OpenMesh(vtkDataObject* data) {
  mesh_ = {};
  mesh_source_.reset();
  const DistributedMesh mesh(job_, data);
  WarnOfUnusable(mesh.OtherArrays());
  ReadDetails(data, mesh.Leaves(), step_.time, step_.field_data);
  step_.conventions = Inherit(mesh.conventions(), step_.field_data);
  step_.arrays = Select(mesh.arrays());
  step_.absences = mesh.AbsencesOf(step_.arrays);

  Catalog catalog{.arrays = step_.arrays, .conventions = step_.conventions};
  MeshRequest request{{mesh_options_.value_or(MeshOptions()).page_cells, true},
                      {.absences = step_.absences}};
  for (uint32_t at = 0; at < step_.arrays.size(); ++at) {
    mesh_.arrays.push_back(at);
    if (HasContinuousForm(step_.arrays[at])) request.continuous.push_back(at);
  }
  const auto held = mesh_holder_->Hold(job_, mesh.Parts(step_.arrays, {.bounds = choice_.bounds}),
                                       catalog, std::move(request));
  const ZoneSurvey& survey = held->surveys[kMeshZone];
  catalog.zones = step_.zones =
      MeshZones(ImageSizeLike(survey.bounds, survey.index->CellCount(), survey.index->thin_axis));
  for (const uint32_t zone : {kMeshZone, kSurfaceZone}) {
    const CutZone& cut = held->cut->zone(zone);
    mesh_.pages[zone] = {cut.first, cut.first + cut.pages.size()};
  }
  mesh_source_ = std::make_unique<MeshSource>(job_.ranks(), std::move(catalog));
  mesh_source_->Hold(0, held);
  mesh_.source = mesh_source_.get();
}

// Its pages are copied as they are.
void GridInput::OpenPagedMesh() {
  PagedField& field = *paged_->field();
  if (!mesh_options_) {
    throw Error(Quoted(field.name()), " is an unstructured mesh, which only a .blocklets data set ",
                "can hold. Apply Resample To Image first.");
  }
  if (choice_.bounds) {
    throw Error(
        "Bounds cannot crop the pages of a stored mesh. Apply Extract Cells By Region, and ",
        "write its output.");
  }
  const Catalog& catalog = field.catalog();
  mesh_ = {&field, StepAt(catalog.times, requested_time_.value_or(0))};
  step_.absences.clear();
  job_.Together([&] {
    const auto facts = field.FactsAt(mesh_.step);
    for (uint32_t at = 0; at < step_.arrays.size(); ++at) {
      const ArrayInfo& array = step_.arrays[at];
      mesh_.arrays.push_back(*FindArray(catalog.arrays, array.name, array.centering));
      for (const auto& [number, block] : facts->absences) {
        if (number == mesh_.arrays.back()) step_.absences.emplace(at, block);
      }
    }
    for (const uint32_t zone : {kMeshZone, kSurfaceZone})
      mesh_.pages[zone] = ShareOf(std::ssize(field.MeshAt(mesh_.step, zone)->pages), job_.ranks());
  });
}

}  // namespace sluice
