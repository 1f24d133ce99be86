// A key-value store on a fake disk, and what it holds as a map.
#pragma once

#include <gmock/gmock.h>

#include "Core/Store/Compaction.h"
#include "Core/Store/StoreWriter.h"
#include "Testing/Support/FakeFileSystem.h"

namespace sluice {

using Model = std::map<Key, std::string>;

inline const std::string kStorePath = "/data/run.blocklets";
inline const StorePaths kStorePaths{kStorePath, kBlockletKind};

inline Model ContentsOf(const StoreReader& store) {
  Model contents;
  for (const auto& [step, ref] : store.manifest().steps) {
    store.ForEachKey(step, [&](const TableEntry& entry) {
      contents[entry.key] = AsText(store.Get(entry.key).value());
    });
  }
  return contents;
}

inline Model Numbered(uint32_t step, uint64_t count, const std::string& prefix) {
  Model values;
  for (uint64_t at = 0; at < count; ++at) values[{step, 0, 0, at}] = Text(prefix, at);
  return values;
}

inline Model Merged(Model older, const Model& newer) {
  for (const auto& [key, value] : newer) older[key] = value;
  return older;
}

struct StoreFixture {
  FakeFileSystem disk;
  Job job{SingleProcess(), 1};

  StoreReader Open() { return {job, disk, kStorePaths}; }

  void Write(WriteMode mode, const Model& values) {
    StoreWriter writer(job, disk, kStorePaths, {mode});
    for (const auto& [key, value] : values) writer.Put(key, AsBytes(value));
    writer.Commit(job, "");
  }

  [[nodiscard]] std::vector<std::string> Tables() const {
    std::vector<std::string> paths = disk.Paths();
    std::erase_if(paths, [](const std::string& path) { return !path.ends_with(".table"); });
    return paths;
  }
};

inline auto ThrowsError(const std::string& part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

}  // namespace sluice
