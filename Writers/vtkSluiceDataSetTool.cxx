#include "vtkSluiceDataSetTool.h"

#include "Core/Inspection/Verification.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Store/Compaction.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceDataSetTool);

const char* vtkSluiceDataSetTool::Verify(const char* fileName)
{
  const auto verify = [&](sluice::Job& job)
  {
    this->Findings =
      ToJson(sluice::Verify(job, sluice::OriginNamed(job, fileName != nullptr ? fileName : "")));
  };
  return sluice::RunJob(this, { .alone = true }, verify) ? nullptr : this->Findings.c_str();
}

bool vtkSluiceDataSetTool::Compact(const char* fileName)
{
  const auto compact = [&](sluice::Job& job)
  {
    const sluice::Origin origin = sluice::OriginNamed(job, fileName != nullptr ? fileName : "");
    sluice::Compact(job, *origin.files, { origin.path, sluice::KindOfStore(origin) });
  };
  return !sluice::RunJob(this, { .alone = true }, compact);
}
