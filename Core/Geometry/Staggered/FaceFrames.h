// Makes the frames that the staggered kernel reads.
#pragma once

#include "Core/Grid/MissingValues.h"
#include "Core/Grid/Staggering.h"
#include "Core/Paging/PageSource.h"
#include "Core/Paging/PageTransform.h"

namespace sluice {

// A frame is the page, in floats or doubles, with NaN for what is missing or masked. The source
// must outlive it.
class FaceFrames final : public PageTransform {
 public:
  FaceFrames(const PageSource& source, uint32_t array, MissingValues missing)
      : source_(source), array_(array), missing_(std::move(missing)) {}

  [[nodiscard]] bool is_float() const { return info().type == ScalarType::kFloat32; }
  [[nodiscard]] const MissingValues& missing() const { return missing_; }

  [[nodiscard]] std::string Signature() const override;
  [[nodiscard]] bool HasFrame(const Key& frame) const override {
    return source_.layout().HasPage(frame);
  }
  [[nodiscard]] int64_t FrameBytes(const Key& frame) const override;
  void ListPages(const Key& frame, std::vector<Key>& pages) const override;
  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override;

 private:
  [[nodiscard]] const ArrayInfo& info() const { return source_.catalog().arrays[array_]; }
  template <class T>
  void FillAs(const Key& frame, std::span<const ByteView> pages, T* out) const;

  const PageSource& source_;
  uint32_t array_;
  MissingValues missing_;
};

}  // namespace sluice
