// Computes the pages of one array from those of a source.
#pragma once

#include "Core/Paging/PageSource.h"
#include "Core/Paging/PageTransform.h"
#include "Core/Sources/MeshLayout.h"

namespace sluice {

// A frame is the page of the result that has the key's step, zone and number. The source must
// outlive it.
class ArrayTransform : public PageTransform {
 public:
  ArrayTransform(const PageSource& source, ArrayInfo result, std::string signature)
      : source_(source), result_(std::move(result)), signature_(std::move(signature)) {}

  [[nodiscard]] const ArrayInfo& result() const { return result_; }

  [[nodiscard]] std::string Signature() const final { return signature_; }
  [[nodiscard]] bool HasFrame(const Key& frame) const final {
    return source_.layout().HasPage(frame);
  }
  [[nodiscard]] int64_t FrameBytes(const Key& frame) const final {
    if (!catalog().IsMesh())
      return catalog().tiling(frame.zone).Page(result_.centering, frame.page).Count() *
             result_.TupleBytes();
    const MeshPage page = source_.MeshAt(frame.step, frame.zone)->pages.at(frame.page);
    return (result_.centering == Centering::kPoints ? page.points : page.cells) *
           result_.TupleBytes();
  }

 protected:
  [[nodiscard]] const Catalog& catalog() const { return source_.catalog(); }

  const PageSource& source_;

 private:
  ArrayInfo result_;
  std::string signature_;
};

}  // namespace sluice
