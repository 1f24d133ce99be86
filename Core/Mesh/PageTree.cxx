#include "Core/Mesh/PageTree.h"

namespace sluice {
namespace {

constexpr float kFarFloat = std::numeric_limits<float>::infinity();
constexpr FloatBounds kNoBounds{kFarFloat,  kFarFloat,  kFarFloat,
                                -kFarFloat, -kFarFloat, -kFarFloat};

void Widen(FloatBounds& bounds, const FloatBounds& more) {
  for (int axis = 0; axis < 3; ++axis) {
    bounds[axis] = std::min(bounds[axis], more[axis]);
    bounds[axis + 3] = std::max(bounds[axis + 3], more[axis + 3]);
  }
}

bool Touches(const FloatBounds& bounds, const Bounds& box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(bounds[axis] <= box.high[axis] && bounds[axis + 3] >= box.low[axis])) return false;
  }
  return true;
}

}  // namespace

PageTree::PageTree(const MeshIndex& first, const MeshIndex& second) {
  levels_.emplace_back(first.pages.size(), kNoBounds);
  for (size_t page = 0; page < first.pages.size(); ++page) {
    if (first.pages[page].traced_cells == 0) continue;
    Widen(levels_[0][page], first.pages[page].bounds);
    Widen(levels_[0][page], second.pages.at(page).bounds);
  }
  while (levels_.back().size() > 1) {
    const std::vector<FloatBounds>& children = levels_.back();
    std::vector<FloatBounds> parents(((children.size() - 1) >> kBitsPerLevel) + 1, kNoBounds);
    for (size_t at = 0; at < children.size(); ++at)
      Widen(parents[at >> kBitsPerLevel], children[at]);
    levels_.push_back(std::move(parents));
  }
}

uint32_t PageTree::Next(const Bounds& box, uint32_t from) const {
  const int top = static_cast<int>(levels_.size()) - 1;
  for (int level = top; from < levels_[0].size();) {
    const uint32_t node = from >> (kBitsPerLevel * level);
    if (Touches(levels_[level][node], box)) {
      if (level-- == 0) return from;
      continue;
    }
    from = (node + 1) << (kBitsPerLevel * level);
    level = std::min(top, std::countr_zero(from) / kBitsPerLevel);
  }
  return kNoPage;
}

Bounds PageTree::BoundsOf(uint32_t page) const {
  const FloatBounds& box = levels_[0][page];
  return {{box[0], box[1], box[2]}, {box[3], box[4], box[5]}};
}

}  // namespace sluice
