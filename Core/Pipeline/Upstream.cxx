#include "Core/Pipeline/Upstream.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

#include "Core/Grid/Times.h"
#include "Core/Pipeline/FailureLog.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/SourceChecks.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

}  // namespace

Upstream::Upstream(Job& job, vtkAlgorithm* consumer, int port, std::string property, int connection)
    : job_(job), property_(std::move(property)) {
  if (consumer->GetNumberOfInputConnections(port) == 0) throw Error(property_, " is not set.");
  producer_ = consumer->GetInputAlgorithm(port, connection, producer_port_);
  info_ = producer_->GetOutputInformation(producer_port_);
  first_data_time_ = DataTime();
  requested_time_ = info_->Has(Pipeline::UPDATE_TIME_STEP())
                        ? std::optional(info_->Get(Pipeline::UPDATE_TIME_STEP()))
                        : first_data_time_;
}

Upstream::~Upstream() {
  info_->Remove(Pipeline::UPDATE_TIME_STEP());
  if (requested_time_) info_->Set(Pipeline::UPDATE_TIME_STEP(), *requested_time_);
  if (info_->Has(Pipeline::WHOLE_EXTENT())) {
    info_->Set(Pipeline::UPDATE_EXTENT(), ToExtent(WholeExtent()).data(), 6);
  }
}

PagedHandle* Upstream::FindPagedSource() const {
  const Port direct = VisibleProducer({producer_, producer_port_});
  PagedHandle* source = PagedHandle::In(direct.Info());
  if (source != nullptr && source->HasChanged(job_)) {
    direct.algorithm->Modified();
    producer_->UpdateInformation();
  }
  if (source != nullptr && source->failure.empty()) return source;
  RefusePreviews(direct, property_);
  return nullptr;
}

void Upstream::HeedEarlierFailures() {
  heeds_earlier_failures_ = true;
  RerunDoubtfulSources(job_.ranks(), producer_);
}

bool Upstream::IsSimulation() const { return StartsInSimulation({producer_, producer_port_}); }

double Upstream::FollowLatest(std::optional<double> time) {
  follows_latest_ = true;
  first_data_time_.reset();
  requested_time_ = time;
  Update(time);
  // A rank with no data may have no time either.
  latest_ = FirstOverRanks(job_.ranks(), DataTime());
  if (!latest_) latest_ = FirstOverRanks(job_.ranks(), std::optional(time.value_or(0)));
  CheckTimes({&*latest_, 1}, property_);
  return *latest_;
}

std::vector<double> Upstream::Times() const {
  if (latest_) return {*latest_};
  std::vector<double> times = AdvertisedTimes(info_);
  if (IsSimulation()) times.erase(std::unique(times.begin(), times.end()), times.end());
  CheckTimes(times, property_);
  return times;
}

std::optional<std::array<double, 2>> Upstream::ContinuousRange() const {
  const double* range = info_->Get(Pipeline::TIME_RANGE());
  if (latest_ || info_->Length(Pipeline::TIME_STEPS()) > 0 || range == nullptr ||
      !(range[0] < range[1]))
    return {};
  return {{range[0], range[1]}};
}

Box Upstream::WholeExtent() const { return AdvertisedExtent(info_); }

bool Upstream::CanStream() const {
  return !latest_ && GivesAnyExtent({producer_, producer_port_}) && !WholeExtent().Empty();
}

vtkDataObject* Upstream::Update(std::optional<double> time, const std::optional<Box>& extent) {
  if (latest_) return vtkDataObject::GetData(info_);
  // Filters upstream may make collective calls of their own, so this is outside Together.
  const std::string failure = TryUpdate(time, extent);
  job_.Together([&] {
    if (failure.empty()) return job_.Poll();
    throw Error(property_, " could not be updated", time ? Text(" for time ", *time) : "", ": ",
                failure);
  });
  if (!extent && job_.ranks().size() > 1) RefuseLostPieces();
  return vtkDataObject::GetData(info_);
}

