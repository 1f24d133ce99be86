#include "Core/Pipeline/CellArrays.h"

#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include <set>

#include "Core/Grid/Masks.h"
#include "Core/ParticleFiles/ParticleSchema.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

// The lines and vertices of one leaf.
struct CellsOfPoints {
  std::vector<vtkIdType> first;  // For each point, or -1. Empty if there are no such cells.
  std::vector<std::pair<vtkIdType, vtkIdType>> meeting;  // Cells that share a point.
  bool has_other_cells = false;
};

CellsOfPoints FindCellsOfPoints(vtkDataSet* leaf) {
  if (leaf->IsA("vtkPolyData") == 0 && leaf->IsA("vtkUnstructuredGridBase") == 0)
    return {.has_other_cells = true};
  CellsOfPoints found;
  vtkNew<vtkIdList> points;
  for (vtkIdType cell = 0; cell < leaf->GetNumberOfCells(); ++cell) {
    const int type = leaf->GetCellType(cell);
    if (type > VTK_POLY_LINE && type != VTK_QUADRATIC_EDGE && type != VTK_CUBIC_LINE) {
      found.has_other_cells = true;
      continue;
    }
    found.first.resize(leaf->GetNumberOfPoints(), -1);
    leaf->GetCellPoints(cell, points);
    for (const vtkIdType point : *points) {
      if (point < 0 || point >= leaf->GetNumberOfPoints())
        throw Error("Input: cell ", cell, " has the point ", point, ", which does not exist.");
      vtkIdType& first = found.first[point];
      if (first < 0) first = cell;
      if (first != cell) found.meeting.emplace_back(first, cell);
    }
  }
  return found;
}

void FillWithNoValue(const ArrayInfo& array, vtkDataArray* values) {
  WithScalarType(array.type, [&]<class T>(T) {
    const T none =
        std::is_floating_point_v<T> ? std::numeric_limits<T>::quiet_NaN() : static_cast<T>(-1);
    std::fill_n(DataOf<T>(values), values->GetNumberOfValues(), none);
  });
}

vtkSmartPointer<vtkDataArray> ValuesAtPoints(vtkDataSet* leaf, const CellsOfPoints& cells,
                                             const ArrayInfo& array,
                                             std::vector<std::string>& warnings) {
  auto values = NewArray(array, leaf->GetNumberOfPoints());
  FillWithNoValue(array, values);
  vtkDataArray* given = leaf->GetCellData()->GetArray(array.name.c_str());
  if (given == nullptr || cells.first.empty()) return values;
  if (given->GetNumberOfTuples() != leaf->GetNumberOfCells()) {
    throw Error("Input: the ", Describe(array), " has ", given->GetNumberOfTuples(),
                " values instead of ", leaf->GetNumberOfCells(), ".");
  }
  const auto contiguous = ContiguousAs(array, given);
  const int64_t bytes = array.TupleBytes();
  const auto tuple = [&, all = DataOf(contiguous)](vtkIdType cell) {
    return ByteView(all + cell * bytes, bytes);
  };
  std::byte* out = DataOf(values);
  for (const vtkIdType cell : cells.first) {
    if (cell >= 0) std::ranges::copy(tuple(cell), out);
    out += bytes;
  }
  if (std::ranges::any_of(cells.meeting, [&](const auto& pair) {
        return !std::ranges::equal(tuple(pair.first), tuple(pair.second));
      })) {
    warnings.push_back(Text("The ", Describe(array), " differs between cells that share a point, ",
                            "which gets the value of the first."));
  }
  return values;
}

// Collective. The point arrays of all leaves, and the cell arrays that any rank would move.
std::vector<ArrayInfo> GatherArrays(Communicator& ranks, const std::set<std::string>& described) {
  Bytes mine;
  for (const std::string& arrays : described) AppendSequence(mine, arrays);
  std::vector<ArrayInfo> all;
  for (const Bytes& theirs : DistinctOverRanks(ranks, mine)) {
    for (ByteReader reader(theirs); !reader.rest().empty();) {
      for (const ArrayInfo& array : DecodeParticleStep(reader.String(), "Input").arrays) {
        const auto known = FindArray(all, array.name, array.centering);
        if (!known) all.push_back(array);
        if (!known || array.centering == Centering::kPoints) continue;
        if (DescribeChange(all[*known], array) == nullptr) continue;
        throw Error("Input: the ", Describe(array), " has several types or numbers of components. ",
                    "All particles need the same arrays; leave it out with Arrays.");
      }
    }
  }
  return all;
}

}  // namespace

MovedCellArrays MoveCellArraysToPoints(Job& job, std::vector<vtkSmartPointer<vtkDataSet>>& leaves,
                                       const std::function<bool(const ArrayInfo&)>& is_wanted) {
  MovedCellArrays moved;
  std::vector<CellsOfPoints> cells(leaves.size());
  std::set<std::string> described;
  job.Together([&] {
    for (size_t at = 0; at < leaves.size(); ++at) {
      std::vector<ArrayInfo> arrays = NumericArraysOf(leaves[at], Centering::kCells);
      std::erase_if(arrays, [&](const auto& one) { return IsGhostArray(one) || !is_wanted(one); });
      if (!arrays.empty()) cells[at] = FindCellsOfPoints(leaves[at]);
      for (const ArrayInfo& array : arrays) {
        if (cells[at].has_other_cells) moved.warnings.push_back(CellValuesAreLeftOut(array));
      }
      if (cells[at].first.empty()) arrays.clear();
      arrays.insert(arrays.begin(), {"", Centering::kPoints, ScalarType::kFloat32, 3});
      for (const ArrayInfo& array : NumericArraysOf(leaves[at], Centering::kPoints))
        arrays.push_back({array.name});
      described.insert(EncodeParticleStep({arrays}));
    }
  });
  std::vector<ArrayInfo> all = GatherArrays(job.ranks(), described);
  std::vector<ArrayInfo> sources = all;
  std::erase_if(sources, [](const auto& array) { return array.centering == Centering::kPoints; });
  if (sources.empty()) return moved;
  for (const ArrayInfo& array : sources) {
    std::string name = array.name;
    while (FindArray(all, name, Centering::kPoints)) name += "_cell";
    all.push_back({name});
    moved.names.push_back(name);
  }
  job.Together([&] {
    for (size_t at = 0; at < leaves.size(); ++at) {
      const auto copy = vtk::TakeSmartPointer(leaves[at]->NewInstance());
      copy->ShallowCopy(leaves[at]);
      for (size_t array = 0; array < sources.size(); ++array) {
        const auto values = ValuesAtPoints(copy, cells[at], sources[array], moved.warnings);
        values->SetName(moved.names[array].c_str());
        copy->GetPointData()->AddArray(values);
      }
      leaves[at] = copy;
    }
  });
  return moved;
}

std::string CellValuesAreLeftOut(const ArrayInfo& array) {
  return Text("The ", Describe(array), " is not stored for cells other than lines and vertices. ",
              "To keep it, apply Cell Data To Point Data or Cell Centers first.");
}

}  // namespace sluice
