#include "Tools/IoBench/Methods.h"

#include <mpi.h>

#include <numeric>

#include "Core/Base/SealedFile.h"
#include "Core/Parallel/MpiCommunicator.h"
#include "Core/Sources/Patches/PatchPlans.h"

namespace sluice {
namespace {

constexpr size_t kPatchesPerRank = 8;

void CheckMpi(int code, const std::string& path) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  MPI_Error_string(code, reason.data(), &length);
  throw Error("Cannot write ", Quoted(path), ": ", reason.data(), ".");
}

void WriteInGroups(const WriteLoad& load, int64_t groups) {
  const auto group_of = [&](int rank) { return rank * groups / std::ssize(load.bytes_by_rank); };
  int64_t offset = 0;
  for (int rank = 0; rank < load.rank; ++rank) {
    if (group_of(rank) == group_of(load.rank)) offset += load.bytes_by_rank[rank];
  }
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(group_of(load.rank)), load.rank, &group);
  const std::string path = Text(load.prefix, group_of(load.rank));
  MPI_File file = MPI_FILE_NULL;
  CheckMpi(
      MPI_File_open(group, path.c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file),
      path);
  CheckMpi(MPI_File_write_at_all(file, offset, load.mine.data(), static_cast<int>(load.mine.size()),
                                 MPI_BYTE, MPI_STATUS_IGNORE),
           path);
  CheckMpi(MPI_File_sync(file), path);
  CheckMpi(MPI_File_close(&file), path);
  MPI_Comm_free(&group);
}

}  // namespace

void WriteFilePerProcess(const WriteLoad& load) {
  WriteSyncedFile(LocalFileSystem(), Text(load.prefix, load.rank), load.mine);
}

void WriteCollective(const WriteLoad& load) { WriteInGroups(load, 1); }

void WriteGroupCollective(const WriteLoad& load) { WriteInGroups(load, load.files); }

int64_t WriteAggregated(const WriteLoad& load, bool is_balanced) {
  const size_t ranks = load.bytes_by_rank.size();
  std::vector<int64_t> offsets{0};
  std::vector<int64_t> patches;
  for (const int64_t bytes : load.bytes_by_rank) {
    for (size_t at = 0; at < kPatchesPerRank; ++at) {
      patches.push_back(
          static_cast<int64_t>(bytes * (at + 1) / kPatchesPerRank - bytes * at / kPatchesPerRank));
      offsets.push_back(offsets.back() + patches.back());
    }
  }
  std::vector<size_t> starts = CutEvenly(patches, load.files);
  for (size_t file = 0; file < starts.size() && !is_balanced; ++file) {
    starts[file] = file * ranks / load.files * kPatchesPerRank;
  }

  Bytes gathered;
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  int64_t largest = 0;
  for (int file = 0; file < load.files; ++file) {
    const int aggregator = AggregatorOf(file, load.files, static_cast<int>(ranks));
    const int64_t first = offsets[starts[file]];
    const int64_t end = offsets[starts[file + 1]];
    largest = std::max(largest, end - first);
    if (aggregator == load.rank) gathered.resize(end - first);
    for (size_t rank = starts[file] / kPatchesPerRank; rank * kPatchesPerRank < starts[file + 1];
         ++rank) {
      const int64_t own_first = offsets[rank * kPatchesPerRank];
      const int64_t from = std::max(first, own_first);
      const size_t bytes = std::min(end, offsets[(rank + 1) * kPatchesPerRank]) - from;
      if (std::cmp_equal(rank, load.rank)) {
        sends.push_back(
            {aggregator, {const_cast<std::byte*>(load.mine.data()) + (from - own_first), bytes}});
      }
      if (aggregator != load.rank) continue;
      receives.push_back({static_cast<int>(rank), {gathered.data() + (from - first), bytes}});
    }
  }
  MPI_Comm world = MPI_COMM_WORLD;
  DuplicateMpiCommunicator(&world)->Transfer(sends, receives);
  if (!gathered.empty()) WriteSyncedFile(LocalFileSystem(), Text(load.prefix, load.rank), gathered);
  return largest;
}

}  // namespace sluice
