#include "Core/Sources/Derived/BoxMargin.h"

#include "Core/Paging/ReadPages.h"

namespace sluice {

BoxMargin::BoxMargin(const PageSource& source, const Key& page, Reach reach)
    : source_(source), page_(page), tiling_(source.catalog().tiling(page.zone)) {
  const Index3 own = MortonIndex(page.page);
  const Box around =
      reach == Reach::kUpper ? Shifted({{}, {2, 2, 2}}, own) : WithMargin(BoxAt(own));
  ForEachIndex(Intersection(around, tiling_.Blocklets()), [&](const Index3& at) {
    const int64_t distance =
        std::abs(at[0] - own[0]) + std::abs(at[1] - own[1]) + std::abs(at[2] - own[2]);
    if (reach != Reach::kFaces || distance <= 1) pages_.push_back(MortonCode(at));
  });
  std::ranges::sort(pages_);
}

Box BoxMargin::Wide(Centering centering) const {
  return Intersection(WithMargin(Own(centering)), tiling_.Samples(centering, tiling_.Blocklets()));
}

void BoxMargin::List(uint32_t array, std::vector<Key>& keys) const {
  const uint32_t filed = StepOfPages(source_, {page_.step, page_.zone, array});
  for (const uint64_t page : pages_) keys.push_back({filed, page_.zone, array, page});
}

void BoxMargin::ListCells(std::vector<Key>& keys) const {
  for (const uint32_t array :
       PageCells::ArraysFor(source_, {page_.step, page_.zone}, PageCells::Detail::kCells))
    List(array, keys);
}

// Of the pages that share a point, its owner has the highest number.
Bytes BoxMargin::Take(uint32_t array, const Box& samples, PageViews& pages) const {
  const ArrayInfo& info = source_.catalog().arrays[array];
  Bytes tuples(samples.Count() * info.TupleBytes());
  for (const uint64_t page : pages_) {
    const Box box = tiling_.Page(info.centering, page);
    const ByteView values = pages.Take();
    if (const Box part = Intersection(box, samples); !part.Empty())
      CopyBox(part, info.TupleBytes(), values.data(), box, tuples.data(), samples);
  }
  return tuples;
}

PageCells BoxMargin::TakeCells(PageViews& pages) const {
  const ArrayAt where{page_.step, page_.zone};
  std::vector<Bytes> arrays;
  for (const uint32_t array : PageCells::ArraysFor(source_, where, PageCells::Detail::kCells))
    arrays.push_back(Take(array, Wide(source_.catalog().arrays[array].centering), pages));
  const std::vector<ByteView> views(arrays.begin(), arrays.end());
  PageViews wide(views);
  return {source_, where, Wide(Centering::kPoints), PageCells::Detail::kCells, wide};
}

}  // namespace sluice
