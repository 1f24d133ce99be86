#include "Core/Paging/VelocityFrame.h"

#include <cmath>

#include "Core/Grid/Interpolation.h"
#include "Core/Grid/Lattice.h"

namespace sluice {
namespace {

// Vector loads read past a tuple's three values.
constexpr int64_t kOverreadBytes = 16;

// The world axis that two-component vectors leave out: the normal of a flat grid, else z.
int OmittedAxis(const Grid& grid, const ArrayInfo& array) {
  for (int flat = 2; flat >= 0; --flat) {
    if (!grid.IsFlat(flat)) continue;
    for (int world = 0; world < 3; ++world) {
      if (std::abs(grid.direction[world][flat]) > 1 - 1e-9) return world;
    }
    throw Error("Vectors: the ", Describe(array), " has two components, which is ambiguous on a ",
                "tilted plane. Give it all three, in world axes.");
  }
  return 2;
}

Matrix3 ToFrame(const Grid& grid, const ArrayInfo& array) {
  if (array.components != 2 && array.components != 3) {
    throw Error("Vectors: the ", Describe(array), " has ", array.components,
                array.components == 1 ? " component" : " components", "; a velocity has 2 or 3.");
  }
  const int omitted = array.components == 2 ? OmittedAxis(grid, array) : -1;
  const GridFrame frame(grid);
  Matrix3 matrix{};
  for (int world = 0, component = 0; world < 3; ++world) {
    if (world == omitted) continue;
    const Vec3 column = frame.VectorToFrame(kIdentity[world]);
    for (int axis = 0; axis < 3; ++axis) {
      matrix[axis][component] = grid.IsFlat(axis) ? 0 : column[axis];
    }
    ++component;
  }
  return matrix;
}

template <class From, class To>
void Convert(const BoxView& page, const Matrix3& to_frame, const Box& whole, std::byte* frame) {
  ForEachIndex(page.box, [&](const Index3& at) {
    std::array<To, 3> converted{};
    for (int axis = 0; axis < 3; ++axis) {
      double sum = 0;
      for (int component = 0; component < page.components; ++component) {
        // An ignored component may be NaN.
        const double share = to_frame[axis][component];
        if (share != 0) sum += share * page.At<From>(at, component);
      }
      converted[axis] = static_cast<To>(sum);
    }
    std::memcpy(frame + whole.OffsetOf(at) * sizeof(converted), &converted, sizeof(converted));
  });
}

}  // namespace

VelocityFrame::VelocityFrame(const Catalog& catalog, uint32_t array)
    : array_(catalog.arrays[array]),
      tiling_(catalog.tiling()),
      whole_(tiling_.Page(array_.centering, 0)),
      to_frame_(ToFrame(catalog.grid, array_)),
      is_float_(array_.type == ScalarType::kFloat32 && catalog.grid.direction == kIdentity) {}

int64_t VelocityFrame::bytes() const { return whole_.Count() * TupleBytes() + kOverreadBytes; }

Index3 VelocityFrame::CellStrides() const {
  return {TupleBytes(), TupleBytes() * whole_.Size(0),
          TupleBytes() * whole_.Size(0) * whole_.Size(1)};
}

Index3 VelocityFrame::CornerStrides() const {
  Index3 strides = CellStrides();
  for (int axis = 0; axis < 3; ++axis) {
    if (whole_.Size(axis) == tiling_.cells()[axis]) strides[axis] = 0;
  }
  return strides;
}

void VelocityFrame::Fill(uint64_t blocklet, ByteView page, std::byte* frame) const {
  const Box samples = tiling_.Page(array_.centering, blocklet);
  const Box box{{}, samples.Sizes()};
  // Stale bytes that a load overreads could be subnormal numbers, which are slow.
  const int64_t filled = box == whole_ ? bytes() - kOverreadBytes : 0;
  std::memset(frame + filled, 0, bytes() - filled);

  const BoxView view{page.data(), box, array_.components};
  if (to_frame_ == kIdentity && IsFloating(array_.type) && array_.TupleBytes() == TupleBytes()) {
    CopyBox(box, TupleBytes(), page.data(), box, frame, whole_);
  } else if (is_float_) {
    Convert<float, float>(view, to_frame_, whole_, frame);
  } else {
    WithScalarType(array_.type,
                   [&]<class T>(T) { Convert<T, double>(view, to_frame_, whole_, frame); });
  }
}

}  // namespace sluice
