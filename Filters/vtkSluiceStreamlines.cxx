#include "vtkSluiceStreamlines.h"

#include "Filters/CurveOutput.h"
#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceStreamlines);

vtkSluiceStreamlines::vtkSluiceStreamlines()
{
  this->SetNumberOfOutputPorts(2);
}

void vtkSluiceStreamlines::FillOptions(sluice::TraceOptions& options)
{
  this->Superclass::FillOptions(options);
  options.terminal_speed = this->TerminalSpeed;
}

void vtkSluiceStreamlines::Trace(sluice::TraceRequest& request)
{
  this->TraceFrozen(request,
    this->Direction == BOTH ? std::vector{ 1, -1 } : std::vector{ this->SingleDirection() },
    [&](sluice::SeedSet& seeds, const std::vector<sluice::Interval>& frozen)
    { sluice::TraceAndWriteCurves(request, seeds, frozen); });
}
