#include "Testing/Support/SampleData.h"

#include "Core/Grid/ChunkPlan.h"
#include "Core/Paging/ReadPages.h"
#include "Core/ParticleFiles/ParticleReader.h"
#include "Core/ParticleFiles/ParticleWriter.h"
#include "Core/Sources/Blocklets/BlockletStore.h"
#include "Core/Sources/Blocklets/FieldWriter.h"
#include "Core/Sources/InMemory/PieceSource.h"
#include "Core/Sources/Patches/PatchStore.h"
#include "Core/Sources/Patches/PatchWriter.h"
#include "Testing/Support/SampleMesh.h"

namespace sluice {
namespace {

constexpr double kSampleTolerance = 0.01;
const Tolerances kSampleTolerances{0, {{"Lossy", kSampleTolerance}}};

// Coordinates are the indices.
std::vector<float> Tuples(const ArrayInfo& array, const Box& samples, double time, int version) {
  std::vector<float> values;
  ForEachIndex(samples, [&](const Index3& at) {
    for (int component = 0; component < array.components; ++component) {
      const double change =
          time * component + std::sin(static_cast<double>(at[0] + 2 * at[1] + at[2]));
      values.push_back(static_cast<float>(array.IsCoordinates() ? static_cast<double>(at[component])
                                                                : version + change / 4));
    }
  });
  return values;
}

bool HasVersion(const ArrayInfo& array, const Box& samples, double time, int version,
                std::span<const float> found) {
  const double tolerance = array.name == "Lossy" ? kSampleTolerance : 0;
  return std::ranges::equal(found, Tuples(array, samples, time, version),
                            [&](float a, float b) { return std::abs(a - b) <= tolerance; });
}

std::vector<FieldValue> FieldDataOf(int version) {
  return {{.info = {"Version"}, .is_text = true, .strings = {Text(version)}}};
}

int VersionIn(const std::vector<FieldValue>& field_data) {
  return std::stoi(field_data.at(0).strings.at(0));
}

// An image, and if `has_curved_zone` a curvilinear zone too.
StepDescription FieldStep(int64_t width, bool has_curved_zone, double time, int version) {
  StepDescription step{{{{.points = {width, 5, 4}}}},
                       time,
                       {{"Velocity", Centering::kPoints, ScalarType::kFloat32, 3},
                        {"Lossy", Centering::kCells, ScalarType::kFloat32, 1}},
                       {},
                       FieldDataOf(version)};
  if (!has_curved_zone) return step;
  step.zones[0].path = {{0, "image"}};
  step.zones.push_back({{.kind = GridKind::kCurvilinear, .points = {6, 2, 2}}, {{1, "mesh"}}});
  step.arrays.push_back({.components = 3, .absent_from = {0}});
  return step;
}

std::vector<Piece> WholeZones(const Catalog& catalog, double time, int version) {
  std::vector<Piece> pieces;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    const Grid& grid = catalog.grid(zone);
    const auto arrays = std::make_shared<std::vector<std::vector<float>>>();
    Piece& piece = pieces.emplace_back(Piece{zone, grid.PointBox(), grid.PointBox(), {}, arrays});
    for (const ArrayInfo& array : catalog.arrays) {
      arrays->push_back(
          Tuples(array, grid.Samples(array.centering, grid.PointBox()), time, version));
      piece.arrays.push_back(reinterpret_cast<const std::byte*>(arrays->back().data()));
    }
  }
  return pieces;
}

// It reads every page, and so finds any that is missing, of the cells that steps share too.
int VersionOfMesh(StoredField& field, uint32_t step) {
  std::set<double> versions;
  std::vector<uint32_t> arrays = field.FactsAt(step)->arrays;
  arrays.insert(arrays.end(), {kCellsArray, kIdsArray});
  for (const uint32_t zone : {kMeshZone, kSurfaceZone}) {
    for (const uint32_t array : arrays) {
      for (uint64_t page = 0; page < field.MeshAt(step, zone)->pages.size(); ++page) {
        const Bytes values =
            ReadPage(field, {StepOfPages(field, {step, zone, array}), zone, array, page});
        for (const Vec3& velocity : ToVector<Vec3>(array == 0 ? values : Bytes()))
          versions.insert(velocity[2]);
      }
    }
  }
  return versions.size() == 1 ? static_cast<int>(*versions.begin()) : kNoVersion;
}

int VersionOfStep(Job& job, StoredField& field, uint32_t step) {
  const Catalog& catalog = field.catalog();
  if (catalog.IsMesh()) return VersionOfMesh(field, step);
  const int version = VersionIn(field.FieldDataAt(step));
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    for (uint32_t number = 0; number < catalog.arrays.size(); ++number) {
      const ArrayInfo& array = catalog.arrays[number];
      if (!array.IsIn(zone)) continue;
      const Box samples =
          catalog.grid(zone).Samples(array.centering, catalog.grid(zone).PointBox());
      std::vector<float> found(samples.Count() * array.components);
      ReadBox(job, field, {step, zone, number}, samples,
              reinterpret_cast<std::byte*>(found.data()));
      if (!HasVersion(array, samples, catalog.times[step], version, found)) return kNoVersion;
    }
  }
  return version;
}

Versions ReadField(Job& job, StoredField&& field) {
  Versions versions;
  job.Together([&] {
    for (uint32_t step = 0; step < field.catalog().StepCount(); ++step)
      versions[field.catalog().times[step]] = VersionOfStep(job, field, step);
  });
  return versions;
}

