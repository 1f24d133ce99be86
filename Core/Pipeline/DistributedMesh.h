// One step of an input that is taken as an unstructured mesh, whose parts may be on any ranks.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Mesh/MeshPart.h"
#include "Core/Paging/StepFacts.h"
#include "Core/Pipeline/ZoneFieldData.h"

namespace sluice {

// Collective. Whether any rank has a data set that is not a structured grid.
bool HasUnstructuredPart(Job& job, vtkDataObject* data);

// Collective. The size of an image with about the data's bounds and number of cells, from the
// overload that takes those.
Index3 ImageSizeLike(Job& job, vtkDataObject* data);

// Its blocks may be data sets of any kind. Only descriptions cross the network. Failures throw
// Error on all ranks.
class DistributedMesh {
 public:
  // Collective. Throws if no rank has any data.
  DistributedMesh(Job& job, vtkDataObject* data);

  // These three are the same on all ranks.
  [[nodiscard]] const std::vector<MeshBlock>& blocks() const { return blocks_; }
  // The arrays that any block has, and the coordinates. Ghost arrays that hide nothing are left
  // out.
  [[nodiscard]] const std::vector<ArrayInfo>& arrays() const { return arrays_; }
  [[nodiscard]] const Conventions& conventions() const { return conventions_; }

  // A note on each of this rank's arrays that does not hold numbers.
  [[nodiscard]] std::vector<std::string> OtherArrays() const;
  // By block.
  [[nodiscard]] LeavesByZone Leaves() const;
  // Which blocks lack which of `arrays`, as pairs of an index in `arrays` and a block.
  [[nodiscard]] Absences AbsencesOf(const std::vector<ArrayInfo>& arrays) const;

  struct Options {
    bool copies = false;  // Later changes to the data sets' arrays then do not reach the parts.
    std::optional<Bounds> bounds;
  };
  // Collective. This rank's parts, with `arrays`, which include the coordinates. A part that a
  // lower rank has too gets no cells. Their cells can be listed for as long as this lives.
  [[nodiscard]] MeshParts Parts(const std::vector<ArrayInfo>& arrays, const Options& options) const;

 private:
  struct Described;
  struct Local {
    vtkSmartPointer<vtkDataSet> data;
    PartPlace place{};
  };

  [[nodiscard]] Bytes DescribeLeaves(vtkDataObject* data);
  void AddBlock(std::span<const Described> leaves);
  [[nodiscard]] PartValues ValuesOf(const Local& local, const std::vector<ArrayInfo>& arrays,
                                    bool copies) const;
  [[nodiscard]] MeshCells ListAllCells(const MeshParts& parts, const std::vector<bool>& is_copy,
                                       const std::optional<Bounds>& bounds) const;

  Job& job_;
  std::vector<Local> locals_;
  std::vector<MeshBlock> blocks_;
  std::vector<std::vector<ArrayInfo>> arrays_of_blocks_;
  std::vector<ArrayInfo> arrays_;
  Conventions conventions_;
};

}  // namespace sluice