// A grid may change its size. But if a rank's piece is gone, the rest only looks like a smaller
// grid.
void Upstream::RefuseLostPieces() {
  struct Held {
    Box extent;
    bool comes_or_goes = false;
  };
  vtkDataObject* data = vtkDataObject::GetData(info_);
  const bool is_grid = data != nullptr && data->GetInformation()->Has(vtkDataObject::DATA_EXTENT());
  const Box mine =
      is_grid ? FromExtent(data->GetInformation()->Get(vtkDataObject::DATA_EXTENT())) : Box();
  const bool has_piece = !mine.Empty();
  const bool changes = std::exchange(had_piece_, has_piece).value_or(has_piece) != has_piece;
  const Held held = ReduceValue(job_.ranks(), Held{mine, changes}, [](Held& all, const Held& more) {
    all = {Hull(all.extent, more.extent), all.comes_or_goes || more.comes_or_goes};
  });
  const bool lacks =
      !held.extent.Empty() && !WholeExtent().Empty() && !Contains(held.extent, WholeExtent());
  const bool lacked = std::exchange(lacked_a_part_, lacks);
  if (held.comes_or_goes && AnyRank(job_.ranks(), lacks || lacked)) {
    throw Error(
        property_, ": a rank's piece is empty at one time and not at another, and the rest ",
        "do not fill its extent. A file may be missing. If not, apply Resample To Image first.");
  }
}

void Upstream::RestoreData() {
  const bool differs = first_data_time_ && DataTime() != first_data_time_;
  if (const auto wanted = FirstOverRanks(job_.ranks(), differs ? first_data_time_ : std::nullopt))
    (void)TryUpdate(*wanted, std::nullopt);
}

void Upstream::UpdateForDisplay(const PagedHandle& source) {
  // A failure has been reported by the reader, and does not concern the pages.
  if (source.is_cheap_to_show)
    (void)TryUpdate(first_data_time_ ? first_data_time_ : requested_time_, {});
}

std::string Upstream::TryUpdate(std::optional<double> time, const std::optional<Box>& extent) {
  vtkNew<vtkInformationVector> requests;
  requests->SetNumberOfInformationObjects(producer_port_ + 1);
  vtkInformation* request = requests->GetInformationObject(producer_port_);
  request->Set(Pipeline::UPDATE_PIECE_NUMBER(), extent ? 0 : job_.ranks().rank());
  request->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), extent ? 1 : job_.ranks().size());
  request->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  if (time) request->Set(Pipeline::UPDATE_TIME_STEP(), *time);
  if (info_->Has(Pipeline::WHOLE_EXTENT())) {
    request->Set(Pipeline::UPDATE_EXTENT(), ToExtent(extent.value_or(WholeExtent())).data(), 6);
  }
  try {
    const vtkMTimeType start = WatchForFailures();
    const bool is_updated = producer_->Update(producer_port_, requests) != 0;
    auto failure = FirstFailureSince(start);
    if (!failure && heeds_earlier_failures_) failure = StandingFailure(producer_);
    if (failure && !failure->empty()) return *failure;
    if (failure || !is_updated) return "it failed, and did not say why.";
  } catch (...) {
    return DescribeCurrentException();
  }

  const double* times = info_->Get(Pipeline::TIME_STEPS());
  const std::span steps(times, info_->Length(Pipeline::TIME_STEPS()));
  const auto is_step = [&](double t) { return std::ranges::binary_search(steps, t); };
  const std::optional<double> given = DataTime();
  if (!follows_latest_ && time && given && given != time && is_step(*time) && is_step(*given)) {
    return Text("it gave the data of time ", *given, " instead.");
  }
  return {};
}

std::optional<double> Upstream::DataTime() const {
  vtkDataObject* data = vtkDataObject::GetData(info_);
  if (data == nullptr || !data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP())) return {};
  return data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP());
}

}  // namespace sluice
