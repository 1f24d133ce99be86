// The micro-benchmark of Fan et al. (2021), section 5.3, for users to run on their own clusters.
#include <mpi.h>

#include <charconv>
#include <iostream>
#include <numeric>

#include "Core/Parallel/MpiCommunicator.h"
#include "Tools/IoBench/Load.h"
#include "Tools/IoBench/Methods.h"

namespace sluice {
namespace {

constexpr std::string_view kUsage =
    R"(Usage: mpiexec -n RANKS sluice-iobench RUN.patches FOLDER [OPTIONS]

Scales the load of the last step of a small run to RANKS ranks, writes it to FOLDER in five ways,
and prints their median times. It removes what it writes.

  --mib N       The mean load of a rank, in MiB (16)
  --files N     For the three ways that group ranks (an eighth of RANKS)
  --repeats N   (5)
)";

struct Settings {
  std::vector<std::string> paths;
  std::map<std::string, int> numbers;
};

Settings Parse(std::span<char*> words, int ranks) {
  Settings settings{{}, {{"--mib", 16}, {"--files", (ranks + 7) / 8}, {"--repeats", 5}}};
  for (size_t at = 0; at < words.size(); ++at) {
    const auto option = settings.numbers.find(words[at]);
    if (option == settings.numbers.end()) {
      settings.paths.emplace_back(words[at]);
      continue;
    }
    const std::string_view text = ++at < words.size() ? words[at] : "";
    const int most = option->first == "--files" ? ranks : 1024;
    const auto parsed = std::from_chars(text.begin(), text.end(), option->second);
    if (parsed.ec != std::errc() || parsed.ptr != text.end() || option->second < 1 ||
        option->second > most) {
      throw Error(option->first, " must be a whole number from 1 to ", most, ".");
    }
  }
  if (settings.paths.size() != 2) throw Error(kUsage);
  return settings;
}

WriteLoad ScaleLoad(Job& job, const Settings& settings) {
  const PatchStore store(job, FindOrigin(settings.paths[0]));
  const int ranks = job.ranks().size();
  Bytes shared;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    const MeasuredLoad measured = MeasureLoad(store, store.catalog().StepCount() - 1);
    std::array<int, 3> grid{};
    for (int axis = 0; axis < 3; ++axis) grid[axis] = store.catalog().grid(0).IsFlat(axis) ? 1 : 0;
    MPI_Dims_create(ranks, 3, grid.data());
    std::vector<double> densities;
    for (const uint64_t code : MortonCodes({{}, {grid[0], grid[1], grid[2]}})) {
      Vec3 place{};
      for (int axis = 0; axis < 3; ++axis) {
        place[axis] = (static_cast<double>(MortonIndex(code)[axis]) + 0.5) / grid[axis];
      }
      densities.push_back(DensityAt(measured, place));
    }
    const double mean = std::accumulate(densities.begin(), densities.end(), 0.0) / ranks;
    for (const double density : densities) {
      const double bytes = density / mean * settings.numbers.at("--mib") * kMiB;
      if (!(bytes < INT32_MAX))
        throw Error("A rank would have 2 GiB or more, or the run has no arrays. Lower --mib.");
      AppendValue(shared, static_cast<int64_t>(bytes) + 1);
    }
    LocalFileSystem().CreateFolder(settings.paths[1]);
    AppendValue(shared, RandomId());
  });
  WriteLoad load{job.ranks().rank(), ToVector<int64_t>(job.ranks().Broadcast(shared))};
  load.prefix =
      Text(settings.paths[1], "/iobench-", static_cast<uint64_t>(load.bytes_by_rank.back()), "-");
  load.bytes_by_rank.pop_back();
  load.files = settings.numbers.at("--files");
  // Compressed data is noise to a file system that compresses.
  while (std::ssize(load.mine) < load.bytes_by_rank[load.rank]) {
    AppendValue(load.mine, Mix(Mix(load.rank) + load.mine.size()));
  }
  load.mine.resize(load.bytes_by_rank[load.rank]);
  return load;
}

void Compare(const WriteLoad& load, int repeats) {
  const std::vector<int64_t>& bytes = load.bytes_by_rank;
  const auto mib = [](int64_t count) { return static_cast<double>(count) / kMiB; };
  const double total = mib(std::accumulate(bytes.begin(), bytes.end(), int64_t{0}));
  std::string report =
      Text(bytes.size(), " ranks with ", Rounded(mib(std::ranges::min(bytes))), " to ",
           Rounded(mib(std::ranges::max(bytes))), " MiB each; ", load.files, " files\n");
  int64_t largest = 0;
  const std::vector<std::pair<const char*, std::function<void()>>> methods{
      {"File per process", [&] { WriteFilePerProcess(load); }},
      {"MPI collective", [&] { WriteCollective(load); }},
      {"Group collective", [&] { WriteGroupCollective(load); }},
      {"Unbalanced aggregation", [&] { largest = WriteAggregated(load, false); }},
      {"Balanced aggregation", [&] { largest = WriteAggregated(load, true); }}};
  for (const auto& [name, write] : methods) {
    std::vector<double> seconds;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      MPI_Barrier(MPI_COMM_WORLD);
      const Stopwatch clock;
      write();
      MPI_Barrier(MPI_COMM_WORLD);
      seconds.push_back(clock.Seconds());
      LocalFileSystem().Remove(Text(load.prefix, load.rank));
    }
    std::ranges::sort(seconds);
    const double median = seconds[seconds.size() / 2];
    report += Text(name, ": ", Rounded(median), " s, ", std::lround(total / median), " MiB/s",
                   largest > 0 ? Text(", largest file ", Rounded(mib(largest)), " MiB\n") : "\n");
  }
  if (load.rank == 0) std::cout << report;
}

int Run(std::span<char*> words) {
  MPI_Comm world = MPI_COMM_WORLD;
  Job job(DuplicateMpiCommunicator(&world), 1);
  const bool is_first = job.ranks().rank() == 0;
  if (!words.empty() && std::string_view(words[0]) == "--help") {
    if (is_first) std::cout << kUsage;
    return 0;
  }
  bool fails_alone = false;
  try {
    const Settings settings = Parse(words, job.ranks().size());
    const WriteLoad load = ScaleLoad(job, settings);
    fails_alone = true;
    Compare(load, settings.numbers.at("--repeats"));
    return 0;
  } catch (const Error&) {
    if (is_first || fails_alone) std::cerr << DescribeCurrentException() << "\n";
    if (fails_alone) MPI_Abort(world, 1);
    return 1;
  }
}

}  // namespace
}  // namespace sluice

int main(int count, char** words) try {
  MPI_Init(&count, &words);
  const int status = sluice::Run({words + 1, words + count});
  MPI_Finalize();
  return status;
} catch (...) {
  std::cerr << sluice::DescribeCurrentException() << "\n";
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
