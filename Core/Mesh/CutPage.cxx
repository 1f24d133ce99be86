#include "Core/Mesh/CutPage.h"

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

// A small map by open addressing, whose keys are already well mixed and are never 0.
template <class Value>
class FlatMap {
 public:
  explicit FlatMap(size_t most) : slots_(std::bit_ceil(most + most / 4 + 1)) {}

  // Returns the key's value, and whether it is new.
  std::pair<Value&, bool> Emplace(uint64_t key) {
    size_t at = key >> 32;
    while (slots_[at &= slots_.size() - 1].key != 0 && slots_[at].key != key) ++at;
    return {slots_[at].value, std::exchange(slots_[at].key, key) == 0};
  }

 private:
  struct Slot {
    uint64_t key = 0;
    Value value{};
  };
  std::vector<Slot> slots_;
};

class PageMaker {
 public:
  PageMaker(const CellList& cells, std::span<const uint32_t> members) {
    constexpr size_t kLookAhead = 8;
    std::vector<std::span<const uint32_t>> words;
    size_t points = 0;
    for (const uint32_t member : members) {
      const CellList::Cell& cell = cells.cells[member];
      heads_.push_back({0, cell.points, cell.type, cell.roles});
      page_.cell_sources.push_back(cell.source);
      words.push_back(cells.WordsOf(member));
      points += cell.points;
    }
    FlatMap<uint16_t> numbers(points);
    for (size_t cell = 0; cell < heads_.size(); ++cell) {
      __builtin_prefetch(words[std::min(cell + kLookAhead, words.size() - 1)].data());
      AddWords(heads_[cell], words[cell], numbers);
    }
  }

  CutPage Finish(const PointList& points, const PageOrigin& origin, std::vector<OuterFace>& outer) {
    std::vector<uint64_t> shapes;
    for (const Vec3& point : points.Gather(page_.point_sources))
      shapes.push_back(HashOfPoint(point));
    Assemble(0);
    const CellPage cells(page_.cells.data());
    MatchFaces(cells);
    uint32_t links = 0;
    for (int number = 0; number < cells.size(); ++number) {
      const MeshCell cell = cells[number];
      for (int face = 0; cell.IsTraced() && face < cell.faces.count; ++face) {
        uint16_t* pair = PairOf(number, face);
        if (pair[0] != kElsewhere) continue;
        pair[1] = links;
        OuterFace& added = outer.emplace_back(Describe(cell, face, shapes, origin));
        added.link = links++;
        added.place = {origin.page, static_cast<uint16_t>(number), static_cast<uint16_t>(face)};
      }
    }
    Assemble(links);
    page_.part = origin.part;
    page_.is_seam.resize(links);
    page_.cell_sources.shrink_to_fit();
    page_.point_sources.shrink_to_fit();
    return std::move(page_);
  }

 private:
  void AddWords(CellHead& head, std::span<const uint32_t> words, FlatMap<uint16_t>& numbers) {
    head.first_word = static_cast<uint32_t>(words_.size());
    for (const uint32_t point : words.first(head.points)) {
      const uint64_t name = Mix(uint64_t{point} + 1);
      const auto [number, is_new] = numbers.Emplace(name);
      if (is_new) {
        number = static_cast<uint16_t>(names_.size());
        names_.push_back(name);
        page_.point_sources.push_back(point);
      }
      words_.push_back(number);
    }
    words_.insert(words_.end(), words.begin() + head.points, words.end());
    const CellKind& kind = kinds_[head.type];
    const size_t faces = kind.HasOwnFaces() ? words[head.points] : kind.faces.count;
    first_pairs_.push_back(static_cast<uint32_t>(words_.size()));
    if ((head.roles & kTracedCell) == 0) return;
    words_.resize(words_.size() + 2 * faces, kElsewhere);
    faces_ += faces;
  }

  uint16_t* PairOf(int cell, int face) { return &words_[first_pairs_[cell] + 2 * face]; }

  void Assemble(uint32_t links) {
    Bytes page;
    page.reserve(CellPage::OffsetOfLinks(heads_.size()) + links * sizeof(FaceLink) +
                 words_.size() * sizeof(uint16_t));
    AppendValue(page, CellPageHead{static_cast<uint32_t>(heads_.size()), links});
    Append(page, std::as_bytes(std::span(heads_)));
    const std::vector<FaceLink> open(links);
    Append(page, std::as_bytes(std::span(open)));
    Append(page, std::as_bytes(std::span(words_)));
    page_.cells = std::move(page);
  }

  // Joins the faces that have the same points.
  void MatchFaces(const CellPage& cells) {
    struct Seen {
      uint32_t cell_name;
      uint16_t cell;
      uint16_t face;
    };
    FlatMap<Seen> seen(faces_);
    for (int number = 0; number < cells.size(); ++number) {
      const MeshCell cell = cells[number];
      if (!cell.IsTraced()) continue;
      uint32_t cell_name = 0;
      for (const uint16_t point : cells.PointsOf(number)) cell_name += names_[point];
      for (int face = 0; face < cell.faces.count; ++face) {
        uint64_t name = 0;
        for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner)
          name += names_[cell.PointAt(corner)];
        const Seen mine{cell_name, static_cast<uint16_t>(number), static_cast<uint16_t>(face)};
        const auto [other, is_new] = seen.Emplace(name | 1);
        if (is_new) other = mine;
        uint16_t* theirs = PairOf(other.cell, other.face);
        if (other.cell_name == cell_name || theirs[0] != kElsewhere) continue;
        std::ranges::copy(std::array{mine.cell, mine.face}, theirs);
        std::ranges::copy(std::array{other.cell, other.face}, PairOf(number, face));
      }
    }
  }

  [[nodiscard]] OuterFace Describe(const MeshCell& cell, int face, std::span<const uint64_t> shapes,
                                   const PageOrigin& origin) const {
    OuterFace outer{.origin = static_cast<uint32_t>(
                        Mix(static_cast<uint64_t>(origin.rank) << 32 | origin.part))};
    for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner) {
      const int point = cell.PointAt(corner);
      outer.shape += shapes[point];
      outer.more_shape += Mix(shapes[point]);
      outer.origin += names_[point];
    }
    for (int at = 0; at < cell.head.points; ++at) outer.cell_shape += shapes[cell.points[at]];
    return outer;
  }

  const CellKind* kinds_ = CellKinds();
  CutPage page_;
  std::vector<CellHead> heads_;
  std::vector<uint16_t> words_;
  std::vector<uint32_t> first_pairs_;  // Where each cell's neighbours are among the words.
  std::vector<uint64_t> names_;        // A hash of each point's number in its part.
  size_t faces_ = 0;
};

}  // namespace

uint64_t HashOfPoint(const Vec3& point) {
  uint64_t hash = 1;
  // Adding 0 turns a negative zero into the positive one.
  for (const double coordinate : point)
    hash = Mix(hash + std::bit_cast<uint64_t>(coordinate + 0.0));
  return hash;
}

CutPage MakePage(const CellList& cells, std::span<const uint32_t> members, const PointList& points,
                 const PageOrigin& origin, std::vector<OuterFace>& outer) {
  return PageMaker(cells, members).Finish(points, origin, outer);
}

}  // namespace sluice
