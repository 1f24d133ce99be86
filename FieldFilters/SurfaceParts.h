// The parts of a surface that single pages give, and the whole that they make.
#pragma once

#include "Core/Grid/Catalog.h"
#include "Core/Parallel/Job.h"

class vtkPolyData;

namespace sluice {

struct SurfacePart {
  uint32_t block = 0;  // A zone, or a block of a mesh.
  int corners_per_piece = 3;
  std::vector<Vec3> points{};
  std::vector<uint32_t> corners{};
  std::vector<Bytes> arrays{};  // The tuples of each point or piece. None if there are no points.

  [[nodiscard]] int64_t ByteCount() const;
};

// Inside Job::Together. Points of one block that are in the same place become one, and triangles
// and lines that then have a repeated corner are dropped.
void JoinParts(Job& job, std::vector<SurfacePart> parts, std::span<const ArrayInfo> arrays,
               vtkPolyData* output);

}  // namespace sluice
