// A way of making a frame, the form that pages take in memory, from those that a source delivers.
#pragma once

#include <string>
#include <vector>

#include "Core/Grid/Box.h"
#include "Core/Store/Key.h"

namespace sluice {

// Converting as pages load keeps types, masks and seams out of the kernels. Thread-safe.
class FrameForm {
 public:
  virtual ~FrameForm() = default;

  // Equal only for forms that make the same frames from the same source.
  [[nodiscard]] virtual std::string Signature() const = 0;

  // Those that frames are filed under, which need not be the source's. The first is the largest.
  [[nodiscard]] virtual Box Blocklets(uint32_t zone) const = 0;
  [[nodiscard]] virtual int64_t FrameBytes(const Key& frame) const = 0;

  // Appends the keys of the pages that a frame is made from.
  virtual void ListPages(const Key& frame, std::vector<Key>& pages) const = 0;
  // Gets them in that order. Throws Error for values that cannot be used.
  virtual void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const = 0;
};

}  // namespace sluice
