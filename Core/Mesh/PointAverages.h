// Makes cell vectors continuous, by giving each point a weighted mean of the cells around it.
#pragma once

#include "Core/Grid/MissingValues.h"
#include "Core/Mesh/CutMesh.h"

namespace sluice {

struct CellVector {
  Vec3 centre;
  Vec3 value;  // NaN if it is missing.
};

// What PointAverages gives one point that has these cells around it.
Vec3 MeanAtPoint(const Vec3& point, std::span<const CellVector> cells, int thin_axis);

// The weights are the inverse distances to the cells' centres. Where cells surround the point, they
// are corrected so that a linear field comes out exactly (Holmes and Connell, 1989). None is ever
// negative, so no value overshoots.
//
// A point on a seam gets the cells of all the parts that have a point there. Cells are added up in
// the order of their centres, so the result does not depend on how the mesh is divided.
class PointAverages {
 public:
  // Collective. Distances along `thin_axis` do not count.
  PointAverages(Job& job, const CutMesh& mesh, std::span<const PartValues> values, int thin_axis);

  // Collective. For each part, a tuple of ContinuousForm(info) for each point. Cells with no value
  // are left out, and a point that has no others gets NaN.
  [[nodiscard]] std::vector<Bytes> Apply(Job& job, std::span<const PartValues> values,
                                         uint32_t array, const ArrayInfo& info,
                                         const MissingValues& missing) const;

  struct Term {
    uint32_t source = 0;
    float weight = 0;
  };
  // The terms of each of a list of points.
  struct Sums {
    std::vector<size_t> starts;
    std::vector<Term> terms;

    [[nodiscard]] std::span<const Term> operator[](size_t at) const {
      return {terms.data() + starts[at], terms.data() + starts[at + 1]};
    }
  };

 private:
  // A cell at a point that other parts may have too. Its value goes to the rank that the point's
  // coordinates name, and the mean comes back.
  struct SharedTerm {
    uint32_t part = 0;
    uint32_t point = 0;
    uint32_t cell = 0;
  };

  void AddPart(Job& job, std::span<const CutPage> pages, const PartValues& values, Mail& outgoing);
  void AddSharedPoints(const Mail& incoming);

  int thin_axis_;
  std::vector<Sums> parts_;                      // By point. Sources are the part's cells.
  std::map<int, std::vector<SharedTerm>> sent_;  // By rank.
  Sums shared_;                                  // Sources are places among all the terms received.
};

}  // namespace sluice
