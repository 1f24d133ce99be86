#include "Core/Sources/InPlace/Zarr/ZarrFile.h"

#include <deque>
#include <numeric>

#include "Core/Sources/InPlace/HeaderLog.h"

namespace sluice {
namespace {

using ChunkIndices = std::vector<int64_t>;

constexpr size_t kMostFetches = 32;
constexpr uint64_t kAbsentChunk = ~uint64_t{0};

int64_t CountOf(const ChunkIndices& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), int64_t{1}, std::multiplies());
}

// No compressor makes more of a chunk than this.
uint64_t MostStoredBytes(const ZarrArray& array) {
  const int64_t bytes = CountOf(array.variable.chunk) * SizeOf(array.variable.type);
  return bytes + bytes / 8 + 4096;
}

std::string KeyOf(const ZarrArray& array, ChunkIndices object) {
  if (array.is_text) object.pop_back();
  std::string key = array.prefix;
  for (const int64_t index : object)
    key += Text(key.empty() ? "" : std::string(1, array.separator), index);
  return Text(array.variable.name, "/", key.empty() ? "0" : key);
}

// Steps through the indices from `first` up to `end`, the last fastest. False after the last.
bool Advance(ChunkIndices& at, const ChunkIndices& first, const ChunkIndices& end, size_t rank) {
  while (rank-- > 0) {
    if (++at[rank] < end[rank]) return true;
    at[rank] = first[rank];
  }
  return false;
}

// Copies what a chunk has of a box. With no values, it is all the array's fill.
void CopyFromChunk(const ZarrArray& array, const ChunkIndices& chunk, const Bytes& values,
                   std::span<const int64_t> start, std::span<const int64_t> count, std::byte* out) {
  const ChunkIndices& sizes = array.variable.chunk;
  const size_t rank = sizes.size();
  const int64_t value_bytes = SizeOf(array.variable.type);
  const std::byte* from = values.empty() ? array.fill.data() : values.data();
  if (rank == 0) return static_cast<void>(std::memcpy(out, from, value_bytes));
  ChunkIndices strides(rank);
  ChunkIndices first(rank);
  ChunkIndices end(rank);
  for (int64_t stride = values.empty() ? 0 : value_bytes, at = std::ssize(sizes); at-- > 0;) {
    strides[array.codecs.order[at]] = stride;
    stride *= sizes[array.codecs.order[at]];
    first[at] = std::max(start[at], chunk[at] * sizes[at]);
    end[at] = std::min(start[at] + count[at], (chunk[at] + 1) * sizes[at]);
  }
  const int64_t length = end.back() - first.back();
  ChunkIndices row = first;
  do {
    int64_t source = 0;
    int64_t target = 0;
    for (size_t at = 0; at < rank; ++at) {
      source += (row[at] - chunk[at] * sizes[at]) * strides[at];
      target = target * count[at] + row[at] - start[at];
    }
    const int64_t run = strides.back() == value_bytes ? length : 1;
    for (int64_t at = 0; at < length; at += run) {
      std::memcpy(out + (target + at) * value_bytes, from + source + at * strides.back(),
                  run * value_bytes);
    }
  } while (Advance(row, first, end, rank - 1));
}

}  // namespace

std::shared_ptr<ZarrFile> ZarrFile::Open(std::string path_or_url, HeaderLog* log) {
  const size_t name = path_or_url.rfind('/') + 1;
  for (const std::string_view document : {"zarr.json", ".zmetadata", ".zgroup"}) {
    if (std::string_view(path_or_url).substr(name) != document) continue;
    path_or_url = name == 0 ? "." : path_or_url.substr(0, name);
    break;
  }
  auto store = OpenObjectStore(path_or_url);
  return store ? std::make_shared<ZarrFile>(std::move(store), log) : nullptr;
}

ZarrFile::ZarrFile(std::unique_ptr<ObjectStore> store, HeaderLog* log)
    : store_(std::move(store)),
      metadata_(log != nullptr ? ReadZarrMetadata(*log->Logged(*store_))
                               : ReadZarrMetadata(*store_)) {}

std::vector<Variable> ZarrFile::List() const {
  std::vector<Variable> variables{metadata_.group};
  for (const auto& [name, array] : metadata_.arrays) variables.push_back(array.variable);
  return variables;
}

