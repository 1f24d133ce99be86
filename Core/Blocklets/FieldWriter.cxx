#include "Core/Blocklets/FieldWriter.h"

#include <cmath>

#include "Core/Grid/Times.h"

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
      path_(std::move(path)),
      options_(Checked(std::move(options))),
      store_(job, files, path_, options_.append ? WriteMode::kUpdate : WriteMode::kReplace) {
  if (store_.base() != nullptr) schema_ = DecodeSchema(store_.base()->manifest().metadata, path_);
  if (options_.compression != Compression::kZfp && options_.HasTolerance()) {
    job_.Warn("Tolerances apply only when Compression is ZFP, so the data is stored exactly.");
  }
}

Catalog FieldWriter::BeginStep(const StepDescription& step) {
  job_.Together([&] {
    AdoptGrid(step.grid);
    AdoptTime(step.time);
    began_ = true;
    arrays_.clear();
    written_chunks_.clear();
    StepSchema contents{{}, !step.field_data.empty()};
    for (uint32_t at = 0; at < step.arrays.size(); ++at) {
      arrays_.push_back({at, AdoptArray(step.arrays[at]), {}});
      if (preview_) arrays_.back().preview.emplace(*preview_, step.arrays[at]);
      contents.arrays.push_back(arrays_.back().in_store);
    }
    std::ranges::sort(arrays_, {}, &StepArray::in_store);
    if (job_.ranks().rank() != 0) return;
    store_.SetStepMetadata(step_, EncodeStepSchema(contents));
    if (!contents.has_field_data) return;
    store_.Put(FieldDataKey(step_), AsBytes(EncodeFieldData(step.field_data)));
  });
  return {step.grid, schema_->catalog.blocklet_cells, step.arrays, {}};
}

void FieldWriter::AdoptGrid(const Grid& grid) {
  if (!schema_) {
    CheckGridSize(grid.points);
    schema_ = {{grid, options_.blocklet_cells, {}, {}}, ChoosePreviewPoints(grid.points)};
  }
  const Catalog& catalog = schema_->catalog;
  if (grid != catalog.grid) {
    throw Error("Cannot add a step to ", Quoted(path_), ": it is ", Describe(grid),
                ", whose size or coordinates differ from those of the earlier steps, ",
                Describe(catalog.grid), ". Apply Resample To Image with fixed bounds first.");
  }
  if (began_) return;
  if (options_.blocklet_cells != catalog.blocklet_cells &&
      options_.blocklet_cells != kDefaultBlockletCells) {
    job_.Warn(Text("BlockletSize cannot change with Append; ", Quoted(path_), " keeps its own."));
  }
  if (schema_->preview_points != grid.points) preview_.emplace(catalog, schema_->preview_points);
}

void FieldWriter::AdoptTime(std::optional<double> time) {
  std::vector<double>& times = schema_->catalog.times;
  if (!began_ && store_.base() != nullptr) {
    if (time.has_value() == times.empty()) {
      throw Error("Append needs a time on both sides, but ", time ? Quoted(path_) : "the input",
                  " has none.");
    }
    const double first = SnapToStoredTime(times, time.value_or(0));
    const auto kept = static_cast<uint32_t>(std::ranges::lower_bound(times, first) - times.begin());
    for (uint32_t step = kept; step < schema_->catalog.StepCount(); ++step) {
      store_.DropBaseStep(step);
    }
    times.resize(kept);
  }
  step_ = static_cast<uint32_t>(times.size());
  if (!time) return;
  times.push_back(*time);
  if (!std::isfinite(*time) || (step_ > 0 && *time <= times[step_ - 1])) CheckTimes(times, "Input");
}

