#include "vtkSluiceTracer.h"

#include "Core/Pipeline/Boundary.h"
#include "Filters/StatisticsOutput.h"
#include "vtkSluiceExecutive.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{
sluice::ArrayChoice ChoiceOf(vtkInformation* vectors, const std::vector<std::string>& samples)
{
  sluice::ArrayChoice choice{ .samples = samples };
  if (const char* name = vectors->Get(vtkDataObject::FIELD_NAME()))
  {
    choice.velocity = name;
  }
  const int association = vectors->Get(vtkDataObject::FIELD_ASSOCIATION());
  if (association == vtkDataObject::FIELD_ASSOCIATION_POINTS && !choice.velocity.empty())
  {
    choice.centering = sluice::Centering::kPoints;
  }
  else if (association == vtkDataObject::FIELD_ASSOCIATION_CELLS)
  {
    choice.centering = sluice::Centering::kCells;
  }
  return choice;
}

// The time asked of the output that is being updated, or else of any other.
std::optional<double> PipelineTime(vtkInformation* request, vtkInformationVector* outputs)
{
  const int count = outputs->GetNumberOfInformationObjects();
  const int first = std::max(request->Get(vtkExecutive::FROM_OUTPUT_PORT()), 0);
  for (int at = 0; at < count; ++at)
  {
    vtkInformation* output = outputs->GetInformationObject((first + at) % count);
    if (output->Has(Pipeline::UPDATE_TIME_STEP()))
    {
      return output->Get(Pipeline::UPDATE_TIME_STEP());
    }
  }
  return std::nullopt;
}
}

vtkSluiceTracer::vtkSluiceTracer()
  : Memory(std::make_unique<sluice::InputMemory>())
  , DriftMemories(std::make_unique<std::deque<sluice::InputMemory>>())
{
  this->SetNumberOfInputPorts(sluice::kRegionsPort + 1);
  this->SetNumberOfOutputPorts(1);
}

vtkSluiceTracer::~vtkSluiceTracer() = default;

void vtkSluiceTracer::SetVerticalCoordinate(const char* name)
{
  this->SetInputArrayToProcess(
    1, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, name != nullptr ? name : "");
}

void vtkSluiceTracer::AddFillValue(double value)
{
  this->FillValues.push_back(value);
  this->Modified();
}

void vtkSluiceTracer::ClearFillValues()
{
  this->FillValues.clear();
  this->Modified();
}

sluice::Conventions vtkSluiceTracer::OwnConventions()
{
  // What the panel shows when no array is chosen.
  constexpr std::string_view unset = "(automatic)";
  const char* vertical = this->GetInputArrayInformation(1)->Get(vtkDataObject::FIELD_NAME());
  return { static_cast<sluice::Coordinates>(this->Coordinates),
    { this->Period[0], this->Period[1], this->Period[2] },
    vertical != nullptr && vertical != unset ? vertical : "", this->SecondsPerTimeUnit,
    this->MetersPerLengthUnit, this->FillValues };
}

vtkExecutive* vtkSluiceTracer::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

// Any input is let in, so that the wrong kind gets our message on every rank.
int vtkSluiceTracer::FillInputPortInformation(int port, vtkInformation* info)
{
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  info->Set(INPUT_IS_REPEATABLE(), port == sluice::kDriftPort ? 1 : 0);
  return 1;
}

// A failure is reported, and the request still succeeds: the filters downstream then run on the
// empty output, and do not keep showing an earlier one.
vtkTypeBool vtkSluiceTracer::ProcessRequest(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (request->Has(Pipeline::REQUEST_INFORMATION()))
  {
    for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port)
    {
      try
      {
        this->Advertise(outputs->GetInformationObject(port));
      }
      catch (const sluice::Error&)
      {
        // The execution meets the same error, and reports it.
      }
    }
    return 1;
  }
  if (request->Has(Pipeline::REQUEST_DATA()))
  {
    const auto run = [&](sluice::Job& job) { this->Run(job, request, outputs); };
    const bool failed = sluice::RunJob(this, { .threads = this->Threads }, run).has_value();
    // SetErrorCode would count as a change of settings.
    this->ErrorCode = failed ? vtkErrorCode::UnknownError : vtkErrorCode::NoError;
    return 1;
  }
  return this->Superclass::ProcessRequest(request, inputs, outputs);
}

void vtkSluiceTracer::Advertise(vtkInformation* output)
{
  output->Remove(Pipeline::WHOLE_EXTENT());
  output->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
}

void vtkSluiceTracer::FillOptions(sluice::TraceOptions& options)
{
  options.integrator = static_cast<sluice::Integrator>(this->Integrator);
  options.step_size = this->StepSize;
  options.tolerance_cells = this->Tolerance;
  options.duration = this->Duration;
  options.max_steps = this->MaximumSteps;
  this->FillPhysics(options.physics);
  if (options.physics.is_inertial && this->Direction != FORWARD)
  {
    throw sluice::Error("Direction must be Forward when Motion is Inertial: going backward, drag ",
      "would magnify every error without bound.");
  }
}

int vtkSluiceTracer::SingleDirection() const
{
  if (this->Direction == BOTH)
  {
    throw sluice::Error("Direction is Both, which only streamlines can do.");
  }
  return this->Direction == FORWARD ? 1 : -1;
}

