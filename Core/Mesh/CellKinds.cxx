#include "Core/Mesh/CellKinds.h"

#include <algorithm>
#include <array>
#include <vector>

namespace sluice {
namespace {

class KindTable {
 public:
  // The faces of volumes run anticlockwise as seen from outside.
  KindTable() {
    Add(kTriangleCell, 2, {{1, 2}, {2, 0}, {0, 1}});
    Add(kPixelCell, 2, {{0, 1}, {1, 3}, {3, 2}, {2, 0}});
    Add(kQuadCell, 2, {{0, 1}, {1, 2}, {2, 3}, {3, 0}});
    Add(kTetraCell, 3, {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}});
    Add(kVoxelCell, 3,
        {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}});
    Add(kHexahedronCell, 3,
        {{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 7, 6, 2}, {0, 3, 2, 1}, {4, 5, 6, 7}});
    Add(kWedgeCell, 3, {{0, 1, 2}, {3, 5, 4}, {0, 3, 4, 1}, {1, 4, 5, 2}, {2, 5, 3, 0}});
    Add(kPyramidCell, 3, {{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}});
    kinds_[kPolygonCell].dimension = 2;
    kinds_[kPolyhedronCell].dimension = 3;
  }

  [[nodiscard]] const CellKind* kinds() const { return kinds_.data(); }

 private:
  using Words = std::array<uint16_t, 24>;
  struct Lists {
    Words starts, points, twins, owners;
  };

  void Add(CellType type, int dimension, const std::vector<std::vector<uint16_t>>& faces) {
    Lists& lists = lists_[type];
    FaceTable table{0, lists.starts.data(), lists.points.data()};
    for (const std::vector<uint16_t>& face : faces) {
      std::ranges::copy(face, &lists.points[lists.starts[table.count]]);
      lists.starts[table.count + 1] = lists.starts[table.count] + face.size();
      ++table.count;
    }
    for (int corner = 0; corner < lists.starts[table.count]; ++corner) {
      lists.owners[corner] = table.FaceOf(corner);
      lists.twins[corner] = table.TwinOf(lists.owners[corner], corner);
    }
    table.twins = lists.twins.data();
    table.owners = lists.owners.data();
    kinds_[type] = {dimension, std::ranges::max(lists.points) + 1, table};
  }

  std::array<Lists, kPyramidCell + 1> lists_{};
  std::array<CellKind, 256> kinds_{};
};

}  // namespace

int FaceTable::FindFace(int corner) const {
  int face = 0;
  while (starts[face + 1] <= corner) ++face;
  return face;
}

int FaceTable::FindTwin(int face, int corner) const {
  const int from = points[corner];
  const int to = points[Next(face, corner)];
  const bool is_edge = SizeOf(face) == 2;
  for (int at = 0; at < starts[count]; ++at) {
    if (points[at] != from || at == corner) continue;
    const int other = FindFace(at);
    if (other == face) continue;
    if (is_edge || points[Next(other, at)] == to) return at;
    if (points[Previous(other, at)] == to) return Previous(other, at);
  }
  return -1;
}

const CellKind* CellKinds() {
  static const KindTable table;
  return table.kinds();
}

}  // namespace sluice
