#include "Core/Sources/Patches/PatchWriter.h"

#include "Core/Base/Environment.h"
#include "Core/Sources/Patches/PatchPlans.h"

namespace sluice {
namespace {

PatchOptions Checked(PatchOptions options, int ranks) {
  options.tolerances.Check();
  if (options.file_count < 0 || options.file_count > ranks) {
    throw Error("FileCount is ", options.file_count, "; it must be from 1 to the number of ranks, ",
                ranks, ", or 0 for automatic.");
  }
  return options;
}

struct BoxOfZone {
  uint32_t zone;
  Box box;
};

// Appends the zone, the box of the samples at multiples of `strides`, and their tuples.
void AppendEveryNth(uint32_t zone, const Box& samples, ByteView tuples, int64_t tuple_bytes,
                    const Index3& strides, Bytes& out) {
  const Box coarse = Coarsen(samples, strides);
  if (coarse.Empty()) return;
  AppendValue(out, BoxOfZone{zone, coarse});
  ForEachIndex(coarse, [&](const Index3& at) {
    const Index3 fine = SpanOfTiles(BoxAt(at), strides).begin;
    Append(out, tuples.subspan(samples.OffsetOf(fine) * tuple_bytes, tuple_bytes));
  });
}

}  // namespace

PatchWriter::PatchWriter(Job& job, FileSystem& files, std::string path, PatchOptions options)
    : job_(job),
      options_(Checked(std::move(options), job.ranks().size())),
      series_(job, files, {std::move(path), kPatchKind}, options_.intent, kDefaultBlockletCells) {
  const StoreReader* base = series_.store().base();
  if (base == nullptr) return;
  const PatchLayout kept =
      DecodePyramids(base->manifest().metadata, series_.catalog(), series_.path()).layout();
  if (kept != options_.layout && options_.layout != PatchLayout()) {
    job.Warn(Text("PatchSize and Levels cannot change with Append; ", Quoted(series_.path()),
                  " keeps its own."));
  }
  options_.layout = kept;
}

Catalog PatchWriter::BeginStep(const StepDescription& step) {
  job_.Together([&] {
    pyramids_.emplace(step.zones, step.arrays, options_.layout);
    // A rank seldom has a whole group of patches, so all their ranges go to rank 0.
    series_.BeginStep(step, options_.tolerances, [](uint32_t, uint64_t) { return 0; });
    step_ = {};
    tallies_.assign(step.arrays.size(), {});
  });
  return {series_.catalog().zones, kDefaultBlockletCells, step.arrays};
}

std::vector<uint64_t> PatchWriter::Distribute(std::span<const Piece> pieces) {
  Bytes mine;
  AppendValue(mine, Checksum(AsBytes(HostName())));
  for (const Piece& piece : pieces) AppendValue(mine, BoxOfZone{piece.zone, piece.valid});
  const std::vector<Bytes> all = job_.ranks().AllGather(mine);
  std::vector<uint64_t> patches;
  job_.Together([&] {
    std::vector<RankShare> shares;
    std::vector<std::vector<std::pair<size_t, Box>>> by_zone(pyramids().size());
    for (const Bytes& theirs : all) {
      ByteReader reader(theirs);
      shares.push_back({reader.Value<uint64_t>()});
      for (const auto& [zone, box] : ToVector<BoxOfZone>(reader.rest()))
        by_zone[zone].emplace_back(shares.size() - 1, box);
    }
    for (uint32_t zone = 0; zone < by_zone.size(); ++zone) {
      for (const auto& [rank, box] : by_zone[zone]) shares[rank].boxes.push_back(box);
      const Pyramid& pyramid = pyramids()[zone];
      const std::vector<int> ranks = DistributePatches(pyramid, shares).ranks;
      for (int64_t patch = 0; patch < std::ssize(ranks); ++patch) {
        if (ranks[patch] != job_.ranks().rank()) continue;
        patches.push_back(Pyramids::IdOf(zone, MortonCode(pyramid.Patches().IndexAt(patch))));
      }
      for (const auto& [rank, box] : by_zone[zone]) shares[rank].boxes.clear();
    }
  });
  return patches;
}

void PatchWriter::Encode(BoxExchange& exchange, std::span<const uint64_t> patches) {
  const size_t first = held_.size();
  const int64_t arrays = std::ssize(tallies_);
  for (const uint64_t id : patches) {
    held_.push_back({id, std::vector<Bytes>(arrays * options_.layout.levels)});
  }
  const int64_t count = std::ssize(patches) * arrays;
  const auto encode = [&](int64_t item) {
    EncodeArray(exchange, static_cast<uint32_t>(item % arrays), held_[first + item / arrays]);
  };
  job_.ForEach(count, encode);
}

void PatchWriter::EncodeArray(BoxExchange& exchange, uint32_t array, EncodedPatch& patch) {
  const ArrayInfo& info = Array(array);
  const uint32_t zone = pyramids().ZoneOf(patch.id);
  const uint64_t code = pyramids().CodeOf(patch.id);
  const Pyramid& pyramid = pyramids()[zone];
  const Box samples = pyramid.Samples(info.centering, code);
  if (samples.Empty() || !Needs(zone, array)) return;
  Bytes tuples(samples.Count() * info.TupleBytes());
  exchange.Read(std::array{BoxRead{0, zone, array, samples, tuples.data()}});
  series_.Inspect(zone, array, code, tuples);
  CodingLoss loss;
  std::vector<Bytes> levels = EncodePatch(tuples, pyramid.ShapeOf(info, code), options_.codec,
                                          ToleranceOf(array), series_.missing(), loss);
  int64_t bytes = 0;
  for (int level = 0; level < std::ssize(levels); ++level) {
    const uint64_t seed =
        ChunkSeed(series_.store().commit(), series_.step(), level, array, patch.id);
    Bytes& chunk = patch.chunks[level * tallies_.size() + array];
    chunk.reserve(levels[level].size() + sizeof(uint64_t));
    Append(chunk, levels[level]);
    AppendValue(chunk, Checksum(levels[level], seed));
    bytes += std::ssize(chunk);
  }

  const std::lock_guard lock(mutex_);
  Tally& tally = tallies_[array];
  tally.loss.Add(loss);
  tally.stored_bytes += bytes;
  held_bytes_ += bytes;
  if (const int level = pyramids().PreviewLevel(); level < 0) {
    AppendEveryNth(zone, samples, tuples, info.TupleBytes(), pyramid.Strides(level), tally.preview);
  }
}

void PatchWriter::WriteFiles() {
  const PatchFiling filing{series_.step(), static_cast<uint32_t>(step_.files.size()),
                           options_.file_count, tallies_.size() * options_.layout.levels};
  for (const PatchFile& file : WritePatchFiles(job_, series_.store(), pyramids(), filing, held_)) {
    step_.files.push_back(file);
  }
  held_.clear();
  held_bytes_ = 0;
  if (step_.files.size() <= kMaxBulkFiles) return;
  throw Error("One step of ", Quoted(series_.path()), " would have over ", kMaxBulkFiles,
              " files. Raise MemoryBudget or lower FileCount.");
}

void PatchWriter::EndStep() {
  WriteFiles();
  Bytes mine;
  for (const Tally& tally : tallies_) {
    AppendValue(mine, tally.loss);
    AppendValue(mine, tally.stored_bytes);
    AppendSequence(mine, tally.preview);
  }
  const std::vector<Bytes> all = Gather(job_.ranks(), std::move(mine));
  job_.Together([&] {
    if (job_.ranks().rank() != 0) return;
    std::vector<ByteReader> readers(all.begin(), all.end());
    for (uint32_t array = 0; array < tallies_.size(); ++array) FinishArray(array, readers);
  });
  series_.EndStep(EncodePatchStep(step_), static_cast<uint32_t>(step_.files.size()));
}

// Takes each rank's tally of the array, and makes its report and any preview.
void PatchWriter::FinishArray(uint32_t array, std::span<ByteReader> tallies) {
  const ArrayInfo& info = Array(array);
  const auto samples_of = [&](uint32_t zone) {
    const Pyramid& pyramid = pyramids()[zone];
    return Coarsen(pyramid.AllSamples(info.centering), pyramid.Strides(pyramids().PreviewLevel()));
  };
  std::map<uint32_t, Bytes> previews;
  Tally sum;
  for (ByteReader& tally : tallies) {
    sum.loss.Add(tally.Value<CodingLoss>());
    sum.stored_bytes += tally.Value<int64_t>();
    for (ByteReader parts(tally.Take(tally.Value<uint64_t>())); !parts.rest().empty();) {
      const auto [zone, part] = parts.Value<BoxOfZone>();
      previews[zone].resize(samples_of(zone).Count() * info.TupleBytes());
      CopyBox(part, info.TupleBytes(), parts.Take(part.Count(), info.TupleBytes()).data(), part,
              previews[zone].data(), samples_of(zone));
    }
  }
  step_.reports.push_back(
      {ToleranceOf(array), sum.stored_bytes, sum.loss.largest, sum.loss.Psnr()});
  Bytes encoded;
  for (const auto& [zone, preview] : previews) {
    EncodePage(preview, ShapeOf(info, samples_of(zone)), Compression::kZfp, ToleranceOf(array),
               encoded, series_.missing());
    series_.store().Put(PreviewKey(series_.step(), zone, series_.contents().arrays[array]),
                        encoded);
  }
}

void PatchWriter::Commit() { series_.Commit(EncodePatchLayout(options_.layout)); }

std::string PatchWriter::Report() const {
  std::string lines;
  for (size_t array = 0; array < step_.reports.size(); ++array) {
    if (Array(array).IsCoordinates()) continue;
    lines += step_.reports[array].Describe(pyramids(), Array(array)) + "\n";
  }
  return lines;
}

}  // namespace sluice