// Only tracing shows that structured input changes its zones. That is then remembered until the
// input is modified, since particles that are kept between executions have their places in the
// mesh.
void vtkSluiceTracer::Run(sluice::Job& job, vtkInformation* request, vtkInformationVector* outputs)
{
  auto* input = this->GetNumberOfInputConnections(0) > 0
    ? vtkDemandDrivenPipeline::SafeDownCast(this->GetInputExecutive())
    : nullptr;
  const vtkMTimeType now = input != nullptr ? input->GetPipelineMTime() : 0;
  if (sluice::AnyRank(job.ranks(), std::exchange(this->MemoryTime, now) != now))
  {
    this->Memory->zones_change = false;
  }
  for (;;)
  {
    try
    {
      this->RunOnce(job, request, outputs);
      return;
    }
    catch (const sluice::ZonesChange&)
    {
      // The InputMemory of the input that threw now says to take it as a mesh, so try again.
    }
  }
}

void vtkSluiceTracer::RunOnce(
  sluice::Job& job, vtkInformation* request, vtkInformationVector* outputs)
{
  sluice::TraceOptions options;
  this->FillOptions(options);
  options.Check();
  // Where each rank runs the script, each takes its own default from its part of the data.
  if (!sluice::IsSameOnAllRanks(job.ranks(), options.duration))
  {
    throw sluice::Error("Duration differs from rank to rank. Set it.");
  }
  sluice::ArrayChoice choice = ChoiceOf(this->GetInputArrayInformation(0), this->SampleArrays);
  choice.output_has_velocity = this->OutputHasVelocity;
  choice.interpolation = static_cast<sluice::Interpolation>(this->Interpolation);
  choice.is_cubic_in_time = this->TimeInterpolation == CUBIC_IN_TIME;
  this->ChooseDiffusivity(choice);
  const sluice::Conventions conventions = this->OwnConventions();
  conventions.Check();
  const std::optional<double> time = PipelineTime(request, outputs);
  const sluice::FlowInput::Options ofInput{ choice, conventions,
    sluice::BudgetBytes(this->MemoryBudget), this->Live, time, this->AdvancesInTime(),
    this->TimePeriod };
  // The field refers to the drifts, so they must outlive it.
  sluice::DriftInputs drifts(job, this,
    { this->DriftFactors, this->DriftVectors, ofInput, options.duration > 0 },
    *this->DriftMemories);
  sluice::FlowInput input(job, this, ofInput, *this->Memory);
  sluice::TraceRequest work{ job, input, drifts, options, time, outputs };
  if (this->Live && this->AdvancesInTime())
  {
    this->AdvanceRun(work);
    return;
  }
  this->CurrentRun.reset();
  this->Trace(work);
  this->Finish(work);
}

void vtkSluiceTracer::AdvanceRun(sluice::TraceRequest& request)
{
  if (this->SingleDirection() < 0)
  {
    throw sluice::Error(
      "Direction is Backward, which Live cannot do. Store the steps, and trace them afterwards.");
  }
  const double now = request.input.Now();
  std::unique_ptr<sluice::LiveRun>& run = this->CurrentRun;
  const vtkMTimeType before = std::exchange(this->RunSettingsTime, this->GetSettingsTime());
  const bool isStale = sluice::AnyRank(request.job.ranks(), before != this->RunSettingsTime);
  if (!run || run->outputs.empty() || run->is_torn || isStale || now < run->reached)
  {
    if (run && run->reached > run->first)
    {
      const char* cause = run->is_torn ? "the last update failed"
        : isStale                      ? "a property has changed"
                                       : "time has gone back";
      request.job.Warn(sluice::Text("Live starts again at time ", now, ", because ", cause, "."));
    }
    run = std::make_unique<sluice::LiveRun>(now);
  }
  else if (now == run->reached)
  {
    run->RestoreOutputs(request.outputs);
    return;
  }
  if (run->step)
  {
    request.input.ContinueFrom(*run->step);
  }
  request.drifts.ContinueFrom(run->drift_steps);
  run->now = now;
  request.live = run.get();
  this->TraceLive(request);
  this->Finish(request);
  run->step = request.input.TakeLatest();
  run->drift_steps = request.drifts.TakeLatest();
  run->KeepOutputs(request.outputs);
  run->reached = now;
  run->is_torn = false;
}

void vtkSluiceTracer::Finish(sluice::TraceRequest& request)
{
  request.Close();
  sluice::WriteStatistics(request, vtkDataObject::GetData(request.outputs)->GetFieldData());
  // The outputs would otherwise have the time of whatever the input shows.
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port)
  {
    if (this->Live || request.outputs->GetInformationObject(port)->Has(Pipeline::TIME_STEPS()))
    {
      vtkDataObject::GetData(request.outputs, port)
        ->GetInformation()
        ->Set(vtkDataObject::DATA_TIME_STEP(), request.shown_time.value_or(request.start_time));
    }
  }
}

void vtkSluiceTracer::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Integrator: " << this->Integrator << "\n";
  os << indent << "StepSize: " << this->StepSize << "\n";
  os << indent << "Direction: " << this->Direction << "\n";
  os << indent << "Duration: " << this->Duration << "\n";
  os << indent << "MaximumSteps: " << this->MaximumSteps << "\n";
}