// Particles lie on the points of a grid.
const ParticleArrays kSampleParticles{{.components = 3}, {.name = "Velocity", .components = 3}};

}  // namespace

void SampleData::Write(WriteMode mode, const std::vector<double>& times, int version) const {
  if (is_mesh_)
    return WriteSampleMesh(job_, files_, paths_.manifest(), times,
                           static_cast<Compression>(version % 2), mode, version);
  if (&paths_.kind() == &kBlockletKind) return WriteBlocklets(mode, times, version);
  &paths_.kind() == &kPatchKind ? WritePatches(mode, times, version)
                                : WriteParticles(mode, times, version);
}

Versions SampleData::Read() const {
  if (!files_.Exists(paths_.manifest())) return {};
  const Origin origin{{std::shared_ptr<void>(), &files_}, paths_.manifest()};
  if (&paths_.kind() == &kBlockletKind) return ReadField(job_, BlockletStore(job_, origin));
  return &paths_.kind() == &kPatchKind ? ReadField(job_, PatchStore(job_, origin))
                                       : ReadParticles();
}

void SampleData::WriteBlocklets(WriteMode mode, const std::vector<double>& times,
                                int version) const {
  FieldWriter writer(job_, files_, paths_.manifest(),
                     {{mode}, {4, 4, 4}, static_cast<Compression>(version % 3), kSampleTolerances});
  const auto alone = SingleProcess();
  for (const double time : times) {
    const Catalog catalog = writer.BeginStep(FieldStep(width_, true, time, version));
    PieceSource source(*alone, catalog);
    source.exchange().Hold(0, WholeZones(catalog, time, version));
    const auto chunks = PlanChunks(catalog, kMiB, job_.ranks().size())[job_.ranks().rank()];
    GridSurvey survey(catalog);
    job_.Together([&] { survey.Add(job_, source, 0, chunks); });
    writer.PlaceZones(survey);
    job_.Together([&] { writer.WriteChunks(source, chunks); });
    writer.EndStep();
  }
  writer.Commit();
}

void SampleData::WritePatches(WriteMode mode, const std::vector<double>& times, int version) const {
  PatchWriter writer(job_, files_, paths_.manifest(),
                     {{mode},
                      {{4, 4, 4}, 2},
                      static_cast<PatchCodec>(version % 2),
                      job_.ranks().size(),
                      kSampleTolerances});
  for (const double time : times) {
    const Catalog catalog = writer.BeginStep(FieldStep(width_, false, time, version));
    std::vector<Piece> pieces = WholeZones(catalog, time, version);
    const std::vector<uint64_t> mine = writer.Distribute(pieces);
    BoxExchange exchange(job_.ranks(), catalog);
    exchange.Hold(0, std::move(pieces));
    job_.Together([&] { writer.Encode(exchange, mine); }, [&] { exchange.Serve(); });
    writer.EndStep();
  }
  writer.Commit();
}

void SampleData::WriteParticles(WriteMode mode, const std::vector<double>& times,
                                int version) const {
  const Box all{{}, {width_, 5, 4}};
  const double half_mib =
      static_cast<double>(all.Count() * RecordBytes(kSampleParticles)) / 2 / kMiB;
  ParticleWriter writer(job_, files_, paths_.manifest(), {{mode}, {.target_file_mib = half_mib}});
  Box mine = all;
  mine.begin[0] = width_ * job_.ranks().rank() / job_.ranks().size();
  mine.end[0] = width_ * (job_.ranks().rank() + 1) / job_.ranks().size();
  for (const double time : times) {
    const std::vector<float> positions = Tuples(kSampleParticles[0], mine, time, version);
    const std::vector<float> velocities = Tuples(kSampleParticles[1], mine, time, version);
    const ParticleBlock block{
        mine.Count(),
        {std::as_bytes(std::span(positions)).data(), std::as_bytes(std::span(velocities)).data()}};
    writer.BeginStep({time, kSampleParticles, FieldDataOf(version)});
    writer.Add({&block, 1});
    writer.EndStep();
  }
  writer.Commit();
}

Versions SampleData::ReadParticles() const {
  ParticleReader reader(job_, {{std::shared_ptr<void>(), &files_}, paths_.manifest()});
  const std::vector<double>& times = reader.store().series().times;
  const Box all{{}, {width_, 5, 4}};
  Versions versions;
  for (uint32_t step = 0; step < times.size(); ++step) {
    std::vector<std::array<float, 3>> positions;
    std::vector<std::array<float, 3>> velocities;
    const auto answer = reader.Read(job_, {step}, [&](const ParticleArrays&, int64_t count) {
      positions.resize(count);
      velocities.resize(count);
      return std::vector{reinterpret_cast<std::byte*>(positions.data()),
                         reinterpret_cast<std::byte*>(velocities.data())};
    });
    std::vector<float> in_order(3 * all.Count(), NAN);
    for (size_t at = 0; at < positions.size(); ++at) {
      const auto [x, y, z] = positions[at];
      const int64_t place = all.OffsetOf({std::lround(x), std::lround(y), std::lround(z)});
      std::ranges::copy(velocities[at], &in_order.at(3 * place));
    }
    const int version = VersionIn(answer.step->field_data);
    const bool is_whole = std::ssize(positions) == all.Count() &&
                          HasVersion(kSampleParticles[1], all, times[step], version, in_order);
    versions[times[step]] = is_whole ? version : kNoVersion;
  }
  return versions;
}

}  // namespace sluice
