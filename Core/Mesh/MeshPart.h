// One data set of an unstructured mesh, as this rank holds it.
#pragma once

#include <functional>
#include <memory>

#include "Core/Mesh/CellPage.h"
#include "Core/Mesh/MeshIndex.h"

namespace sluice {

// Points of three floats or three doubles each.
struct PointList {
  const std::byte* data = nullptr;
  bool is_float = false;

  [[nodiscard]] Vec3 operator[](size_t at) const {
    if (!is_float) return reinterpret_cast<const Vec3*>(data)[at];
    const float* point = reinterpret_cast<const float*>(data) + 3 * at;
    return {point[0], point[1], point[2]};
  }

  // In a loop of its own, many cache misses overlap.
  [[nodiscard]] std::vector<Vec3> Gather(std::span<const uint32_t> places) const {
    std::vector<Vec3> gathered(places.size());
    for (size_t at = 0; at < places.size(); ++at) gathered[at] = (*this)[places[at]];
    return gathered;
  }

  template <class Places>
  [[nodiscard]] Vec3 MeanOf(const Places& places) const {
    Vec3 sum{};
    for (const size_t at : places) sum = sum + (*this)[at];
    return (1 / static_cast<double>(places.size())) * sum;
  }
};

// A cell's words are its points and then any FaceTable, as in a CellPage.
struct CellList {
  struct Cell {
    uint64_t first_word = 0;
    uint32_t source = 0;  // The input's cell whose values it has.
    uint16_t points = 0;
    uint8_t type = 0;
    uint8_t roles = 0;
  };

  std::vector<Cell> cells;
  std::vector<uint32_t> words;

  // The caller then appends any faces to `words`.
  template <class Points>
  void Add(uint32_t source, uint8_t type, uint8_t roles, const Points& points) {
    cells.push_back({words.size(), source, static_cast<uint16_t>(points.size()), type, roles});
    words.insert(words.end(), points.begin(), points.end());
  }
  // Gives the last cell, a polygon, its edges for faces.
  void AddEdges() {
    const uint32_t count = cells.back().points;
    words.push_back(count);
    for (uint32_t edge = 0; edge <= count; ++edge) words.push_back(2 * edge);
    for (uint32_t edge = 0; edge < count; ++edge)
      words.insert(words.end(), {edge, (edge + 1) % count});
  }

  [[nodiscard]] std::span<const uint32_t> WordsOf(size_t cell) const {
    const size_t end = cell + 1 < cells.size() ? cells[cell + 1].first_word : words.size();
    return {words.data() + cells[cell].first_word, words.data() + end};
  }
  [[nodiscard]] std::span<const uint32_t> PointsOf(size_t cell) const {
    return {words.data() + cells[cell].first_word, cells[cell].points};
  }
};

// What a part has at one time step.
struct PartValues {
  PointList points;
  int64_t point_count = 0;
  int64_t cell_count = 0;
  uint64_t points_checksum = 0;
  std::vector<const std::byte*> arrays;  // By the catalog's numbers; null for those that it lacks.
  std::shared_ptr<const void> owner;     // Keeps the points and arrays alive.
};

// Where a part belongs. Its cells and points are numbered on from those of the block's earlier
// parts.
struct PartPlace {
  uint32_t block = 0;
  int64_t first_cell = 0;
  int64_t first_point = 0;
};

struct MeshCells {
  std::vector<CellList> parts;
  int dimension = 0;  // Of the traced cells on all ranks; 0 if there are none.
};

// This rank's share of a mesh at one time step. The vectors have an entry for each part.
struct MeshParts {
  std::vector<MeshBlock> blocks;  // These two are the same on all ranks.
  // Differs between two time steps whose points are not to be taken as having moved.
  uint64_t identity = 0;

  std::vector<PartPlace> places;
  std::vector<PartValues> values;
  // Collective. Listing takes time, so it is left until the cells are known to be new. Until then,
  // the checksum of this rank's stands for them.
  std::function<MeshCells(const MeshParts&)> list_cells;
  uint64_t cells_checksum = 0;
};

}  // namespace sluice
