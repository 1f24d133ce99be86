#include "Core/Pipeline/Views/PagedOutput.h"

#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

// There is no view after a failure.
void AdvertiseView(const FieldView* view, vtkInformation* info) {
  info->Remove(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
  info->Remove(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST());
  info->Remove(Pipeline::WHOLE_EXTENT());
  const std::optional<Grid> grid = view != nullptr ? view->OnlyGrid() : std::nullopt;
  if (view != nullptr && !grid) {
    info->Set(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(), 1);
    return;
  }
  info->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
  info->Set(Pipeline::WHOLE_EXTENT(), ToExtent(grid ? grid->Extent() : Box()).data(), 6);
  if (grid) {
    AdvertiseGeometry(*grid, info);
  }
}

}  // namespace

PagedOutput::PagedOutput(vtkAlgorithm* source, std::function<void(Job&)> reopen)
    : source_(source),
      reopen_(std::move(reopen)),
      route_(source, {[this] { return is_open() && handle_->shown.true_view; },
                      [this](vtkInformation* output) {
                        AdvertiseView(handle_->shown.true_view.get(), output);
                      },
                      [this](vtkAlgorithm* algorithm, vtkInformation* output) {
                        return Read(algorithm, output);
                      },
                      true, [this] { return handle_->shown.true_view->NewOutput(); }}) {}

// A source that is computed from this one looks for the handle in its own RequestDataObject.
void PagedOutput::MakeDataObject(vtkInformation* output) const {
  handle_->PublishIn(output);
  GiveOutputTheKindOf(is_open() ? handle_->shown.view->NewOutput()
                                : vtkSmartPointer<vtkDataObject>(NewDataSet(GridKind::kImage)),
                      output);
}

void PagedOutput::Advertise(vtkInformation* output) const {
  handle_->PublishIn(output);
  AdvertiseTimes(is_open() ? handle_->field()->catalog().times : std::vector<double>(), output);
  AdvertiseView(handle_->shown.view.get(), output);
}

// By now the pipeline has been told the grid and the times, so only the values may be new.
void PagedOutput::Reopen(Job& job) {
  const std::shared_ptr<PagedField> before = handle_->field();
  const auto advertised = [&] {
    const PagedHandle::Shown& shown = handle_->shown;
    return std::tuple(shown.view->OnlyGrid(), shown.true_view != nullptr,
                      shown.true_view ? shown.true_view->OnlyGrid() : std::nullopt,
                      handle_->field()->catalog().times);
  };
  const auto earlier = advertised();
  handle_->failure =
      Text(Quoted(before->name()), " has changed since it was opened. Use Reload Files.");
  reopen_(job);
  if (advertised() != earlier) {
    handle_->shown = {};
    throw Error(handle_->failure);
  }
  handle_->failure.clear();
}

// The algorithm is the source itself, or else the filter that gives others the true data.
bool PagedOutput::Read(vtkAlgorithm* algorithm, vtkInformation* output) {
  vtkDataObject* data = vtkDataObject::GetData(output);
  const std::vector<double> times = handle_->field()->catalog().times;
  const uint32_t step = RequestedStep(times, output);
  const auto read = [&](Job& job) {
    if (handle_->HasChanged(job)) Reopen(job);
    const PagedHandle::Shown& shown = handle_->shown;
    const SourceCounts before = handle_->field()->counts() - std::exchange(unreported, {});
    const FieldView& view = algorithm == source_ ? *shown.view : *shown.true_view;
    const FieldView::Part part{
        view.OnlyGrid() ? FromExtent(Pipeline::GetUpdateExtent(output)) : Box(),
        Pipeline::GetUpdatePiece(output), Pipeline::GetUpdateNumberOfPieces(output), shown.arrays};
    SourceCaches::TierLease tiers(*handle_->caches());
    job.Together([&] { view.Read(job, tiers.source(), step, part, data); });
    tiers.Finish(job);
    const SourceCounts mine = handle_->field()->counts() - before;
    AddReads(job.ranks(), mine.origin_reads, mine.origin_bytes, data->GetFieldData());
  };
  const bool alone = Pipeline::GetUpdateNumberOfPieces(output) != RankCount();
  const bool failed = RunJob(algorithm, {.alone = alone}, read).has_value();
  if (!times.empty()) data->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), times[step]);
  return !failed;
}

}  // namespace sluice
