#include "Core/Store/Lookup.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr uint64_t kMaxJoinedBytes = 256 << 10;

uint64_t EndOf(const TableEntry& entry) { return entry.offset + entry.stored_bytes; }

}  // namespace

void Lookup::Add(size_t position, const Key& key, std::span<const TableInfo> tables) {
  const auto oldest =
      std::ranges::find_if(tables, [&](const TableInfo& table) { return InRange(table, key); });
  for (auto table = tables.end(); table != oldest;) {
    if (!InRange(*--table, key)) continue;
    TableReader& reader = ReaderOf(*table);
    // The last candidate almost always has the key, so its filter would only cost a read.
    if (table != oldest && !reader.MayHold(key)) continue;
    const std::optional<TableEntry> entry = reader.Find(key);
    if (!entry) continue;
    if (entry->stored_bytes != 0) hits_.push_back({&reader.table(), *entry, position});
    return;
  }
}

void Lookup::Read(const ValueFound& found) {
  std::ranges::sort(hits_, [](const Hit& a, const Hit& b) {
    return a.table != b.table ? a.table->file < b.table->file : a.entry.offset < b.entry.offset;
  });
  const auto runs = JoinNeighbours();
  const auto bytes_of = [](std::span<const Hit> run) {
    return EndOf(run.back().entry) - run.front().entry.offset;
  };
  if (runs.size() > 1) {
    for (const auto run : runs) {
      files_.Open(*run[0].table)->file->WillRead(run[0].entry.offset, bytes_of(run));
    }
  }
  Bytes buffer;
  for (const auto run : runs) {
    const uint64_t start = run[0].entry.offset;
    buffer.resize(std::max<size_t>(buffer.size(), bytes_of(run)));
    const ByteSpan bytes = ByteSpan(buffer).first(bytes_of(run));
    files_.Read(*run[0].table, start, bytes);
    for (const Hit& hit : run) {
      Deliver(hit, bytes.subspan(hit.entry.offset - start, hit.entry.stored_bytes), found);
    }
  }
}

TableReader& Lookup::ReaderOf(const TableInfo& table) {
  return readers_.try_emplace(table.file, files_, table).first->second;
}

std::vector<std::span<const Lookup::Hit>> Lookup::JoinNeighbours() const {
  std::vector<std::span<const Hit>> runs;
  for (const Hit& hit : hits_) {
    if (!runs.empty() && runs.back()[0].table == hit.table &&
        EndOf(runs.back().back().entry) == hit.entry.offset &&
        EndOf(hit.entry) - runs.back()[0].entry.offset <= kMaxJoinedBytes) {
      runs.back() = {runs.back().data(), runs.back().size() + 1};
    } else {
      runs.emplace_back(&hit, 1);
    }
  }
  return runs;
}

void Lookup::Deliver(const Hit& hit, ByteView stored, const ValueFound& found) const {
  const ByteView value = stored.first(stored.size() - sizeof(uint64_t));
  if (ValueChecksum(value, hit.table->file, hit.entry.key) !=
      ByteReader(stored.subspan(value.size())).Value<uint64_t>()) {
    throw CorruptData(
        files_.paths().Table(hit.table->file),
        Text("the checksum of the value at byte ", hit.entry.offset, " does not match"));
  }
  found(hit.position, value);
}

}  // namespace sluice
