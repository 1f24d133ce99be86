#include "Core/Pipeline/FlowInput.h"

#include "Core/Grid/Times.h"
#include "Core/Pipeline/PagedHandle.h"

namespace sluice {

FlowInput::FlowInput(Job& job, vtkAlgorithm* tracer, ArrayChoice choice, int64_t budget_bytes)
    : job_(job),
      upstream_(job, tracer, 0, "Input"),
      paged_(upstream_.FindPagedSource()),
      times_(upstream_.Times()),
      choice_(std::move(choice)),
      budget_bytes_(budget_bytes) {}

void FlowInput::RequireSteps() const {
  if (!upstream_.ContinuousRange()) return;
  throw Error("Input changes with time but lists no time steps. Give it some, for instance with ",
              "Temporal Interpolator's DiscreteTimeStepInterval.");
}

double FlowInput::ClampTime(std::optional<double> time) const {
  if (const auto range = upstream_.ContinuousRange()) return sluice::ClampTime(*range, time);
  return sluice::ClampTime(times_, time);
}

FlowField& FlowInput::Open(double time, int direction) {
  opened_at_ = time;
  uint32_t step = StepAt(times_, time);
  if (direction < 0 && step + 1 < times_.size() && times_[step] < time) ++step;
  paged_ != nullptr ? OpenPaged() : OpenOrdinary(step);
  return *field_;
}

void FlowInput::Close() {
  field_.reset();
  lease_.reset();
  own_pager_.reset();
  pieces_.reset();
  if (paged_ == nullptr) upstream_.RestoreData();
}

void FlowInput::OpenPaged() {
  upstream_.UpdateForDisplay(*paged_);
  const PagedField& field = *paged_->field();
  const auto check = [this](const Interval& interval) {
    job_.Together([&] {
      for (const uint32_t step : interval.steps) CheckPagedStep(step);
    });
  };
  const FlowArrays arrays = ChooseArrays(field.catalog().arrays, choice_, Quoted(field.name()));
  Hierarchy::TraceLease& lease = lease_.emplace(paged_->hierarchy(), job_);
  const PagingPlan plan{lease.hints(), paged_->hierarchy().options().prefetch_depth,
                        lease.store_ranks()};
  const FlowField::Supply supply{check, [&lease] { lease.Serve(); }, [&lease] { lease.Finish(); },
                                 plan};
  job_.Together([&] { field_.emplace(job_, lease.pager(), arrays, supply); });
  lease.Stage();
}

void FlowInput::CheckPagedStep(uint32_t step) const {
  const PagedField& field = *paged_->field();
  const std::vector<uint32_t> present = field.ArraysAt(step);
  std::vector<uint32_t> needed = field_->arrays().samples;
  needed.push_back(field_->arrays().velocity);
  for (const uint32_t array : needed) {
    if (std::ranges::count(present, array) > 0) continue;
    throw Error(Quoted(field.name()), " has no ", Describe(field.catalog().arrays[array]),
                AtTime(step), ".");
  }
}

void FlowInput::OpenOrdinary(uint32_t step) {
  const DistributedGrid data(job_, upstream_.Update(TimeOf(step)));
  const FlowArrays chosen = ChooseArrays(data.arrays(), choice_, "the input" + AtTime(step));

  // Only the arrays in use are paged, so they are numbered anew.
  Catalog catalog{data.grid(), kDefaultBlockletCells, {data.arrays()[chosen.velocity]}, times_};
  FlowArrays arrays;
  for (const uint32_t array : chosen.samples) {
    arrays.samples.push_back(static_cast<uint32_t>(catalog.arrays.size()));
    catalog.arrays.push_back(data.arrays()[array]);
  }
  const FlowField::Supply supply{[this](const Interval& interval) { HoldOnly(interval); },
                                 [this] { pieces_->exchange().Serve(); },
                                 [this] { own_pager_->Settle([] {}); }};
  job_.Together([&] {
    pieces_ = std::make_shared<PieceSource>(job_.ranks(), std::move(catalog));
    own_pager_.emplace(pieces_, budget_bytes_);
    field_.emplace(job_, *own_pager_, arrays, supply);
  });
  Hold(step, data);
}

void FlowInput::HoldOnly(const Interval& interval) {
  std::erase_if(held_, [&](uint32_t step) {
    const bool spent = std::ranges::count(interval.steps, step) == 0;
    if (spent) pieces_->exchange().Release(step);
    return spent;
  });
  for (const uint32_t step : interval.steps) {
    if (std::ranges::count(held_, step) > 0) continue;
    Hold(step, DistributedGrid(job_, upstream_.Update(TimeOf(step))));
  }
}

void FlowInput::Hold(uint32_t step, const DistributedGrid& data) {
  const Catalog& catalog = pieces_->catalog();
  if (data.grid() != catalog.grid) {
    throw Error("Input changes its grid's size or coordinates", AtTime(step),
                ". Apply Resample To Image with fixed bounds first.");
  }
  for (const ArrayInfo& array : catalog.arrays) {
    if (FindArray(data.arrays(), array.name, array.centering)) continue;
    throw Error("Input has no ", Describe(array), AtTime(step), ".");
  }
  // A source may fill the same arrays again for its next step.
  const bool copy = times_.size() > 1;
  pieces_->exchange().Hold(step, data.Pieces(catalog.arrays, copy), catalog.grid.PointBox());
  held_.push_back(step);
}

std::optional<double> FlowInput::TimeOf(uint32_t step) const {
  if (!times_.empty()) return times_[step];
  return upstream_.ContinuousRange() ? opened_at_ : upstream_.RequestedTime();
}

std::string FlowInput::AtTime(uint32_t step) const {
  return times_.empty() ? "" : Text(" at time ", times_[step]);
}

}  // namespace sluice
