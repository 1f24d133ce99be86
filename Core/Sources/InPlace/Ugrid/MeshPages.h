// Cuts a mesh that is read in place into pages.
#pragma once

#include "Core/Sources/InMemory/MeshSource.h"
#include "Core/Sources/InPlace/Ugrid/SurfaceMesh.h"

namespace sluice {

// Every rank holds the whole mesh, as seen from above, and makes the same pages of it.
//
// On the globe it is laid flat in longitude and latitude. A face on the date line gets its own
// copies of some nodes, and one at a pole becomes cells that reach along meridians to the pole.
class MeshPages {
 public:
  MeshPages(const SurfaceMesh& mesh, bool is_layered);

  // It has the cells, and the coordinates as its only array, all at step 0.
  [[nodiscard]] MeshSource& source() const { return *source_; }
  // The file's nodes or faces that a page has the values of.
  [[nodiscard]] std::vector<uint32_t> NumbersOf(uint64_t page, Centering centering) const;

 private:
  // A node, some turns of the globe further east, or the pole on its meridian.
  struct NodeImage {
    uint32_t node = 0;
    int turns = 0;
    int pole = 0;
  };

  void AddFaceOnGlobe(const SurfaceMesh& mesh, uint32_t face, double west);
  void AddCell(const SurfaceMesh& mesh, uint32_t face, std::vector<NodeImage> corners, double west);

  std::vector<Vec3> points_;
  std::vector<uint32_t> nodes_;  // Of each point, and of each cell.
  std::vector<uint32_t> faces_;
  CellList cells_;  // These two are needed only until the pages are made.
  std::map<std::tuple<uint32_t, int, int>, uint32_t> copies_;
  Job job_{SingleProcess(), 1};
  std::shared_ptr<const HeldMesh> held_;
  std::unique_ptr<MeshSource> source_;
};

}  // namespace sluice
