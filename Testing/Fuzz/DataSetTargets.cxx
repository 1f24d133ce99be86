// Whole data sets, which are described, verified, read, traced, added to and compacted.
#include "Core/Inspection/Description.h"
#include "Core/Inspection/Verification.h"
#include "Core/ParticleFiles/ParticleReader.h"
#include "Core/Sources/Blocklets/BlockletStore.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/Patches/PatchStore.h"
#include "Core/Store/Compaction.h"
#include "Testing/Fuzz/Targets.h"
#include "Testing/Support/FakeFileSystem.h"
#include "Testing/Support/SampleData.h"
#include "Testing/Support/SampleMesh.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

// A few bytes can rightly stand for a large constant page, which is not worth the time.
constexpr int64_t kMostPageBytes = kMiB;

// The parts are a path and its contents in turn.
Bytes PackFiles(FakeFileSystem& disk) {
  std::vector<Bytes> parts;
  for (const std::string& path : disk.Paths()) {
    if (path.ends_with(".snapshot") || path.ends_with(".lock")) continue;
    parts.push_back(ToBytes(path));
    parts.push_back(disk.Contents(path));
  }
  return JoinParts(parts);
}

void UnpackFiles(ByteView input, const StorePaths& paths, FakeFileSystem& disk) {
  std::vector<Bytes> parts = SplitParts(input);
  disk.CreateFolder(paths.folder());
  for (size_t at = 0; at + 1 < parts.size(); at += 2) {
    const std::string path(AsText(parts[at]));
    if (path == paths.manifest() || path.ends_with(".step")) Reseal(parts[at + 1]);
    WriteSyncedFile(disk, path, parts[at + 1]);
  }
}

void UseMesh(Job& job, const std::shared_ptr<StoredField>& field) {
  for (uint32_t step = 0; step < field->catalog().StepCount(); ++step) {
    for (const uint32_t zone : {kMeshZone, kSurfaceZone}) {
      std::vector<uint32_t> arrays = field->FactsAt(step)->arrays;
      arrays.insert(arrays.end(), {kCellsArray, kIdsArray});
      for (const uint32_t array : arrays) {
        const Key key{StepOfPages(*field, {step, zone, array}), zone, array};
        if (field->layout().HasPage(key) && field->layout().BytesOf(key) <= kMostPageBytes)
          field->Read({&key, 1}, [](size_t, ByteView) {});
      }
    }
  }
  Pager pager(field, 16 * kMiB);
  ReadySource hooks(pager);
  // The velocity at the points, and the one in the cells with the other sampled along.
  for (uint32_t velocity = 0; velocity < 2 && field->catalog().arrays.size() > 2; ++velocity) {
    FlowField flow(job, {pager, *field, hooks}, {velocity, {1 - velocity}});
    const std::vector<double>& times = field->catalog().times;
    const double start = StartTime(times, 0, 1);
    TraceCurves(flow, {{{0, 0.2, 0.3}}, {{0.05, 0.7, 0.9}, 1}, {{0.5, 0, 0.5}, 2}}, {{start}, {1}},
                IntervalsFrom(times, start, 1), {.max_steps = 100});
    flow.Finish();
  }
}

void UseRanges(const StoredField& field) {
  for (const uint32_t array : field.FactsAt(0)->arrays) {
    if (!field.catalog().arrays[array].IsIn(0)) continue;
    const auto index = field.RangesOfPages({0, 0, array}, kMagnitude);
    if (index == nullptr) continue;
    RangeLookup ranges(*index);
    for (const PageRange& group : ranges.groups()) (void)ranges.OfPage(group.number << kGroupBits);
  }
}

void UseField(Job& job, const std::shared_ptr<StoredField>& field) {
  const Catalog& catalog = field->catalog();
  (void)ToJson(DescribeField(*field));
  UseRanges(*field);
  if (catalog.IsMesh()) return UseMesh(job, field);
  for (uint32_t step = 0; step < catalog.StepCount(); ++step) {
    (void)field->FieldDataAt(step);
    const auto facts = field->FactsAt(step);
    for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
      for (const uint32_t array : facts->arrays) {
        if (catalog.PageBytes(zone, array, 0) > kMostPageBytes) return;
        if (!catalog.arrays[array].IsIn(zone)) continue;
        const Box all = catalog.grid(zone).Samples(catalog.arrays[array].centering,
                                                   catalog.grid(zone).PointBox());
        const Box corner = Intersection(all, {{}, {6, 6, 6}});
        Bytes tuples(corner.Count() * catalog.arrays[array].TupleBytes());
        job.Together([&] { ReadBox(job, *field, {step, zone, array}, corner, tuples.data()); });
      }
    }
  }
  if (catalog.arrays.empty() || catalog.arrays[0].components != 3) return;
  Pager pager(field, 16 * kMiB);
  Trace(job, pager, {{0.5, 0.5, 0.5}, {4.9, 0.1, 0.9}, {2, 3, 2}}, {.max_steps = 12});
}

