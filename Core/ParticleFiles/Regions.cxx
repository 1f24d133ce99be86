#include "Core/ParticleFiles/Regions.h"

#include "Core/ParticleFiles/FileIndex.h"

namespace sluice {
namespace {

// A border moves by up to this share of a piece to meet a plane of the k-d tree. A sliver from
// beyond such a plane can be far from the rest of the piece.
constexpr double kBorderSlack = 0.05;

class CellLoads {
 public:
  CellLoads(const ParticleStep& step, const ParticleFilter& filter) {
    for (const ParticleFile& file : step.files) {
      const double share = filter.LikelyShare(file.intervals.data());
      starts_.push_back(starts_.back() + share * static_cast<double>(file.particles));
    }
  }

  [[nodiscard]] int64_t Cells() const { return (std::ssize(starts_) - 1) * kCellsPerFile; }

  // The first cell of a piece. It bisects files and then cells, as the writer did.
  [[nodiscard]] int64_t Border(int piece, int pieces) const {
    if (piece <= 0 || piece >= pieces) return piece <= 0 ? 0 : Cells();
    const double share = starts_.back() / pieces;
    const double wanted = share * piece;
    int64_t low = 0;
    int64_t high = Cells();
    while (high - low > 1) {
      const int64_t unit = high - low > kCellsPerFile ? kCellsPerFile : 1;
      const int64_t middle = low + (high - low) / unit / 2 * unit;
      if (std::abs(Before(middle) - wanted) <= kBorderSlack * share) return middle;
      (Before(middle) < wanted ? low : high) = middle;
    }
    return wanted - Before(low) < Before(high) - wanted ? low : high;
  }

 private:
  [[nodiscard]] double Before(int64_t cell) const {
    const int64_t file = cell / kCellsPerFile;
    const double within = static_cast<double>(cell % kCellsPerFile) / kCellsPerFile;
    return within == 0 ? starts_[file] : std::lerp(starts_[file], starts_[file + 1], within);
  }

  std::vector<double> starts_{0};
};

}  // namespace

std::vector<FilePart> RegionOf(const ParticleStep& step, const ParticleFilter& filter, int piece,
                               int pieces) {
  const CellLoads loads(step, filter);
  const int64_t end = loads.Border(piece + 1, pieces);
  std::vector<FilePart> parts;
  for (int64_t cell = loads.Border(piece, pieces); cell < end;) {
    const int64_t file = cell / kCellsPerFile;
    const int64_t start = file * kCellsPerFile;
    const int64_t next = std::min(end, start + kCellsPerFile);
    if (filter.MayTake(step.files[file].intervals.data())) {
      parts.push_back({static_cast<uint32_t>(file), static_cast<int>(cell - start),
                       static_cast<int>(next - start)});
    }
    cell = next;
  }
  return parts;
}

}  // namespace sluice
