#include "Core/Sources/InPlace/InPlaceField.h"

#include "Core/Grid/ChunkPlan.h"
#include "Core/Grid/Staggering.h"
#include "Core/Sources/Blocklets/Schema.h"
#include "Core/Sources/GridSurvey.h"
#include "Core/Sources/InPlace/HeaderLog.h"
#include "Core/Sources/InPlace/Interpret.h"
#include "Core/Sources/InPlace/Ugrid/NodeArrays.h"

namespace sluice {
namespace {

// Raise it whenever the same files would give other pages, so that no tier keeps the old ones.
constexpr uint64_t kInterpreterVersion = 3;
constexpr double kMostPreviewWork = 1024.0 * kMiB;

FieldValue TextValue(const char* name, const std::string& text) {
  return {{name}, {}, true, {text}};
}

FieldValue NumberValue(const char* name, double number) {
  FieldValue value{{name, {}, ScalarType::kFloat64}};
  AppendValue(value.tuples, number);
  return value;
}

}  // namespace

void InPlaceField::Open(const InPlaceOptions& options, HeaderLog* log) {
  files_->UseLog(log);
  found_ = Interpret(*files_, options);
  version_ = Checksum(AsBytes(options.Signature()), files_->Version() + kInterpreterVersion);
  files_->UseLog(nullptr);
  files_->CloseAll();
  catalog_ = {found_.zones, kDefaultBlockletCells, {}, found_.times, found_.conventions};
  for (const LazyArray& array : found_.arrays) catalog_.arrays.push_back(array.info);
  if (found_.mesh) return CutMesh();
  catalog_.blocklet_cells = ChooseBlocklets();
  for (const ArrayInfo& array : catalog_.arrays) CheckPageSize(catalog_, array);
  MakeFacts(std::vector<ZoneOutline>(FindCoordinates(catalog_.arrays) ? catalog_.ZoneCount() : 0,
                                     {.points_step = 0}));
}

// Rank 0 reads the headers, and the others interpret what it has read.
InPlaceField::InPlaceField(Job& job, const InPlaceOptions& options) {
  const bool is_first = job.ranks().rank() == 0;
  const auto identity = [&] {
    return Checksum(AsBytes(options.Signature()), SourceFiles::IdentityOf(options.files[0]));
  };
  Bytes shared;
  job.Together([&] {
    if (!is_first) return;
    HeaderLog log;
    Open(options, job.ranks().size() > 1 ? &log : nullptr);
    AppendValue(shared, identity());
    Append(shared, log.Encode());
  });
  shared = job.ranks().Broadcast(std::move(shared));
  job.Together([&] {
    if (is_first) return;
    ByteReader reader(shared);
    if (options.files.empty() || reader.Value<uint64_t>() != identity())
      return Open(options, nullptr);
    HeaderLog log(reader.rest());
    Open(options, &log);
  });
  const std::array shape{uint64_t{catalog_.StepCount()}, catalog_.arrays.size(),
                         catalog_.zones.size()};
  if (!IsSameOnAllRanks(job.ranks(), shape)) {
    throw Error(
        Quoted(name()),
        " or another of the files is not the same on all ranks. Try again once it is complete.");
  }
  for (const std::string& warning : found_.warnings) job.Warn(warning);
}

// A flat page is wider, so that it is not too small to be worth its upkeep. But at a URL a wide one
// would fetch chunks that no particle comes to.
Index3 InPlaceField::ChooseBlocklets() const {
  const LazyArray* velocity = found_.Find(kVelocityName);
  const bool is_staggered = velocity != nullptr && FindStaggered(catalog_.arrays, velocity->info);
  const auto [x, y, z] = kDefaultBlockletCells;
  if (!catalog_.conventions.vertical.empty() && !is_staggered) return {x, y, kMaxBlockletCells};
  const bool is_packed_by_level = is_staggered && velocity->packed_tile[2] == 1;
  if (IsRemote()) return {x, y, is_packed_by_level ? 1 : z};
  if (catalog_.grid(0).points[2] == 1) return {4 * x, 4 * y, z};
  return is_packed_by_level ? Index3{2 * x, 2 * y, 1} : kDefaultBlockletCells;
}

void InPlaceField::CutMesh() {
  mesh_ = std::make_unique<MeshPages>(*found_.mesh, !catalog_.conventions.vertical.empty());
  const std::vector<ZoneOutline> outlines = mesh_->source().FactsAt(0)->outlines;
  catalog_.zones = MeshZones(ImageSizeLike(outlines[kMeshZone].bounds,
                                           static_cast<int64_t>(found_.mesh->faces.size()), -1));
  MakeFacts(outlines);
}

void InPlaceField::MakeFacts(const std::vector<ZoneOutline>& outlines) {
  facts_.clear();
  for (uint32_t step = 0; step < catalog_.StepCount(); ++step) {
    std::vector<uint32_t> arrays;
    for (uint32_t array = 0; array < found_.arrays.size(); ++array) {
      if (found_.arrays[array].IsAt(step)) arrays.push_back(array);
    }
    const bool is_new = step == 0 || facts_.back()->arrays != arrays;
    facts_.push_back(is_new ? std::make_shared<StepFacts>(StepFacts{arrays, {}, outlines})
                            : facts_.back());
  }
}

std::shared_ptr<const StepFacts> InPlaceField::FactsAt(uint32_t step) const { return facts_[step]; }

std::vector<std::string> InPlaceField::Notes() const {
  std::vector<std::string> notes = found_.notes;
  std::ranges::copy(found_.warnings, std::back_inserter(notes));
  if (!found_.refusal.empty())
    notes.push_back(Text("It has no Velocity, and cannot be traced. ", found_.refusal));
  return notes;
}

// The conventions go in field data, so that they also reach a tracer behind another filter.
std::vector<FieldValue> InPlaceField::FieldDataAt(uint32_t /*step*/) const {
  const Conventions& given = catalog_.conventions;
  std::vector<FieldValue> values;
  if (given.IsGeographic()) values.push_back(TextValue("SluiceCoordinates", "Geographic"));
  if (!given.vertical.empty())
    values.push_back(TextValue("SluiceVerticalCoordinate", given.vertical));
  if (!given.time_units.empty()) values.push_back(TextValue("time_units", given.time_units));
  if (!found_.calendar.empty()) values.push_back(TextValue("time_calendar", found_.calendar));
  for (const auto& [key, number] :
       {std::pair("SluiceSecondsPerTimeUnit", given.seconds_per_time_unit),
        {"SluiceMetersPerLengthUnit", given.meters_per_length_unit},
        {"SluiceVerticalUnit", given.vertical_unit},
        {"SluiceSeaSurface", given.has_sea_surface ? 1.0 : 0.0},
        {"SluiceZIsPressure", given.z_is_pressure ? 1.0 : 0.0}}) {
    if (number > 0) values.push_back(NumberValue(key, number));
  }
  if (!found_.refusal.empty()) values.push_back(TextValue("SluiceUntraceable", found_.refusal));
  for (const auto& [key, numbers] : {std::pair("SluiceMapScale", &given.map_scale.numbers()),
                                     {"SluiceMapPlaces", &given.map_places.numbers()}}) {
    if (numbers->empty()) continue;
    values.push_back(NumberValue(key, 0));
    const ByteView table = std::as_bytes(std::span(*numbers));
    values.back().tuples.assign(table.begin(), table.end());
  }
  return values;
}

void InPlaceField::PrepareToSearch(Job& job) {
  files_->chunks().SetTracing(true);
  if (mesh_ || !FindCoordinates(catalog_.arrays) || !AnyRank(job.ranks(), trees_.empty())) return;
  GridSurvey survey(catalog_);
  const auto plan = PlanChunks(catalog_, 1 << 22, job.ranks().size());
  job.Together([&] {
    if (!found_.has_straight_columns) return survey.Add(job, *this, 0, plan[job.ranks().rank()]);
    if (job.ranks().rank() == 0) survey.AddStraightColumns(job, *this, 0);
  });
  const std::vector<ZoneOutline> outlines = survey.Outlines(job.ranks(), 0);
  trees_ = survey.Trees(job, outlines, 0, true);
  MakeFacts(outlines);
}

int64_t InPlaceField::ReserveMemory(int64_t /*index_bytes*/, int64_t budget_bytes) {
  return HasChunks() ? files_->chunks().Reserve(budget_bytes, found_.arrays) : 0;
}

// One read serves all the pages of an array, since each has values from all over the file.
void InPlaceField::ReadMeshPages(std::span<const Key> keys, const Deliver& deliver) {
  std::map<Key, std::vector<size_t>> by_array;
  for (size_t at = 0; at < keys.size(); ++at) {
    const Key of_mesh{0, keys[at].zone, keys[at].array, keys[at].page};
    if (IsArrayOfCells(of_mesh.array) || catalog_.Array(of_mesh.array).IsCoordinates()) {
      mesh_->source().Read({&of_mesh, 1}, [&](size_t, ByteView page) { deliver(at, page); });
    } else {
      by_array[{keys[at].step, kMeshZone, keys[at].array}].push_back(at);
    }
  }
  for (const auto& [which, positions] : by_array) {
    const LazyArray& given = found_.arrays[SourceOf(which.array)];
    const LazyArray& array =
        IsContinuous(which.array) ? found_.at_points.at(given.info.name) : given;
    files_->chunks().CheckRoomFor(array, name());
    std::vector<uint32_t> numbers;
    for (const size_t at : positions)
      std::ranges::copy(mesh_->NumbersOf(keys[at].page, array.info.centering),
                        std::back_inserter(numbers));
    const Bytes tuples = ReadAtNumbers(array, which.step, numbers);
    ByteReader pages(tuples);
    for (const size_t at : positions) deliver(at, pages.Take(mesh_layout_.BytesOf(keys[at])));
  }
}

void InPlaceField::Read(std::span<const Key> keys, const Deliver& deliver) {
  if (mesh_) return ReadMeshPages(keys, deliver);
  std::vector<Key> of_values;
  std::vector<size_t> positions;
  for (size_t at = 0; at < keys.size(); ++at) {
    if (IsNodeArray(keys[at].array)) {
      deliver(at, trees_.at(keys[at].zone).Node(LevelOfNodes(keys[at].array), keys[at].page));
      continue;
    }
    of_values.push_back(keys[at]);
    positions.push_back(at);
  }
  ReadPagesAsBoxes(
      catalog_, of_values, [&](size_t at, ByteView page) { deliver(positions[at], page); },
      [&](const ArrayAt& which, std::span<const BoxTarget> pages) {
        files_->chunks().CheckRoomFor(found_.arrays[which.array], name());
        found_.arrays[which.array].read(which.step, which.zone, pages);
      });
}

std::vector<Index3> InPlaceField::PreviewPoints() const {
  std::vector<Index3> points = ChoosePreviewPoints(catalog_.zones);
  const Index3& full = catalog_.grid(0).points;
  for (int64_t limit = kMaxPreviewPoints / 2; limit >= 8; limit /= 2) {
    double work = 0;
    for (const LazyArray& array : found_.arrays) {
      auto bytes = static_cast<double>(array.info.TupleBytes());
      for (int axis = 0; axis < 3; ++axis)
        bytes *=
            static_cast<double>(std::min(points[0][axis] * array.packed_tile[axis], full[axis]));
      work += bytes;
    }
    if (work <= kMostPreviewWork) break;
    points[0] = ChoosePreviewPoints(full, limit);
  }
  return points;
}

// The preview's samples are scattered over the whole step, so it is cheap only for a small field.
bool InPlaceField::HasCheapPreview() const {
  int64_t points = 0;
  for (const Zone& zone : catalog_.zones) points += zone.grid.PointBox().Count();
  if (mesh_) points = std::ssize(found_.mesh->nodes) * catalog_.MeshLevels();
  return points <= 8 * kMaxPreviewPoints && !IsRemote();
}

Bytes InPlaceField::ReadPreview(const ArrayAt& which, const Preview& preview) const {
  const LazyArray& array = found_.arrays[which.array];
  files_->chunks().CheckRoomFor(array, name());
  const Box samples = preview.Samples(array.info.centering);
  Bytes tuples(samples.Count() * array.info.TupleBytes());
  std::vector<BoxTarget> targets;
  ForEachIndex(samples, [&](const Index3& at) {
    targets.push_back({BoxAt(preview.Nearest(array.info.centering, at)),
                       &tuples[targets.size() * array.info.TupleBytes()]});
  });
  array.read(which.step, which.zone, targets);
  return tuples;
}

}  // namespace sluice
