#include "Core/Sources/InMemory/MeshSource.h"

namespace sluice {
namespace {

template <size_t kBytes>
void GatherTuples(const std::byte* from, std::span<const uint32_t> places, size_t bytes,
                  std::byte* out) {
  const size_t size = kBytes != 0 ? kBytes : bytes;
  for (size_t at = 0; at < places.size(); ++at)
    std::memcpy(out + at * size, from + places[at] * size, size);
}

void AppendTuples(const std::byte* from, std::span<const uint32_t> places, size_t bytes,
                  Bytes& out) {
  const size_t at = out.size();
  out.resize(at + places.size() * bytes);
  // The usual sizes are copied without a call.
  const auto gather = bytes == 4    ? GatherTuples<4>
                      : bytes == 8  ? GatherTuples<8>
                      : bytes == 12 ? GatherTuples<12>
                      : bytes == 24 ? GatherTuples<24>
                                    : GatherTuples<0>;
  gather(from, places, bytes, out.data() + at);
}

Key KeyNamed(ByteView name) {
  ByteReader reader(name);
  const auto [step, zone, array] = reader.Value<std::array<uint32_t, 3>>();
  return {step, zone, array, reader.Value<uint64_t>()};
}

}  // namespace

MeshSource::MeshSource(Communicator& ranks, Catalog catalog)
    : rank_(ranks.rank()),
      rank_count_(ranks.size()),
      catalog_(std::move(catalog)),
      fetcher_(ranks, [this](ByteView name, Bytes& out) { AppendPage(KeyNamed(name), out); }) {}

// Cells or points that equal those of a held step are filed under the same step as those, so that
// their frames stay in use.
bool MeshSource::Hold(uint32_t step, std::shared_ptr<const HeldMesh> mesh) {
  fetcher_.Forget();
  auto facts = std::make_shared<StepFacts>(mesh->facts);
  for (const uint32_t zone : {kMeshZone, kSurfaceZone}) {
    const ZoneSurvey& survey = mesh->surveys[zone];
    ZoneOutline outline{survey.bounds, survey.checksum, step, mesh->cut->zone(zone).checksum, step};
    for (const auto& [number, held] : steps_) {
      const ZoneOutline& theirs = held.facts->outlines[zone];
      if (theirs.cells_checksum == outline.cells_checksum) outline.cells_step = theirs.cells_step;
      if (theirs.checksum == outline.checksum) outline.points_step = theirs.points_step;
    }
    facts->outlines.push_back(outline);
  }
  const uint64_t cells = facts->outlines[kMeshZone].cells_checksum;
  steps_[step] = {std::move(mesh), std::move(facts)};
  return std::exchange(cells_seen_.try_emplace(step, cells).first->second, cells) != cells;
}

void MeshSource::KeepOnly(std::span<const uint32_t> steps) {
  std::erase_if(steps_,
                [&](const auto& held) { return std::ranges::count(steps, held.first) == 0; });
}

// The step that points or cells are filed under may have been released. One that is held then has
// the same.
const HeldMesh& MeshSource::HolderOf(uint32_t step, uint32_t zone) const {
  if (const auto own = steps_.find(step); own != steps_.end()) return *own->second.mesh;
  for (const auto filed : {&ZoneOutline::points_step, &ZoneOutline::cells_step}) {
    for (const auto& [number, held] : steps_) {
      if (held.facts->outlines[zone].*filed == step) return *held.mesh;
    }
  }
  throw Error("Input: time step ", step, " is no longer in memory.");
}

void MeshSource::AppendPage(const Key& key, Bytes& out) const {
  const HeldMesh& mesh = HolderOf(key.step, key.zone);
  const CutZone& zone = mesh.cut->zone(key.zone);
  const CutPage& page = zone.pages[key.page - zone.first];
  if (key.array == kCellsArray) return Append(out, page.cells);
  if (key.array == kIdsArray) return Append(out, mesh.cut->IdsOf(page));
  const PageShape shape =
      ShapeOf(catalog_, key.array, mesh.surveys[key.zone].index->pages[key.page]);
  if (IsContinuous(key.array)) {
    return AppendTuples(mesh.means.at(SourceOf(key.array))[page.part].data(), page.point_sources,
                        shape.TupleBytes(), out);
  }
  const std::byte* values = mesh.values[page.part].arrays[key.array];
  if (values == nullptr) return Append(out, PageOfNothing(shape));
  const bool is_on_points = catalog_.arrays[key.array].centering == Centering::kPoints;
  AppendTuples(values, is_on_points ? page.point_sources : page.cell_sources, shape.TupleBytes(),
               out);
}

void MeshSource::Read(std::span<const Key> keys, const Deliver& deliver) {
  std::vector<Fetcher::Request> remote;
  std::vector<size_t> positions;
  Bytes page;
  for (size_t at = 0; at < keys.size(); ++at) {
    const Key& key = keys[at];
    const int owner = HolderOf(key.step, key.zone).cut->zone(key.zone).OwnerOf(key.page);
    if (owner != rank_) {
      remote.push_back(Fetcher::RequestFor(owner, key.step, key.zone, key.array, key.page));
      positions.push_back(at);
      continue;
    }
    page.clear();
    AppendPage(key, page);
    deliver(at, page);
  }
  fetcher_.Fetch(remote, [&](size_t at, ByteView bytes) { deliver(positions[at], bytes); });
  peer_hits_ += std::ssize(remote);
}

}  // namespace sluice
