#include "Core/Store/TableReader.h"

#include <algorithm>
#include <tuple>

#include "Core/Base/Zstd.h"
#include "Core/Store/BloomFilter.h"

namespace sluice {

struct TableReader::Directory {
  std::vector<BlockInfo> blocks;

  [[nodiscard]] int64_t Charge() const {
    return 256 + std::ssize(blocks) * int64_t{sizeof(BlockInfo)};
  }
};

struct TableReader::Index {
  std::vector<uint64_t> blocklets;
  std::vector<uint64_t> offsets;  // One more than there are keys.

  [[nodiscard]] int64_t Charge() const { return 256 + 16 * std::ssize(offsets); }

  [[nodiscard]] TableEntry Entry(Key key, size_t at) const {
    key.page = blocklets[at];
    return {key, offsets[at], offsets[at + 1] - offsets[at]};
  }
};

TableReader::TableReader(StoreFiles& files, const TableInfo& table)
    : files_(files),
      table_(table),
      directory_(files.indexes().Get<Directory>({table.file, table.blocks},
                                                [&] { return LoadDirectory(); })) {}

bool TableReader::MayHold(const Key& key) {
  const BlockInfo* block = BlockOf(key);
  if (block == nullptr) return false;
  const auto load = [&] {
    return std::make_shared<BloomFilter>(
        ReadCached(block->bloom_offset, BloomFilter::BytesFor(block->keys), block->bloom_checksum));
  };
  return files_.indexes()
      .Get<BloomFilter>({table_.file, block->bloom_offset}, load)
      ->MayHold(HashOf(key));
}

std::optional<TableEntry> TableReader::Find(const Key& key) {
  const BlockInfo* block = BlockOf(key);
  if (block == nullptr) return std::nullopt;
  const Index& index = IndexOf(*block);
  const auto found = std::ranges::lower_bound(index.blocklets, key.page);
  if (found == index.blocklets.end() || *found != key.page) return std::nullopt;
  return index.Entry(key, found - index.blocklets.begin());
}

std::vector<TableEntry> TableReader::Entries(size_t block) {
  const BlockInfo& info = directory_->blocks[block];
  const Index& index = IndexOf(info);
  std::vector<TableEntry> entries;
  for (size_t at = 0; at < index.blocklets.size(); ++at) {
    entries.push_back(index.Entry({table_.first_key.step, info.zone, info.array}, at));
  }
  return entries;
}

std::shared_ptr<const TableReader::Directory> TableReader::LoadDirectory() const {
  const uint64_t bytes = table_.blocks * sizeof(BlockInfo);
  const uint64_t offset = table_.file_bytes - bytes;
  const auto load = [&] {
    files_.Open(table_)->file->WillRead(offset, bytes);
    Bytes header(kFileHeaderBytes);
    files_.Read(table_, 0, header);
    CheckFileHeader(kTableFormat, header, files_.paths().Table(table_.file));
    return ReadChecked(offset, bytes, table_.directory_checksum);
  };
  auto directory = std::make_shared<Directory>();
  directory->blocks =
      ToVector<BlockInfo>(files_.Cached(table_.file, table_.directory_checksum, load));
  if (directory->blocks.size() != table_.blocks) Fail("its directory is inconsistent");
  // The cache tells a table's parts apart by their offsets, so no two may share one.
  uint64_t bloom_offset = 0;
  uint64_t index_offset = directory->blocks.back().bloom_offset;
  for (const BlockInfo& block : directory->blocks) {
    if (block.keys == 0 || block.keys > kMaxKeysPerBlock || block.bloom_offset <= bloom_offset ||
        block.index_offset <= index_offset || block.values_offset > offset) {
      Fail("its directory is inconsistent");
    }
    bloom_offset = block.bloom_offset;
    index_offset = block.index_offset;
  }
  return directory;
}

const BlockInfo* TableReader::BlockOf(const Key& key) const {
  const auto& blocks = directory_->blocks;
  const auto after = std::partition_point(blocks.begin(), blocks.end(), [&](const BlockInfo& b) {
    return Key{key.step, b.zone, b.array, b.first_blocklet} <= key;
  });
  if (after == blocks.begin()) return nullptr;
  const BlockInfo& block = *(after - 1);
  return block.zone == key.zone && block.array == key.array ? &block : nullptr;
}

const TableReader::Index& TableReader::IndexOf(const BlockInfo& block) {
  if (indexed_block_ != &block) {
    index_ = files_.indexes().Get<Index>({table_.file, block.index_offset},
                                         [&] { return LoadIndex(block); });
    indexed_block_ = &block;
  }
  return *index_;
}

std::shared_ptr<const TableReader::Index> TableReader::LoadIndex(const BlockInfo& block) const {
  const Bytes frame = ReadCached(block.index_offset, block.index_bytes, block.index_checksum);
  std::vector<IndexRecord> records(block.keys);
  try {
    ExpandZstd(frame, sizeof(IndexRecord), std::as_writable_bytes(std::span(records)));
  } catch (const Error& failure) {
    Fail(failure.what());
  }
  auto index = std::make_shared<Index>();
  index->blocklets.reserve(block.keys);
  index->offsets.reserve(block.keys + 1);
  index->offsets.push_back(block.values_offset);
  uint64_t blocklet = block.first_blocklet;
  for (const auto& [gap, stored_bytes] : records) {
    const uint64_t offset = index->offsets.back();
    if (stored_bytes > table_.file_bytes - offset ||
        (stored_bytes != 0 && stored_bytes < sizeof(uint64_t))) {
      Fail("its index gives a value an impossible size");
    }
    index->blocklets.push_back(blocklet += gap);
    index->offsets.push_back(offset + stored_bytes);
  }
  return index;
}

Bytes TableReader::ReadCached(uint64_t offset, uint64_t bytes, uint64_t checksum) const {
  return files_.Cached(table_.file, checksum, [&] { return ReadChecked(offset, bytes, checksum); });
}

Bytes TableReader::ReadChecked(uint64_t offset, uint64_t bytes, uint64_t checksum) const {
  if (offset > table_.file_bytes || bytes > table_.file_bytes - offset) {
    Fail("its directory points past its end");
  }
  Bytes contents(bytes);
  files_.Read(table_, offset, contents);
  if (Checksum(contents) != checksum) {
    Fail(Text("the checksum of the index at byte ", offset, " does not match"));
  }
  return contents;
}

void TableReader::Fail(const std::string& cause) const {
  throw CorruptData(files_.paths().Table(table_.file), cause);
}

}  // namespace sluice
