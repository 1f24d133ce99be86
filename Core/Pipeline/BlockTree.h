// Between VTK's composite data sets and lists of zones.
#pragma once

#include "Core/Grid/Catalog.h"

class vtkDataObject;
class vtkDataSet;
class vtkMultiBlockDataSet;

namespace sluice {

struct Leaf {
  vtkDataSet* data = nullptr;
  std::vector<BlockName> path;  // The partitions of a block all have the block's.
  std::string partition_name;
};

// The leaves that have points. Throws Error, naming Resample To Image, for what is not a data set.
std::vector<Leaf> LeavesOf(vtkDataObject* data);

// Gives `root` the zones' blocks and names. `leaves` has each zone's data, or null.
void BuildBlocks(const std::vector<Zone>& zones, std::span<vtkDataSet* const> leaves,
                 vtkMultiBlockDataSet* root);

}  // namespace sluice
