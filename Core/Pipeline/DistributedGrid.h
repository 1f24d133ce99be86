// One step of a structured input, whose zones and their pieces may be spread over the ranks.
#pragma once

#include "Core/Parallel/Job.h"
#include "Core/Pipeline/LocalGrid.h"
#include "Core/Pipeline/ZoneFieldData.h"

class vtkDataObject;

namespace sluice {

struct PieceDescription;

// Each block is a zone. Its partitions, on whatever ranks, are joined into one; if they do not make
// up one grid, each is a zone. Only descriptions cross the network. Failures throw Error on all
// ranks.
class DistributedGrid {
 public:
  // Collective. Throws if no rank has any data. `data` must outlive it.
  DistributedGrid(Job& job, vtkDataObject* data);

  // These three are the same on all ranks.
  [[nodiscard]] const std::vector<Zone>& zones() const { return zones_; }
  // The arrays that any piece has. A ghost array that only says how the data is cut is left out.
  [[nodiscard]] const std::vector<ArrayInfo>& arrays() const { return arrays_; }
  [[nodiscard]] const Conventions& conventions() const { return conventions_; }

  // See LocalGrid::OtherArrays; for this rank's pieces.
  [[nodiscard]] std::vector<std::string> OtherArrays() const;
  [[nodiscard]] LeavesByZone Leaves() const;

  // Collective. This rank's pieces, with those of `arrays` that this step has; see
  // LocalGrid::PieceOf.
  [[nodiscard]] std::vector<Piece> Pieces(const std::vector<ArrayInfo>& arrays, bool copy) const;

 private:
  using Part = PieceDescription;
  struct Local {
    LocalGrid grid;
    uint32_t zone = 0;
    Index3 start{};  // Among the zone's points.
  };

  [[nodiscard]] Bytes DescribeLeaves(vtkDataObject* data);
  void AddBlock(std::span<const Part> parts, bool is_composite);
  void AddZone(Zone zone, std::span<const Part> parts, std::span<const Index3> starts);
  void AddArray(const ArrayInfo& array);
  void DropPartitionGhosts(Centering centering, std::span<const Part> parts);

  Job& job_;
  std::vector<Local> locals_;
  std::vector<Zone> zones_;
  std::vector<ArrayInfo> arrays_;
  Conventions conventions_;
};

}  // namespace sluice
