#include "Core/Sources/Blocklets/FieldSeries.h"

namespace sluice {
namespace {

std::optional<Schema> SchemaOf(const StoreReader* store, const std::string& path) {
  if (store == nullptr) return std::nullopt;
  return DecodeSchema(store->manifest().metadata, path);
}

}  // namespace

FieldSeries::FieldSeries(Job& job, FileSystem& files, const StorePaths& named,
                         const WriteIntent& intent, const Index3& blocklet_cells)
    : job_(job),
      path_(named.manifest()),
      store_(job, files, named, intent),
      series_(path_, SchemaOf(store_.base(), path_), blocklet_cells) {}

void FieldSeries::BeginStep(const StepDescription& step) {
  const SeriesSchema::Added added = series_.Add(step);
  step_ = added.step;
  for (uint32_t later = step_; later < step_ + added.replaced_steps; ++later) {
    store_.DropBaseStep(later);
  }
  contents_ = {{added.arrays}, !step.field_data.empty()};
  for (const auto& [array, block] : step.absences)
    contents_.absences.emplace(added.arrays[array], block);
  missing_ = MissingValues(catalog().conventions.fill_values);
  may_lack_values_ = std::vector<std::atomic<bool>>(step.arrays.size());
  for (size_t array = 0; array < step.arrays.size(); ++array) {
    may_lack_values_[array] = !MayBeVelocity(step.arrays[array]);
    const ArrayInfo& info = step.arrays[array];
    contents_.ranges.push_back(info.IsCoordinates() ? ArrayRanges() : EmptyRanges(info.components));
  }
  if (job_.ranks().rank() != 0 || !contents_.has_field_data) return;
  store_.Put(FieldDataKey(step_), AsBytes(EncodeFieldData(step.field_data)));
}

StepSchema FieldSeries::BaseStep(uint32_t step) const {
  return DecodeStepSchema(store_.base()->Step(step)->metadata, step, schema(), path_);
}

void FieldSeries::Inspect(uint32_t array, ByteView tuples) {
  const ArrayInfo& info = catalog().arrays[contents_.arrays[array]];
  if (info.IsCoordinates()) return;
  if (!may_lack_values_[array] && missing_.MayBeMissing(tuples, info.type)) {
    may_lack_values_[array] = true;
  }
  const ArrayRanges ranges = RangesOf(info, tuples, missing_);
  const std::lock_guard lock(ranges_mutex_);
  IncludeRanges(ranges, contents_.ranges[array]);
}

void FieldSeries::CombineRanges() {
  Bytes mine;
  for (const ArrayRanges& ranges : contents_.ranges) Append(mine, std::as_bytes(std::span(ranges)));
  for (const Bytes& theirs : job_.ranks().AllGather(mine)) {
    ByteReader reader(theirs);
    for (ArrayRanges& ranges : contents_.ranges) {
      IncludeRanges(ToVector<double>(reader.Take(ranges.size(), sizeof(double))), ranges);
    }
  }
}

void FieldSeries::EndStep(const std::string& more, uint32_t bulk_files) {
  Bytes mine;
  for (const bool may_lack : may_lack_values_) AppendValue(mine, may_lack);
  const std::vector<Bytes> findings = job_.ranks().AllGather(mine);
  for (size_t array = 0; array < contents_.arrays.size(); ++array) {
    const auto is_complete = [&](const Bytes& theirs) { return theirs[array] == std::byte{0}; };
    if (std::ranges::all_of(findings, is_complete)) {
      contents_.complete.push_back(contents_.arrays[array]);
    }
  }
  CombineRanges();
  store_.SetStepMetadata(step_, EncodeStepSchema(contents_) + more, bulk_files);
}

void FieldSeries::Commit(const std::string& more) {
  store_.Commit(job_, EncodeSchema(schema()) + more);
}

}  // namespace sluice
