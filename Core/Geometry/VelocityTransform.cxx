#include "Core/Geometry/VelocityTransform.h"

#include "Core/Geometry/Layered/Columns.h"
#include "Core/Grid/Masks.h"

namespace sluice {
namespace {

// Vector loads read up to two values past a tuple's three.
constexpr int64_t kOverreadBytes = 16;

// The usual change of basis for a flat grid: it takes x and y as they are, and ignores z.
constexpr Matrix3 kOntoPlane{{{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}};

template <class From, class To>
void CopyOntoPlane(const BoxView& page, const Box& whole, std::byte* frame) {
  ForEachIndex({{}, {1, page.box.Size(1), page.box.Size(2)}}, [&](const Index3& row) {
    const std::byte* from = page.data + page.box.OffsetOf(row) * page.components * sizeof(From);
    auto* to = reinterpret_cast<std::array<To, 3>*>(frame) + whole.OffsetOf(row);
    for (int64_t at = 0; at < page.box.Size(0); ++at, from += page.components * sizeof(From)) {
      std::array<From, 2> pair{};
      std::memcpy(&pair, from, sizeof(pair));
      to[at] = {static_cast<To>(pair[0]), static_cast<To>(pair[1]), 0};
    }
  });
}

template <class From, class To>
void Convert(const BoxView& page, const Matrix3& to_grid, const Box& whole, std::byte* frame) {
  if (to_grid == kOntoPlane) return CopyOntoPlane<From, To>(page, whole, frame);
  ForEachIndex(page.box, [&](const Index3& at) {
    std::array<To, 3> converted{};
    for (int axis = 0; axis < 3; ++axis) {
      double sum = 0;
      for (int component = 0; component < page.components; ++component) {
        const double share = to_grid[axis][component];
        if (share != 0) sum += share * page.At<From>(at, component);
      }
      converted[axis] = static_cast<To>(sum);
    }
    std::memcpy(frame + whole.OffsetOf(at) * sizeof(converted), &converted, sizeof(converted));
  });
}

void Erase(const FrameLayout& layout, const Index3& sample, std::byte* frame) {
  std::byte* tuple = frame + layout.OffsetOf(sample);
  if (layout.is_float) {
    std::fill_n(reinterpret_cast<float*>(tuple), 3, static_cast<float>(kNaN));
  } else {
    std::fill_n(reinterpret_cast<double*>(tuple), 3, kNaN);
  }
}

}  // namespace

VelocityTransform::VelocityTransform(const PageSource& source,
                                     std::shared_ptr<const Retiling> retiling, Recipe recipe)
    : source_(source), retiling_(std::move(retiling)), recipe_(std::move(recipe)) {
  const Catalog& catalog = source.catalog();
  if (recipe_.makes_continuous) {
    Recipe plain = recipe_;
    plain.makes_continuous = plain.is_cubic = false;
    of_cells_ = std::make_unique<VelocityTransform>(source, retiling_, plain);
  }
  for (uint32_t array = 0; array < catalog.arrays.size(); ++array) {
    if (IsMask(Array(array))) masks_.push_back(array);
  }
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    layouts_.push_back(LayoutOf(retiling_->tiling(zone)));
  }
  if (recipe_.is_cubic) cubic_ = CubicLayoutOf(layouts_[0]);
}

FrameLayout VelocityTransform::LayoutOf(const Tiling& tiling) const {
  const ArrayInfo& velocity = Array(recipe_.velocity);
  const Centering centering = of_cells_ ? Centering::kPoints : velocity.centering;
  FrameLayout layout{centering, velocity.type == ScalarType::kFloat32 && recipe_.keeps_floats,
                     tiling.Page(centering, 0), tiling.Page(Centering::kPoints, 0)};
  int64_t stride = layout.is_float ? 3 * sizeof(float) : sizeof(Vec3);
  for (int axis = 0; axis < 3; ++axis) {
    layout.cell_strides[axis] = stride;
    layout.corner_strides[axis] = layout.samples.Size(axis) > tiling.cells()[axis] ? stride : 0;
    stride *= layout.samples.Size(axis);
  }
  layout.bytes = stride + kOverreadBytes;
  if (of_cells_ || (centering == Centering::kPoints && !masks_.empty())) {
    layout.hidden_at = layout.bytes;
    layout.bytes += layout.samples.Count();
  }
  if (recipe_.heights) {
    layout.heights_at = (layout.bytes + 7) / 8 * 8;
    layout.bytes = layout.heights_at + layout.points.Count() * int64_t{sizeof(double)};
  }
  return layout;
}

bool VelocityTransform::MayBeMasked(uint32_t step) const {
  const auto facts = source_.FactsAt(step);
  return !facts->IsComplete(recipe_.velocity) || !recipe_.missing.declared().empty() ||
         recipe_.heights ||
         std::ranges::any_of(masks_, [&](uint32_t mask) { return facts->Has(mask); });
}

bool VelocityTransform::MayHideCells(uint32_t step) const {
  if (of_cells_) return MayBeMasked(step);
  const auto facts = source_.FactsAt(step);
  return std::ranges::any_of(masks_, [&](uint32_t mask) {
    return facts->Has(mask) && Array(mask).centering == Centering::kCells;
  });
}

std::string VelocityTransform::Signature() const {
  Bytes numbers;
  AppendValue(numbers, recipe_.to_grid);
  if (of_cells_ || cubic_) AppendValue(numbers, recipe_.wraps);
  AppendSequence(numbers, recipe_.missing.declared());
  return Text("velocity ", recipe_.velocity, " ", recipe_.heights.value_or(UINT32_MAX), " ",
              recipe_.keeps_floats, recipe_.is_cubic, retiling_->Signature(), AsText(numbers));
}

std::vector<uint32_t> VelocityTransform::CompanionsOf(const Key& frame) const {
  std::vector<uint32_t> arrays;
  const auto facts = masks_.empty() ? nullptr : source_.FactsAt(frame.step);
  for (const uint32_t mask : masks_) {
    if (facts->Has(mask) && Array(mask).IsIn(frame.zone)) arrays.push_back(mask);
  }
  if (recipe_.heights) arrays.push_back(*recipe_.heights);
  return arrays;
}

void VelocityTransform::ListPages(const Key& frame, std::vector<Key>& pages) const {
  if (cubic_) ListCubicPages(frame, pages);
  if (of_cells_) {
    for (const Neighbour& neighbour : NeighboursOf(frame))
      of_cells_->ListPages(neighbour.frame, pages);
    return;
  }
  retiling_->ListParts(frame, pages);
  for (const uint32_t array : CompanionsOf(frame)) {
    retiling_->ListParts({frame.step, frame.zone, array, frame.page}, pages);
  }
}

void VelocityTransform::Fill(const Key& frame, std::span<const ByteView> pages,
                             std::byte* out) const {
  if (cubic_) FillCubic(frame, pages, out);
  if (of_cells_) return FillMeans(frame, pages, out);
  Bytes scratch;
  const auto next_page = [&](const Key& key) {
    return BoxView{retiling_->Assemble(key, pages, scratch).data(),
                   {{}, retiling_->Page(key).Sizes()},
                   Array(key.array).components};
  };
  const BoxView vectors = next_page(frame);
  FillVectors(layout(frame.zone), vectors, out);
  EraseMissing(layout(frame.zone), vectors, out);
  for (const uint32_t array : CompanionsOf(frame)) {
    const Key key{frame.step, frame.zone, array, frame.page};
    IsMask(Array(array)) ? ApplyMask(key, next_page(key), out)
                         : FillHeights(key, next_page(key), out);
  }
}

void VelocityTransform::FillVectors(const FrameLayout& layout, const BoxView& page,
                                    std::byte* out) const {
  const ArrayInfo& array = Array(recipe_.velocity);
  // Stale bytes that a load overreads could be subnormal numbers, which are slow.
  const int64_t filled = page.box == layout.samples ? page.box.Count() * layout.TupleBytes() : 0;
  std::memset(out + filled, 0, layout.bytes - filled);

  if (recipe_.to_grid == kIdentity && IsFloating(array.type) &&
      array.TupleBytes() == layout.TupleBytes()) {
    CopyBox(page.box, layout.TupleBytes(), page.data, page.box, out, layout.samples);
  } else if (layout.is_float) {
    Convert<float, float>(page, recipe_.to_grid, layout.samples, out);
  } else {
    WithScalarType(array.type, [&]<class T>(T) {
      Convert<T, double>(page, recipe_.to_grid, layout.samples, out);
    });
  }
}

void VelocityTransform::EraseMissing(const FrameLayout& layout, const BoxView& page,
                                     std::byte* out) const {
  const ArrayInfo& array = Array(recipe_.velocity);
  const size_t bytes = page.box.Count() * array.TupleBytes();
  if (!missing().MayBeMissing({page.data, bytes}, array.type)) return;
  std::vector<int> used;
  for (int component = 0; component < array.components; ++component) {
    if (Multiply(recipe_.to_grid, kIdentity[component]) != Vec3{}) used.push_back(component);
  }
  WithScalarType(array.type, [&]<class T>(T) {
    ForEachIndex(page.box, [&](const Index3& at) {
      Vec3 values{};
      for (size_t n = 0; n < used.size(); ++n) values[n] = page.At<T>(at, used[n]);
      if (missing().IsMissingVelocity(std::span(values).first(used.size()))) Erase(layout, at, out);
    });
  });
}

void VelocityTransform::ApplyMask(const Key& mask, const BoxView& page, std::byte* out) const {
  const FrameLayout& to = layout(mask.zone);
  const ArrayInfo& array = Array(mask.array);
  const bool is_ghost_array = IsGhostArray(array);
  WithScalarType(array.type, [&]<class T>(T) {
    ForEachIndex(page.box, [&](const Index3& at) {
      if (!Hides(is_ghost_array, array.centering, page.At<T>(at, 0))) return;
      if (array.centering == to.centering) Erase(to, at, out);
      const Box cells =
          array.centering == Centering::kCells
              ? BoxAt(at)
              : Intersection({{at[0] - 1, at[1] - 1, at[2] - 1}, BoxAt(at).end}, to.samples);
      ForEachIndex(cells, [&](const Index3& cell) {
        if (to.centering == Centering::kCells) return Erase(to, cell, out);
        out[to.hidden_at + to.samples.OffsetOf(cell)] = std::byte{1};
      });
    });
  });
}

void VelocityTransform::FillHeights(const Key& heights, const BoxView& page, std::byte* out) const {
  const FrameLayout& to = layout(heights.zone);
  const ArrayInfo& array = Array(heights.array);
  const auto fail = [&](const Index3& at, const char* fault) {
    const Catalog& catalog = source_.catalog();
    const Index3 corner =
        Shifted(retiling_->Page(heights), catalog.grid(heights.zone).first_index).begin;
    throw Error("VerticalCoordinate: the ", Describe(array), fault, " in column (",
                corner[0] + at[0], ", ", corner[1] + at[1], ") of ",
                Describe(catalog.zones, heights.zone), ", at step ", heights.step, ".");
  };
  ForEachIndex({{}, {page.box.Size(0), page.box.Size(1), 1}}, [&](Index3 at) {
    const std::span column(reinterpret_cast<double*>(out + to.ColumnAt(at[0], at[1])),
                           page.box.Size(2));
    WithScalarType(array.type, [&]<class T>(T) {
      for (; at[2] < page.box.Size(2); ++at[2]) {
        const double height = page.At<T>(at, 0);
        column[at[2]] = missing().IsMissingComponent(height) ? kNaN : height;
        if (std::isnan(column[at[2]]) && to.centering == Centering::kPoints &&
            !std::isnan(to.VelocityAt(out + to.OffsetOf(at))[0])) {
          fail(at, " is NaN or a fill value where the velocity is not,");
        }
      }
    });
    if (!MendColumn(column)) fail(at, " both rises and falls");
  });
}

}  // namespace sluice
