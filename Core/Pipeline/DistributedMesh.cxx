#include "Core/Pipeline/DistributedMesh.h"

#include <vtkDataSetAttributes.h>
#include <vtkPointSet.h>
#include <vtkPoints.h>

#include "Core/Base/Hash.h"
#include "Core/Base/Memory.h"
#include "Core/Grid/Masks.h"
#include "Core/Mesh/CutMesh.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/NamedArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkCells.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {
namespace {

// About what cutting a mesh into pages takes at its peak.
constexpr int64_t kBytesPerCell = 100;
constexpr int64_t kBytesPerPoint = 100;

struct LeafSize {
  int64_t cells = 0;
  int64_t points = 0;
  BlockKind kind = BlockKind::kUnstructured;
  bool has_float_points = false;
};

LeafSize SizeOfLeaf(vtkDataSet* data) {
  auto* set = vtkPointSet::SafeDownCast(data);
  return {data->GetNumberOfCells(), data->GetNumberOfPoints(),
          IsStructured(data)         ? BlockKind::kStructured
          : data->IsA("vtkPolyData") ? BlockKind::kPolygonal
                                     : BlockKind::kUnstructured,
          set != nullptr && set->GetPoints()->GetDataType() == VTK_FLOAT};
}

vtkSmartPointer<vtkDataArray> CoordinatesOfLeaf(vtkDataSet* data, const ArrayInfo& info,
                                                bool copies) {
  if (auto* set = vtkPointSet::SafeDownCast(data))
    return ContiguousAs(info, set->GetPoints()->GetData(), copies);
  const auto points =
      NewArray({"", Centering::kPoints, ScalarType::kFloat64, 3}, data->GetNumberOfPoints());
  for (vtkIdType at = 0; at < data->GetNumberOfPoints(); ++at)
    data->GetPoint(at, DataOf<Vec3>(points)[at].data());
  return ContiguousAs(info, points);
}

// Collective. Only the cells of the highest dimension stay traced. Returns that.
int KeepHighestDimension(Communicator& ranks, std::vector<CellList>& lists) {
  const CellKind* kinds = CellKinds();
  int highest = 0;
  for (const CellList& list : lists) {
    for (const CellList::Cell& cell : list.cells)
      highest = std::max(highest, (cell.roles & kTracedCell) != 0 ? kinds[cell.type].dimension : 0);
  }
  highest = MaxOverRanks(ranks, highest);
  for (CellList& list : lists) {
    for (CellList::Cell& cell : list.cells) {
      if (kinds[cell.type].dimension < highest) cell.roles &= ~(kTracedCell | kMaskedCell);
    }
  }
  return highest;
}

}  // namespace

bool HasUnstructuredPart(Job& job, vtkDataObject* data) {
  return AnyRank(job.ranks(), !std::ranges::all_of(NonEmptyLeaves(data), IsStructured));
}

Index3 ImageSizeLike(Job& job, vtkDataObject* data) {
  const std::vector<vtkDataSet*> leaves = NonEmptyLeaves(data);
  Bounds mine;
  int64_t cells = 0;
  for (vtkDataSet* leaf : leaves) {
    const double* box = leaf->GetBounds();
    if (leaf->GetNumberOfCells() > 0 && box[0] <= box[1])
      mine.Include(Bounds{{box[0], box[2], box[4]}, {box[1], box[3], box[5]}});
    cells += leaf->GetNumberOfCells();
  }
  const Bounds bounds = IncludeAllRanks(job.ranks(), mine);
  const std::array<bool, 3> is_flat = FlatAxesOf(bounds);
  std::vector<int> thin_axes;
  for (int axis = 0; axis < 3; ++axis) {
    bool is_thin = is_flat == std::array<bool, 3>{};
    for (vtkDataSet* leaf : leaves) {
      for (vtkIdType at = 0; is_thin && at < leaf->GetNumberOfPoints(); ++at)
        is_thin = IsAtAnEnd(leaf->GetPoint(at)[axis], bounds, axis);
    }
    if (!AnyRank(job.ranks(), !is_thin)) thin_axes.push_back(axis);
  }
  return ImageSizeLike(bounds, SumOverRanks(job.ranks(), cells),
                       thin_axes.size() == 1 ? thin_axes[0] : -1);
}

// Any rank's leaf.
struct DistributedMesh::Described {
  Catalog catalog;  // It has the leaf's path, arrays and conventions.
  LeafSize size;
  int64_t local = -1;  // Its place, if it is this rank's.

