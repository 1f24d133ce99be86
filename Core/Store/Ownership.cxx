#include "Core/Store/Ownership.h"

#include <algorithm>

namespace sluice {
namespace {

std::optional<Manifest> TryReadManifest(FileSystem& files, const StoreKind& kind,
                                        const std::string& path) {
  try {
    return DecodeManifest(kind, ReadSealedFile(kind.manifest, files, path), path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// A commit writes its pending manifest before its snapshot, and ends by renaming the former.
std::vector<uint64_t> FinishedCommits(FileSystem& files, const StorePaths& paths) {
  std::vector<uint64_t> commits;
  for (const std::string& name : files.ListFolder(paths.folder())) {
    const auto commit = paths.CommitOf(name);
    if (commit && paths.Inside(name) == paths.Snapshot(*commit) &&
        !files.Exists(paths.PendingManifest(*commit))) {
      commits.push_back(*commit);
    }
  }
  return commits;
}

bool StartsAsManifest(FileSystem& files, const StorePaths& paths) {
  if (!files.Exists(paths.manifest())) return false;
  const std::string_view magic = paths.kind().manifest.magic;
  const auto file = files.Open(paths.manifest());
  Bytes start(std::min<uint64_t>(file->Size(), magic.size()));
  file->Read(0, start);
  return AsText(start) == magic;
}

std::string HowToRecover(FileSystem& files, const StorePaths& paths,
                         const std::vector<uint64_t>& commits) {
  for (const std::string& name : files.ListFolder(paths.Parent())) {
    if (!name.ends_with(Text(".", paths.kind().extension))) continue;
    const StorePaths other = paths.At(Text(paths.Parent(), "/", name));
    const auto manifest = TryReadManifest(files, paths.kind(), other.manifest());
    if (!manifest || std::ranges::count(commits, manifest->commit) == 0) continue;
    if (files.Exists(other.folder())) continue;
    return Text("It belongs to ", Quoted(other.manifest()),
                ": to get it back, rename the folder to ", Quoted(other.folder()), ".");
  }
  return Text("To get it back, move and rename the folder to match its manifest or, if that is ",
              "lost, copy ", Quoted(paths.Snapshot(commits[0])), " to ", Quoted(paths.manifest()),
              ".");
}

}  // namespace

void CheckFolderIsOwn(FileSystem& files, const StorePaths& paths) {
  const auto manifest = TryReadManifest(files, paths.kind(), paths.manifest());
  // Any other commits are then earlier ones, which readers have kept alive.
  if (manifest && files.Exists(paths.Snapshot(manifest->commit))) return;
  // A damaged manifest cannot say what it owns, and writing again is the way to mend it.
  if (!manifest && StartsAsManifest(files, paths)) return;
  const std::vector<uint64_t> commits = FinishedCommits(files, paths);
  if (commits.empty()) return;
  throw Error("Cannot write ", Quoted(paths.manifest()), ": the folder ", Quoted(paths.folder()),
              " holds committed data that this manifest does not own. ",
              HowToRecover(files, paths, commits),
              " If the data is not wanted, delete the folder.");
}

std::string DraftPath(FileSystem& files, const StorePaths& paths) {
  const auto is_draft = [&](const std::string& path) {
    const auto manifest = TryReadManifest(files, paths.kind(), path);
    return manifest && !manifest->checkpoint_key.empty();
  };
  std::string usual = paths.Draft();
  std::string spare = paths.Inside("sluice.draft");
  const bool has_spare = files.Exists(spare);
  if (has_spare && is_draft(spare)) return spare;
  if (!files.Exists(usual) || is_draft(usual)) return usual;
  if (!has_spare) return spare;
  throw Error("Cannot write ", Quoted(paths.manifest()), ": neither ", Quoted(usual), " nor ",
              Quoted(spare), " is a draft of Sluice's. Move one of them away.");
}

}  // namespace sluice
