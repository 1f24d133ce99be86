// The cells of one page of a mesh, as files hold them and as the kernel reads them.
#pragma once

#include "Core/Base/Bytes.h"
#include "Core/Mesh/CellKinds.h"

namespace sluice {

inline constexpr int kMaxPageCells = 1 << 12;
inline constexpr int kMaxPagePoints = (1 << 16) - 1;
inline constexpr int kMaxCellCorners = (1 << 13) - 1;
inline constexpr uint32_t kMaxMeshPages = (1 << 23) - 1;
inline constexpr uint32_t kNoPage = ~uint32_t{0};

// Bits of CellHead::roles.
inline constexpr uint8_t kShownCell = 1;   // One of the input's, rather than a piece of one.
inline constexpr uint8_t kTracedCell = 2;  // Particles can be in it.
inline constexpr uint8_t kMaskedCell = 4;  // A mask says that it has no data.
inline constexpr uint8_t kOuterCell = 8;  // It is shown and is no volume, so views get it as it is.

// A page is a CellPageHead, a CellHead for each cell, its FaceLinks, and then 16-bit words. A
// cell's words are
//   its points, as places among the page's;
//   in a polygon or polyhedron, its FaceTable: the count, the starts and the points;
//   if it is traced, two for each face: the neighbour in this page and that cell's face, or else
//   kElsewhere and the number of a FaceLink.
struct CellPageHead {
  uint32_t cells = 0;
  uint32_t links = 0;
};

struct CellHead {
  uint32_t first_word = 0;
  uint16_t points = 0;
  uint8_t type = 0;
  uint8_t roles = 0;
};

// The other side of a face. With kNoPage the face is *open*: no other cell has the same points.
struct FaceLink {
  uint32_t page = kNoPage;
  uint16_t cell = 0;
  uint16_t face = 0;
};

inline constexpr uint16_t kElsewhere = 0xffff;

struct MeshCell {
  CellHead head;
  const CellKind* kind;
  const uint16_t* points;
  FaceTable faces;
  const uint16_t* neighbours;

  [[nodiscard]] bool IsTraced() const { return (head.roles & kTracedCell) != 0; }
  [[nodiscard]] int PointAt(int corner) const { return points[faces.points[corner]]; }
};

// Reads a page that is aligned to 4 bytes, and that is whole: see CheckCellPage.
class CellPage {
 public:
  explicit CellPage(const std::byte* page, const CellKind* kinds = CellKinds())
      : kinds_(kinds),
        head_(*reinterpret_cast<const CellPageHead*>(page)),
        cells_(reinterpret_cast<const CellHead*>(page + sizeof(CellPageHead))),
        links_(reinterpret_cast<const FaceLink*>(cells_ + head_.cells)),
        words_(reinterpret_cast<const uint16_t*>(links_ + head_.links)) {}

  static constexpr size_t OffsetOfLinks(size_t cells) {
    return sizeof(CellPageHead) + cells * sizeof(CellHead);
  }

  [[nodiscard]] int size() const { return static_cast<int>(head_.cells); }
  [[nodiscard]] const CellHead& HeadOf(int cell) const { return cells_[cell]; }
  [[nodiscard]] std::span<const uint16_t> PointsOf(int cell) const {
    return {words_ + cells_[cell].first_word, cells_[cell].points};
  }

  [[nodiscard]] MeshCell operator[](int number) const {
    const CellHead head = cells_[number];
    const uint16_t* points = words_ + head.first_word;
    MeshCell cell{head, &kinds_[head.type], points, kinds_[head.type].faces, points + head.points};
    if (cell.kind->HasOwnFaces()) {
      const int count = cell.neighbours[0];
      cell.faces = {count, cell.neighbours + 1, cell.neighbours + count + 2};
      cell.neighbours = cell.faces.points + cell.faces.starts[count];
    }
    return cell;
  }

  // GCC would drop a call that only prefetches.
  [[gnu::always_inline]] void PrefetchWords(int cell) const {
    if (cell >= size()) return;
    __builtin_prefetch(words_ + cells_[cell].first_word);
    __builtin_prefetch(words_ + cells_[cell].first_word + 2 * cells_[cell].points);
  }

  // For a traced cell. `own_page` is this page's number.
  [[nodiscard]] FaceLink Across(const MeshCell& cell, int face, uint32_t own_page) const {
    const uint16_t* pair = cell.neighbours + 2 * face;
    return pair[0] == kElsewhere ? links_[pair[1]] : FaceLink{own_page, pair[0], pair[1]};
  }

 private:
  const CellKind* kinds_;
  CellPageHead head_;
  const CellHead* cells_;
  const FaceLink* links_;
  const uint16_t* words_;
};

struct CellPageTerms {
  uint32_t cells = 0;
  uint32_t points = 0;
  int dimension = 0;  // Of the traced cells.
};

// Throws Error unless CellPage can read all of an aligned page without leaving it or its points.
// Whoever follows a link must still check that its page, cell and face exist.
void CheckCellPage(ByteView page, const CellPageTerms& terms);

}  // namespace sluice