  [[nodiscard]] const std::vector<BlockName>& path() const { return catalog.zones[0].path; }
};

DistributedMesh::DistributedMesh(Job& job, vtkDataObject* data) : job_(job) {
  Bytes mine;
  job.Together([&] { mine = DescribeLeaves(data); });
  std::vector<Described> leaves;
  for (int rank = 0; const Bytes& theirs : job.ranks().AllGather(mine)) {
    int64_t local = 0;
    for (ByteReader reader(theirs); !reader.rest().empty(); ++local) {
      leaves.push_back({DecodeSchema(reader.String(), "Input").catalog, reader.Value<LeafSize>(),
                        rank == job.ranks().rank() ? local : -1});
    }
    ++rank;
  }
  if (leaves.empty())
    throw Error("Input is empty. If it comes from a file, that could not be read.");
  const auto is_before = [](const Described& a, const Described& b) {
    return std::ranges::lexicographical_compare(a.path(), b.path(), {}, &BlockName::index,
                                                &BlockName::index);
  };
  std::ranges::stable_sort(leaves, is_before);
  conventions_ = leaves[0].catalog.conventions;
  for (const Described& leaf : leaves) conventions_.AdoptFillValues(leaf.catalog.conventions);
  for (auto first = leaves.begin(); first != leaves.end();) {
    const auto last = std::upper_bound(first, leaves.end(), *first, is_before);
    AddBlock({first, last});
    first = last;
  }
  const bool are_floats =
      std::ranges::all_of(leaves, [](const Described& leaf) { return leaf.size.has_float_points; });
  arrays_.push_back(
      {"", Centering::kPoints, are_floats ? ScalarType::kFloat32 : ScalarType::kFloat64, 3});
}

Bytes DistributedMesh::DescribeLeaves(vtkDataObject* data) {
  Bytes described;
  for (const Leaf& leaf : LeavesOf(data)) {
    const LeafSize size = SizeOfLeaf(leaf.data);
    if (std::max(size.cells, size.points) > UINT32_MAX / 2) {
      throw Error("Input has a piece of ", size.cells, " cells and ", size.points,
                  " points; the limit is 2^31 of each. Use more ranks.");
    }
    locals_.push_back({WithNamedArrays(leaf.data)});
    std::vector<ArrayInfo> arrays;
    for (const Centering centering : {Centering::kPoints, Centering::kCells})
      std::ranges::move(NumericArraysOf(locals_.back().data, centering),
                        std::back_inserter(arrays));
    std::erase_if(arrays, [&](const ArrayInfo& array) {
      return IsGhostArray(array) && (GhostUseOf(leaf.data, array.centering) & kGhostsHide) == 0;
    });
    const Catalog catalog{
        {{{}, leaf.path}}, {1, 1, 1}, arrays, {}, ConventionsOfLeaf(data, leaf.data)};
    AppendSequence(described, EncodeSchema({catalog, ChoosePreviewPoints(catalog.zones)}));
    AppendValue(described, size);
  }
  return described;
}

void DistributedMesh::AddBlock(std::span<const Described> leaves) {
  PartPlace next{static_cast<uint32_t>(blocks_.size())};
  if (next.block == kMaxZones)
    throw Error("Input has over ", kMaxZones, " blocks, which is the limit.");
  MeshBlock& block = blocks_.emplace_back(MeshBlock{leaves[0].path(), leaves[0].size.kind});
  std::vector<ArrayInfo>& own = arrays_of_blocks_.emplace_back();
  for (const Described& leaf : leaves) {
    if (leaf.size.kind != block.kind) block.kind = BlockKind::kUnstructured;
    if (leaf.local >= 0) locals_[leaf.local].place = next;
    next.first_cell += leaf.size.cells;
    next.first_point += leaf.size.points;
    for (const ArrayInfo& array : leaf.catalog.arrays) {
      IncludeArray(array, own);
      IncludeArray(array, arrays_);
    }
  }
}

std::vector<std::string> DistributedMesh::OtherArrays() const {
  std::vector<std::string> notes;
  for (const Local& local : locals_) {
    for (const Centering centering : {Centering::kPoints, Centering::kCells})
      NoteOtherArrays(local.data, centering, notes);
  }
  return notes;
}

LeavesByZone DistributedMesh::Leaves() const {
  LeavesByZone leaves;
  for (const Local& local : locals_) leaves.emplace(local.place.block, local.data);
  return leaves;
}

