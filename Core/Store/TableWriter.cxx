#include "Core/Store/TableWriter.h"

#include <algorithm>
#include <cassert>

#include "Core/Base/Zstd.h"
#include "Core/Store/BloomFilter.h"

namespace sluice {
namespace {

// Writes are whole multiples of this: aligned for the file system, yet small enough for a cache.
constexpr size_t kBufferBytes = 512 << 10;

}  // namespace

TableWriter::TableWriter(std::unique_ptr<WritableFile> file, FileId id) : file_(std::move(file)) {
  info_.file = id;
  Emit(FileHeader(kTableFormat));
}

bool TableWriter::Accepts(const Key& key) const {
  return directory_.empty() || (key.step == info_.last_key.step && info_.last_key < key &&
                                directory_.size() < kMaxBlocksPerTable);
}

void TableWriter::Add(const Key& key, std::optional<ByteView> value) {
  assert(Accepts(key));
  if (value && value->size() > kMaxValueBytes) {
    throw Error("A value in a store is limited to ", kMaxValueBytes / kMiB, " MiB.");
  }
  if (directory_.empty()) {
    info_.first_key = key;
    info_.first_blocklet = key.page;
  } else if (records_.size() == kMaxKeysPerBlock || key.zone != info_.last_key.zone ||
             key.array != info_.last_key.array) {
    CloseBlock();
  }
  if (records_.empty()) directory_.push_back({key.zone, key.array, key.page, info_.file_bytes});

  records_.push_back({records_.empty() ? 0 : key.page - info_.last_key.page,
                      value ? value->size() + sizeof(uint64_t) : 0});
  info_.last_key = key;
  info_.first_blocklet = std::min(info_.first_blocklet, key.page);
  info_.last_blocklet = std::max(info_.last_blocklet, key.page);
  if (!value) return;
  const uint64_t checksum = ValueChecksum(*value, info_.file, key);
  Emit(*value);
  Emit(std::as_bytes(std::span(&checksum, 1)));
}

void TableWriter::CloseBlock() {
  BlockInfo& block = directory_.back();
  block.keys = static_cast<uint32_t>(records_.size());

  BloomFilter bloom(Bytes(BloomFilter::BytesFor(block.keys)));
  Key key{info_.last_key.step, block.zone, block.array, block.first_blocklet};
  for (const IndexRecord& record : records_) {
    key.page += record.blocklet_gap;
    bloom.Add(HashOf(key));
  }
  block.bloom_offset = blooms_.size();
  block.bloom_checksum = Checksum(bloom.bits());
  Append(blooms_, bloom.bits());

  block.index_offset = indexes_.size();
  AppendZstd(indexes_, std::as_bytes(std::span(records_)), sizeof(IndexRecord));
  const ByteView index = ByteView(indexes_).subspan(block.index_offset);
  block.index_bytes = static_cast<uint32_t>(index.size());
  block.index_checksum = Checksum(index);
  records_.clear();
}

TableWriter::Finished TableWriter::Finish() && {
  CloseBlock();
  // The indexes lie next to the directory, so one read from disk usually brings both.
  for (BlockInfo& block : directory_) {
    block.bloom_offset += info_.file_bytes;
    block.index_offset += info_.file_bytes + blooms_.size();
  }
  const ByteView directory = std::as_bytes(std::span(directory_));
  info_.blocks = static_cast<uint32_t>(directory_.size());
  info_.directory_checksum = Checksum(directory);
  Emit(blooms_);
  Emit(indexes_);
  Emit(directory);
  file_->Append(buffer_);
  return {info_, std::move(file_)};
}

void TableWriter::Emit(ByteView bytes) {
  info_.file_bytes += bytes.size();
  while (buffer_.size() + bytes.size() >= kBufferBytes) {
    const size_t room = kBufferBytes - buffer_.size();
    Append(buffer_, bytes.first(room));
    bytes = bytes.subspan(room);
    file_->Append(buffer_);
    buffer_.clear();
  }
  Append(buffer_, bytes);
}

}  // namespace sluice
