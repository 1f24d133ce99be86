#include "Core/Sources/Blocklets/BlockletStore.h"
#include "Core/Sources/Blocklets/FieldWriter.h"
#include "Core/Sources/ReadBox.h"
#include "Testing/Support/FormulaSource.h"
#include "Testing/Support/Tracer.h"
#include "Testing/Unit/StoreFixture.h"

namespace sluice {
namespace {

class Blocklets : public testing::Test, public StoreFixture {
 protected:
  // The field is (x, y, value), which interpolation reproduces.
  void WriteSteps(const std::map<double, double>& values, int64_t points, bool append) {
    FieldWriter writer(job, disk, kStorePath,
                       {{append ? WriteMode::kUpdate : WriteMode::kReplace}});
    for (const auto& [time, value] : values) {
      const auto formula = [z = value](const Vec3& p, double) { return Vec3{p[0], p[1], z}; };
      FormulaSource source(formula, {points, 8});
      const Catalog catalog =
          writer.BeginStep({source.catalog().zones, time, source.catalog().arrays});
      writer.WriteChunks(source, std::array{Chunk{0, catalog.tiling(0).Blocklets()}});
      writer.EndStep();
    }
    writer.Commit();
  }

  std::map<double, double> StoredValues() {
    BlockletStore store(job, disk, kStorePath);
    std::map<double, double> values;
    for (uint32_t step = 0; step < store.catalog().StepCount(); ++step) {
      Vec3 first{};
      ReadBox(job, store, {step}, {{}, {1, 1, 1}}, reinterpret_cast<std::byte*>(&first));
      values[store.catalog().times[step]] = first[2];
    }
    return values;
  }
};

TEST_F(Blocklets, AppendReplacesStepsFromItsFirstTimeOn) {
  WriteSteps({{0, 1}, {0.1 + 0.2, 2}, {1, 3}, {2, 4}}, 9, true);
  WriteSteps({{0.3, 5}, {0.5, 6}}, 9, true);
  EXPECT_EQ(StoredValues(), (std::map<double, double>{{0, 1}, {0.3, 5}, {0.5, 6}}));
  EXPECT_EQ(Tables().size(), 6);  // Each step has one for pages, and one for ranges.
}

TEST_F(Blocklets, AppendRefusesAnotherGridAndKeepsTheStore) {
  WriteSteps({{0, 1}}, 9, false);
  EXPECT_THAT([&] { WriteSteps({{0, 2}}, 10, true); }, ThrowsError("changes its grid's size"));
  EXPECT_EQ(StoredValues(), (std::map<double, double>{{0, 1}}));
}

TEST_F(Blocklets, PreviewSamplesLieAtTheirTruePositionsOverTheSameBounds) {
  WriteSteps({{0, 7}}, 68, false);
  const BlockletStore store(job, disk, kStorePath);
  const Preview preview(store.catalog(), 0, store.schema().preview_points[0]);
  const Box box = preview.Samples(Centering::kPoints);
  ASSERT_EQ(box.end, (Index3{35, 35, 35}));
  const auto values = ToVector<Vec3>(store.ReadPreview({}, box));
  ForEachIndex(box, [&](const Index3& at) {
    const Vec3 expected{static_cast<double>(at[0]) / 34, static_cast<double>(at[1]) / 34, 7};
    ASSERT_LT(Distance(values[box.OffsetOf(at)], expected), 1e-14);
  });
  EXPECT_NEAR(preview.grid().spacing[0] * 34, 1, 1e-14);
}

TEST_F(Blocklets, CompactionKeepsTheField) {
  WriteSteps({{0, 1}, {1, 2}}, 68, false);
  const Model before = ContentsOf(Open());
  ASSERT_GT(Tables().size(), 2);
  Compact(job, disk, kStorePaths);
  EXPECT_EQ(Tables().size(), 2);
  EXPECT_TRUE(ContentsOf(Open()) == before);
  EXPECT_EQ(StoredValues(), (std::map<double, double>{{0, 1}, {1, 2}}));
}

}  // namespace
}  // namespace sluice
