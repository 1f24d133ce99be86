#include "Core/Sources/InPlace/RawBrick.h"

namespace sluice {
namespace {

// A shorter gap between two rows is in pages that the system reads anyway.
constexpr int64_t kLongestGap = 4096;
constexpr int64_t kLongestRead = kMiB;

struct Row {
  int64_t offset = 0;
  int64_t bytes = 0;
  std::byte* out = nullptr;
};

struct RowGroup {
  int64_t offset = 0;
  int64_t end = 0;
  std::span<const Row> rows;
};

void ReadRows(SourceFiles& files, uint32_t file, std::vector<Row> rows) {
  std::ranges::sort(rows, {}, &Row::offset);
  std::vector<RowGroup> groups;
  for (const Row& row : rows) {
    if (groups.empty() || row.offset > groups.back().end + kLongestGap ||
        row.offset > groups.back().offset + kLongestRead) {
      groups.push_back({row.offset, row.offset, {&row, 0}});
    }
    RowGroup& group = groups.back();
    group.end = std::max(group.end, row.offset + row.bytes);
    group.rows = {group.rows.data(), group.rows.size() + 1};
  }
  const auto opened = files.Raw(file);
  for (const RowGroup& group : groups) opened->WillRead(group.offset, group.end - group.offset);
  Bytes buffer;
  int64_t bytes = 0;
  for (const RowGroup& group : groups) {
    buffer.resize(std::max(std::ssize(buffer), group.end - group.offset));
    opened->Read(group.offset, ByteSpan(buffer).first(group.end - group.offset));
    for (const Row& row : group.rows)
      std::memcpy(row.out, &buffer[row.offset - group.offset], row.bytes);
    bytes += group.end - group.offset;
  }
  files.FinishReads(file, std::ssize(groups), bytes);
}

}  // namespace

void SwapBytes(ByteSpan values, int64_t value_bytes) {
  for (auto value = values.begin(); value != values.end(); value += value_bytes) {
    std::reverse(value, value + value_bytes);
  }
}

LazyArray ViewOfBricks(SourceFiles& files, uint32_t file, const ArrayInfo& info,
                       std::vector<RawBrick> bricks, bool is_big_endian) {
  const auto read = [&files, file, tuple_bytes = info.TupleBytes(),
                     swapped = is_big_endian ? SizeOf(info.type) : 1, bricks = std::move(bricks)](
                        uint32_t, uint32_t zone, std::span<const BoxTarget> targets) {
    const Box whole{{}, bricks[zone].size};
    std::vector<Row> rows;
    for (const auto& [box, out] : targets) {
      Box starts = box;
      starts.end[0] = starts.begin[0] + 1;
      ForEachIndex(starts, [&, box = box, out = out](const Index3& at) {
        rows.push_back({bricks[zone].offset + whole.OffsetOf(at) * tuple_bytes,
                        box.Size(0) * tuple_bytes, out + box.OffsetOf(at) * tuple_bytes});
      });
    }
    ReadRows(files, file, std::move(rows));
    for (const auto& [box, out] : targets) {
      if (swapped > 1) SwapBytes(ByteSpan(out, box.Count() * tuple_bytes), swapped);
    }
  };
  return {info, read};
}

}  // namespace sluice
