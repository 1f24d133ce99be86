#include "Core/Mesh/CellPage.h"

#include <algorithm>

namespace sluice {
namespace {

void RequireOfCells(bool holds) {
  if (!holds) throw Error("a page has an impossible cell");
}

// Takes words from the front.
class Words {
 public:
  explicit Words(std::span<const uint16_t> words) : rest_(words) {}

  std::span<const uint16_t> Take(size_t count) {
    RequireOfCells(count <= rest_.size());
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  void TakeAllBelow(size_t count, uint32_t limit) {
    uint32_t end = 0;
    for (const uint32_t word : Take(count)) end = std::max(end, word + 1);
    RequireOfCells(end <= limit);
  }

 private:
  std::span<const uint16_t> rest_;
};

// Returns how many there are.
int CheckOwnFaces(const CellHead& head, int dimension, Words& words) {
  const int count = words.Take(1)[0];
  const auto starts = words.Take(count + 1);
  RequireOfCells(starts[0] == 0 && starts[count] <= kMaxCellCorners);
  for (int face = 0; face < count; ++face) {
    const int size = starts[face + 1] - starts[face];
    RequireOfCells(dimension == 2 ? size == 2 : size >= 3);
  }
  words.TakeAllBelow(starts[count], head.points);
  return count;
}

}  // namespace

void CheckCellPage(ByteView page, const CellPageTerms& terms) {
  ByteReader reader(page);
  const auto page_head = reader.Value<CellPageHead>();
  RequireOfCells(page_head.cells == terms.cells);
  reader.Take(page_head.cells, sizeof(CellHead));
  reader.Take(page_head.links, sizeof(FaceLink));
  const std::span all(reinterpret_cast<const uint16_t*>(reader.rest().data()),
                      reader.rest().size() / sizeof(uint16_t));
  const CellKind* kinds = CellKinds();
  const CellPage cells(page.data());
  for (int number = 0; number < cells.size(); ++number) {
    const CellHead& head = cells.HeadOf(number);
    const CellKind& kind = kinds[head.type];
    Words words(all);
    words.Take(head.first_word);
    words.TakeAllBelow(head.points, terms.points);
    RequireOfCells(kind.points == 0 || kind.points == head.points);
    const int faces =
        kind.HasOwnFaces() ? CheckOwnFaces(head, kind.dimension, words) : kind.faces.count;
    if ((head.roles & kTracedCell) == 0) continue;
    RequireOfCells(kind.dimension == terms.dimension && faces > 0);
    const auto pairs = words.Take(2 * faces);
    for (size_t at = 0; at < pairs.size(); at += 2)
      RequireOfCells(pairs[at] != kElsewhere || pairs[at + 1] < page_head.links);
  }
}

}  // namespace sluice
