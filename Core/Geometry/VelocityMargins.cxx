// How VelocityTransform makes the block that cubic interpolation reads: a blocklet's velocities
// with a margin from its neighbours. Each sample comes from the page that owns it.
#include "Core/Geometry/VelocityTransform.h"
#include "Core/Grid/Masks.h"

namespace sluice {
namespace {

// The samples of one array in a box, which may go past the grid's ends.
class Gathering {
 public:
  Gathering(const Catalog& catalog, const Retiling& retiling, const CubicLayout& cubic,
            const Key& page, const Box& box)
      : catalog_(catalog), page_(page), box_{{}, box.Sizes()} {
    const Grid& grid = catalog.grid(page.zone);
    const Tiling tiling = catalog.tiling(page.zone);
    const Box own = grid.Samples(catalog.arrays[page.array].centering, grid.PointBox());
    const Tiling& traced = retiling.tiling(page.zone);
    const Index3 periods = traced.Samples(Centering::kCells, traced.Blocklets()).end;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<Run>& runs = runs_[axis];
      for (int64_t at = 0; at < box.Size(axis); ++at) {
        int64_t sample = box.begin[axis] + at;
        if (cubic.axes[axis].wraps)
          sample = (sample % periods[axis] + periods[axis]) % periods[axis];
        sample = std::clamp<int64_t>(sample, 0, own.end[axis] - 1);
        const Run run{tiling.OwnerOf(axis, sample), at - sample, at, at + 1};
        if (!runs.empty() && runs.back().blocklet == run.blocklet &&
            runs.back().shift == run.shift) {
          ++runs.back().end;
        } else {
          runs.push_back(run);
        }
      }
    }
  }

  void List(std::vector<Key>& pages) const {
    ForEachPart([&](uint64_t blocklet, const Box&, const Index3&) {
      pages.push_back({page_.step, page_.zone, page_.array, blocklet});
    });
  }

  // Takes the pages that List names from the front of `pages`.
  BoxView Assemble(std::span<const ByteView>& pages, Bytes& values) const {
    const ArrayInfo& array = catalog_.arrays[page_.array];
    values.resize(box_.Count() * array.TupleBytes());
    ForEachPart([&](uint64_t blocklet, const Box& part, const Index3& shift) {
      CopyBox(part, array.TupleBytes(), std::exchange(pages, pages.subspan(1))[0].data(),
              Shifted(catalog_.Page(page_.zone, page_.array, blocklet), shift), values.data(),
              box_);
    });
    return {values.data(), box_, array.components};
  }

 private:
  // Places in the box along one axis, whose samples follow each other in one page.
  struct Run {
    int64_t blocklet, shift, begin, end;
  };

  template <class Visit>
  void ForEachPart(const Visit& visit) const {
    for (const Run& z : runs_[2]) {
      for (const Run& y : runs_[1]) {
        for (const Run& x : runs_[0]) {
          visit(MortonCode({x.blocklet, y.blocklet, z.blocklet}),
                Box{{x.begin, y.begin, z.begin}, {x.end, y.end, z.end}},
                Index3{x.shift, y.shift, z.shift});
        }
      }
    }
  }

  const Catalog& catalog_;
  Key page_;
  Box box_;
  std::array<std::vector<Run>, 3> runs_;
};

// The samples of a block. A mask of the other centering has one more, on the side that touches it.
Box SamplesOf(const CubicLayout& cubic, const Tiling& tiling, uint64_t page, Centering centering) {
  Box box = tiling.Page(Centering::kCells, page);
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] = cubic.axes[axis].Within(box.begin[axis] - cubic.Lead());
    box.end[axis] = box.begin[axis] + cubic.axes[axis].size;
    if (centering == Centering::kCells && !cubic.is_in_cells) --box.begin[axis];
    if (centering == Centering::kPoints && cubic.is_in_cells) ++box.end[axis];
  }
  return box;
}

