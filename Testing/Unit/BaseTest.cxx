#include <gmock/gmock.h>
#include <sys/resource.h>

#include <filesystem>
#include <fstream>

#include "Core/Base/Bytes.h"
#include "Core/Base/Memory.h"
#include "Core/Base/TimeUnits.h"
#include "Core/Base/Units.h"

namespace sluice {
namespace {

TEST(BaseUnits, AreReadAsPeopleMeanThem) {
  for (const auto& [text, in_si, dimension] : {std::tuple("m s**-1", 1.0, kSpeed),
                                               {"Meters per second", 1, kSpeed},
                                               {"CM/S", 0.01, kSpeed},
                                               {"10^-2 m s\u207B\u00B9", 0.01, kSpeed},
                                               {"kph", 1 / 3.6, kSpeed},
                                               {"mb", 100, kPressure},
                                               {"db", 1e4, kPressure},
                                               {"MPa", 1e6, kPressure},
                                               {"hpa/hr", 1 / 36.0, kPressureRate},
                                               {"nmi", 1852, kLength},
                                               {"ms", 1e-3, kDuration},
                                               {"30 days", 2592000, kDuration},
                                               {"sigma_level", 1, kPureNumber}}) {
    const Unit unit = ParseUnit(text).value_or(Unit{0});
    EXPECT_DOUBLE_EQ(unit.in_si, in_si) << text;
    EXPECT_EQ(unit.dimension, dimension) << text;
  }
  for (const char* text : {"degrees", "K", "months", "days since 2000-1-1", "-1 m", "m^999", "m/"})
    EXPECT_FALSE(ParseUnit(text)) << text;
}

TEST(BaseTimes, MoveBetweenOriginsByTheirCalendar) {
  EXPECT_EQ(ConvertTime(0, {"days since 2020-03-01"}, {"hours since 2020-02-28"}), 48);
  EXPECT_EQ(
      ConvertTime(0, {"days since 2020-03-01", "noleap"}, {"hours since 2020-02-28", "365_day"}),
      24);
  EXPECT_EQ(ConvertTime(2458850, {"days since -4713-1-1 12:00"}, {"days since 20200101T0600"}),
            0.25);
  EXPECT_FALSE(ConvertTime(0, {"days since 2020-03-01"}, {"days"}));
  EXPECT_FALSE(ConvertTime(0, {"days since 2020-03-01"}, {"days since 2020-03-01", "360_day"}));
}

TEST(BaseMemory, TheLeastLimitOfAControlGroupAndItsAncestorsCounts) {
  const std::string mount = testing::TempDir() + "sluice-groups-" + std::to_string(getpid());
  std::filesystem::create_directories(mount + "/job/step");
  std::ofstream(mount + "/job/memory.max") << "3000\n";
  std::ofstream(mount + "/job/step/memory.max") << "max\n";
  std::ofstream(mount + "/memory.limit_in_bytes") << "9223372036854771712\n";
  std::ofstream(mount + "/job/memory.limit_in_bytes") << "2000\n";
  const std::string groups = "4:cpu,memory:/outer/job\n3:cpuset:/\n0::/job/step\n";
  const std::string unified = "46 36 0:42 / " + mount + " rw shared:9 - cgroup2 cgroup2 rw\n";
  const std::string first = "40 36 0:36 /outer " + mount + " rw - cgroup cgroup rw,cpu,memory\n";
  EXPECT_EQ(ControlGroupLimitBytes(groups, unified), 3000);
  EXPECT_EQ(ControlGroupLimitBytes(groups, unified + first), 2000);
  EXPECT_GT(ControlGroupLimitBytes("0::/\n", unified + first), int64_t{1} << 50);
  std::filesystem::remove_all(mount);
}

TEST(BaseMemory, RanksShareTheirNode) {
  const int64_t alone = MemoryLimitBytes();
  ShareMemoryAmong(4);
  EXPECT_EQ(MemoryLimitBytes(), alone / 4);
  ShareMemoryAmong(1);
}

// The sanitizers map far more than any such limit.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST(BaseMemory, WhatIsMappedCountsAgainstTheLimitsOfAProcess) {
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit before{};
    getrlimit(resource, &before);
    const rlimit lower{2048 * kMiB, before.rlim_max};
    ASSERT_EQ(setrlimit(resource, &lower), 0);
    const int64_t free = FreeMemoryBytes();
    const MappedMemory untouched(256 * kMiB);
    const int64_t taken = free - FreeMemoryBytes();
    setrlimit(resource, &before);
    EXPECT_LT(free, 2048 * kMiB);
    EXPECT_EQ((taken + kMiB / 2) / kMiB, 256);
  }
}
#endif

}  // namespace
}  // namespace sluice
