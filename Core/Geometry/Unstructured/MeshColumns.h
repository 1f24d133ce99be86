// A flat mesh whose points each stand for a column of levels. See Catalog::MeshLevels.
#pragma once

#include "Core/Geometry/Unstructured/Simplex.h"
#include "Core/Grid/MissingValues.h"
#include "Core/Paging/PageSet.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// Makes a frame of any array with levels. First comes a velocity of 0 for each point, which is all
// that the walk through the mesh sees. Then come the heights and then the values, as floats if both
// are and else as doubles, with NaN for what is missing. The source must outlive it.
class ColumnFrames final : public PageTransform {
 public:
  ColumnFrames(const PageSource& source, uint32_t heights, MissingValues missing)
      : source_(source), heights_(heights), missing_(std::move(missing)) {}

  [[nodiscard]] uint32_t heights() const { return heights_; }
  [[nodiscard]] bool IsFloat(uint32_t array) const;

  [[nodiscard]] std::string Signature() const override;
  [[nodiscard]] bool HasFrame(const Key& frame) const override {
    return source_.layout().HasPage(frame);
  }
  [[nodiscard]] int64_t FrameBytes(const Key& frame) const override;
  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    pages.insert(pages.end(), {{frame.step, frame.zone, heights_, frame.page}, frame});
  }
  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override;

 private:
  const PageSource& source_;
  uint32_t heights_;
  MissingValues missing_;
};

// The columns of one simplex, at one place and time. The levels' heights are interpolated between
// the columns, and each column's values are taken at the same place between the same two levels.
class ColumnProbe {
 public:
  struct Terms {
    const Frames& frames;
    int64_t points = 0;  // The page's.
    int levels = 0;
    bool is_float = false;
    double time_weight = 0;
  };
  // `at` has the barycentric coordinates.
  ColumnProbe(const Terms& terms, const MeshPlace& place, const Vec4& at);

  // These two are NaN if no column has heights.
  [[nodiscard]] double ceiling() const { return ceiling_; }
  [[nodiscard]] double floor() const { return floor_; }
  // One over the thickness of the layer that Locate found.
  [[nodiscard]] double per_length() const { return per_length_; }

  // A height beyond the levels counts as the nearest of them.
  void Locate(double height);
  // Up to three components from `first` on, of the `width` that each level has. They are NaN where
  // most of the weight is on columns that are dry. `peak` gets the largest size of each.
  [[nodiscard]] Vec3 ValueAt(int width, int first, Vec3* peak = nullptr) const;
  // The same for one component of an array of the cells.
  [[nodiscard]] double ValueOfCell(int width, int component) const;

 private:
  struct Column {
    int64_t point;
    double weight;
  };

  [[nodiscard]] double Number(int later, int64_t at) const {
    const std::byte* first = frames_[later] + points_ * sizeof(Vec3);
    return is_float_ ? reinterpret_cast<const float*>(first)[at]
                     : reinterpret_cast<const double*>(first)[at];
  }
  [[nodiscard]] double HeightOf(int level) const;
  [[nodiscard]] double ValueIn(int later, int64_t column, int width, int component) const;
  [[nodiscard]] std::span<const Column> columns() const { return {columns_.data(), count_}; }

  std::array<const std::byte*, 2> frames_;
  int64_t points_;
  int levels_;
  bool is_float_;
  double time_weight_;
  int64_t cell_;
  std::array<Column, 18> columns_;  // Those with heights.
  size_t count_ = 0;
  double total_ = 0;  // Of their weights.
  double ceiling_ = 0;
  double floor_ = 0;
  int level_ = 0;
  double share_ = 0;  // Of the level below that.
  double per_length_ = 0;
};

}  // namespace sluice
