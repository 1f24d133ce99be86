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

void FieldSeries::BeginStep(const StepDescription& step, const Tolerances& tolerances,
                            RangeWriter::GroupSize group_size) {
  const SeriesSchema::Added added = series_.Add(step);
  step_ = added.step;
  for (uint32_t later = step_; later < step_ + added.replaced_steps; ++later) {
    store_.DropBaseStep(later);
  }
  if (added.replaced_steps > 0) {
    series_.ForgetRanges();
    for (uint32_t kept = 0; kept < step_; ++kept) series_.IncludeRangesOf(BaseStep(kept));
  }
  earlier_outlines_ = std::move(contents_.outlines);
  if (earlier_outlines_.empty() && step_ > 0 && FindCoordinates(step.arrays))
    earlier_outlines_ = BaseStep(step_ - 1).outlines;
  page_ranges_.emplace(store_, std::move(group_size));
  contents_ = {{added.arrays}, !step.field_data.empty()};
  for (const auto& [array, block] : step.absences)
    contents_.absences.emplace(added.arrays[array], block);
  missing_ = MissingValues(catalog().conventions.fill_values);
  may_lack_values_ = std::vector<std::atomic<bool>>(step.arrays.size());
  for (size_t array = 0; array < step.arrays.size(); ++array) {
    may_lack_values_[array] = !MayBeVelocity(step.arrays[array]);
    const ArrayInfo& info = step.arrays[array];
    contents_.ranges.push_back(info.IsCoordinates() ? ArrayRanges() : EmptyRanges(info.components));
    contents_.tolerances.push_back(step.ToleranceOf(array, tolerances));
  }
  if (job_.ranks().rank() != 0 || !contents_.has_field_data) return;
  store_.Put(FieldDataKey(step_), AsBytes(EncodeFieldData(step.field_data)));
}

void FieldSeries::PlaceZones(const GridSurvey& survey, Compression compression) {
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
          EncodePage(tree.Node(level, node), page, compression, 0, encoded);
          store_.Put({step_, zone, array, node}, encoded);
        }
      }
    }
  });
}

bool FieldSeries::Needs(uint32_t zone, uint32_t array) const {
  const ArrayInfo& info = catalog().arrays[contents_.arrays[array]];
  return info.IsCoordinates() ? contents_.outlines[zone].points_step == step_ : info.IsIn(zone);
}

StepSchema FieldSeries::BaseStep(uint32_t step) const {
  return DecodeStepSchema(store_.base()->Step(step)->metadata, step, schema(), path_);
}

void FieldSeries::Inspect(uint32_t zone, uint32_t array, uint64_t page, ByteView tuples) {
  const ArrayInfo& info = catalog().arrays[contents_.arrays[array]];
  if (info.IsCoordinates()) return;
  if (!may_lack_values_[array] && missing_.MayBeMissing(tuples, info.type)) {
    may_lack_values_[array] = true;
  }
  const ArrayRanges ranges = RangesOf(info, tuples, missing_);
  if (const ArrayInfo sample = catalog().AtOneLevel(info); HasStoredRanges(sample)) {
    ArrayRanges decoded =
        sample.components == info.components ? ranges : RangesOf(sample, tuples, missing_);
    // No component moves by more than the tolerance, and the magnitude by no more than all of them.
    const double error = contents_.tolerances[array] * std::sqrt(sample.components);
    for (size_t at = 0; at < decoded.size(); ++at) decoded[at] += at % 2 == 0 ? -error : error;
    page_ranges_->Add({step_, zone, contents_.arrays[array], page}, decoded);
  }
  const std::lock_guard lock(ranges_mutex_);
  IncludeRanges(ranges, contents_.ranges[array]);
}

void FieldSeries::EndStep(const std::string& more, uint32_t bulk_files) {
  Bytes mine;
  for (const bool may_lack : may_lack_values_) AppendValue(mine, may_lack);
  const std::vector<Bytes> findings = DistinctOverRanks(job_.ranks(), mine);
  for (size_t array = 0; array < contents_.arrays.size(); ++array) {
    const auto is_complete = [&](const Bytes& theirs) { return theirs[array] == std::byte{0}; };
    if (std::ranges::all_of(findings, is_complete)) {
      contents_.complete.push_back(contents_.arrays[array]);
    }
  }
  IncludeRangesOfAllRanks(job_.ranks(), contents_.ranges);
  series_.IncludeRangesOf(contents_);
  page_ranges_->Finish(job_);
  store_.SetStepMetadata(step_, EncodeStepSchema(contents_) + more, bulk_files);
}

void FieldSeries::Commit(const std::string& more) {
  store_.Commit(job_, EncodeSchema(schema()) + more);
}

}  // namespace sluice
