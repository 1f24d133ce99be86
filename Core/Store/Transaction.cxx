#include "Core/Store/Transaction.h"

#include <bit>
#include <set>

#include "Core/Store/Ownership.h"
#include "Core/Store/StoreFiles.h"

namespace sluice {
namespace {

void KeepFilesOf(const Manifest& manifest, StoreFiles& store, std::set<std::string>& garbage) {
  for (const auto& [step, ref] : manifest.steps) {
    garbage.erase(store.paths().Step(ref.file));
    const auto contents = store.Step(step, ref);
    for (const TableInfo& table : contents->tables) garbage.erase(store.paths().Table(table.file));
    for (uint32_t file = 0; file < contents->bulk_files; ++file) {
      garbage.erase(store.paths().Bulk(contents->bulk_commit, step, file));
    }
  }
}

}  // namespace

Transaction::Transaction(FileSystem& files, StorePaths paths)
    : files_(files), paths_(std::move(paths)), made_folder_(!files.Exists(paths_.folder())) {
  files_.CreateFolder(paths_.folder());
  lock_ = files_.TryLock(paths_.WriterLock(), LockKind::kExclusive);
  if (!lock_) {
    throw Error(Quoted(paths_.manifest()),
                " has another writer. Wait for it to finish, or choose another name.");
  }
  CheckFolderIsOwn(files_, paths_);
  draft_ = DraftPath(files_, paths_);
}

Transaction::~Transaction() {
  if (committed_) return;
  try {
    RemoveOwnFiles();
  } catch (const std::exception&) {
    // The next commit collects what is left.
  }
}

void Transaction::Commit(const Manifest& manifest, const Manifest* extended) {
  const Bytes sealed = EncodeManifest(paths_.kind(), manifest);
  // A snapshot without a pending manifest marks a finished commit, so the latter comes first.
  WriteSyncedFile(files_, paths_.PendingManifest(commit_), sealed);
  files_.SyncFolder(paths_.folder());
  WriteSyncedFile(files_, paths_.Snapshot(commit_), sealed);
  files_.SyncFolder(paths_.folder());
  files_.SyncFolder(paths_.Parent());  // The folder's own name must outlive a crash too.
  try {
    files_.Rename(paths_.PendingManifest(commit_), paths_.manifest());
  } catch (const Error&) {
    // A network file system can report a failure for a rename that it carried out.
    const bool has_checkpoint = std::exchange(committed_, true);
    committed_ = has_checkpoint || !files_.Exists(paths_.PendingManifest(commit_));
    throw;
  }
  committed_ = true;
  files_.SyncFolder(paths_.Parent());
  try {
    if (files_.Remove(draft_)) files_.SyncFolder(paths_.folder());
    if (!files_.Exists(draft_)) CollectGarbage(manifest, extended);
  } catch (const Error&) {
    // Without the whole list of files in use, none is safe to remove.
  }
}

void Transaction::Checkpoint(const Manifest& manifest) {
  WriteSyncedFile(files_, paths_.PendingManifest(commit_), EncodeManifest(paths_.kind(), manifest));
  files_.SyncFolder(paths_.folder());
  committed_ = !manifest.steps.empty();
  has_empty_draft_ = manifest.steps.empty();
  files_.Rename(paths_.PendingManifest(commit_), draft_);
  files_.SyncFolder(paths_.folder());
}

void Transaction::RemoveOwnFiles() {
  if (has_empty_draft_) files_.Remove(draft_);
  // Without its pending manifest, a snapshot that stayed would pass for a finished commit.
  if (!files_.Remove(paths_.Snapshot(commit_)) && files_.Exists(paths_.Snapshot(commit_))) return;
  for (const std::string& name : files_.ListFolder(paths_.folder())) {
    if (paths_.CommitOf(name) == commit_) files_.Remove(paths_.Inside(name));
  }
  if (!made_folder_) return;
  files_.Remove(paths_.WriterLock());
  files_.Remove(paths_.folder());
}

bool Transaction::RemoveSnapshot(uint64_t commit) {
  const auto unread = files_.TryLock(paths_.Snapshot(commit), LockKind::kExclusive);
  if (unread) files_.Remove(paths_.Snapshot(commit));
  return unread != nullptr;
}

void Transaction::CollectGarbage(const Manifest& current, const Manifest* extended) {
  // The folder has a file for each rank and step. So a long series that grows is searched for what
  // failed writers have left only each time that its length has doubled.
  constexpr size_t kLongSeries = 64;
  if (extended != nullptr && extended->steps.size() >= kLongSeries &&
      std::bit_width(extended->steps.size()) == std::bit_width(current.steps.size()) &&
      RemoveSnapshot(extended->commit)) {
    return;
  }
  std::set<std::string> step_files;
  std::set<uint64_t> live_commits;
  for (const auto& [step, ref] : current.steps) {
    step_files.insert(paths_.Step(ref.file));
    live_commits.insert(ref.file.commit);
  }
  std::set<std::string> garbage;
  std::vector<std::string> leased;
  bool may_have_garbage = extended == nullptr;
  for (const std::string& name : files_.ListFolder(paths_.folder())) {
    const auto commit = paths_.CommitOf(name);
    if (!commit) continue;
    const std::string path = paths_.Inside(name);
    if (path != paths_.Snapshot(*commit)) {
      garbage.insert(path);
      may_have_garbage = may_have_garbage || !live_commits.contains(*commit) ||
                         (path.ends_with(".step") && !step_files.contains(path));
    } else if (*commit != commit_ && !RemoveSnapshot(*commit)) {
      leased.push_back(path);
    }
  }
  if (!may_have_garbage) return;

  StoreFiles store(files_, paths_);
  KeepFilesOf(current, store, garbage);
  for (const std::string& path : leased) {
    const Bytes sealed = ReadSealedFile(paths_.kind().manifest, files_, path);
    KeepFilesOf(DecodeManifest(paths_.kind(), sealed, path), store, garbage);
  }
  // Step files go last, so that the next commit sees if this one stops halfway.
  for (const bool steps : {false, true}) {
    for (const std::string& path : garbage) {
      if (path.ends_with(".step") == steps) files_.Remove(path);
    }
  }
}

}  // namespace sluice
