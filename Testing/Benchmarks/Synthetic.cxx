// Writes a store of a constant flow with very many keys or tables, quickly.
// Usage: SluiceSynthetic PATH BLOCKLETS_PER_AXIS CELLS_PER_BLOCKLET STEPS one|many
// With "many", each blocklet gets a table of its own, as if each came from another rank.
#include "Core/Sources/Blocklets/FieldSeries.h"
#include "Core/Sources/Blocklets/Preview.h"

// Hundreds of thousands of syncs would take most of the time, and this data is of no value.
extern "C" int fsync(int) { return 0; }      // NOLINT(readability-identifier-naming)
extern "C" int fdatasync(int) { return 0; }  // NOLINT(readability-identifier-naming)

namespace sluice {
namespace {

Bytes ConstantPage(const ArrayInfo& array, const Box& samples) {
  const std::vector<float> values(3 * samples.Count(), 1e-3F);
  Bytes page;
  EncodePage(std::as_bytes(std::span(values)), ShapeOf(array, samples), Compression::kZstd, 0,
             page);
  return page;
}

void WriteStep(FieldSeries& series, bool has_many_tables) {
  const Catalog& catalog = series.catalog();
  const Bytes page = ConstantPage(catalog.arrays[0], catalog.Page(0, 0, 0));
  for (const Box& chunk : MortonChunks(catalog.tiling(0).Blocklets(), 64)) {
    std::vector<uint64_t> blocklets = MortonCodes(chunk);
    if (has_many_tables) std::ranges::reverse(blocklets);
    for (const uint64_t blocklet : blocklets)
      series.store().PutInOrder({series.step(), 0, 0, blocklet}, page);
  }
  if (const Index3& preview = series.schema().preview_points[0]; preview != catalog.grid(0).points)
    series.store().Put(PreviewKey(series.step(), 0, 0),
                       ConstantPage(catalog.arrays[0], {{}, preview}));
}

void Write(const std::vector<std::string>& arguments) {
  const int64_t cells = std::stoi(arguments.at(3));
  const int64_t points = std::stoi(arguments[2]) * cells + 1;
  Job job(SingleProcess(), 1);
  FieldSeries series(job, LocalFileSystem(), {arguments[1], kBlockletKind}, {},
                     {cells, cells, cells});
  for (int step = 0; step < std::stoi(arguments.at(4)); ++step) {
    series.BeginStep({{{{.points = {points, points, points}}}},
                      step,
                      {{"Velocity", Centering::kPoints, ScalarType::kFloat32, 3}}},
                     {}, {});
    // No page is inspected, so the step must not claim to have their ranges.
    series.contents().tolerances.clear();
    WriteStep(series, arguments.at(5) == "many");
    series.EndStep();
  }
  series.Commit();
}

}  // namespace
}  // namespace sluice

int main(int count, char** arguments) { sluice::Write({arguments, arguments + count}); }