Absences DistributedMesh::AbsencesOf(const std::vector<ArrayInfo>& arrays) const {
  Absences absences;
  for (uint32_t at = 0; at < arrays.size(); ++at) {
    for (uint32_t block = 0; block < blocks_.size() && !arrays[at].IsCoordinates(); ++block) {
      if (!FindArray(arrays_of_blocks_[block], arrays[at].name, arrays[at].centering))
        absences.emplace(at, block);
    }
  }
  return absences;
}

PartValues DistributedMesh::ValuesOf(const Local& local, const std::vector<ArrayInfo>& arrays,
                                     bool copies) const {
  auto kept = std::make_shared<std::vector<vtkSmartPointer<vtkDataArray>>>();
  PartValues values{{},
                    local.data->GetNumberOfPoints(),
                    local.data->GetNumberOfCells(),
                    0,
                    std::vector<const std::byte*>(arrays.size()),
                    kept};
  for (size_t at = 0; at < arrays.size(); ++at) {
    const ArrayInfo& info = arrays[at];
    if (info.IsCoordinates()) {
      kept->push_back(CoordinatesOfLeaf(local.data, info, copies));
      values.points = {DataOf(kept->back()), info.type == ScalarType::kFloat32};
      values.points_checksum = Checksum(
          {values.points.data, static_cast<size_t>(values.point_count * info.TupleBytes())});
    } else if (FindArray(arrays_of_blocks_[local.place.block], info.name, info.centering) &&
               (info.centering == Centering::kPoints || local.data->GetNumberOfCells() > 0)) {
      kept->push_back(ArrayOfLeaf(local.data, info, copies));
    } else {
      continue;
    }
    values.arrays[at] = DataOf(kept->back());
  }
  return values;
}

MeshParts DistributedMesh::Parts(const std::vector<ArrayInfo>& arrays,
                                 const Options& options) const {
  MeshParts parts{blocks_};
  std::vector<uint64_t> wholes;
  job_.Together([&] {
    for (const Local& local : locals_) {
      parts.places.push_back(local.place);
      const uint64_t points =
          parts.values.emplace_back(ValuesOf(local, arrays, options.copies)).points_checksum;
      const uint64_t cells = ChecksumOfCells(local.data);
      wholes.push_back(Mix(Mix(cells) + points) + local.place.block);
      parts.cells_checksum = Mix(parts.cells_checksum + (options.bounds ? wholes.back() : cells));
      // An image that is somewhere else is a window on the flow, and not cells that have moved.
      if (!local.data->IsA("vtkPointSet")) parts.identity += points;
    }
  });
  parts.identity = AddChecksums(job_.ranks(), parts.identity);
  // Some readers give every rank all of their data.
  const std::vector<bool> is_copy = AreHeldByLowerRanks(job_.ranks(), wholes);
  for (const bool is_left_out : is_copy)
    parts.cells_checksum = Mix(parts.cells_checksum + (is_left_out ? 1 : 2));
  parts.list_cells = [this, is_copy, bounds = options.bounds](const MeshParts& of) {
    return ListAllCells(of, is_copy, bounds);
  };
  return parts;
}

MeshCells DistributedMesh::ListAllCells(const MeshParts& parts, const std::vector<bool>& is_copy,
                                        const std::optional<Bounds>& bounds) const {
  MeshCells cells{std::vector<CellList>(locals_.size())};
  bool has_any = false;
  job_.Together([&] {
    int64_t bytes = 0;
    for (const PartValues& part : parts.values)
      bytes += part.cell_count * kBytesPerCell + part.point_count * kBytesPerPoint;
    if (bytes > FreeMemoryBytes()) {
      throw Error("Input needs about ", bytes / kMiB,
                  " MiB to be cut into pages as a mesh, more memory ",
                  "than this process has left. Use more nodes.");
    }
    for (size_t at = 0; at < locals_.size(); ++at) {
      const PartPlace& place = parts.places[at];
      const auto name = [&](int64_t cell) {
        return DescribeCell(blocks_, place.block, place.first_cell + cell);
      };
      if (!is_copy[at])
        cells.parts[at] = ListCells(locals_[at].data, parts.values[at].points, bounds, name);
      has_any = has_any || !cells.parts[at].cells.empty();
      job_.Poll();
    }
  });
  if (!AnyRank(job_.ranks(), has_any))
    throw Error(bounds ? "Bounds holds no part of the input's mesh."
                       : "Input has only ghost cells.");
  cells.dimension = KeepHighestDimension(job_.ranks(), cells.parts);
  return cells;
}

}  // namespace sluice
