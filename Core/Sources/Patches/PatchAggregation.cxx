#include "Core/Sources/Patches/PatchAggregation.h"

#include <numeric>

#include "Core/Sources/Patches/PatchPlans.h"

namespace sluice {
namespace {

constexpr int64_t kUsualFileBytes = 64 * kMiB;
constexpr int64_t kRoundBytes = 16 * kMiB;

// Any rank's patch.
struct Listed {
  uint64_t id = 0;
  int rank = 0;
  size_t place = 0;  // Among that rank's.
  std::vector<uint32_t> chunk_bytes;
};

// A file that this rank writes, or has a part of.
struct FileInTransit {
  size_t number = 0;
  int aggregator = 0;
  std::span<const Listed> patches;
  size_t next_chunk = 0;

  // The chunks of the next round, each as its patch and its section. Empty after the last.
  std::vector<std::pair<const Listed*, size_t>> TakeRound(size_t sections) {
    std::vector<std::pair<const Listed*, size_t>> round;
    for (int64_t bytes = 0; bytes < kRoundBytes && next_chunk < sections * patches.size();
         ++next_chunk) {
      round.emplace_back(&patches[next_chunk % patches.size()], next_chunk / patches.size());
      bytes += round.back().first->chunk_bytes[round.back().second];
    }
    return round;
  }
};

std::vector<Listed> ListAllPatches(Communicator& ranks, std::span<const EncodedPatch> mine,
                                   size_t sections) {
  Bytes sizes;
  for (const EncodedPatch& patch : mine) {
    AppendValue(sizes, patch.id);
    for (const Bytes& chunk : patch.chunks) AppendValue(sizes, static_cast<uint32_t>(chunk.size()));
  }
  std::vector<Listed> all;
  int rank = 0;
  for (const Bytes& theirs : ranks.AllGather(sizes)) {
    size_t place = 0;
    for (ByteReader reader(theirs); !reader.rest().empty();) {
      all.push_back({reader.Value<uint64_t>(), rank, place++,
                     ToVector<uint32_t>(reader.Take(sections, sizeof(uint32_t)))});
    }
    ++rank;
  }
  std::ranges::sort(all, {}, &Listed::id);
  return all;
}

int64_t BytesOf(const Listed& patch) {
  return std::accumulate(patch.chunk_bytes.begin(), patch.chunk_bytes.end(), int64_t{0});
}

std::vector<size_t> CutIntoFiles(std::span<const Listed> all, int file_count, int ranks) {
  std::vector<int64_t> bytes;
  for (const Listed& patch : all)
    bytes.push_back(BytesOf(patch) + 8 + 4 * std::ssize(patch.chunk_bytes));
  const int64_t total = std::accumulate(bytes.begin(), bytes.end(), int64_t{0});
  const int64_t wanted =
      file_count > 0 ? file_count : std::min<int64_t>(total / kUsualFileBytes + 1, ranks);
  return CutEvenly(bytes, std::min<size_t>(wanted, all.size()));
}

PatchFile DescribeFile(const Pyramids& pyramids, std::span<const Listed> patches, size_t sections) {
  PatchFile file{patches.front().id, patches.back().id, std::ssize(patches),
                 PatchIndex::EncodedBytes(std::ssize(patches), static_cast<int64_t>(sections)),
                 pyramids.Samples(Centering::kPoints, patches.front().id)};
  for (const Listed& patch : patches) {
    file.bytes += BytesOf(patch);
    file.bounds = Hull(file.bounds, pyramids.Samples(Centering::kPoints, patch.id));
  }
  return file;
}

WritableFile& StartFile(StoreWriter& store, const PatchFiling& filing, const FileInTransit& file) {
  const auto number = static_cast<uint32_t>(filing.first_file + file.number);
  PatchIndex index{{store.commit(), filing.step, number}};
  for (const Listed& patch : file.patches) index.patches.push_back(patch.id);
  for (size_t section = 0; section < filing.sections; ++section) {
    for (const Listed& patch : file.patches)
      index.chunk_bytes.push_back(patch.chunk_bytes[section]);
  }
  WritableFile& out = store.CreateBulkFile(filing.step, number);
  out.Append(EncodePatchIndex(index));
  return out;
}

// Collective. Returns whether any rank has more to move.
bool MoveRound(Job& job, std::vector<FileInTransit>& files, size_t sections,
               std::span<const EncodedPatch> mine, WritableFile* out) {
  Communicator& ranks = job.ranks();
  Mail outgoing;
  std::vector<std::pair<const Listed*, size_t>> expected;
  bool has_more = false;
  job.Together([&] {
    for (FileInTransit& file : files) {
      auto round = file.TakeRound(sections);
      for (const auto& [patch, section] : round) {
        if (patch->rank != ranks.rank()) continue;
        Append(outgoing[file.aggregator], mine[patch->place].chunks[section]);
      }
      if (file.aggregator == ranks.rank()) expected = std::move(round);
      has_more = has_more || file.next_chunk < sections * file.patches.size();
    }
  });
  const Mail incoming = Exchange(ranks, std::move(outgoing));
  job.Together([&] {
    if (expected.empty()) return;
    std::map<int, ByteReader> senders;
    for (const auto& [sender, bytes] : incoming) senders.emplace(sender, bytes);
    Bytes joined;
    for (const auto& [patch, section] : expected) {
      if (patch->chunk_bytes[section] == 0) continue;
      Append(joined, senders.at(patch->rank).Take(patch->chunk_bytes[section]));
    }
    out->Append(joined);
    job.Poll();
  });
  return AnyRank(ranks, has_more);
}

}  // namespace

std::vector<PatchFile> WritePatchFiles(Job& job, StoreWriter& store, const Pyramids& pyramids,
                                       const PatchFiling& filing,
                                       std::span<const EncodedPatch> mine) {
  Communicator& ranks = job.ranks();
  const std::vector<Listed> all = ListAllPatches(ranks, mine, filing.sections);
  if (all.empty()) return {};
  std::vector<PatchFile> described;
  std::vector<FileInTransit> moving;
  WritableFile* out = nullptr;
  job.Together([&] {
    const std::vector<size_t> starts = CutIntoFiles(all, filing.file_count, ranks.size());
    for (size_t number = 0; number + 1 < starts.size(); ++number) {
      const FileInTransit file{number,
                               AggregatorOf(number, starts.size() - 1, ranks.size()),
                               {&all[starts[number]], starts[number + 1] - starts[number]}};
      described.push_back(DescribeFile(pyramids, file.patches, filing.sections));
      const bool is_mine = file.aggregator == ranks.rank();
      if (is_mine) out = &StartFile(store, filing, file);
      if (is_mine || std::ranges::count(file.patches, ranks.rank(), &Listed::rank) > 0) {
        moving.push_back(file);
      }
    }
  });
  while (MoveRound(job, moving, filing.sections, mine, out)) {
  }
  return described;
}

}  // namespace sluice
