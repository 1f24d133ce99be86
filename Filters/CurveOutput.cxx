#include "Filters/CurveOutput.h"

#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkStringArray.h>

#include "Core/Analyses/Boundaries.h"
#include "Core/Analyses/Unstarted.h"
#include "Core/Grid/Masks.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/SeedColumns.h"
#include "Core/Pipeline/StatedConventions.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Filters/CurveThinning.h"
#include "Filters/CurveTwist.h"
#include "Filters/SeamCuts.h"

namespace sluice {
namespace {

void* AddVelocity(const FlowField& field, int64_t points, vtkPointData* to) {
  const std::string& name = field.catalog().arrays[field.arrays().velocity].name;
  const auto array =
      NewArray(name, field.geometry().HasFloatVelocity() ? VTK_FLOAT : VTK_DOUBLE, 3, points);
  to->SetVectors(array);
  return DataOf(array);
}

Vec3* AddVectors(vtkPointData* to, const char* name, int64_t count) {
  return reinterpret_cast<Vec3*>(AddArray<double>(to, name, count, 3));
}

// `rows` are those of the curves' seeds.
void WriteCurves(FlowField& field, TracedCurves& curves, const TraceOptions& options, ByteView rows,
                 vtkPolyData* output) {
  std::vector<int64_t> offsets = CurveOffsets(curves);
  const int64_t points = offsets.back();
  vtkPointData* at_points = output->GetPointData();
  CurveBuffers buffers{
      AddPoints(output, points), AddArray<double>(at_points, "IntegrationTime", points),
      AddVelocity(field, points, at_points), AddSampleArrays(field, points, at_points),
      options.physics.is_inertial ? AddVectors(at_points, "ParticleVelocity", points) : nullptr};
  if (options.has_vorticity)
    buffers.samples.push_back({AddVectors(at_points, "Vorticity", points), 3});
  AssembleCurves(field.job(), field.geometry().basis(), curves, offsets, buffers);
  output->SetLines(ConsecutiveCells(field.job().team(), offsets));
  if (options.has_vorticity)
    AddTwist(offsets,
             field.geometry().conventions().seconds_per_time_unit > 0
                 ? field.geometry().conventions().seconds_per_time_unit
                 : 1,
             output);
  ThinCurves(field, options, offsets, output);

  const int64_t lines = std::ssize(curves.curves);
  auto* seed_ids = AddArray<vtkIdType>(output->GetCellData(), "SeedIds", lines);
  auto* reasons = AddArray<int>(output->GetCellData(), "ReasonForTermination", lines);
  auto* release_times = AddArray<double>(output->GetCellData(), "ReleaseTime", lines);
  auto* ids = AddArray<vtkIdType>(at_points, "ParticleId", offsets.back());
  field.job().team().ForEachSmall(lines, [&](int64_t at) {
    std::fill(ids + offsets[at], ids + offsets[at + 1], curves.curves[at].particle_id);
  });
  for (const Curve& curve : curves.curves) {
    *release_times++ = curve.release_time;
    *seed_ids++ = curve.seed_id;
    *reasons++ = static_cast<int>(curve.reason);
  }
  WriteSeedArrays(*curves.releases.arrays, rows, lines, std::identity(), output->GetCellData());
  CutAtSeams(field.geometry().space(), offsets, options.record_interval == 0, field.job().team(),
             output);
  // ParaView colours by the active scalars, and by their magnitude if they are vectors.
  at_points->SetActiveScalars(at_points->GetVectors()->GetName());
}

void WriteEndPoints(FlowField& field, const TracedCurves& curves, vtkPolyData* output) {
  const int64_t count = std::ssize(curves.particles);
  vtkPointData* at_points = output->GetPointData();
  Vec3* points = AddPoints(output, count);
  auto* seed_ids = AddArray<vtkIdType>(at_points, "SeedIds", count);
  auto* release_times = AddArray<double>(at_points, "ReleaseTime", count);
  auto* times = AddArray<double>(at_points, "IntegrationTime", count);
  auto* steps = AddArray<vtkIdType>(at_points, "Steps", count);
  auto* reasons = AddArray<int>(at_points, "ReasonForTermination", count);
  auto* ids = AddArray<vtkIdType>(at_points, "ParticleId", count);
  Vec3* seeds = AddVectors(at_points, "SeedPosition", count);
  const std::vector<SampleColumn> columns = AddSampleArrays(field, count, at_points);

  for (int64_t at = 0; at < count; ++at) {
    const double* samples = curves.end_samples.data() + at * curves.sample_width;
    const Particle& particle = curves.particles[at];
    points[at] = field.PlaceOf(particle);
    if (particle.reason != StopReason::kSeedOutside)
      points[at] = field.geometry().space().Wrapped(points[at]);
    ids[at] = particle.id;
    seeds[at] = curves.SeedOf(at).point;
    seed_ids[at] = curves.SeedOf(at).id;
    release_times[at] = particle.release_time;
    times[at] = particle.direction * particle.age + 0.0;
    steps[at] = particle.steps;
    reasons[at] = static_cast<int>(particle.reason);
    for (const SampleColumn& column : columns) samples = column.Take(samples, at);
  }
  at_points->SetActiveScalars("IntegrationTime");
  output->SetVerts(Vertices(field.job().team(), count));
}

void AddBoundaryIds(const Boundaries& boundaries, std::span<const FacetBlock> blocks,
                    std::span<const Particle> particles, vtkPolyData* output) {
  auto* ids = AddArray<int>(output->GetPointData(), "BoundaryId", std::ssize(particles));
  for (const Particle& particle : particles) *ids++ = boundaries.BlockOf(particle);
  vtkNew<vtkStringArray> names;
  names->SetName("BoundaryNames");
  for (const FacetBlock& block : blocks) names->InsertNextValue(block.name);
  output->GetFieldData()->AddArray(names);
}

// Says what the coordinates and the times mean, and where on the Earth the points of a map are.
void DescribePaths(const TraceRequest& request, vtkPolyData* output) {
  const Conventions& field = request.field->geometry().conventions();
  const TimeUnits clock = request.input.KnownTimeUnits();
  std::vector<FieldValue> stated;
  StateConventions({.coordinates = field.coordinates,
                    .meters_per_length_unit = field.meters_per_length_unit,
                    .time_units = clock.units,
                    .vertical_unit = field.vertical_unit,
                    .z_is_pressure = field.z_is_pressure,
                    .time_calendar = clock.calendar},
                   stated);
  WriteFieldData(stated, output->GetFieldData());
  if (request.options.record_interval > 0)
    AddNumber(output->GetFieldData(), "RecordInterval", request.options.record_interval);
  if (field.map_places.empty()) return;
  const Vec3* points = DataOf<Vec3>(output->GetPoints()->GetData());
  auto* angles = reinterpret_cast<Vec2*>(
      AddArray<double>(output->GetPointData(), "LonLat", output->GetNumberOfPoints(), 2));
  request.job.team().ForEachSmall(output->GetNumberOfPoints(), [&](int64_t at) {
    angles[at] = field.map_places.LonLatAt(points[at][0], points[at][1]);
  });
}

}  // namespace

std::vector<SampleColumn> AddSampleArrays(const FlowField& field, int64_t points,
                                          vtkPointData* to) {
  std::vector<SampleColumn> columns;
  for (const uint32_t index : field.arrays().samples) {
    ArrayInfo info = field.catalog().AtOneLevel(field.catalog().arrays[index]);
    const bool is_float = info.type == ScalarType::kFloat32;
    info.type = is_float ? ScalarType::kFloat32 : ScalarType::kFloat64;
    const auto array = NewArray(info, points);
    to->AddArray(array);
    columns.push_back({DataOf(array), info.components, is_float});
  }
  return columns;
}

void CheckOutputNames(const FlowField& field, const std::vector<std::string_view>& reserved) {
  const auto check = [&](uint32_t array, const char* property) {
    const std::string& name = field.catalog().arrays[array].name;
    if (std::ranges::count(reserved, name) == 0 && name != kGhostArrayName) return;
    throw Error(property, ": the name ", Quoted(name),
                " has its own meaning in the output. Rename the array first.");
  };
  check(field.arrays().velocity, "Vectors");
  for (const uint32_t array : field.arrays().samples) check(array, "SampleArrays");
}

void AddOwnVelocities(const FlowField& field, std::span<const Body> bodies, vtkPointData* to) {
  Vec3* out = AddVectors(to, "ParticleVelocity", std::ssize(bodies));
  for (const Body& body : bodies) *out++ = field.geometry().basis().VectorToWorld(body.velocity);
}

void CheckCurveNames(const FlowField& field, const TraceOptions& options) {
  if (options.has_vorticity)
    CheckOutputNames(field, {"Vorticity", "AngularVelocity", "Rotation", "Normals"});
  CheckOutputNames(field,
                   {"IntegrationTime", "SeedIds", "ReleaseTime", "Steps", "ReasonForTermination",
                    "ParticleId", "SeedPosition", "ParticleVelocity", "BoundaryId"});
}

void WriteCurvesAndEnds(TraceRequest& request, TracedCurves curves, bool warns_if_none_started) {
  FlowField& field = *request.field;
  if (warns_if_none_started) WarnIfNoneStarted(field, curves.particles);
  std::vector<int64_t> seed_ids(curves.curves.size());
  std::ranges::transform(curves.curves, seed_ids.begin(), &Curve::seed_id);
  const Bytes rows = curves.releases.arrays->RowsOf(request.job, seed_ids);
  std::optional<Boundaries> boundaries;
  if (request.surfaces) boundaries.emplace(field, *request.surfaces);
  const bool is_inertial = request.options.physics.is_inertial;
  request.job.Together([&] {
    WriteCurves(field, curves, request.options, rows, vtkPolyData::GetData(request.outputs, 0));
    vtkPolyData* ends = vtkPolyData::GetData(request.outputs, 1);
    WriteEndPoints(field, curves, ends);
    if (is_inertial) AddOwnVelocities(field, curves.bodies, ends->GetPointData());
    if (boundaries) AddBoundaryIds(*boundaries, *request.surfaces, curves.particles, ends);
    WriteSeedArrays(
        *curves.releases.arrays, curves.rows, std::ssize(curves.particles),
        [&](int64_t at) { return at / curves.PerSeed(); }, ends->GetPointData());
    for (const int port : {0, 1})
      DescribePaths(request, vtkPolyData::GetData(request.outputs, port));
  });
}

void TraceAndWriteCurves(TraceRequest& request, SeedSet& seeds,
                         std::span<const Interval> intervals) {
  CheckCurveNames(*request.field, request.options);
  WriteCurvesAndEnds(request,
                     TraceCurves(*request.field, std::move(seeds.seeds), seeds.releases, intervals,
                                 request.options),
                     true);
}

}  // namespace sluice
