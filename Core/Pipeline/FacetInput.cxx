#include "Core/Pipeline/FacetInput.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include <map>
#include <set>

#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

constexpr int64_t kMostFacets = 50'000'000;

// One leaf's share of a block.
struct FacetPiece {
  size_t block = 0;
  int grid_dimension = 0;  // Of its cells, if it is a structured grid.
  std::vector<Facet> facets;
};

class FacetReader {
 public:
  FacetReader(const char* property, bool takes_solids)
      : property_(property), takes_solids_(takes_solids) {
    points_->SetDataTypeToDouble();
  }

  void Read(vtkDataObject* data, vtkInformation* meta) {
    if (auto* tree = vtkMultiBlockDataSet::SafeDownCast(data)) {
      for (unsigned at = 0; at < tree->GetNumberOfBlocks(); ++at)
        Read(tree->GetBlock(at), tree->HasMetaData(at) != 0 ? tree->GetMetaData(at) : nullptr);
    } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
      for (unsigned at = 0; at < sets->GetNumberOfPartitionedDataSets(); ++at)
        Read(sets->GetPartitionedDataSet(at),
             sets->HasMetaData(at) != 0 ? sets->GetMetaData(at) : nullptr);
    } else if (data != nullptr && data->IsA("vtkDataSet") == 0 &&
               data->IsA("vtkCompositeDataSet") == 0) {
      throw Error(property_, " has a ", data->GetClassName(), ", which has no cells.");
    } else {
      const char* name = meta != nullptr ? meta->Get(vtkCompositeDataSet::NAME()) : nullptr;
      names.emplace_back(name != nullptr ? name : "");
      for (vtkDataSet* leaf : NonEmptyLeaves(data)) AddCells(leaf);
    }
  }

  std::vector<std::string> names;  // Of the blocks.
  std::vector<FacetPiece> pieces;

 private:
  void AddCells(vtkDataSet* leaf) {
    pieces.push_back({names.size() - 1});
    vtkUnsignedCharArray* ghosts = leaf->GetCellGhostArray();
    const auto is_real = [&](vtkIdType id) {
      return ghosts == nullptr || ghosts->GetValue(id) == 0;
    };
    vtkNew<vtkGenericCell> cell;
    vtkNew<vtkIdList> neighbours;
    for (vtkIdType id = 0; id < leaf->GetNumberOfCells(); ++id) {
      if (!is_real(id)) continue;
      leaf->GetCell(id, cell);
      const int dimension = cell->GetCellDimension();
      if (IsStructured(leaf))
        pieces.back().grid_dimension = std::max(pieces.back().grid_dimension, dimension);
      if (dimension == 1 || dimension == 2) Add(cell);
      for (int at = 0; dimension == 3 && takes_solids_ && at < cell->GetNumberOfFaces(); ++at) {
        vtkCell* face = cell->GetFace(at);
        leaf->GetCellNeighbors(id, face->GetPointIds(), neighbours);
        if (std::none_of(neighbours->begin(), neighbours->end(), is_real)) Add(face);
      }
    }
  }

  void Add(vtkCell* cell) {
    std::vector<Facet>& facets = pieces.back().facets;
    const size_t first = facets.size();
    const int corners = cell->GetCellDimension() + 1;
    cell->Triangulate(0, ids_, points_);
    for (vtkIdType at = 0; at + corners <= ids_->GetNumberOfIds(); at += corners) {
      Facet& facet = facets.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        points_->GetPoint(at + std::min(corner, corners - 1), facet.corners[corner].data());
        if (!std::isfinite(Norm(facet.corners[corner])))
          throw Error(property_, " has a point that is not finite.");
      }
      if (++count_ > kMostFacets) throw Error(property_, " has over ", kMostFacets, " triangles.");
    }
    if (corners < 3 || facets.size() < first + 2 || cell->GetCellType() == VTK_TRIANGLE_STRIP)
      return;
    const auto& [a, b, c] = facets[first].corners;
    const Vec3 normal = Cross(b - a, c - a);
    double warp = 0;
    for (size_t at = first + 1; at < facets.size() && Norm(normal) > 0; ++at) {
      for (const Vec3& corner : facets[at].corners)
        warp = std::max(warp, std::abs(Dot(normal, corner - a)) / Norm(normal));
    }
    for (size_t at = first; at < facets.size(); ++at) facets[at].warp = warp;
  }

  const char* property_;
  bool takes_solids_;
  int64_t count_ = 0;
  vtkNew<vtkIdList> ids_;
  vtkNew<vtkPoints> points_;
};

}  // namespace

// Some sources give every rank the whole of a block. And where a grid has fewer layers of cells
// than there are ranks, VTK gives some a flat piece, which is only a face of the others' cells.
std::vector<FacetBlock> ReadFacets(Job& job, vtkDataObject* data, const char* property,
                                   bool takes_solids) {
  Bytes mine;
  job.Together([&] {
    FacetReader reader(property, takes_solids);
    reader.Read(data, nullptr);
    AppendValue(mine, reader.names.size());
    for (const std::string& name : reader.names) AppendSequence(mine, name);
    for (const FacetPiece& piece : reader.pieces) {
      AppendValue(mine, piece.block);
      AppendValue(mine, piece.grid_dimension);
      AppendSequence(mine, std::as_bytes(std::span(piece.facets)));
    }
  });
  const std::vector<Bytes> all = job.ranks().AllGather(mine);
  std::vector<FacetBlock> blocks;
  job.Together([&] {
    std::vector<std::tuple<size_t, int, ByteView>> pieces;
    std::map<size_t, int> dimensions;
    for (const Bytes& theirs : all) {
      ByteReader reader(theirs);
      const auto count = reader.Value<size_t>();
      blocks.resize(std::max(blocks.size(), count));
      for (FacetBlock& block : std::span(blocks).first(count)) {
        if (std::string name = reader.String(); !name.empty()) block.name = std::move(name);
      }
      while (!reader.rest().empty()) {
        const auto block = reader.Value<size_t>();
        const auto dimension = reader.Value<int>();
        dimensions[block] = std::max(dimensions[block], dimension);
        pieces.emplace_back(block, dimension, reader.Take(reader.Value<uint64_t>()));
      }
    }
    std::set<std::pair<size_t, std::string_view>> seen;
    for (const auto& [block, dimension, facets] : pieces) {
      const bool is_face = dimension > 0 && dimension < dimensions[block];
      if (!is_face && seen.emplace(block, AsText(facets)).second)
        std::ranges::copy(ToVector<Facet>(facets), std::back_inserter(blocks[block].facets));
    }
  });
  return blocks;
}

}  // namespace sluice