template <class T>
void FillBlock(const CubicLayout& cubic, const Box& box, const std::byte* tuples,
               const std::vector<Index3>& hidden, std::byte* block) {
  const auto* from = reinterpret_cast<const T*>(tuples);
  const auto at = [&](const Index3& sample, int component) -> T& {
    return reinterpret_cast<T*>(
        block)[sample[0] * cubic.components + component + sample[1] * cubic.axes[1].stride +
               sample[2] * cubic.axes[2].stride];
  };
  ForEachIndex(box, [&](const Index3& sample) {
    for (int component = 0; component < cubic.components; ++component)
      at(sample, component) = from[component];
    from += 3;
  });
  for (const Index3& sample : hidden) at(sample, 0) = static_cast<T>(kNaN);
}

}  // namespace

CubicLayout VelocityTransform::CubicLayoutOf(const FrameLayout& before) const {
  const Tiling& tiling = retiling_->tiling(0);
  const Centering centering = Array(recipe_.velocity).centering;
  CubicLayout cubic{.is_in_cells = centering == Centering::kCells,
                    .components = source_.catalog().grid(0).IsFlat(2) ? 2 : 3,
                    .value_bytes = before.is_float ? 4 : 8,
                    .start = (before.bytes + 7) / 8 * 8};
  for (int64_t index = 0, stride = cubic.components; CubicLayout::Axis & axis : cubic.axes) {
    axis.wraps = recipe_.wraps[index];
    axis.samples =
        tiling.Samples(axis.wraps ? Centering::kCells : centering, tiling.Blocklets()).end[index];
    // Four values of a row are always read together.
    axis.size = axis.Order() < 4 ? (index == 0 ? 4 : axis.samples)
                                 : tiling.cells()[index] + 2 + cubic.Lead();
    axis.stride = stride;
    stride *= axis.size;
    ++index;
  }
  return cubic;
}

void VelocityTransform::ListCubicPages(const Key& frame, std::vector<Key>& pages) const {
  std::vector<uint32_t> arrays = CompanionsOf(frame);
  arrays.insert(arrays.begin(), frame.array);
  for (const uint32_t array : arrays) {
    const Box box = SamplesOf(*cubic_, retiling_->tiling(0), frame.page, Array(array).centering);
    Gathering(source_.catalog(), *retiling_, *cubic_, {frame.step, frame.zone, array}, box)
        .List(pages);
  }
}

void VelocityTransform::FillCubic(const Key& frame, std::span<const ByteView>& pages,
                                  std::byte* out) const {
  Bytes scratch;
  const auto gather = [&](uint32_t array) {
    const Box box = SamplesOf(*cubic_, retiling_->tiling(0), frame.page, Array(array).centering);
    return Gathering(source_.catalog(), *retiling_, *cubic_, {frame.step, frame.zone, array}, box)
        .Assemble(pages, scratch);
  };
  const BoxView vectors = gather(frame.array);
  FrameLayout plain{.is_float = layout(0).is_float, .samples = vectors.box};
  plain.cell_strides[0] = layout(0).TupleBytes();
  plain.bytes = vectors.box.Count() * plain.TupleBytes();
  Bytes tuples(plain.bytes);
  FillVectors(plain, vectors, tuples.data());
  EraseMissing(plain, vectors, tuples.data());

  std::vector<Index3> hidden;
  for (const uint32_t number : CompanionsOf(frame)) {
    const ArrayInfo& mask = Array(number);
    const BoxView flags = gather(number);
    const bool is_ghost_array = IsGhostArray(mask);
    const int64_t back = flags.box == plain.samples ? 0 : -1;
    WithScalarType(mask.type, [&]<class T>(T) {
      ForEachIndex(flags.box, [&](const Index3& at) {
        if (!Hides(is_ghost_array, mask.centering, flags.At<T>(at, 0))) return;
        const Box touched{Shifted(BoxAt(at), {back, back, back}).begin, BoxAt(at).end};
        ForEachIndex(Intersection(touched, plain.samples),
                     [&](const Index3& sample) { hidden.push_back(sample); });
      });
    });
  }
  (plain.is_float ? FillBlock<float> : FillBlock<double>)(*cubic_, plain.samples, tuples.data(),
                                                          hidden, out + cubic_->start);
}

}  // namespace sluice
