#include "vtkSluiceStreamlines.h"

#include "Core/Analyses/CurveTrace.h"
#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceStreamlines);

void vtkSluiceStreamlines::FillOptions(sluice::TraceOptions& options)
{
  this->Superclass::FillOptions(options);
  options.terminal_speed = this->TerminalSpeed;
}

void vtkSluiceStreamlines::Trace(sluice::TraceRequest& request)
{
  const double time = request.input.ClampTime(request.pipeline_time);
  const sluice::Releases releases{ { time },
    this->Direction == BOTH ? std::vector{ 1, -1 } : std::vector{ this->SingleDirection() } };
  this->TraceFromSeeds(request, releases, { request.input.timeline().FrozenAt(time) });
}
