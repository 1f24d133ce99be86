#include "Core/Pipeline/VtkParticles.h"

#include <vtkNew.h>
#include <vtkPointData.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/PolyDataParts.h"

namespace sluice {
namespace {

// Null for a data set that computes them.
vtkDataArray* StoredPositions(vtkDataSet* data) {
  auto* points = vtkPointSet::SafeDownCast(data);
  return points != nullptr && points->GetPoints() != nullptr ? points->GetPoints()->GetData()
                                                             : nullptr;
}

vtkSmartPointer<vtkDataArray> PointValues(vtkDataSet* data, const ArrayInfo& info) {
  const vtkIdType count = data->GetNumberOfPoints();
  vtkDataArray* array = info.IsCoordinates() ? StoredPositions(data)
                                             : data->GetPointData()->GetArray(info.name.c_str());
  if (array == nullptr) {
    auto positions = NewArray(info, count);
    for (vtkIdType at = 0; at < count; ++at) data->GetPoint(at, DataOf<double>(positions) + 3 * at);
    return positions;
  }
  if (array->GetNumberOfTuples() == count) return ContiguousAs(info, array);
  throw Error("Input: the ", Describe(info), " has ", array->GetNumberOfTuples(),
              " values instead of ", count, ".");
}

}  // namespace

ParticleArrays PointArraysOf(vtkDataSet* data, std::vector<std::string>& unusable) {
  const vtkDataArray* positions = StoredPositions(data);
  const bool is_float = positions != nullptr && positions->GetDataType() == VTK_FLOAT;
  ParticleArrays arrays{
      {"", Centering::kPoints, is_float ? ScalarType::kFloat32 : ScalarType::kFloat64, 3}};
  for (ArrayInfo& array : NumericArraysOf(data, Centering::kPoints)) {
    if (FindArray(arrays, array.name, array.centering)) {
      throw Error("Input has two point arrays called ", Quoted(array.name), ". Rename one.");
    }
    if (!IsGhostArray(array)) arrays.push_back(std::move(array));
  }
  NoteOtherArrays(data, Centering::kPoints, unusable);
  return arrays;
}

ParticleBlock ParticlesOf(vtkDataSet* data, const ParticleArrays& arrays,
                          const std::function<bool(vtkIdType)>& is_kept) {
  std::vector<vtkIdType> kept;
  for (vtkIdType at = 0; is_kept && at < data->GetNumberOfPoints(); ++at) {
    if (is_kept(at)) kept.push_back(at);
  }
  const auto owner = std::make_shared<std::vector<vtkSmartPointer<vtkDataArray>>>();
  ParticleBlock block{is_kept ? std::ssize(kept) : data->GetNumberOfPoints(), {}, owner};
  for (const ArrayInfo& info : arrays) {
    vtkSmartPointer<vtkDataArray> values = PointValues(data, info);
    if (block.count < data->GetNumberOfPoints()) {
      const auto all = std::exchange(values, NewArray(info, block.count));
      const int64_t bytes = info.TupleBytes();
      const std::byte* from = DataOf(all);
      std::byte* to = DataOf(values);
      for (const vtkIdType at : kept) to = std::copy_n(from + at * bytes, bytes, to);
    }
    block.tuples.push_back(DataOf(owner->emplace_back(values)));
  }
  return block;
}

std::vector<std::byte*> ParticleOutput::Allocate(const ParticleArrays& arrays, int64_t count) {
  arrays_ = arrays;
  std::vector<std::byte*> room;
  for (const ArrayInfo& array : arrays) {
    room.push_back(DataOf(values_.emplace_back(NewArray(array, count))));
  }
  return room;
}

void ParticleOutput::MoveTo(ThreadTeam& team, vtkPolyData* output) {
  vtkNew<vtkPoints> points;
  points->SetData(values_[0]);
  output->SetPoints(points);
  output->SetVerts(Vertices(team, points->GetNumberOfPoints()));
  for (size_t at = 1; at < values_.size(); ++at) {
    Attach(output->GetPointData(), arrays_[at], values_[at]);
  }
  values_.clear();
}

}  // namespace sluice
