#include "Core/Blocklets/FieldWriter.h"

namespace sluice {
namespace {

// A thread cuts and encodes this much at a time, which stays in its cache.
constexpr int64_t kBatchBytes = 256 << 10;
constexpr int64_t kBatchesPerThread = 4;

WriteOptions Checked(WriteOptions options) {
  options.Check();
  return options;
}

std::optional<Schema> SchemaOf(const StoreReader* store, const std::string& path) {
  if (store == nullptr) return std::nullopt;
  return DecodeSchema(store->manifest().metadata, path);
}

bool MayBeVelocity(const ArrayInfo& array) {
  return (array.components == 2 || array.components == 3) && !array.IsCoordinates();
}

}  // namespace

FieldWriter::FieldWriter(Job& job, FileSystem& files, std::string path, WriteOptions options)
    : job_(job),
      path_(std::move(path)),
      options_(Checked(std::move(options))),
      store_(job, files, {path_, kBlockletKind},
             options_.append ? WriteMode::kUpdate : WriteMode::kReplace),
      series_(job, path_, SchemaOf(store_.base(), path_), options_.blocklet_cells) {
  if (options_.compression != Compression::kZfp && options_.HasTolerance()) {
    job_.Warn("Tolerances apply only when Compression is ZFP, so the data is stored exactly.");
  }
}

Catalog FieldWriter::BeginStep(const StepDescription& step) {
  job_.Together([&] {
    const SeriesSchema::Added added = series_.Add(step);
    step_ = added.step;
    for (uint32_t later = step_; later < step_ + added.replaced_steps; ++later) {
      store_.DropBaseStep(later);
    }
    earlier_outlines_ = std::move(contents_.outlines);
    if (earlier_outlines_.empty() && step_ > 0 && FindCoordinates(step.arrays)) {
      const auto earlier = store_.base()->Step(step_ - 1);
      earlier_outlines_ =
          DecodeStepSchema(earlier->metadata, step_ - 1, series_.schema(), path_).outlines;
    }
    contents_ = {{added.arrays}, !step.field_data.empty()};
    may_lack_values_.assign(step.arrays.size(), 0);
    missing_ = MissingValues(catalog().conventions.fill_values);
    previews_.emplace(series_.schema());
    if (job_.ranks().rank() != 0 || !contents_.has_field_data) return;
    store_.Put(FieldDataKey(step_), AsBytes(EncodeFieldData(step.field_data)));
  });
  return {catalog().zones, catalog().blocklet_cells, step.arrays};
}

void FieldWriter::PlaceZones(const GridSurvey& survey) {
  contents_.outlines = survey.Outlines(job_.ranks(), step_);
  for (size_t zone = 0; zone < earlier_outlines_.size(); ++zone) {
    const ZoneOutline& earlier = earlier_outlines_[zone];
    if (contents_.outlines[zone].checksum == earlier.checksum) contents_.outlines[zone] = earlier;
  }
  const auto trees = survey.Trees(job_, contents_.outlines, step_, false);
  job_.Together([&] {
    Bytes encoded;
    for (const auto& [zone, tree] : trees) {
      const TreeShape shape = catalog().tree(zone);
      for (int level = 1; level <= shape.TopLevel(); ++level) {
        const uint32_t array = NodeArray(level);
        for (const uint64_t node : MortonCodes(shape.Nodes(level))) {
          const PageShape page = ShapeOf(catalog().Array(array), catalog().Page(zone, array, node));
          EncodePage(tree.Node(level, node), page, options_.compression, 0, encoded);
          store_.Put({step_, zone, array, node}, encoded);
        }
      }
    }
  });
}

bool FieldWriter::Needs(uint32_t zone, uint32_t array) const {
  const ArrayInfo& info = catalog().arrays[contents_.arrays[array]];
  return info.IsCoordinates() ? contents_.outlines[zone].points_step == step_ : info.IsIn(zone);
}

void FieldWriter::WriteChunks(PageSource& source, std::span<const Chunk> chunks) {
  std::vector<std::pair<const Chunk*, uint32_t>> parts;
  for (const Chunk& chunk : chunks) {
    for (uint32_t array = 0; array < contents_.arrays.size(); ++array) {
      if (Needs(chunk.zone, array)) parts.emplace_back(&chunk, array);
    }
  }
  std::ranges::stable_sort(parts, {}, [&](const auto& part) {
    return std::pair(part.first->zone, contents_.arrays[part.second]);
  });
  double done = 0;
  for (const auto& [chunk, array] : parts) {
    WritePages(source, *chunk, array);
    job_.SetProgress(++done / static_cast<double>(parts.size()));
  }
}

void FieldWriter::WritePages(PageSource& source, const Chunk& chunk, uint32_t array) {
  const uint32_t in_store = contents_.arrays[array];
  const ArrayInfo& info = catalog().arrays[in_store];
  const Tiling tiling = catalog().tiling(chunk.zone);
  const int64_t page_bytes = catalog().PageBytes(chunk.zone, in_store, 0);
  const int64_t batch_pages = std::clamp<int64_t>(kBatchBytes / page_bytes, 1, 1024);
  const int64_t batches =
      std::clamp(64 * kMiB / page_bytes, int64_t{1}, kBatchesPerThread * job_.team().size());
  PreviewBuilder* preview = previews_->BuilderFor(chunk, in_store);
  std::atomic<bool> may_lack_values = may_lack_values_[array] != 0 || !MayBeVelocity(info);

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
        const uint64_t blocklet = keys[at].blocklet;
        Encode(in_store, tiling.Page(info.centering, blocklet), page, encoded_[first + at]);
        if (preview != nullptr) preview->Add(blocklet, page);
        if (!may_lack_values && missing_.MayBeMissing(page, info.type)) may_lack_values = true;
      });
    };
    job_.team().ForEach((std::ssize(round) + batch_pages - 1) / batch_pages, encode_batch,
                        [&] { job_.Poll(); });
    for (size_t at = 0; at < round.size(); ++at) {
      store_.PutInOrder({step_, chunk.zone, in_store, round[at]}, encoded_[at]);
    }
  }
  may_lack_values_[array] = may_lack_values ? 1 : 0;
}

void FieldWriter::EndStep() {
  const std::vector<Bytes> findings =
      job_.ranks().AllGather(std::as_bytes(std::span(may_lack_values_)));
  for (size_t array = 0; array < contents_.arrays.size(); ++array) {
    const auto is_complete = [&](const Bytes& theirs) { return theirs[array] == std::byte{0}; };
    if (MayBeVelocity(catalog().arrays[contents_.arrays[array]]) &&
        std::ranges::all_of(findings, is_complete)) {
      contents_.complete.push_back(contents_.arrays[array]);
    }
  }
  store_.SetStepMetadata(step_, EncodeStepSchema(contents_));
  Bytes encoded;
  previews_->Collect(job_, [&](uint32_t zone, uint32_t array, const PreviewBuilder& preview) {
    Encode(array, preview.Samples(), preview.tuples(), encoded);
    store_.Put(PreviewKey(step_, zone, array), encoded);
  });
}

void FieldWriter::Commit() { store_.Commit(job_, EncodeSchema(series_.schema())); }

void FieldWriter::Encode(uint32_t array, const Box& samples, ByteView page, Bytes& out) const {
  const ArrayInfo& info = catalog().arrays[array];
  const double tolerance =
      info.name == catalog().conventions.vertical ? 0 : options_.ToleranceOf(info);
  EncodePage(page, ShapeOf(info, samples), options_.compression, tolerance, out, missing_);
}

}  // namespace sluice
