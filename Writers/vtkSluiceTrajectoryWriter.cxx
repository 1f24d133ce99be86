#include "vtkSluiceTrajectoryWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Remote/Url.h"
#include "Writers/TracedPaths.h"
#include "vtkSluiceExecutive.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkStringArray.h>

vtkStandardNewMacro(vtkSluiceTrajectoryWriter);

void vtkSluiceTrajectoryWriter::AddSeedTexts(vtkStringArray* texts)
{
  auto& column =
    this->SeedTexts.emplace_back(texts->GetName() != nullptr ? texts->GetName() : "", 0).second;
  for (vtkIdType at = 0; at < texts->GetNumberOfValues(); ++at)
  {
    column.push_back(texts->GetValue(at));
  }
  this->Modified();
}

vtkExecutive* vtkSluiceTrajectoryWriter::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

// Any input is let in, so that the wrong kind gets our message on every rank.
int vtkSluiceTrajectoryWriter::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  return 1;
}

// vtkWriter would leave out WriteData on a rank whose input has failed.
int vtkSluiceTrajectoryWriter::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector*)
{
  this->WriteData();
  return 1;
}

void vtkSluiceTrajectoryWriter::WriteData()
{
  const auto write = [&](sluice::Job& job)
  {
    if (this->FileName.empty() ||
      sluice::Url::Parse(this->FileName, "FileName", "Write to a path instead."))
    {
      throw sluice::Error("Set FileName to a path.");
    }
    sluice::Upstream input(job, this, 0, "Input");
    input.HeedEarlierFailures();
    vtkPolyData* curves = vtkPolyData::SafeDownCast(input.Update(input.RequestedTime()));
    if (sluice::AnyRank(job.ranks(), curves == nullptr))
    {
      throw sluice::Error("Save the output of a Sluice tracer, with Extract Surface after any "
                          "filter that makes a grid of it: Input is no polygonal data.");
    }
    sluice::Port port;
    port.algorithm = this->GetInputAlgorithm(0, 0, port.index);
    vtkAlgorithm* producer = sluice::VisibleProducer(port).algorithm;
    vtkPolyData* ends = nullptr;
    if (producer->IsA("vtkSluicePathlines") != 0 || producer->IsA("vtkSluiceStreamlines") != 0)
    {
      curves = vtkPolyData::SafeDownCast(producer->GetOutputDataObject(0));
      ends = vtkPolyData::SafeDownCast(producer->GetOutputDataObject(1));
    }
    else if (!sluice::AnyRank(job.ranks(), curves->GetNumberOfLines() > 0))
    {
      std::swap(curves, ends);
    }
    sluice::WriteTracedPaths(job, this->FileName, curves, ends, this->SeedTexts);
  };
  const bool failed = sluice::RunJob(this, {}, write).has_value();
  this->SetErrorCode(failed ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
}
