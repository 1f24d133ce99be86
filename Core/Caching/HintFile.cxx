#include "Core/Caching/HintFile.h"

#include <filesystem>
#include <thread>

#include "Core/Base/Environment.h"
#include "Core/Base/Hash.h"
#include "Core/Base/SealedFile.h"
#include "Core/Base/Stopwatch.h"
#include "Core/Caching/Hints.pb.h"

namespace sluice {
namespace {

constexpr SealedFormat kHintsFormat{"SLUICEHT", 1, "Sluice hints file"};
constexpr uint64_t kMaxFileBytes = 40 * kMaxSavedHints;
// Data sets may share a hint file, since a node's hash includes its data's version. Sharing bounds
// the size of the cache folder.
constexpr uint64_t kFilesInCacheFolder = 64;
constexpr double kHintLockSeconds = 2;

std::vector<Hint> Load(const std::string& path) {
  proto::Hints columns;
  try {
    if (LocalFileSystem().Open(path)->Size() > kMaxFileBytes) return {};
    const Bytes sealed = ReadSealedFile(kHintsFormat, LocalFileSystem(), path);
    const ByteView payload = Unseal(kHintsFormat, sealed, path);
    if (!columns.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) return {};
  } catch (const Error&) {
    return {};
  }
  std::vector<Hint> hints(
      std::min({columns.from_size(), columns.blocklet_size(), columns.step_change_size(),
                columns.moves_size(), columns.age_size()}));
  for (int at = 0; at < std::ssize(hints); ++at) {
    hints[at] = {columns.from(at), columns.blocklet(at),
                 static_cast<int16_t>(columns.step_change(at)),
                 static_cast<uint16_t>(columns.moves(at)), columns.age(at)};
  }
  return hints;
}

Bytes Encode(std::span<const Hint> hints) {
  proto::Hints columns;
  for (const Hint& hint : hints) {
    columns.add_from(hint.from);
    columns.add_blocklet(hint.page);
    columns.add_step_change(hint.step_change);
    columns.add_moves(hint.moves);
    columns.add_age(hint.age);
  }
  return Seal(kHintsFormat, columns.SerializeAsString());
}

void Save(const std::string& path, const HintChanges& changes) {
  FileSystem& files = LocalFileSystem();
  std::unique_ptr<FileLock> lock;
  for (const Stopwatch waited; !(lock = files.TryLock(path + ".lock", LockKind::kExclusive));) {
    if (waited.Seconds() > kHintLockSeconds) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const std::string pending = path + ".pending";
  files.Remove(pending);
  try {
    files.Create(pending)->Append(Encode(MergeHints(Load(path), changes, kMaxSavedHints)));
    files.Rename(pending, path);
  } catch (const Error&) {
    files.Remove(pending);
    throw;
  }
}

std::string CacheFolder() {
  if (const std::string cache = EnvironmentVariable("XDG_CACHE_HOME"); !cache.empty())
    return cache + "/sluice/hints";
  const std::string home = EnvironmentVariable("HOME");
  return home.empty() ? "" : home + "/.cache/sluice/hints";
}

}  // namespace

std::vector<std::string> HintPaths(const std::string& data_folder, const std::string& name) {
  std::vector<std::string> paths;
  if (!data_folder.empty()) paths.push_back(data_folder + "/prefetch.hints");
  if (const std::string folder = CacheFolder(); !folder.empty()) {
    const uint64_t hash = Checksum(AsBytes(data_folder.empty() ? name : data_folder));
    paths.push_back(Text(folder, "/", hash % kFilesInCacheFolder, ".hints"));
  }
  return paths;
}

std::vector<Hint> LoadHints(std::span<const std::string> paths) {
  std::vector<Hint> hints;
  for (const std::string& path : paths) std::ranges::copy(Load(path), std::back_inserter(hints));
  return hints;
}

void SaveHints(std::span<const std::string> paths, const HintChanges& changes) {
  if (changes.added.empty() && changes.reset.empty()) return;
  for (const std::string& path : paths) {
    try {
      // Only the cache folder is created. A data set's folder that was deleted must not come back.
      const std::filesystem::path folder = std::filesystem::path(path).parent_path();
      if (folder == CacheFolder()) LocalFileSystem().CreateFolder(folder);
      // The superuser can write anywhere, but should not where the owner has said not to.
      std::error_code failure;
      const auto allowed = std::filesystem::status(folder, failure).permissions();
      if ((allowed & std::filesystem::perms::owner_write) == std::filesystem::perms::none) continue;
      return Save(path, changes);
    } catch (const Error&) {
      continue;
    }
  }
}

}  // namespace sluice
