#include "Filters/InputPace.h"

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include "Core/Grid/Globe.h"
#include "Core/Grid/MissingValues.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

double TopSpeedOf(vtkDataArray* array, const MissingValues& missing) {
  const int components = array->GetNumberOfComponents();
  double top = 0;
  Vec3 velocity{};
  for (vtkIdType at = 0; at < array->GetNumberOfTuples(); ++at) {
    array->GetTuple(at, velocity.data());
    if (!missing.IsMissingVelocity(std::span(velocity).first(components)))
      top = std::max(top, Norm(velocity));
  }
  return top;
}

// Of the active vectors, or else of the first array that could be a velocity.
double TopSpeed(vtkDataSet* data, const MissingValues& missing) {
  for (const int where : {vtkDataObject::POINT, vtkDataObject::CELL}) {
    vtkDataSetAttributes* arrays = data->GetAttributes(where);
    for (int at = -1; at < arrays->GetNumberOfArrays(); ++at) {
      vtkDataArray* array = at < 0 ? arrays->GetVectors() : arrays->GetArray(at);
      const int components = array != nullptr ? array->GetNumberOfComponents() : 0;
      if (components == 2 || components == 3) return TopSpeedOf(array, missing);
    }
  }
  return 0;
}

std::optional<double> CrossingTime(vtkDataObject* data) {
  if (data == nullptr) return std::nullopt;
  double speed = 0;
  double length = 0;
  const Conventions given = ReadConventions(data->GetFieldData());
  for (vtkDataSet* leaf : NonEmptyLeaves(data)) {
    const double* bounds = leaf->GetBounds();
    speed = std::max(speed, TopSpeed(leaf, MissingValues(given.fill_values)));
    length =
        std::max(length, given.IsGeographic() ? (bounds[3] - bounds[2]) * kMetersPerDegree / 4
                                              : leaf->GetLength() * given.MetersPerLengthUnit());
  }
  const double time = length / speed / given.SecondsPerTimeUnit();
  if (!(time > 0) || !std::isfinite(time)) return std::nullopt;
  return std::exp2(std::round(std::log2(time)));
}

}  // namespace

InputPace PaceOfInput(vtkAlgorithm* tracer) {
  if (tracer->GetNumberOfInputConnections(0) == 0 || ComesFromSimulation(tracer)) return {};
  InputPace pace{AdvertisedTimes(tracer->GetInputInformation())};
  try {
    if (pace.times.size() < 2) pace.crossing_time = CrossingTime(tracer->GetInputDataObject(0, 0));
  } catch (const Error&) {
    // The execution meets the same error, and reports it.
  }
  return pace;
}

}  // namespace sluice
