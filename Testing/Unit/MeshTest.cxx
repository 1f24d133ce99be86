// The parts of a mesh that the tests in ParaView cannot reach.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "Core/Geometry/Unstructured/MeshScene.h"
#include "Core/Sources/Blocklets/BlockletStore.h"
#include "Testing/Support/FakeFileSystem.h"
#include "Testing/Support/SampleMesh.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

TEST(MeshKinds, EveryEdgeOfAFaceHasItsTwinInAnother) {
  for (int type = 0; type < 256; ++type) {
    const FaceTable& faces = CellKinds()[type].faces;
    for (int corner = 0; faces.count > 0 && corner < faces.starts[faces.count]; ++corner) {
      const int face = faces.FaceOf(corner);
      const int twin = faces.TwinOf(face, corner);
      EXPECT_NE(faces.FaceOf(twin), face);
      EXPECT_EQ(faces.TwinOf(faces.FaceOf(twin), twin), corner);
      // Faces that all turn the same way run along their common edge in opposite directions.
      if (faces.SizeOf(face) == 2) continue;
      EXPECT_EQ(faces.points[twin], faces.points[faces.Next(face, corner)]) << type;
    }
  }
}

RC_GTEST_PROP(MeshPageTree, FindsExactlyThePagesThatTouchABox,
              (const std::vector<int8_t>& lows, int8_t at)) {
  MeshIndex index;
  std::vector<uint32_t> wanted;
  for (const int8_t low : lows) {
    if (low % 5 != 0 && at >= low && at <= low + 40) wanted.push_back(index.pages.size());
    const auto x = static_cast<float>(low);
    index.pages.push_back(
        {.bounds = {x, 0, 0, x + 40, 1, 1}, .traced_cells = low % 5 != 0 ? 1U : 0U});
  }
  const PageTree tree(index, index);
  const Vec3 point{static_cast<double>(at), 0.5, 1};
  std::vector<uint32_t> found;
  for (uint32_t page = 0; (page = tree.Next({point, point}, page)) != kNoPage; ++page)
    found.push_back(page);
  RC_ASSERT(found == wanted);
}

PageSet BetweenMeshes(uint64_t first, uint64_t second) {
  const auto facts = [](uint64_t checksum) {
    return std::make_shared<StepFacts>(StepFacts{.outlines = {{.cells_checksum = checksum}}});
  };
  return {.facts = {facts(first), facts(second)}};
}

TEST(MeshPlaces, AreKnownAgainOnEitherSideOfTheNextInterval) {
  const MeshPlace last{kMaxMeshPages - 1, kMaxPageCells - 1, kMaxCellCorners};
  const MeshPlace first{0, 1, 2};
  const Location location = MeshPlaces(BetweenMeshes(0x7fff, 5)).Pack(first, last);
  EXPECT_TRUE(location.IsInCell());
  EXPECT_EQ(MeshPlaces(BetweenMeshes(0x7fff, 5)).Unpack(location, 0), first);
  EXPECT_EQ(MeshPlaces(BetweenMeshes(5, 6)).Unpack(location, 0), last);
  EXPECT_FALSE(MeshPlaces(BetweenMeshes(5, 6)).Unpack(location, 1).IsSet());
}

TEST(MeshStore, IsTracedWithRoomForOnePageOfEachMesh) {
  FakeFileSystem disk;
  Job job(SingleProcess(), 1);
  disk.CreateFolder("/data");
  WriteSampleMesh(job, disk, "/data/run.blocklets", {0, 1, 2}, Compression::kZstd);
  const auto store = std::make_shared<BlockletStore>(job, disk, "/data/run.blocklets");
  std::vector<Vec3> seeds = ScatteredSeeds(50);
  for (Vec3& seed : seeds) seed = Scaled(seed, {0.1, 0.8, 0.9}) + Vec3{0, 0, 0.1};
  const Traced ample = Trace(store, seeds, {});
  for (size_t at = 0; at < seeds.size(); ++at)
    EXPECT_LT(Distance(ample.particles[at].position, seeds[at] + Vec3{0.9, 0.2, -0.1}), 1e-12);
  EXPECT_EQ(Trace(store, seeds, {}, 3300, 2).points, ample.points);
  EXPECT_THROW(Trace(store, seeds, {}, 1000), Error);
}

}  // namespace
}  // namespace sluice
