#include "Core/Mesh/FaceLinks.h"

#include "Core/Base/Hash.h"
#include "Core/Base/RadixSort.h"

namespace sluice {
namespace {

struct FoundLink {
  uint32_t page;
  uint16_t link;
  uint16_t is_seam;
  FaceLink other;
};

uint64_t AddressOf(const FaceLink& face) {
  return uint64_t{face.page} << 32 | uint64_t{face.cell} << 16 | face.face;
}

// Faces that one part shares between two of its cells are joined first. Of the rest, only a pair
// is: more than two lie on each other only where blocks overlap, or where surfaces branch.
template <class Join>
void PairUp(std::span<OuterFace> same, const Join& join) {
  std::array<const OuterFace*, 2> rest{};
  size_t left = 0;
  for (size_t at = 0; at < same.size(); ++at) {
    if (at + 1 < same.size() && same[at].origin == same[at + 1].origin &&
        same[at].cell_shape != same[at + 1].cell_shape) {
      join(same[at], same[at + 1]);
      ++at;
    } else {
      rest[left++ % 2] = &same[at];
    }
  }
  if (left == 2 && rest[0]->cell_shape != rest[1]->cell_shape) join(*rest[0], *rest[1]);
}

Mail FindLinks(std::vector<OuterFace> faces, const CutZone& zone) {
  Mail replies;
  const auto tell = [&](const OuterFace& face, const OuterFace& other) {
    AppendValue(replies[zone.OwnerOf(face.place.page)],
                FoundLink{face.place.page, static_cast<uint16_t>(face.link),
                          static_cast<uint16_t>(face.origin != other.origin), other.place});
  };
  const auto join = [&](const OuterFace& a, const OuterFace& b) {
    tell(a, b);
    tell(b, a);
  };
  // Sorting by the highest bits leaves short runs, which are then sorted by all.
  const auto high_bits = [](const OuterFace& face) { return face.shape >> 42; };
  const auto shape = [](const OuterFace& face) { return std::pair(face.shape, face.more_shape); };
  RadixSort(faces, high_bits);
  for (auto first = faces.begin(); first != faces.end();) {
    const auto last = std::find_if(first, faces.end(), [&](const OuterFace& face) {
      return high_bits(face) != high_bits(*first);
    });
    std::ranges::sort(first, last, {}, [&](const OuterFace& face) {
      return std::tuple(shape(face), face.origin, face.cell_shape, AddressOf(face.place));
    });
    while (first != last) {
      const auto end =
          std::find_if(first, last, [&](const OuterFace& f) { return shape(f) != shape(*first); });
      PairUp({first, end}, join);
      first = end;
    }
  }
  return replies;
}

// Collective.
std::vector<OuterFace> SendToTheirRanks(Job& job, std::vector<OuterFace> faces) {
  if (job.ranks().size() == 1) return faces;
  Mail parcels;
  job.Together([&] {
    for (const OuterFace& face : std::exchange(faces, {}))
      AppendValue(parcels[static_cast<int>(face.more_shape % job.ranks().size())], face);
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  job.Together([&] {
    for (auto& [sender, parcel] : parcels)
      std::ranges::copy(ToVector<OuterFace>(std::exchange(parcel, {})), std::back_inserter(faces));
  });
  return faces;
}

}  // namespace

void LinkFaces(Job& job, std::vector<OuterFace> faces, CutZone& zone) {
  faces = SendToTheirRanks(job, std::move(faces));
  Mail replies;
  job.Together([&] { replies = FindLinks(std::move(faces), zone); });
  for (const auto& [sender, reply] : Exchange(job.ranks(), std::move(replies))) {
    for (ByteReader reader(reply); !reader.rest().empty();) {
      const auto found = reader.Value<FoundLink>();
      CutPage& page = zone.pages[found.page - zone.first];
      page.Link(found.link) = found.other;
      if (found.is_seam != 0) page.is_seam[found.link] = true;
    }
  }
}

// One face of each pair adds a hash of its shape and of the pair, and the other subtracts it.
bool SeamsHold(Communicator& ranks, const CutZone& zone, std::span<const PartValues> values) {
  uint64_t sum = 0;
  for (uint32_t at = 0; at < zone.pages.size(); ++at) {
    const CutPage& page = zone.pages[at];
    if (std::ranges::count(page.is_seam, true) == 0) continue;
    ForEachOuterFace(page, [&](int number, const MeshCell& cell, int face, int link) {
      if (!page.is_seam[link]) return;
      const uint64_t own =
          AddressOf({zone.first + at, static_cast<uint16_t>(number), static_cast<uint16_t>(face)});
      const uint64_t other = AddressOf(CellPage(page.cells.data()).Across(cell, face, 0));
      uint64_t shape = std::min(own, other);
      for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner)
        shape += HashOfPoint(values[page.part].points[page.point_sources[cell.PointAt(corner)]]);
      sum += own < other ? Mix(shape) : 0 - Mix(shape);
    });
  }
  return AddChecksums(ranks, sum) == 0;
}

}  // namespace sluice
