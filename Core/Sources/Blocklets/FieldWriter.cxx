#include "Core/Sources/Blocklets/FieldWriter.h"

#include "Core/Sources/BoxLayout.h"

namespace sluice {
namespace {

// A thread cuts and encodes this much at a time, which stays in its cache.
constexpr int64_t kBatchBytes = 256 << 10;
constexpr int64_t kBatchesPerThread = 4;

WriteOptions Checked(WriteOptions options) {
  options.Check();
  return options;
}

}  // namespace

FieldWriter::FieldWriter(Job& job, FileSystem& files, std::string path, WriteOptions options)
    : job_(job),
      options_(Checked(std::move(options))),
      series_(job, files, {std::move(path), kBlockletKind}, options_.intent,
              options_.blocklet_cells) {
  if (options_.compression != Compression::kZfp && options_.tolerances.AllowLoss()) {
    job_.Warn("Tolerances apply only when Compression is ZFP, so the data is stored exactly.");
  }
  if (series_.store().base() != nullptr && options_.blocklet_cells != catalog().blocklet_cells &&
      options_.blocklet_cells != kDefaultBlockletCells) {
    job_.Warn(Text("BlockletSize cannot change with Append; ", Quoted(series_.path()),
                   " keeps its own."));
  }
}

Catalog FieldWriter::BeginStep(const StepDescription& step) {
  // The last group of a mesh is never taken for whole, and so is filed at the end of the step.
  const auto group_size = [this](uint32_t zone, uint64_t group) -> int64_t {
    if (catalog().IsMesh()) return 1 << kGroupBits;
    return BlockletsOfGroup(catalog().tiling(zone), group).Count();
  };
  job_.Together([&] {
    const bool is_lossy = options_.compression == Compression::kZfp;
    series_.BeginStep(step, is_lossy ? options_.tolerances : Tolerances(), group_size);
    previews_.emplace(series_.schema());
  });
  return {catalog().zones, catalog().blocklet_cells, step.arrays};
}

void FieldWriter::WriteChunks(PageSource& source, std::span<const Chunk> chunks) {
  std::vector<std::pair<const Chunk*, uint32_t>> parts;
  for (const Chunk& chunk : chunks) {
    for (uint32_t array = 0; array < series_.contents().arrays.size(); ++array) {
      if (Needs(chunk.zone, array)) parts.emplace_back(&chunk, array);
    }
  }
  std::ranges::stable_sort(parts, {}, [&](const auto& part) {
    return std::pair(part.first->zone, series_.contents().arrays[part.second]);
  });
  double done = 0;
  for (const auto& [chunk, array] : parts) {
    WritePages(source, *chunk, array);
    job_.SetProgress(++done / static_cast<double>(parts.size()));
  }
}

void FieldWriter::WritePages(PageSource& source, const Chunk& chunk, uint32_t array) {
  const uint32_t in_store = series_.contents().arrays[array];
  const ArrayInfo& info = catalog().arrays[in_store];
  const Tiling tiling = catalog().tiling(chunk.zone);
  const int64_t page_bytes = catalog().PageBytes(chunk.zone, in_store, 0);
  const int64_t batch_pages = std::clamp<int64_t>(kBatchBytes / page_bytes, 1, 1024);
  const int64_t batches =
      std::clamp(64 * kMiB / page_bytes, int64_t{1}, kBatchesPerThread * job_.team().size());
  PreviewBuilder* preview = previews_->BuilderFor(chunk, in_store);

  const std::vector<uint64_t> codes = MortonCodes(chunk.blocklets);
  for (std::span blocklets(codes); !blocklets.empty();) {
    const auto round = blocklets.first(std::min<size_t>(blocklets.size(), batch_pages * batches));
    blocklets = blocklets.subspan(round.size());
    encoded_.resize(std::max(encoded_.size(), round.size()));
    const auto encode_batch = [&](int64_t batch) {
      const int64_t first = batch * batch_pages;
      std::vector<Key> keys;
      for (int64_t at = first; at < std::min(first + batch_pages, std::ssize(round)); ++at) {
        keys.push_back({0, chunk.zone, array, round[at]});
      }
      source.Read(keys, [&](size_t at, ByteView page) {
        const uint64_t blocklet = keys[at].page;
        Encode(in_store, tiling.Page(info.centering, blocklet), page, encoded_[first + at]);
        if (preview != nullptr) preview->Add(blocklet, page);
        series_.Inspect(chunk.zone, array, blocklet, page);
      });
    };
    job_.team().ForEach((std::ssize(round) + batch_pages - 1) / batch_pages, encode_batch,
                        [&] { job_.Poll(); });
    for (size_t at = 0; at < round.size(); ++at) {
      series_.store().PutInOrder({series_.step(), chunk.zone, in_store, round[at]}, encoded_[at]);
    }
    series_.FileRanges();
  }
}

void FieldWriter::EndStep() {
  series_.EndStep();
  Bytes encoded;
  previews_->Collect(job_, [&](uint32_t zone, uint32_t array, const PreviewBuilder& preview) {
    Encode(array, preview.Samples(), preview.tuples(), encoded);
    series_.store().Put(PreviewKey(series_.step(), zone, array), encoded);
  });
}

void FieldWriter::Commit() { series_.Commit(); }

double FieldWriter::ToleranceOf(uint32_t array) const {
  const StepSchema& contents = series_.contents();
  return IsArrayOfCells(array) ? 0 : contents.tolerances[contents.PlaceOf(SourceOf(array))];
}

void FieldWriter::Encode(uint32_t array, const Box& samples, ByteView page, Bytes& out) const {
  const ArrayInfo& info = catalog().arrays[array];
  EncodePage(page, ShapeOf(info, samples), options_.compression, ToleranceOf(array), out,
             series_.missing());
}

}  // namespace sluice
