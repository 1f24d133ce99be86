#include "Core/Sources/InMemory/PieceSurvey.h"

#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {
namespace {

using Pieces = std::vector<PieceDescription>;

bool IsBefore(const PieceDescription& a, const PieceDescription& b) {
  return std::ranges::lexicographical_compare(a.path(), b.path(), {}, &BlockName::index,
                                              &BlockName::index);
}

auto Encoded(const Catalog& catalog) {
  return EncodeSchema({catalog, ChoosePreviewPoints(catalog.zones)});
}

void Decode(ByteView encoded, bool are_mine, Pieces& pieces) {
  int64_t local = 0;
  for (ByteReader reader(encoded); !reader.rest().empty(); ++local) {
    pieces.push_back({DecodeSchema(reader.String(), "Input").catalog,
                      reader.Value<std::array<Vec3, 8>>(), reader.Value<std::array<uint8_t, 2>>(),
                      reader.String(), are_mine ? local : -1});
  }
}

Pieces InOrder(ByteView encoded) {
  Pieces pieces;
  Decode(encoded, false, pieces);
  std::ranges::stable_sort(pieces, IsBefore);
  return pieces;
}

// Whether they differ only in their grids.
bool AreAlike(const PieceDescription& one, const PieceDescription& other) {
  Catalog moved = other.catalog;
  moved.zones[0].grid = one.catalog.grid(0);
  return Encoded(moved) == Encoded(one.catalog);
}

// Returns nothing unless the parts are of one block, are alike, and fill a box without a hole.
bool HaveMoreCells(std::span<const GridPiece> pieces, const Grid& whole) {
  const auto cells = [](const Grid& grid) {
    return grid.Samples(Centering::kCells, grid.PointBox()).Count();
  };
  int64_t excess = -cells(whole);
  for (const GridPiece& piece : pieces) excess += cells(piece.grid);
  return excess > 0;
}

std::optional<PieceDescription> AsOnePiece(std::span<const PieceDescription> parts) {
  if (parts.size() == 1) return parts[0];
  std::vector<GridPiece> pieces;
  for (const PieceDescription& part : parts) {
    if (IsBefore(parts[0], part)) return std::nullopt;
    pieces.push_back(part.Geometry());
  }
  const std::optional<JoinedGrid> joined = Join(pieces);
  if (!joined || !IsCovered(*joined, pieces, false)) return std::nullopt;
  // Only the corners of all the pieces can tell ghost layers from grids that are unrelated.
  if (joined->grid.HasPagedPoints() && HaveMoreCells(pieces, joined->grid)) return std::nullopt;
  PieceDescription whole = parts[0];
  whole.catalog.zones[0].grid = joined->grid;
  whole.corners = CornersOf(*joined, pieces);
  for (const PieceDescription& part : parts.subspan(1)) {
    if (!AreAlike(parts[0], part)) return std::nullopt;
    for (const int centering : {0, 1}) whole.ghost_use[centering] |= part.ghost_use[centering];
  }
  return whole;
}

// Ranks are usually numbered along the grid or by halving it, so any run of them is a few boxes.
Bytes JoinNeighbours(Bytes lower, const Bytes& higher) {
  Append(lower, higher);
  try {
    Pieces boxes;
    for (PieceDescription& piece : InOrder(lower)) {
      boxes.push_back(std::move(piece));
      while (boxes.size() > 1) {
        std::optional<PieceDescription> both = AsOnePiece(std::span(boxes).last(2));
        if (!both) break;
        boxes.pop_back();
        boxes.back() = std::move(*both);
      }
    }
    Bytes joined;
    for (const PieceDescription& box : boxes) AppendDescription(joined, box);
    return joined;
  } catch (const Error&) {
    return lower;  // All ranks will meet the same error in it.
  }
}

std::optional<Index3> StartIn(const PieceDescription& whole, const PieceDescription& piece) {
  const Grid& grid = whole.catalog.grid(0);
  if (grid.HasPagedPoints()) return grid.FromExtent(piece.catalog.grid(0).Extent()).begin;
  const std::optional<JoinedGrid> joined = Join(std::array{whole.Geometry(), piece.Geometry()});
  if (!joined || joined->grid.points != grid.points) return std::nullopt;
  return joined->starts[1];
}

}  // namespace

void AppendDescription(Bytes& out, const PieceDescription& piece) {
  AppendSequence(out, Encoded(piece.catalog));
  AppendValue(out, piece.corners);
  AppendValue(out, piece.ghost_use);
  AppendSequence(out, piece.name);
}

void ForEachBlock(std::span<const PieceDescription> pieces,
                  const std::function<void(std::span<const PieceDescription>)>& visit) {
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto last = std::upper_bound(first, pieces.end(), *first, IsBefore);
    visit({first, last});
    first = last;
  }
}

Pieces GatherPieces(Communicator& ranks, ByteView mine) {
  Pieces pieces;
  for (int rank = 0; const Bytes& theirs : ranks.AllGather(mine))
    Decode(theirs, rank++ == ranks.rank(), pieces);
  std::ranges::stable_sort(pieces, IsBefore);
  return pieces;
}

std::optional<JoinedBlocks> JoinPieces(Communicator& ranks, ByteView mine) {
  JoinedBlocks joined;
  bool fits = true;
  ForEachBlock(InOrder(Reduce(ranks, {mine.begin(), mine.end()}, JoinNeighbours)),
               [&](std::span<const PieceDescription> boxes) {
                 std::optional<PieceDescription> whole = fits ? AsOnePiece(boxes) : std::nullopt;
                 fits = whole.has_value();
                 if (fits) joined.blocks.push_back(std::move(*whole));
               });
  if (!fits) return std::nullopt;
  Pieces own;
  Decode(mine, true, own);
  for (const PieceDescription& piece : own) {
    const auto block = std::ranges::lower_bound(joined.blocks, piece, IsBefore);
    if (const std::optional<Index3> start = StartIn(*block, piece))
      joined.mine.push_back({static_cast<uint32_t>(block - joined.blocks.begin()), *start});
  }
  if (AnyRank(ranks, joined.mine.size() < own.size())) return std::nullopt;
  return joined;
}

}  // namespace sluice
