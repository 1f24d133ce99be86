#include "Filters/StreakOutput.h"

#include <vtkPointData.h>

#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Scheduling/ArraySampling.h"
#include "Filters/CurveOutput.h"

namespace sluice {
namespace {

using Particles = std::vector<uint32_t>;

Particles AddTriangles(const StreakMesh& mesh, vtkPolyData* output) {
  Particles used;
  std::vector<vtkIdType> local(mesh.births.size(), -1);
  vtkNew<vtkCellArray> cells;
  cells->AllocateExact(std::ssize(mesh.triangles), 3 * std::ssize(mesh.triangles));
  for (const Triangle& triangle : mesh.triangles) {
    cells->InsertNextCell(3);
    for (const uint32_t particle : triangle) {
      if (local[particle] < 0) {
        local[particle] = std::ssize(used);
        used.push_back(particle);
      }
      cells->InsertCellPoint(local[particle]);
    }
  }
  output->SetPolys(cells);
  return used;
}

// Each runs from the seed to the oldest particle, or to a tear.
Particles AddStreaklines(const StreakView& view, Job& job, vtkPolyData* output) {
  std::vector<Particles> lines;
  for (const auto& [older, younger] : view.mesh.edges) {
    if (lines.empty() || lines.back().back() != older) lines.push_back({older});
    lines.back().push_back(younger);
  }
  Particles used;
  std::vector<int64_t> offsets{0};
  for (const Particles& line : lines) {
    const int64_t size = std::ssize(line);
    const int64_t stride = view.record_every > 0 ? view.record_every : size;
    for (int64_t point = size - 1; point > 0; point -= stride) used.push_back(line[point]);
    used.push_back(line[0]);
    offsets.push_back(std::ssize(used));
  }
  output->SetLines(ConsecutiveCells(job.team(), offsets));
  return used;
}

Particles AddVertices(const StreakMesh& mesh, Job& job, vtkPolyData* output) {
  Particles moving;
  for (uint32_t particle = 0; particle < mesh.births.size(); ++particle) {
    if (mesh.points[particle].position &&
        mesh.lattice.RankOf(mesh.births[particle]) == job.ranks().rank())
      moving.push_back(particle);
  }
  // The ranks' parts then follow each other as on one rank.
  const auto order = [&](uint32_t particle) {
    const Birth& birth = mesh.births[particle];
    return std::tuple(mesh.lattice.NodeOf(birth), birth.parameter, birth.release);
  };
  if (!std::ranges::is_sorted(moving, {}, order)) std::ranges::sort(moving, {}, order);
  output->SetVerts(Vertices(job.team(), std::ssize(moving)));
  return moving;
}

void AddPointData(const GridBasis& basis, const StreakView& view, const Particles& used,
                  vtkPolyData* output) {
  const int64_t count = std::ssize(used);
  Vec3* points = AddPoints(output, count);
  auto* ages = AddArray<double>(output->GetPointData(), "Age", count);
  auto* parameters = AddArray<double>(output->GetPointData(), "SeedParameter", count);
  output->GetPointData()->SetActiveScalars("Age");
  for (const uint32_t particle : used) {
    const Birth& birth = view.mesh.births[particle];
    *points++ = basis.PointToWorld(*view.mesh.points[particle].position);
    *ages++ = std::abs(view.now - view.mesh.points[particle].release_time);
    *parameters++ = view.curves.FractionAt(birth.parameter);
  }
}

void AddNormals(const GridBasis& basis, std::span<const Vec3> normals, const Particles& used,
                vtkPolyData* output) {
  // A mirrored basis reverses the winding of every triangle.
  const double sign =
      Dot(basis.VectorToWorld(kIdentity[0]),
          Cross(basis.VectorToWorld(kIdentity[1]), basis.VectorToWorld(kIdentity[2]))) < 0
          ? -1
          : 1;
  auto* out = AddArray<float>(output->GetPointData(), "Normals", std::ssize(used), 3);
  for (const uint32_t particle : used) {
    for (const double value : basis.VectorToWorld(sign * normals[particle]))
      *out++ = static_cast<float>(value);
  }
  output->GetPointData()->SetActiveNormals("Normals");
}

void AddSamples(FlowField& field, const Interval& now, const StreakView& view,
                const Particles& used, vtkPolyData* output) {
  const int width = SampleWidth(field.catalog(), field.arrays().samples);
  const Particle any;
  std::vector<double> samples(used.size() * width);
  std::vector<Probe> probes;
  for (const uint32_t particle : used) {
    probes.push_back({&any, &*view.mesh.points[particle].position, &any.age, 1,
                      &samples[probes.size() * width], &view.mesh.points[particle].location});
  }
  SampleAlong(field, now, probes);
  const auto columns = AddSampleArrays(field, std::ssize(used), output->GetPointData());
  const double* next = samples.data();
  for (int64_t at = 0; at < std::ssize(used); ++at) {
    for (const SampleColumn& column : columns) next = column.Take(next, at);
  }
}

}  // namespace

void WriteStreaks(FlowField& field, const StreakView& view, vtkPolyData* output) {
  Job& job = field.job();
  const GridBasis& basis = field.geometry().basis();
  const std::vector<Vec3> normals =
      view.output == StreakOutput::kSurface ? PointNormals(job, view.mesh) : std::vector<Vec3>();
  Particles used;
  job.Together([&] {
    if (view.output == StreakOutput::kSurface) {
      used = AddTriangles(view.mesh, output);
      AddNormals(basis, normals, used, output);
    } else {
      used = view.output == StreakOutput::kStreaklines ? AddStreaklines(view, job, output)
                                                       : AddVertices(view.mesh, job, output);
    }
    AddPointData(basis, view, used, output);
  });
  if (field.arrays().samples.empty()) return;
  const Interval now = field.timeline().FrozenAt(view.now);
  field.Together(now, [&] { AddSamples(field, now, view, used, output); });
}

}  // namespace sluice
