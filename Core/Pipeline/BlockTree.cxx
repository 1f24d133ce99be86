#include "Core/Pipeline/BlockTree.h"

#include <vtkCompositeDataIterator.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkSmartPointer.h>

#include <map>

namespace sluice {
namespace {

std::string NameIn(vtkInformation* meta) {
  const char* name = meta != nullptr ? meta->Get(vtkCompositeDataSet::NAME()) : nullptr;
  return name != nullptr ? name : "";
}

template <class Tree>
std::string NameOf(Tree* tree, unsigned child) {
  return NameIn(tree->HasMetaData(child) ? tree->GetMetaData(child) : nullptr);
}

void Collect(vtkDataObject* data, Leaf place, std::vector<Leaf>& leaves) {
  if (data == nullptr) return;
  const auto descend = [&](vtkDataObject* child, unsigned index, std::string name) {
    if (place.path.size() + 1 >= kMaxBlockDepth)
      throw Error("Input has blocks nested over ", kMaxBlockDepth, " deep.");
    Leaf below = place;
    below.path.push_back({index, std::move(name)});
    Collect(child, std::move(below), leaves);
  };
  if (auto* leaf = vtkDataSet::SafeDownCast(data)) {
    place.data = leaf;
    if (leaf->GetNumberOfPoints() > 0) leaves.push_back(std::move(place));
  } else if (auto* parts = vtkPartitionedDataSet::SafeDownCast(data)) {
    for (unsigned at = 0; at < parts->GetNumberOfPartitions(); ++at) {
      Collect(parts->GetPartitionAsDataObject(at), {nullptr, place.path, NameOf(parts, at)},
              leaves);
    }
  } else if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(data)) {
    for (unsigned at = 0; at < blocks->GetNumberOfBlocks(); ++at)
      descend(blocks->GetBlock(at), at, NameOf(blocks, at));
  } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
    for (unsigned at = 0; at < sets->GetNumberOfPartitionedDataSets(); ++at) {
      descend(sets->GetPartitionedDataSet(at), at, NameOf(sets, at));
    }
  } else if (auto* other = vtkCompositeDataSet::SafeDownCast(data)) {
    const auto walk = vtkSmartPointer<vtkCompositeDataIterator>::Take(other->NewIterator());
    for (walk->InitTraversal(); walk->IsDoneWithTraversal() == 0; walk->GoToNextItem()) {
      descend(walk->GetCurrentDataObject(), walk->GetCurrentFlatIndex(), "");
    }
  } else {
    throw Error("Input is a ", data->GetClassName(),
                ", not a grid. Apply Resample To Image first.");
  }
}

}  // namespace

std::vector<Leaf> LeavesOf(vtkDataObject* data) {
  std::vector<Leaf> leaves;
  Collect(data, {}, leaves);
  return leaves;
}

// Blocks that were empty are left out, so indices can change.
void BuildBlocks(const std::vector<Zone>& zones, std::span<vtkDataSet* const> leaves,
                 vtkMultiBlockDataSet* root) {
  const auto append = [](vtkMultiBlockDataSet* parent, vtkDataObject* child,
                         const std::string& name) {
    const unsigned at = parent->GetNumberOfBlocks();
    parent->SetNumberOfBlocks(at + 1);
    parent->SetBlock(at, child);
    if (!name.empty()) parent->GetMetaData(at)->Set(vtkCompositeDataSet::NAME(), name.c_str());
  };
  std::map<std::pair<vtkMultiBlockDataSet*, uint32_t>, vtkMultiBlockDataSet*> branches;
  for (size_t zone = 0; zone < zones.size(); ++zone) {
    const std::vector<BlockName>& path = zones[zone].path;
    vtkMultiBlockDataSet* parent = root;
    for (size_t level = 0; level + 1 < path.size(); ++level) {
      vtkMultiBlockDataSet*& branch = branches[{parent, path[level].index}];
      if (branch == nullptr) {
        vtkNew<vtkMultiBlockDataSet> added;
        append(parent, branch = added, path[level].name);
      }
      parent = branch;
    }
    append(parent, leaves[zone], path.empty() ? "" : path.back().name);
  }
}

}  // namespace sluice
