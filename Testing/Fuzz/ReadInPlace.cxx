// What the targets for users' own files do with them.
#include "Core/Sources/InPlace/InPlaceField.h"
#include "Testing/Fuzz/Targets.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

// With plain particles, and with ones that diffuse and so meet the walls.
void TraceInPlace(Job& job, const std::shared_ptr<InPlaceField>& field) {
  const Catalog& catalog = field->catalog();
  const auto velocity = std::ranges::find(catalog.arrays, "Velocity", &ArrayInfo::name);
  if (velocity == catalog.arrays.end() || !field->WhyUntraceable().empty()) return;
  Pager pager(field, 16 * kMiB);
  ReadySource hooks(pager);
  FlowField flow(job, {pager, *field, hooks},
                 {static_cast<uint32_t>(velocity - catalog.arrays.begin())});
  const Bounds bounds = flow.MeasureBounds();
  std::vector<Seed> seeds;
  for (const Vec3& share : ScatteredSeeds(8))
    seeds.push_back({bounds.low + Scaled(share, bounds.Size()), std::ssize(seeds)});
  const double start = StartTime(catalog.times, 0, 1);
  for (const double diffusivity : {0, 1}) {
    TraceOptions options{.max_steps = 12};
    options.physics.diffusivity = {diffusivity, diffusivity, 0};
    TraceCurves(flow, seeds, {{start}, {1}}, IntervalsFrom(catalog.times, start, 1), options);
  }
  flow.Finish();
}

}  // namespace

void ReadInPlace(const std::vector<Bytes>& files, InPlaceOptions options) {
  for (const Bytes& file : files) {
    const std::string name = Text("own-", options.files.size() % 3);
    WorkFolder().Write(name, file);
    options.files.push_back(WorkFolder().path() + "/" + name);
  }
  Job job(SingleProcess(), 1);
  const auto opened = std::make_shared<InPlaceField>(job, options);
  InPlaceField& field = *opened;
  field.PrepareToSearch(job);
  const uint32_t step = field.catalog().StepCount() - 1;
  const uint32_t zone = field.catalog().IsMesh() ? kMeshZone : field.catalog().ZoneCount() - 1;
  const auto facts = field.FactsAt(step);
  for (const uint32_t array : facts->arrays)
    field.Read(std::array{Key{step, zone, array, 0}}, [](size_t, ByteView) {});
  try {
    TraceInPlace(job, opened);
  } catch (const Error&) {
    // Files that can be shown need not be fit to trace.
  }
}

}  // namespace sluice
