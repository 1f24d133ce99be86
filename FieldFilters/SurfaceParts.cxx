#include "FieldFilters/SurfaceParts.h"

#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkPolyData.h>

#include "Core/Base/Memory.h"
#include "Core/Mesh/CutPage.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

// Where a part's points and pieces go in the whole.
struct PartPlaces {
  std::vector<int64_t> points;
  int64_t first_new_point = 0;  // Its points with lower numbers belong to earlier parts.
  std::vector<uint32_t> kept_pieces;
  int64_t first_piece = 0;
};

// Writes each point once to `out`, and returns how many there are.
int64_t MergePoints(Job& job, std::span<const SurfacePart> parts, int64_t most,
                    std::span<PartPlaces> places, Vec3* out) {
  // Each slot is 0, or a point's number plus 1 below a few bits of its hash.
  constexpr uint64_t kNumberBits = (uint64_t{1} << 40) - 1;
  const size_t mask = std::bit_ceil(static_cast<size_t>(most + most / 4 + 1)) - 1;
  const MappedMemory memory((mask + 1) * sizeof(uint64_t));
  auto* slots = reinterpret_cast<uint64_t*>(memory.data());
  std::vector<uint64_t> hashes;
  int64_t count = 0;
  for (size_t part = 0; part < parts.size(); ++part) {
    if (part % 256 == 0) job.Poll();
    hashes.clear();
    for (const Vec3& point : parts[part].points)
      __builtin_prefetch(
          &slots[hashes.emplace_back(HashOfPoint(point) ^ Mix(parts[part].block)) & mask]);
    places[part].first_new_point = count;
    places[part].points.reserve(hashes.size());
    for (size_t at = 0; at < hashes.size(); ++at) {
      const Vec3& point = parts[part].points[at];
      const uint64_t mark = hashes[at] & ~kNumberBits;
      size_t slot = hashes[at] & mask;
      while (slots[slot] != 0 && ((slots[slot] & ~kNumberBits) != mark ||
                                  out[(slots[slot] & kNumberBits) - 1] != point))
        slot = (slot + 1) & mask;
      if (slots[slot] == 0) {
        out[count++] = point;
        slots[slot] = mark | count;
      }
      places[part].points.push_back(static_cast<int64_t>(slots[slot] & kNumberBits) - 1);
    }
  }
  return count;
}

void KeepTruePieces(const SurfacePart& part, PartPlaces& places) {
  const size_t size = part.corners_per_piece;
  places.kept_pieces.reserve(part.corners.size() / size);
  for (uint32_t piece = 0; piece * size < part.corners.size(); ++piece) {
    const auto at = [&](size_t corner) {
      return places.points[part.corners[piece * size + corner]];
    };
    if (size == 1 || (at(0) != at(1) && (size == 2 || (at(2) != at(0) && at(2) != at(1)))))
      places.kept_pieces.push_back(piece);
  }
}

// Polygonal data numbers its vertices first, and then its lines and its polygons. Returns how many
// pieces there are.
int64_t AddPieces(Job& job, std::span<const SurfacePart> parts, std::span<PartPlaces> places,
                  vtkPolyData* output) {
  int64_t count = 0;
  for (int size = 1; size <= 3; ++size) {
    const int64_t first = count;
    for (size_t part = 0; part < parts.size(); ++part) {
      if (parts[part].corners_per_piece == size)
        places[part].first_piece =
            std::exchange(count, count + std::ssize(places[part].kept_pieces));
    }
    if (count == first) continue;
    const auto offsets = NewArray("", VTK_ID_TYPE, 1, count - first + 1);
    const auto corners = NewArray("", VTK_ID_TYPE, 1, (count - first) * size);
    auto* starts = DataOf<vtkIdType>(offsets);
    auto* all = DataOf<vtkIdType>(corners);
    starts[0] = 0;
    job.ForEach(std::ssize(parts), [&](int64_t part) {
      if (parts[part].corners_per_piece != size) return;
      for (int64_t at = places[part].first_piece - first;
           const size_t piece : places[part].kept_pieces) {
        for (int corner = 0; corner < size; ++corner)
          all[at * size + corner] = places[part].points[parts[part].corners[piece * size + corner]];
        ++at;
        starts[at] = at * size;
      }
    });
    vtkNew<vtkCellArray> cells;
    cells->SetData(offsets, corners);
    size == 1   ? output->SetVerts(cells)
    : size == 2 ? output->SetLines(cells)
                : output->SetPolys(cells);
  }
  return count;
}

void CopyTuples(const ArrayInfo& array, const Bytes& tuples, const PartPlaces& places,
                std::byte* out) {
  const int64_t bytes = array.TupleBytes();
  if (array.centering == Centering::kCells) {
    for (int64_t to = places.first_piece; const uint32_t piece : places.kept_pieces)
      std::memcpy(out + bytes * to++, &tuples[piece * bytes], bytes);
    return;
  }
  for (size_t at = 0; at < places.points.size(); ++at) {
    if (places.points[at] >= places.first_new_point)
      std::memcpy(out + bytes * places.points[at], &tuples[at * bytes], bytes);
  }
}

}  // namespace

int64_t SurfacePart::ByteCount() const {
  size_t bytes = points.size() * sizeof(Vec3) + corners.size() * sizeof(uint32_t);
  for (const Bytes& tuples : arrays) bytes += tuples.size();
  return static_cast<int64_t>(bytes);
}

void JoinParts(Job& job, std::vector<SurfacePart> parts, std::span<const ArrayInfo> arrays,
               vtkPolyData* output) {
  std::erase_if(parts, [](const SurfacePart& part) { return part.points.empty(); });
  int64_t most = 0;
  for (const SurfacePart& part : parts) most += std::ssize(part.points);
  const ArrayInfo coordinates{"", Centering::kPoints, ScalarType::kFloat64, 3};
  const auto points = NewArray(coordinates, most);
  std::vector<PartPlaces> places(parts.size());
  const int64_t point_count = MergePoints(job, parts, most, places, DataOf<Vec3>(points));
  points->SetNumberOfTuples(point_count);
  AttachToDataSet(output, coordinates, points);
  job.ForEach(std::ssize(parts), [&](int64_t part) { KeepTruePieces(parts[part], places[part]); });
  const int64_t piece_count = AddPieces(job, parts, places, output);
  for (size_t at = 0; at < arrays.size(); ++at) {
    ArrayInfo info = arrays[at];
    // Ids and normals that have been interpolated are no longer those.
    info.roles &= kActiveScalars | kActiveVectors;
    const auto values =
        NewArray(info, info.centering == Centering::kPoints ? point_count : piece_count);
    std::byte* out = DataOf(values);
    job.ForEach(std::ssize(parts),
                [&](int64_t part) { CopyTuples(info, parts[part].arrays[at], places[part], out); });
    AttachToDataSet(output, info, values);
  }
}

}  // namespace sluice