uint32_t FieldWriter::AdoptArray(const ArrayInfo& array) {
  std::vector<ArrayInfo>& arrays = schema_->catalog.arrays;
  const auto known = FindArray(arrays, array.name, array.centering);
  if (!known) {
    CheckPageSize(schema_->catalog, array);
    arrays.push_back(array);
    return static_cast<uint32_t>(arrays.size() - 1);
  }
  if (arrays[*known].type != array.type || arrays[*known].components != array.components) {
    throw Error("Cannot add step ", step_, " to ", Quoted(path_), ": the ", Describe(array),
                " changes its type or its number of components. Leave it out with Arrays.");
  }
  return *known;
}

void FieldWriter::WriteChunks(PageSource& source, std::span<const Box> chunks) {
  written_chunks_.insert(written_chunks_.end(), chunks.begin(), chunks.end());
  const auto parts = static_cast<double>(arrays_.size() * chunks.size());
  double done = 0;
  for (StepArray& array : arrays_) {
    for (const Box& chunk : chunks) {
      WritePages(source, array, MortonCodes(chunk));
      job_.SetProgress(++done / parts);
    }
  }
}

void FieldWriter::WritePages(PageSource& source, StepArray& array,
                             std::span<const uint64_t> blocklets) {
  const ArrayInfo& info = schema_->catalog.arrays[array.in_store];
  const Tiling tiling = schema_->catalog.tiling();
  const int64_t page_bytes = tiling.Page(info.centering, 0).Count() * info.TupleBytes();
  const int64_t batch_pages = std::clamp<int64_t>(kBatchBytes / page_bytes, 1, 1024);
  const int64_t batches =
      std::clamp(64 * kMiB / page_bytes, int64_t{1}, kBatchesPerThread * job_.team().size());

  while (!blocklets.empty()) {
    const auto round = blocklets.first(std::min<size_t>(blocklets.size(), batch_pages * batches));
    blocklets = blocklets.subspan(round.size());
    encoded_.resize(std::max(encoded_.size(), round.size()));
    const auto encode_batch = [&](int64_t batch) {
      const int64_t first = batch * batch_pages;
      std::vector<Key> keys;
      for (int64_t at = first; at < std::min(first + batch_pages, std::ssize(round)); ++at) {
        keys.push_back({0, 0, array.in_step, round[at]});
      }
      source.Read(keys, [&](size_t at, ByteView page) {
        const uint64_t blocklet = keys[at].blocklet;
        Encode(info, tiling.Page(info.centering, blocklet), page, encoded_[first + at]);
        if (array.preview) array.preview->Add(blocklet, page);
      });
    };
    job_.team().ForEach((std::ssize(round) + batch_pages - 1) / batch_pages, encode_batch,
                        [&] { job_.Poll(); });
    for (size_t at = 0; at < round.size(); ++at) {
      store_.PutInOrder({step_, 0, array.in_store, round[at]}, encoded_[at]);
    }
  }
}

void FieldWriter::EndStep() {
  if (!preview_) return;
  const bool is_root = job_.ranks().rank() == 0;
  Bytes mine;
  job_.Together([&] {
    if (is_root) return;
    for (const StepArray& array : arrays_) array.preview->Export(written_chunks_, mine);
  });
  const std::vector<Bytes> parts = Gather(job_.ranks(), std::move(mine));
  job_.Together([&] {
    if (!is_root) return;
    for (size_t rank = 1; rank < parts.size(); ++rank) {
      ByteReader exported(parts[rank]);
      for (StepArray& array : arrays_) array.preview->Merge(exported);
    }
    Bytes encoded;
    for (const StepArray& array : arrays_) {
      Encode(schema_->catalog.arrays[array.in_store], array.preview->Samples(),
             array.preview->tuples(), encoded);
      store_.Put(PreviewKey(step_, array.in_store), encoded);
    }
  });
}

void FieldWriter::Commit() { store_.Commit(job_, EncodeSchema(*schema_)); }

void FieldWriter::Encode(const ArrayInfo& array, const Box& samples, ByteView page,
                         Bytes& out) const {
  EncodePage(page, ShapeOf(array, samples), options_.compression, options_.ToleranceOf(array), out);
}

}  // namespace sluice
