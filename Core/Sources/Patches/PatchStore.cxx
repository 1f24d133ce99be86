#include "Core/Sources/Patches/PatchStore.h"

namespace sluice {

PatchStore::PatchStore(Job& job, Origin origin)
    : StoredField(job, std::move(origin), kPatchKind),
      pyramid_(DecodePyramid(store().manifest().metadata, catalog(), name())) {}

std::shared_ptr<const ChunkReader> PatchStore::ChunksOf(uint32_t step) const {
  return steps_.Get<ChunkReader>(
      step, [&] { return std::make_shared<ChunkReader>(*this, pyramid_, step); });
}

void PatchStore::DecodePatches(const ChunkReader& chunks, uint32_t array, int level,
                               std::span<const uint64_t> patches,
                               const std::function<void(Tile)>& take) const {
  const ArrayInfo& info = catalog().arrays[array];
  std::vector<std::vector<std::shared_ptr<const StoredChunk>>> by_level;
  for (int at = 0; at <= level; ++at)
    by_level.push_back(chunks.Read(at, chunks.PlaceOf(array), patches));
  for (size_t at = 0; at < patches.size(); ++at) {
    std::vector<ByteView> levels;
    for (const auto& each : by_level) levels.emplace_back(each[at]->bytes);
    Tile tile{Coarsen(pyramid_.Samples(info.centering, patches[at]), pyramid_.Strides(level))};
    try {
      tile.tuples = DecodePatch(levels, pyramid_.ShapeOf(info, patches[at]));
    } catch (const Error& failure) {
      throw CorruptData(chunks.PathOf(chunks.FileOf(patches[at])), failure.what());
    }
    take(std::move(tile));
  }
}

void PatchStore::ReadLevel(Job& job, const ArrayAt& which, int level, const Box& samples,
                           std::byte* out) const {
  const ArrayInfo& info = catalog().arrays[which.array];
  const Index3 strides = pyramid_.Strides(level);
  if (level < 0) {
    const Box whole = Coarsen(pyramid_.AllSamples(info.centering), strides);
    return CopyBox(samples, info.TupleBytes(), ReadPreview(which, whole).data(), whole, out,
                   samples);
  }
  const Index3 tile = Coarsen(Box{{}, pyramid_.layout().patch_size}, strides).end;
  const std::vector<uint64_t> patches = MortonCodes(TilesOf(samples, tile));
  const auto chunks = ChunksOf(which.step);
  // Coarse chunks are small, so many are read with one request.
  const int64_t batch = std::clamp<int64_t>(kMiB / 2 / Box{{}, tile}.Count(), 1, 1024);
  const int64_t batches = (std::ssize(patches) + batch - 1) / batch;
  const auto read_batch = [&](int64_t at) {
    const auto rest = std::span(patches).subspan(at * batch);
    DecodePatches(*chunks, which.array, level, rest.first(std::min<size_t>(rest.size(), batch)),
                  [&](const Tile& decoded) {
                    CopyBox(Intersection(decoded.box, samples), info.TupleBytes(),
                            decoded.tuples.data(), decoded.box, out, samples);
                  });
  };
  job.ForEach(batches, read_batch);
}

std::vector<std::string> PatchStore::Notes() const {
  const auto& [size, levels] = pyramid_.layout();
  std::vector<std::string> notes{Text("Patches of ", size[0], " x ", size[1], " x ", size[2],
                                      ", with the levels 0 to ", levels - 1, ".")};
  const uint32_t last = catalog().StepCount() - 1;
  const auto chunks = ChunksOf(last);
  const auto facts = FactsAt(last);
  for (size_t place = 0; place < facts->arrays.size(); ++place) {
    const ArrayInfo& array = catalog().arrays[facts->arrays[place]];
    notes.push_back(
        Text("At the last step, ", chunks->step().reports[place].Describe(pyramid_, array), "."));
  }
  return notes;
}

// Chunks go through the tiers too, and are hardly ever larger than the raw array.
int64_t PatchStore::PreviewBytes(uint32_t array) const {
  const ArrayInfo& info = catalog().arrays[array];
  return pyramid_.AllSamples(info.centering).Count() * info.TupleBytes();
}

int64_t PatchStore::ReserveMemory(int64_t /*index_bytes*/, int64_t budget_bytes) {
  return StoredField::ReserveMemory(budget_bytes / 2, budget_bytes);
}

std::shared_ptr<const Tile> PatchStore::DecodedPatch(const ArrayAt& which, uint64_t patch) const {
  const auto chunks = ChunksOf(which.step);
  const auto key = chunks->KeyOf(pyramid_.Finest(), chunks->PlaceOf(which.array), patch);
  return store().files().indexes().Get<Tile>(key, [&] {
    auto tile = std::make_shared<Tile>();
    DecodePatches(*chunks, which.array, pyramid_.Finest(), {&patch, 1},
                  [&](Tile decoded) { *tile = std::move(decoded); });
    return tile;
  });
}

void PatchStore::Read(std::span<const Key> keys, const Deliver& deliver) {
  const auto fill = [&](const ArrayAt& which, std::span<const BoxTarget> pages) {
    for (const auto& [patch, targets] : GroupByTile(pages, pyramid_.layout().patch_size)) {
      const auto tile = DecodedPatch(which, patch);
      for (const BoxTarget* page : targets) {
        CopyBox(Intersection(tile->box, page->box), catalog().arrays[which.array].TupleBytes(),
                tile->tuples.data(), tile->box, page->out, page->box);
      }
    }
  };
  ReadPagesAsBoxes(catalog(), keys, deliver, fill);
}

}  // namespace sluice
