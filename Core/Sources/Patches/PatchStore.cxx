#include "Core/Sources/Patches/PatchStore.h"

#include "Core/Paging/RangeIndex.h"

namespace sluice {
namespace {

// A page's range is that of all the patches that it is cut from.
class RangesFromPatches final : public RangeIndex {
 public:
  RangesFromPatches(const RangeIndex& patches, const Index3& patch_size, const Tiling& tiling,
                    Centering centering)
      : patch_size_(patch_size), tiling_(tiling), centering_(centering) {
    for (const PageRange& group : patches.Groups()) {
      for (const PageRange& patch : patches.PagesOf(group.number)) patches_[patch.number] = patch;
    }
  }

  [[nodiscard]] std::vector<PageRange> Groups() const override {
    std::vector<PageRange> groups;
    for (const Box& cube : MortonChunks(tiling_.Blocklets(), 1 << kGroupBits / 3))
      groups.push_back(RangeOf(MortonCode(cube.begin) >> kGroupBits, cube));
    return groups;
  }

  [[nodiscard]] std::vector<PageRange> PagesOf(uint64_t group) const override {
    std::vector<PageRange> pages;
    for (const uint64_t page : MortonCodes(BlockletsOfGroup(tiling_, group)))
      pages.push_back(RangeOf(page, BoxAt(MortonIndex(page))));
    return pages;
  }

 private:
  [[nodiscard]] PageRange RangeOf(uint64_t number, const Box& blocklets) const {
    PageRange range{number};
    ForEachIndex(TilesOf(tiling_.Samples(centering_, blocklets), patch_size_),
                 [&](const Index3& at) {
                   if (const auto patch = patches_.find(MortonCode(at)); patch != patches_.end())
                     range.Include(patch->second);
                 });
    return range;
  }

