// Turns the pages that a source delivers into frames, which are pages as the kernels need them.
#pragma once

#include <string>
#include <vector>

#include "Core/Grid/Box.h"
#include "Core/Store/Key.h"

namespace sluice {

// Converting as pages load keeps types, masks and seams out of the kernels. Thread-safe.
class PageTransform {
 public:
  virtual ~PageTransform() = default;

  // Equal only for transforms that make the same frames from the same source.
  [[nodiscard]] virtual std::string Signature() const = 0;

  // Frames need not be numbered as the source's pages are.
  [[nodiscard]] virtual bool HasFrame(const Key& frame) const = 0;
  [[nodiscard]] virtual int64_t FrameBytes(const Key& frame) const = 0;

  // Appends the keys of the pages that a frame is made from.
  virtual void ListPages(const Key& frame, std::vector<Key>& pages) const = 0;
  // Makes the frame from `pages`, which are in the order of ListPages. Throws Error for values that
  // cannot be used.
  virtual void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const = 0;
};

}  // namespace sluice
