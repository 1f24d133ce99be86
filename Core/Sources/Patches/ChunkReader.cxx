#include "Core/Sources/Patches/ChunkReader.h"

namespace sluice {
namespace {

constexpr int64_t kMostJoinedBytes = 4 * kMiB;

// A step's number takes the place of a rank in a data file's id. This bit keeps the two apart.
FileId CacheIdOf(FileId id) {
  id.rank |= 1U << 31;
  return id;
}

}  // namespace

ChunkReader::ChunkReader(const StoredField& field, const Pyramids& pyramids, uint32_t step)
    : store_(field.store().files()),
      levels_(pyramids.layout().levels),
      number_(step),
      arrays_(field.FactsAt(step)->arrays) {
  const auto contents = field.store().Step(step);
  commit_ = contents->bulk_commit;
  step_ = DecodePatchStep(contents->metadata, pyramids, arrays_.size(), field.name());
}

std::string ChunkReader::PathOf(uint32_t file) const {
  return store_.paths().Bulk(commit_, number_, file);
}

uint32_t ChunkReader::FileOf(uint64_t patch) const {
  const auto file = std::ranges::lower_bound(step_.files, patch, {}, &PatchFile::last_patch);
  if (file != step_.files.end()) return static_cast<uint32_t>(file - step_.files.begin());
  throw CorruptData(store_.paths().manifest(), "it lists no file for a patch");
}

uint32_t ChunkReader::PlaceOf(uint32_t array) const {
  const auto found = std::ranges::find(arrays_, array);
  if (found != arrays_.end()) return static_cast<uint32_t>(found - arrays_.begin());
  throw Error(Quoted(store_.paths().manifest()), " lacks an array at step ", number_, ".");
}

StoreFiles::IndexKey ChunkReader::KeyOf(int level, uint32_t place, uint64_t patch) const {
  const auto section = static_cast<uint32_t>(level * arrays_.size() + place);
  return {CacheIdOf(IdOf(kMaxBulkFiles + section)), patch};
}

Bytes ChunkReader::ReadRange(uint32_t file, int64_t offset, int64_t bytes,
                             const std::function<void(ByteView)>& check) const {
  const FileId id = CacheIdOf(IdOf(file));
  return store_.Cached(id, Mix(offset) + bytes, [&] {
    try {
      const auto opened = store_.Open(id, PathOf(file), step_.files[file].bytes);
      Bytes range(bytes);
      opened->file->Read(offset, range);
      store_.Count(range.size());
      check(range);
      return range;
    } catch (const Error&) {
      store_.CloseAll();
      throw;
    }
  });
}

std::shared_ptr<const ChunkReader::FileIndex> ChunkReader::IndexOf(uint32_t file) const {
  return store_.indexes().Get<FileIndex>({CacheIdOf(IdOf(file)), 0}, [&] {
    const PatchFile& info = step_.files[file];
    const auto decode = [&](ByteView sealed) {
      return DecodePatchIndex(sealed, IdOf(file), info, PathOf(file));
    };
    const int64_t bytes = PatchIndex::EncodedBytes(info.patches, levels_ * std::ssize(arrays_));
    PatchIndex stored = decode(ReadRange(file, 0, bytes, decode));
    auto index = std::make_shared<FileIndex>(FileIndex{std::move(stored.patches), {bytes}});
    for (const uint32_t size : stored.chunk_bytes) {
      index->offsets.push_back(index->offsets.back() + size);
    }
    return index;
  });
}

std::vector<std::shared_ptr<const StoredChunk>> ChunkReader::Read(
    int level, uint32_t place, std::span<const uint64_t> patches) const {
  const bool is_kept = level + 1 < levels_;
  std::vector<std::shared_ptr<const StoredChunk>> chunks(patches.size());
  for (size_t at = 0; at < patches.size() && is_kept; ++at) {
    chunks[at] = store_.indexes().Find<StoredChunk>(KeyOf(level, place, patches[at]));
  }
  for (size_t at = 0; at < patches.size();) {
    if (chunks[at]) {
      ++at;
      continue;
    }
    const size_t end =
        at + ReadNeighbours(level, place, patches.subspan(at), std::span(chunks).subspan(at));
    for (; at < end && is_kept; ++at) {
      store_.indexes().Get<StoredChunk>(KeyOf(level, place, patches[at]),
                                        [&] { return chunks[at]; });
    }
    at = end;
  }
  return chunks;
}

// Reads the first patch's chunk and the missing ones that follow it in the file. Returns how many.
size_t ChunkReader::ReadNeighbours(int level, uint32_t place, std::span<const uint64_t> patches,
                                   std::span<std::shared_ptr<const StoredChunk>> out) const {
  const uint32_t file = FileOf(patches[0]);
  const auto index = IndexOf(file);
  const size_t first =
      std::ranges::lower_bound(index->patches, patches[0]) - index->patches.begin();
  const int64_t* offsets =
      &index->offsets[(level * arrays_.size() + place) * index->patches.size() + first];
  size_t count = 0;
  while (count < patches.size() && !out[count] && first + count < index->patches.size() &&
         index->patches[first + count] == patches[count] &&
         offsets[count + 1] - offsets[count] >= 8 &&
         offsets[count] - offsets[0] < kMostJoinedBytes) {
    ++count;
  }
  if (count == 0) throw CorruptData(PathOf(file), "it lacks a patch");

  const auto chunk_in = [&](ByteView range, size_t at) {
    return range.subspan(offsets[at] - offsets[0], offsets[at + 1] - offsets[at] - 8);
  };
  const Bytes range = ReadRange(file, offsets[0], offsets[count] - offsets[0], [&](ByteView read) {
    for (size_t at = 0; at < count; ++at) {
      const auto stored =
          ByteReader(read.subspan(offsets[at + 1] - offsets[0] - 8)).Value<uint64_t>();
      if (stored ==
          Checksum(chunk_in(read, at), ChunkSeed(commit_, number_, level, place, patches[at])))
        continue;
      throw CorruptData(PathOf(file),
                        Text("the checksum of the patch at byte ", offsets[at], " does not match"));
    }
  });
  for (size_t at = 0; at < count; ++at) {
    const ByteView chunk = chunk_in(range, at);
    out[at] = std::make_shared<StoredChunk>(StoredChunk{{chunk.begin(), chunk.end()}});
  }
  return count;
}

}  // namespace sluice