  Index3 patch_size_;
  Tiling tiling_;
  Centering centering_;
  std::map<uint64_t, PageRange> patches_;
};

}  // namespace

PatchStore::PatchStore(Job& job, Origin origin)
    : StoredField(job, std::move(origin), kPatchKind),
      pyramids_(DecodePyramids(store().manifest().metadata, catalog(), name())) {}

std::shared_ptr<const ChunkReader> PatchStore::ChunksOf(uint32_t step) const {
  return steps_.Get<ChunkReader>(
      step, [&] { return std::make_shared<ChunkReader>(*this, pyramids_, step); });
}

void PatchStore::DecodePatches(const ChunkReader& chunks, const ArrayAt& which, int level,
                               std::span<const uint64_t> codes,
                               const std::function<void(Tile)>& take) const {
  const ArrayInfo& info = catalog().arrays[which.array];
  const Pyramid& pyramid = pyramids_[which.zone];
  std::vector<uint64_t> patches;
  for (const uint64_t code : codes) patches.push_back(Pyramids::IdOf(which.zone, code));
  std::vector<std::vector<std::shared_ptr<const StoredChunk>>> by_level;
  for (int at = 0; at <= level; ++at)
    by_level.push_back(chunks.Read(at, chunks.PlaceOf(which.array), patches));
  for (size_t at = 0; at < patches.size(); ++at) {
    std::vector<ByteView> levels;
    for (const auto& each : by_level) levels.emplace_back(each[at]->bytes);
    Tile tile{Coarsen(pyramid.Samples(info.centering, codes[at]), pyramid.Strides(level))};
    try {
      tile.tuples = DecodePatch(levels, pyramid.ShapeOf(info, codes[at]));
    } catch (const Error& failure) {
      throw CorruptData(chunks.PathOf(chunks.FileOf(patches[at])), failure.what());
    }
    take(std::move(tile));
  }
}

void PatchStore::ReadLevel(Job& job, const ArrayAt& which, int level, const Box& samples,
                           std::byte* out) const {
  const ArrayInfo& info = catalog().arrays[which.array];
  const Index3 strides = pyramids_[which.zone].Strides(level);
  if (level < 0) {
    const Box whole = Coarsen(pyramids_[which.zone].AllSamples(info.centering), strides);
    return CopyBox(samples, info.TupleBytes(), ReadPreview(which, whole).data(), whole, out,
                   samples);
  }
  const Index3 tile = Coarsen(Box{{}, pyramids_.layout().patch_size}, strides).end;
  const std::vector<uint64_t> patches = MortonCodes(TilesOf(samples, tile));
  const auto chunks = ChunksOf(StepOfPages(*this, which));
  // Coarse chunks are small, so many are read with one request.
  const int64_t batch = std::clamp<int64_t>(kMiB / 2 / Box{{}, tile}.Count(), 1, 1024);
  const int64_t batches = (std::ssize(patches) + batch - 1) / batch;
  const auto read_batch = [&](int64_t at) {
    const auto rest = std::span(patches).subspan(at * batch);
    DecodePatches(*chunks, which, level, rest.first(std::min<size_t>(rest.size(), batch)),
                  [&](const Tile& decoded) {
                    CopyBox(Intersection(decoded.box, samples), info.TupleBytes(),
                            decoded.tuples.data(), decoded.box, out, samples);
                  });
  };
  job.ForEach(batches, read_batch);
}

std::vector<std::string> PatchStore::Notes() const {
  const auto& [size, levels] = pyramids_.layout();
  std::vector<std::string> notes{Text("Patches of ", size[0], " x ", size[1], " x ", size[2],
                                      ", with the levels 0 to ", levels - 1, ".")};
  const uint32_t last = catalog().StepCount() - 1;
  const auto chunks = ChunksOf(last);
  const auto facts = FactsAt(last);
  for (size_t place = 0; place < facts->arrays.size(); ++place) {
    const ArrayInfo& array = catalog().arrays[facts->arrays[place]];
    if (array.IsCoordinates()) continue;
    notes.push_back(
        Text("At the last step, ", chunks->step().reports[place].Describe(pyramids_, array), "."));
  }
  return notes;
}

// Chunks go through the tiers too, and are hardly ever larger than the raw array.
int64_t PatchStore::PreviewBytes(uint32_t array) const {
  return pyramids_.BytesOf(catalog().arrays[array]);
}

std::shared_ptr<const RangeIndex> PatchStore::RangesOfPages(const ArrayAt& which,
                                                            int component) const {
  const auto of_patches = StoredField::RangesOfPages(which, component);
  if (!of_patches) return nullptr;
  return std::make_shared<RangesFromPatches>(*of_patches, pyramids_.layout().patch_size,
                                             catalog().tiling(which.zone),
                                             catalog().arrays[which.array].centering);
}

int64_t PatchStore::ReserveMemory(int64_t /*index_bytes*/, int64_t budget_bytes) {
  return StoredField::ReserveMemory(budget_bytes / 2, budget_bytes);
}

std::shared_ptr<const Tile> PatchStore::DecodedPatch(const ArrayAt& which, uint64_t patch) const {
  const auto chunks = ChunksOf(which.step);
  const auto key = chunks->KeyOf(pyramids_.Finest(), chunks->PlaceOf(which.array),
                                 Pyramids::IdOf(which.zone, patch));
  return store().files().indexes().Get<Tile>(key, [&] {
    auto tile = std::make_shared<Tile>();
    DecodePatches(*chunks, which, pyramids_.Finest(), {&patch, 1},
                  [&](Tile decoded) { *tile = std::move(decoded); });
    return tile;
  });
}

void PatchStore::Read(std::span<const Key> keys, const Deliver& deliver) {
  const auto fill = [&](const ArrayAt& which, std::span<const BoxTarget> pages) {
    for (const auto& [patch, targets] : GroupByTile(pages, pyramids_.layout().patch_size)) {
      const auto tile = DecodedPatch(which, patch);
      for (const BoxTarget* page : targets) {
        CopyBox(Intersection(tile->box, page->box), catalog().arrays[which.array].TupleBytes(),
                tile->tuples.data(), tile->box, page->out, page->box);
      }
    }
  };
  std::vector<Key> of_values;
  std::vector<size_t> positions;
  for (size_t at = 0; at < keys.size(); ++at) {
    if (IsNodeArray(keys[at].array)) {
      ReadFromTables({&keys[at], 1}, [&](size_t, ByteView node) { deliver(at, node); });
      continue;
    }
    of_values.push_back(keys[at]);
    positions.push_back(at);
  }
  ReadPagesAsBoxes(
      catalog(), of_values, [&](size_t at, ByteView page) { deliver(positions[at], page); }, fill);
}

}  // namespace sluice
