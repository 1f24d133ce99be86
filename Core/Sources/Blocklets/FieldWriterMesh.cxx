// How FieldWriter stores an unstructured mesh. Each rank writes the pages that it has.
#include "Core/Paging/ReadPages.h"
#include "Core/Sources/Blocklets/FieldWriter.h"
#include "Core/Sources/MeshLayout.h"

namespace sluice {

void FieldWriter::WriteMesh(const MeshInput& input) {
  const uint32_t step = series_.step();
  std::vector<ZoneOutline>& outlines = series_.contents().outlines;
  job_.Together([&] {
    outlines = input.source->FactsAt(input.step)->outlines;
    // For each array that this step files: the zone, the store's number and the source's.
    std::vector<std::array<uint32_t, 3>> plan;
    for (const uint32_t zone : {kMeshZone, kSurfaceZone}) {
      ZoneOutline& outline = outlines[zone];
      outline.points_step = outline.cells_step = step;
      if (!series_.earlier_outlines().empty()) {
        const ZoneOutline& earlier = series_.earlier_outlines()[zone];
        if (outline.cells_checksum == earlier.cells_checksum)
          outline.cells_step = earlier.cells_step;
        if (outline.checksum == earlier.checksum) outline = earlier;
      }
      for (size_t at = 0; at < input.arrays.size(); ++at) {
        const uint32_t array = series_.contents().arrays[at];
        const ArrayInfo& info = catalog().arrays[array];
        if (info.IsCoordinates() && outline.points_step != step) continue;
        plan.push_back({zone, array, input.arrays[at]});
        if (zone == kMeshZone && HasContinuousForm(info))
          plan.push_back({zone, kContinuous + array, kContinuous + input.arrays[at]});
      }
      if (outline.cells_step != step) continue;
      for (const uint32_t array : {kCellsArray, kIdsArray}) plan.push_back({zone, array, array});
    }
    std::ranges::sort(plan);
    for (double done = 0; const auto& [zone, to, from] : plan) {
      WriteMeshPages(input, zone, from, to);
      job_.SetProgress(++done / static_cast<double>(plan.size()));
    }
    for (const uint32_t zone : {kMeshZone, kSurfaceZone}) {
      if (job_.ranks().rank() != 0 || outlines[zone].points_step != step) continue;
      series_.store().Put({step, zone, kIndexArray, 0},
                          EncodeMeshIndex(*input.source->MeshAt(input.step, zone)));
    }
  });
}

void FieldWriter::WriteMeshPages(const MeshInput& input, uint32_t zone, uint32_t from,
                                 uint32_t to) {
  constexpr int64_t kPagesPerBatch = 16;
  const auto index = input.source->MeshAt(input.step, zone);
  const uint32_t filed = StepOfPages(*input.source, {input.step, zone, from});
  const std::vector<uint32_t>& arrays = series_.contents().arrays;
  const auto place = static_cast<uint32_t>(std::ranges::find(arrays, to) - arrays.begin());
  std::vector<Key> keys;
  for (auto [page, end] = input.pages[zone]; page < end; ++page) {
    if (!series_.contents().absences.contains({SourceOf(to), index->pages[page].block}))
      keys.push_back({filed, zone, from, static_cast<uint64_t>(page)});
  }
  // Only the reader's full output needs the ids, and most of their bits are 0.
  const Compression compression = to == kIdsArray ? Compression::kZstd : options_.compression;
  const double tolerance = ToleranceOf(to);
  const size_t pages_per_round = 4 * kPagesPerBatch * job_.team().size();
  encoded_.resize(std::max(encoded_.size(), pages_per_round));
  for (std::span rest(keys); !rest.empty();) {
    const auto round = rest.first(std::min(rest.size(), pages_per_round));
    rest = rest.subspan(round.size());
    const auto encode_batch = [&](int64_t batch) {
      const int64_t first = batch * kPagesPerBatch;
      const auto mine = round.subspan(first, std::min(kPagesPerBatch, std::ssize(round) - first));
      input.source->Read(mine, [&](size_t at, ByteView page) {
        EncodePage(page, ShapeOf(catalog(), to, index->pages[mine[at].page]), compression,
                   tolerance, encoded_[first + at], series_.missing());
        if (zone == kMeshZone && place < arrays.size())
          series_.Inspect(zone, place, mine[at].page, page);
      });
    };
    job_.team().ForEach((std::ssize(round) + kPagesPerBatch - 1) / kPagesPerBatch, encode_batch,
                        [&] { job_.Poll(); });
    for (size_t at = 0; at < round.size(); ++at)
      series_.store().PutInOrder({series_.step(), zone, to, round[at].page}, encoded_[at]);
    series_.FileRanges();
  }
}

}  // namespace sluice
