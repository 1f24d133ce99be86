#include "FieldFilters/GhostLayers.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataObjectTypes.h>
#include <vtkDataSet.h>
#include <vtkFieldData.h>
#include <vtkGhostCellsGenerator.h>
#include <vtkNew.h>

#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

struct LeafKind {
  int type = -1;  // VTK's data object type; -1 for a leaf with no cells, or a mesh.
  int has_ghosts = 0;
  std::array<double, 6> bounds{};
};

void AddGhostLayer(Job& job, vtkDataSet* leaf) {
  LeafKind mine;
  if (leaf != nullptr && leaf->GetNumberOfCells() > 0 && IsStructured(leaf)) {
    mine = {leaf->GetDataObjectType(), GhostUseOf(leaf, Centering::kCells) & kGhostsDuplicate};
    leaf->GetBounds(mine.bounds.data());
  }
  std::vector<LeafKind> all = AllGatherValue(job.ranks(), mine);
  std::erase_if(all, [](const LeafKind& kind) { return kind.type < 0; });
  // If every rank has the whole block, there are no neighbouring pieces to take cells from.
  if (all.size() < 2 ||
      std::ranges::count(all, all[0].bounds, &LeafKind::bounds) == std::ssize(all))
    return;
  if (std::ranges::any_of(all, [&](const LeafKind& kind) {
        return kind.has_ghosts != 0 || kind.type != all[0].type;
      }))
    return;
  vtkNew<vtkGhostCellsGenerator> generator;
  generator->SetInputData(
      mine.type < 0 ? vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(all[0].type)).Get()
                    : leaf);
  generator->SetNumberOfGhostLayers(1);
  generator->BuildIfRequiredOff();
  generator->UpdatePiece(job.ranks().rank(), job.ranks().size(), 0);
  if (mine.type < 0) return;
  generator->GetOutputDataObject(0)->GetFieldData()->ShallowCopy(leaf->GetFieldData());
  leaf->ShallowCopy(generator->GetOutputDataObject(0));
}

}  // namespace

void AddGhostLayers(Job& job, vtkDataObject* data) {
  if (job.ranks().size() == 1) return;
  const std::vector<vtkDataSet*> leaves = vtkCompositeDataSet::GetDataSets(data, true);
  if (!IsSameOnAllRanks(job.ranks(), leaves.size())) return;
  for (vtkDataSet* leaf : leaves) AddGhostLayer(job, leaf);
}

}  // namespace sluice