Bytes ZarrFile::Decode(const std::string& key, ByteView stored, const ZarrCodecs& codecs,
                       int64_t value_bytes, int64_t bytes) const {
  try {
    return DecodeZarrChunk(stored, codecs, value_bytes, bytes);
  } catch (const Error& failure) {
    throw CorruptData(Text(store_->name(), "/", key), failure.what());
  }
}

ZarrFile::ShardIndex ZarrFile::ReadIndex(const ZarrArray& array, const std::string& key) const {
  const int64_t bytes = CountOf(array.chunks_per_shard) * 2 * int64_t{sizeof(uint64_t)};
  const uint64_t stored = bytes + (array.index_codecs.has_checksum ? sizeof(uint32_t) : 0);
  auto part = store_->Fetch(key, 0, array.is_index_first ? stored : 1)();
  if (!part) return {};
  if (!array.is_index_first) {
    if (!part->size) {
      throw Error("Cannot read ", Quoted(Text(store_->name(), "/", key)), ": the server does not ",
                  "say how long it is, and its index is at its end.");
    }
    part = store_->Fetch(key, *part->size - std::min(*part->size, stored), stored)();
  }
  return {Decode(key, part ? part->bytes : Bytes(), array.index_codecs, sizeof(uint64_t), bytes)};
}

ZarrFile::Fetching ZarrFile::Fetch(const ZarrArray& array, const Indices& chunk) const {
  if (array.chunks_per_shard.empty()) {
    const std::string key = KeyOf(array, chunk);
    return {chunk, key, store_->Fetch(key, 0, MostStoredBytes(array))};
  }
  Indices shard = chunk;
  int64_t place = 0;
  for (size_t at = 0; at < chunk.size(); ++at) {
    shard[at] /= array.chunks_per_shard[at];
    place = place * array.chunks_per_shard[at] + chunk[at] % array.chunks_per_shard[at];
  }
  Fetching fetching{chunk, KeyOf(array, shard)};
  const auto index = indexes_.Get<ShardIndex>(
      fetching.key, [&] { return std::make_shared<ShardIndex>(ReadIndex(array, fetching.key)); });
  if (index->entries.empty()) return fetching;
  const auto [offset, bytes] =
      ByteReader(ByteView(index->entries).subspan(16 * place)).Value<std::array<uint64_t, 2>>();
  if (offset == kAbsentChunk && bytes == kAbsentChunk) return fetching;
  if (bytes == 0 || bytes > MostStoredBytes(array) || offset > kAbsentChunk / 4)
    throw CorruptData(Text(store_->name(), "/", fetching.key), "its index has an impossible entry");
  // A shard that has gone since its index was read is not one that was never written.
  fetching.pending = [pending = store_->Fetch(fetching.key, offset, bytes)] {
    return std::optional(pending().value_or(ObjectStore::Part()));
  };
  return fetching;
}

void ZarrFile::Read(const Variable& variable, std::span<const int64_t> start,
                    std::span<const int64_t> count, std::byte* out) const {
  const ZarrArray& array = metadata_.arrays.at(variable.name);
  if (!array.variable.fault.empty()) {
    throw Error("Cannot read ", Quoted(variable.name), " in ", Quoted(store_->name()), ": ",
                array.variable.fault, ".");
  }
  const Indices& sizes = array.variable.chunk;
  const int64_t value_bytes = SizeOf(array.variable.type);
  Indices first;
  Indices end;
  for (size_t at = 0; at < sizes.size(); ++at) {
    if (count[at] == 0) return;
    first.push_back(start[at] / sizes[at]);
    end.push_back((start[at] + count[at] - 1) / sizes[at] + 1);
  }
  std::deque<Fetching> fetches;
  Indices next = first;
  for (bool has_more = true; has_more || !fetches.empty(); fetches.pop_front()) {
    for (; has_more && fetches.size() < kMostFetches;
         has_more = Advance(next, first, end, next.size()))
      fetches.push_back(Fetch(array, next));
    const Fetching& oldest = fetches.front();
    const auto stored = oldest.pending ? oldest.pending() : std::nullopt;
    const Bytes values = stored ? Decode(oldest.key, stored->bytes, array.codecs, value_bytes,
                                         CountOf(sizes) * value_bytes)
                                : Bytes();
    CopyFromChunk(array, oldest.chunk, values, start, count, out);
  }
}

}  // namespace sluice