void UseParticles(Job& job, const Origin& origin) {
  ParticleReader reader(job, origin);
  (void)ToJson(DescribeParticles(reader.store()));
  std::vector<Bytes> room;
  const auto allocate = [&](const ParticleArrays& arrays, int64_t count) {
    room.clear();
    std::vector<std::byte*> out;
    for (const ArrayInfo& array : arrays)
      out.push_back(room.emplace_back(count * array.TupleBytes()).data());
    return out;
  };
  for (uint32_t step = 0; step < reader.store().series().times.size(); ++step) {
    reader.Read(job, {step, {.budget = 20}, Bounds{{1, 0, 0}, {4, 3, 9}}, "Velocity", {0, 9}, 1, 2},
                allocate);
    reader.Read(job, {step, {.budget = 20}}, allocate);
    reader.Read(job, {step}, allocate);
  }
}

void UseDataSet(const StoreKind& kind, ByteView input) {
  FakeFileSystem disk;
  Job job(SingleProcess(), 1);
  const SampleData data(job, disk, "/data", kind);
  const StorePaths& paths = data.paths();
  UnpackFiles(input, paths, disk);
  disk.Confine(paths.manifest(), paths.folder());
  const Origin origin{{std::shared_ptr<void>(), &disk}, paths.manifest()};
  // With the magic number of another format, its own folder is the one of that format.
  if (&KindOfStore(origin) != &kind) return;
  (void)Verify(job, origin);
  if (&kind == &kParticleKind) {
    UseParticles(job, origin);
  } else if (&kind == &kPatchKind) {
    UseField(job, std::make_shared<PatchStore>(job, origin));
  } else {
    UseField(job, std::make_shared<BlockletStore>(job, origin));
  }
  // These take most of the time, so only some inputs go on to them.
  if (input.size() % 8 == 0) Compact(job, disk, paths);
  if (input.size() % 8 == 1) data.Write(WriteMode::kUpdate, {7}, 0);
}

std::vector<Bytes> SampleDataSets(const StoreKind& kind) {
  std::vector<Bytes> seeds;
  for (int version = 0; version < 3; ++version) {
    FakeFileSystem disk;
    Job job(SingleProcess(), 1);
    SampleData(job, disk, "/data", kind)
        .Write(WriteMode::kCreate,
               version == 1 ? std::vector<double>{0, 1} : std::vector<double>{0}, version);
    seeds.push_back(PackFiles(disk));
    seeds.back().resize(seeds.back().size() / 8 * 8 + 8 + version);
  }
  return seeds;
}

// With every checksum 0, a writer cannot tell that cells have changed, so these keep theirs.
std::vector<Bytes> SampleMeshes() {
  std::vector<Bytes> seeds;
  for (const std::vector<double>& times : {std::vector<double>{0}, {0, 1}}) {
    FakeFileSystem disk;
    Job job(SingleProcess(), 1);
    disk.CreateFolder("/data");
    WriteSampleMesh(job, disk, "/data/run.blocklets", times, Compression::kNone);
    seeds.push_back(PackFiles(disk));
    seeds.back().resize(seeds.back().size() / 8 * 8 + 10);
  }
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> DataSetTargets() {
  std::vector<FuzzTarget> targets;
  targets.push_back(
      {"meshes", [](ByteView input) { UseDataSet(kBlockletKind, input); }, SampleMeshes});
  for (const StoreKind* kind : kStoreKinds) {
    targets.push_back({std::string(kind->extension),
                       [kind](ByteView input) { UseDataSet(*kind, input); },
                       [kind] { return SampleDataSets(*kind); }});
  }
  return targets;
}

}  // namespace sluice
