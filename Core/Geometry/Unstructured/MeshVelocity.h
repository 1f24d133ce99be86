// Makes the frames that the mesh kernel reads from pages of velocity.
#pragma once

#include "Core/Grid/MissingValues.h"
#include "Core/Paging/PageSource.h"
#include "Core/Paging/PageTransform.h"

namespace sluice {

// A frame has three floats or doubles for each tuple, with NaN where there is no data. The frame of
// a continuous form then has a byte for each cell, which is 1 if the cell itself has no data. The
// source must outlive it.
class MeshVelocity final : public PageTransform {
 public:
  struct Recipe {
    uint32_t array = 0;               // Perhaps with kContinuous.
    std::array<int, 3> components{};  // For each axis; -1 makes it 0.
    MissingValues missing{};
  };

  MeshVelocity(const PageSource& source, Recipe recipe)
      : source_(source), recipe_(std::move(recipe)) {}

  [[nodiscard]] bool is_float() const { return info().type == ScalarType::kFloat32; }
  [[nodiscard]] int64_t TupleBytes() const { return is_float() ? 3 * sizeof(float) : sizeof(Vec3); }
  [[nodiscard]] const MissingValues& missing() const { return recipe_.missing; }
  // False only if every value that the time step has is a velocity.
  [[nodiscard]] bool MayLackValues(uint32_t step) const;

  [[nodiscard]] std::string Signature() const override;
  [[nodiscard]] bool HasFrame(const Key& frame) const override {
    return source_.layout().HasPage(frame);
  }
  [[nodiscard]] int64_t FrameBytes(const Key& frame) const override;
  void ListPages(const Key& frame, std::vector<Key>& pages) const override;
  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override;

 private:
  [[nodiscard]] const ArrayInfo& info() const { return source_.catalog().Array(recipe_.array); }
  // Calls visit(tuple's number, velocity).
  template <class Visit>
  void ForEachVector(ByteView page, ScalarType type, const Visit& visit) const;

  const PageSource& source_;
  Recipe recipe_;
};

}  // namespace sluice
