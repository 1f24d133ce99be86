#include "FieldFilters/FieldInput.h"

#include <vtkDataObject.h>
#include <vtkFieldData.h>

#include "Core/Grid/Masks.h"
#include "Core/Grid/Staggering.h"
#include "Core/Grid/Times.h"
#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/DistributedMesh.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Sources/Derived/SeamlessValues.h"

namespace sluice {
namespace {

// For the pages of in-memory data, which are copies that are seldom needed twice.
constexpr int64_t kInMemoryBudget = 256 * kMiB;

}  // namespace

FieldInput::FieldInput(Job& job, vtkAlgorithm* filter, MeshHolder& holder)
    : job_(job),
      filter_(filter),
      holder_(holder),
      upstream_(job, filter, 0, "Input"),
      paged_(upstream_.FindPagedSource()) {
  if (paged_ != nullptr) upstream_.UpdateForDisplay(*paged_);
}

void FieldInput::Open(std::optional<double> time, const std::vector<std::string>& names) {
  const std::vector<double> all = times();
  const uint32_t step = time ? StepAt(all, *time) : 0;
  time_ = all.empty() ? time : all[step];
  transforms_.clear();
  if (paged_ == nullptr) return OpenInMemory(names);
  step_ = step;
  PagedField& field = *paged_->field();
  if (!lease_) {
    field.PrepareToSearch(job_);
    lease_.emplace(*paged_->caches(), job_);
    counted_from_ = source().counts();
    pager().TakePeakBytes();
  }
  job_.Together([&] {
    const auto facts = field.FactsAt(step_);
    offered_.clear();
    for (const uint32_t array : facts->arrays) offered_.push_back(catalog().arrays[array]);
  });
}

Catalog FieldInput::Choose(const std::vector<ArrayInfo>& arrays, const Conventions& own,
                           const std::vector<std::string>& names) {
  offered_ = arrays;
  Catalog catalog;
  catalog.conventions = InheritedConventions(job_, filter_, own);
  for (const ArrayInfo& array : arrays) {
    if (names.empty() || std::ranges::count(names, array.name) > 0 || IsMask(array) ||
        array.IsCoordinates() || array.name == catalog.conventions.vertical)
      catalog.arrays.push_back(array);
  }
  return catalog;
}

void FieldInput::OpenInMemory(const std::vector<std::string>& names) {
  own_pager_.reset();
  pieces_.reset();
  mesh_.reset();
  vtkDataObject* data = upstream_.Update(time_);
  job_.Together(
      [&] { field_data_ = ReadFieldData(data != nullptr ? data->GetFieldData() : nullptr); });
  std::vector<uint32_t> all;
  const auto number = [&](const Catalog& catalog) {
    all.resize(catalog.arrays.size());
    std::iota(all.begin(), all.end(), 0);
  };
  if (HasUnstructuredPart(job_, data)) {
    const DistributedMesh mesh(job_, data);
    Catalog catalog = Choose(mesh.arrays(), mesh.conventions(), names);
    catalog.zones = MeshZones({1, 1, 1});
    number(catalog);
    const Absences absences = mesh.AbsencesOf(catalog.arrays);
    auto held = holder_.Hold(job_, mesh.Parts(catalog.arrays, {}), catalog,
                             {.facts = {all, {}, {}, absences}});
    mesh_ = std::make_shared<MeshSource>(job_.ranks(), catalog);
    mesh_->Hold(0, std::move(held));
  } else {
    holder_ = {};
    const DistributedGrid grids(job_, data);
    Catalog catalog = Choose(grids.arrays(), grids.conventions(), names);
    catalog.zones = grids.zones();
    number(catalog);
    pieces_ = std::make_shared<InMemorySource>(job_.ranks(), catalog);
    pieces_->Hold(job_, 0, grids.Pieces(catalog.arrays, false), all, std::nullopt);
  }
  job_.Together([&] {
    own_pager_ = std::make_unique<Pager>(mesh_ ? std::shared_ptr<PageSource>(mesh_) : pieces_,
                                         kInMemoryBudget);
  });
}

std::vector<uint32_t> FieldInput::ArraysNamed(const std::vector<std::string>& names) const {
  const std::vector<ArrayInfo>& arrays = catalog().arrays;
  std::vector<uint32_t> chosen;
  for (const ArrayInfo& array : offered_) {
    const bool is_chosen =
        names.empty() ? !IsMask(array) : std::ranges::count(names, array.name) > 0;
    if (is_chosen && !array.IsCoordinates() && !IsGhostArray(array))
      chosen.push_back(*FindArray(arrays, array.name, array.centering));
  }
  for (const ArrayInfo& array : arrays) {
    if (const auto faces = FindStaggered(arrays, array); faces && names.empty())
      std::erase(chosen, faces->array);
  }
  return chosen;
}

PageId FieldInput::PageOf(uint32_t zone, uint32_t array, uint64_t page) const {
  const auto [known, is_new] = transforms_.try_emplace(array);
  if (is_new && source().MayDisagree(step_, array))
    known->second = pager().Adopt(OwnersValues(source(), array));
  return {{step_, zone, array, page}, known->second};
}

PageSearch FieldInput::Search(uint32_t zone) const {
  return {source(), step_, zone, [this](const Key& key) { return FetchPage(job_, pager(), key); }};
}

void FieldInput::Serve() const {
  if (lease_) return lease_->Serve();
  mesh_ ? mesh_->Serve() : pieces_->exchange().Serve();
}

// Reads may be waiting for other ranks, and other ranks for this one, so both go on being served.
void FieldInput::Together(const std::function<void()>& work) {
  const auto settled = [&] {
    try {
      work();
    } catch (...) {
      job_.Alarm();
      pager().Settle([&] { job_.Serve(); });
      throw;
    }
  };
  job_.Together(settled, [&] { Serve(); });
}

// A scan goes past the pager, and so evicts nothing.
RangesByZone FieldInput::RangesOf(uint32_t array, int component) {
  const auto serve = [&] { Serve(); };
  if (paged_ == nullptr)
    return ScannedRanges().Of(job_, pager().source(), {step_, array, component}, serve);
  const SourceCaches& caches = *paged_->caches();
  return paged_->scanned_ranges().Of(
      job_, *caches.pages(), {step_, array, component, caches.options().budget_bytes / 16}, serve);
}

void FieldInput::Finish(vtkFieldData* to) {
  if (lease_) job_.Together([&] { field_data_ = paged_->field()->FieldDataAt(step_); });
  lease_ ? lease_->Finish() : own_pager_->Settle([] {});
  ZoneFieldData(field_data_).WriteCommon(to);
  // The output's points are at their heights.
  to->RemoveArray("SluiceVerticalCoordinate");
  const SourceCounts all = ReduceValue(job_.ranks(), source().counts() - counted_from_,
                                       std::mem_fn(&SourceCounts::AddRank));
  for (const auto& field : SourceCounts::Counts()) AddCount(to, field.name, all.*field.member);
  AddCount(to, "PeakCacheBytes", MaxOverRanks(job_.ranks(), pager().TakePeakBytes()));
  lease_.reset();
  if (paged_ == nullptr) upstream_.RestoreData();
}

}  // namespace sluice
