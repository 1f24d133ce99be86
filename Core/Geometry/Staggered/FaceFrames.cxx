#include "Core/Geometry/Staggered/FaceFrames.h"

#include "Core/Grid/Interpolation.h"
#include "Core/Grid/Masks.h"

namespace sluice {

std::string FaceFrames::Signature() const {
  Bytes numbers;
  AppendSequence(numbers, missing_.declared());
  return Text("faces ", array_, " ", AsText(numbers));
}

int64_t FaceFrames::FrameBytes(const Key& frame) const {
  return source_.catalog().Page(frame.zone, array_, frame.page).Count() * info().components *
         SizeOf(is_float() ? ScalarType::kFloat32 : ScalarType::kFloat64);
}

void FaceFrames::ListPages(const Key& frame, std::vector<Key>& pages) const {
  pages.push_back(frame);
  const std::vector<ArrayInfo>& arrays = source_.catalog().arrays;
  for (uint32_t array = 0; array < arrays.size(); ++array) {
    if (arrays[array].centering == Centering::kCells && IsMask(arrays[array]) &&
        source_.FactsAt(frame.step)->Has(array))
      pages.push_back({frame.step, frame.zone, array, frame.page});
  }
}

template <class T>
void FaceFrames::FillAs(const Key& frame, std::span<const ByteView> pages, T* out) const {
  const Catalog& catalog = source_.catalog();
  const int64_t cells = catalog.Page(frame.zone, array_, frame.page).Count();
  const int components = info().components;
  WithScalarType(info().type, [&]<class Stored>(Stored) {
    const BoxView values{pages[0].data(), {{}, {cells * components, 1, 1}}, 1};
    for (int64_t at = 0; at < cells * components; ++at) {
      const double value = values.At<Stored>({at, 0, 0}, 0);
      const bool is_missing =
          !std::isnan(value) && missing_.MayBeMissing(value) && missing_.IsMissingComponent(value);
      out[at] = static_cast<T>(is_missing ? kNaN : value);
    }
  });
  std::vector<Key> keys;
  ListPages(frame, keys);
  for (size_t part = 1; part < keys.size(); ++part) {
    const ArrayInfo& mask = catalog.arrays[keys[part].array];
    const BoxView values{pages[part].data(), {{}, {cells, 1, 1}}, 1};
    WithScalarType(mask.type, [&]<class Stored>(Stored) {
      for (int64_t cell = 0; cell < cells; ++cell) {
        if (Hides(IsGhostArray(mask), Centering::kCells, values.At<Stored>({cell, 0, 0}, 0)))
          std::fill_n(out + cell * components, components, static_cast<T>(kNaN));
      }
    });
  }
}

void FaceFrames::Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const {
  is_float() ? FillAs(frame, pages, reinterpret_cast<float*>(out))
             : FillAs(frame, pages, reinterpret_cast<double*>(out));
}

}  // namespace sluice
