#include "Core/Pipeline/FlowInput.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>

#include "Core/Grid/Masks.h"
#include "Core/Grid/Staggering.h"
#include "Core/Grid/Times.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/StartDate.h"
#include "Core/Pipeline/VtkFieldData.h"

namespace sluice {
namespace {

// A page of a flat grid then has about as many points as one of a solid grid.
constexpr Index3 kFlatBlockletCells{32, 32, 1};

uint32_t Include(std::vector<ArrayInfo>& arrays, const ArrayInfo& array) {
  if (!FindArray(arrays, array.name, array.centering)) arrays.push_back(array);
  return *FindArray(arrays, array.name, array.centering);
}

// Adds the zones, and the arrays that say where they have data. Any step may be blanked.
void PlanZones(const DistributedGrid& data, KeptStep& plan) {
  plan.catalog.zones = data.zones();
  const auto is_flat = [](const Zone& zone) { return zone.grid.IsFlat(2); };
  if (std::ranges::all_of(data.zones(), is_flat)) plan.catalog.blocklet_cells = kFlatBlockletCells;
  if (!plan.conventions.vertical.empty()) plan.catalog.blocklet_cells[2] = kMaxPointsPerAxis;
  std::vector<ArrayInfo>& arrays = plan.catalog.arrays;
  if (const auto faces = FindStaggered(data.arrays(), arrays[0]))
    Include(arrays, data.arrays()[faces->array]);
  for (const ArrayInfo& array : data.arrays()) {
    if (IsMask(array) || array.name == plan.conventions.vertical) Include(arrays, array);
  }
  for (const Centering centering : {Centering::kPoints, Centering::kCells}) {
    Include(arrays, {std::string(kGhostArrayName), centering, ScalarType::kUInt8});
  }
}

// A file whose velocity could not be understood has none, and says why in its field data.
FlowArrays ChooseOrExplain(const std::vector<ArrayInfo>& arrays, const ArrayChoice& choice,
                           const std::string& owner,
                           const std::function<std::vector<FieldValue>()>& field_data) {
  try {
    return ChooseArrays(arrays, choice, owner);
  } catch (const Error& failure) {
    for (const FieldValue& value : field_data()) {
      if (value.info.name == "SluiceUntraceable" && !value.strings.empty())
        throw Error(failure.what(), " ", value.strings[0]);
    }
    throw;
  }
}

}  // namespace

FlowInput::FlowInput(Job& job, vtkAlgorithm* tracer, Options options, InputMemory& memory)
    : job_(job),
      tracer_(tracer),
      upstream_(job, tracer, options.input.port, options.property, options.input.connection),
      paged_(upstream_.FindPagedSource()),
      options_(std::move(options)),
      memory_(memory) {
  const bool is_simulation = upstream_.IsSimulation();
  has_lost_steps_ = is_simulation && !options_.is_live && upstream_.Times().size() > 1;
  if (paged_ == nullptr && (options_.is_live || is_simulation))
    upstream_.FollowLatest(options_.pipeline_time);
  times_ = upstream_.Times();
  if (options_.is_live && options_.time_period != 0)
    throw Error("TimePeriod must be 0 with Live, which follows the time steps as they come.");
  if (options_.is_live && options_.choice.is_cubic_in_time)
    throw Error(
        "Set TimeInterpolation to Linear with Live: Cubic needs time steps that are yet to come.");
}

// A rank with no piece of the input may not have its field data.
TimeUnits FlowInput::StatedTimeUnits() {
  vtkDataObject* data = paged_ == nullptr ? upstream_.Update(TimeOf(earlier_ ? 1 : 0)) : nullptr;
  Bytes mine;
  job_.Together([&] {
    TimeUnits units = TimeUnitsOf(paged_, data);
    AppendSequence(mine, units.units);
    AppendSequence(mine, units.calendar);
  });
  for (const Bytes& theirs : DistinctOverRanks(job_.ranks(), mine)) {
    ByteReader texts(theirs);
    TimeUnits units{std::string(texts.String()), std::string(texts.String())};
    if (!units.units.empty()) return units;
  }
  return {};
}

TimeUnits FlowInput::KnownTimeUnits() const {
  const TimeUnits stored = TimeUnitsOf(paged_, nullptr);
  return stored.units.empty() ? TimeUnits{conventions().time_units, conventions().time_calendar}
                              : stored;
}

double FlowInput::Now() const {
  if (times_.empty()) return 0;
  return paged_ != nullptr ? times_[StepAt(times_, ClampTime(options_.pipeline_time))]
                           : times_.back();
}

void FlowInput::ContinueFrom(const KeptStep& step) {
  earlier_ = step;
  times_.insert(times_.begin(), step.time);
}

void FlowInput::RequireSteps() const {
  if (has_lost_steps_)
    throw Error(options_.property,
                " is a running simulation, which cannot go back in time. Turn Live on.");
  if (!upstream_.ContinuousRange()) return;
  throw Error(options_.property,
              " changes with time but lists no time steps. Give it some, for instance with ",
              "Temporal Interpolator's DiscreteTimeStepInterval.");
}

double FlowInput::ClampTime(std::optional<double> time) const {
  if (const auto range = upstream_.ContinuousRange()) return sluice::ClampTime(*range, time);
  if (timeline().repeats() && time && std::isfinite(*time)) return *time;
  return sluice::ClampTime(times_, time);
}

FlowField& FlowInput::Open(double time, int direction) {
  opened_at_ = time = timeline().Wrapped(time);
  uint32_t step = StepAt(times_, time);
  if (direction < 0 && step + 1 < times_.size() && times_[step] < time) ++step;
  paged_ != nullptr ? OpenPaged(step) : OpenInMemory(step);
  CheckTimeUnit();
  return *field_;
}

// On the globe the velocity is in m/s, so a path through time is only as right as the time's unit.
void FlowInput::CheckTimeUnit() const {
  const Conventions& given = options_.conventions;
  if (!given.IsGeographic() || given.seconds_per_time_unit > 0 || !given.time_units.empty() ||
      !options_.advances_in_time || (times_.size() < 2 && !options_.is_live)) {
    return;
  }
  throw Error("The input is on the globe, and does not say what unit its times are in. Set ",
              "SecondsPerTimeUnit: 1 for seconds, 3600 for hours or 86400 for days.");
}

void FlowInput::ShareCachesWith(FlowInput& other) {
  if (other.lease_ && other.paged_ == paged_) shared_lease_ = &*other.lease_;
}

void FlowInput::Close() {
  field_.reset();
  lease_.reset();
  own_pager_.reset();
  pieces_.reset();
  mesh_.reset();
  if (paged_ == nullptr) upstream_.RestoreData();
}

void FlowInput::OpenPaged(uint32_t step) {
  upstream_.UpdateForDisplay(*paged_);
  PagedField& field = *paged_->field();
  job_.Together([&] {
    if (!field.WhyUntraceable().empty()) throw Error(field.WhyUntraceable());
  });
  field.PrepareToSearch(job_);
  options_.conventions = options_.conventions.Over(field.catalog().conventions);
  FlowArrays arrays;
  job_.Together([&] {
    arrays = ChooseOrExplain(field.catalog().arrays, options_.choice, Quoted(field.name()),
                             [&] { return field.FieldDataAt(step); });
  });
  SourceCaches::TraceLease& lease =
      shared_lease_ != nullptr ? *shared_lease_ : lease_.emplace(*paged_->caches(), job_);
  const PagingPlan plan{lease.hints(), paged_->caches()->options().prefetch_depth,
                        lease.store_ranks()};
  job_.Together([&] {
    field_.emplace(job_, FlowSource{lease.pager(), field, *this, plan, options_.time_period},
                   arrays, options_.conventions, step);
    if (!field_->geometry().RequiredArrays().empty()) CheckPagedStep(step);
  });
  if (lease_) lease.Stage();
}

void FlowInput::CheckPagedStep(uint32_t step) const {
  const PagedField& field = *paged_->field();
  const auto facts = field.FactsAt(step);
  std::vector<uint32_t> needed = field_->arrays().samples;
  needed.push_back(field_->arrays().velocity);
  if (const auto diffusivity = field_->arrays().diffusivity) needed.push_back(*diffusivity);
  std::ranges::copy(field_->geometry().RequiredArrays(), std::back_inserter(needed));
  for (const uint32_t array : needed) {
    if (facts->Has(array)) continue;
    throw Error(Quoted(field.name()), " has no ", Describe(field.catalog().arrays[array]),
                AtTime(step), ".");
  }
}

// Only the arrays in use are paged, so they are numbered anew, with the velocity first.
KeptStep FlowInput::PlanInMemory(const std::vector<ArrayInfo>& arrays, const Conventions& own,
                                 uint32_t step) const {
  FlowArrays chosen;
  job_.Together([&] {
    chosen = ChooseOrExplain(arrays, options_.choice, "the input" + AtTime(step), [&] {
      vtkDataObject* input =
          tracer_->GetInputDataObject(options_.input.port, options_.input.connection);
      return ReadFieldData(input != nullptr ? input->GetFieldData() : nullptr);
    });
  });
  // GCC 12 destroys a nested initializer twice if one after it throws.
  const Conventions conventions =
      options_.conventions.Over(InheritedConventions(job_, tracer_, own, options_.input));
  KeptStep plan{
      {.arrays = {arrays[chosen.velocity]}},
      {.interpolation = chosen.interpolation, .is_cubic_in_time = chosen.is_cubic_in_time},
      conventions};
  for (const uint32_t array : chosen.samples)
    plan.arrays.samples.push_back(Include(plan.catalog.arrays, arrays[array]));
  if (chosen.diffusivity)
    plan.arrays.diffusivity = Include(plan.catalog.arrays, arrays[*chosen.diffusivity]);
  if (const auto points = FindCoordinates(arrays)) Include(plan.catalog.arrays, arrays[*points]);
  return plan;
}

void FlowInput::OpenInMemory(uint32_t step) {
  vtkDataObject* given = upstream_.Update(TimeOf(earlier_ ? 1 : step));
  if (!memory_.zones_change && !(earlier_ && earlier_->mesh) && !HasUnstructuredPart(job_, given)) {
    const DistributedGrid grids(job_, given);
    if (!earlier_ || AreSameZones(earlier_->catalog.zones, grids.zones()))
      return OpenGrids(step, grids);
  }
  OpenMesh(step, given);
}

void FlowInput::OpenGrids(uint32_t step, const DistributedGrid& data) {
  memory_.holder = {};
  KeptStep plan = earlier_ ? *earlier_ : PlanInMemory(data.arrays(), data.conventions(), step);
  if (!earlier_) PlanZones(data, plan);
  plan.catalog.times = times_;
  options_.conventions = plan.conventions;
  job_.Together([&] {
    pieces_ = std::make_shared<InMemorySource>(job_.ranks(), plan.catalog);
    own_pager_.emplace(pieces_, options_.budget_bytes);
  });
  if (earlier_) pieces_->Hold(job_, 0, earlier_->pieces, earlier_->present, 0);
  if (options_.is_live) latest_ = plan;
  Hold(earlier_ ? 1 : step, data);
  job_.Together(
      [&] {
        field_.emplace(job_, FlowSource{*own_pager_, *pieces_, *this, {}, options_.time_period},
                       plan.arrays, plan.conventions, step);
      },
      [&] { Serve(); });
}

void FlowInput::Prepare(std::span<const uint32_t> time_steps) {
  if (paged_ != nullptr) {
    return job_.Together([&] {
      for (const uint32_t step : time_steps) CheckPagedStep(step);
    });
  }
  // Both time steps of a live run are held throughout, since neither can be asked for again.
  if (earlier_) return;
  mesh_ ? mesh_->KeepOnly(time_steps) : pieces_->KeepOnly(time_steps);
  for (const uint32_t step : time_steps) {
    if (mesh_ ? mesh_->Holds(step) : pieces_->Holds(step)) continue;
    vtkDataObject* data = upstream_.Update(TimeOf(step));
    if (!mesh_ && HasUnstructuredPart(job_, data)) StartOverAsMesh();
    mesh_ ? Hold(step, DistributedMesh(job_, data)) : Hold(step, DistributedGrid(job_, data));
  }
}

void FlowInput::StartOverAsMesh() {
  memory_.zones_change = true;
  throw ZonesChange();
}

void FlowInput::Serve() {
  if (shared_lease_ != nullptr) return;
  if (paged_ != nullptr) return lease_->Serve();
  mesh_ ? mesh_->Serve() : pieces_->exchange().Serve();
}

void FlowInput::Finish() {
  paged_ != nullptr ? lease_->Finish() : own_pager_->Settle([] {});
}

void FlowInput::Hold(uint32_t step, const DistributedGrid& data) {
  const Catalog& catalog = pieces_->catalog();
  if (!AreSameZones(catalog.zones, data.zones())) StartOverAsMesh();
  std::vector<uint32_t> present;
  for (uint32_t at = 0; at < catalog.arrays.size(); ++at) {
    const ArrayInfo& array = catalog.arrays[at];
    const auto found = FindArray(data.arrays(), array.name, array.centering);
    if (!found && IsGhostArray(array)) continue;
    if (!found) throw Error(options_.property, " has no ", Describe(array), AtTime(step), ".");
    if (const char* change = DescribeChange(array, data.arrays()[*found])) {
      throw Error(options_.property, ": the ", Describe(array), change, AtTime(step), ".");
    }
    present.push_back(at);
  }
  for (const ArrayInfo& array : data.arrays()) {
    if (!IsMask(array) || FindArray(catalog.arrays, array.name, array.centering)) continue;
    throw Error(options_.property, " is masked by the ", Describe(array), AtTime(step),
                ", but not at every time.");
  }
  // A source may fill the same arrays again for its next step.
  std::vector<Piece> pieces = data.Pieces(catalog.arrays, times_.size() > 1 || options_.is_live);
  if (latest_)
    std::tie(latest_->time, latest_->pieces, latest_->present) =
        std::tie(times_[step], pieces, present);
  pieces_->Hold(job_, step, std::move(pieces), std::move(present), 0);
}

std::optional<double> FlowInput::TimeOf(uint32_t step) const {
  if (!times_.empty()) return times_[step];
  return upstream_.ContinuousRange() ? opened_at_ : upstream_.RequestedTime();
}

std::string FlowInput::AtTime(uint32_t step) const {
  return times_.empty() ? "" : Text(" at time ", times_[step]);
}

}  // namespace sluice
