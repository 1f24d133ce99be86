#include "Core/Store/Transaction.h"

#include <set>

#include "Core/Store/StoreFiles.h"

namespace sluice {
namespace {

void AddFilesOf(const Manifest& manifest, StoreFiles& store, std::set<std::string>& paths) {
  paths.insert(store.paths().Snapshot(manifest.commit));
  for (const auto& [step, ref] : manifest.steps) {
    if (!paths.insert(store.paths().Step(ref.file)).second) continue;
    const auto contents = store.Step(step, ref);
    for (const TableInfo& table : contents->tables) paths.insert(store.paths().Table(table.file));
    for (uint32_t file = 0; file < contents->bulk_files; ++file) {
      paths.insert(store.paths().Bulk(contents->bulk_commit, step, file));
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
}

Transaction::~Transaction() {
  if (committed_) return;
  try {
    RemoveOwnFiles();
  } catch (const std::exception&) {
    // The next commit collects what is left.
  }
}

void Transaction::Commit(const Manifest& manifest) {
  const Bytes sealed = EncodeManifest(paths_.kind(), manifest);
  WriteSyncedFile(files_, paths_.Snapshot(commit_), sealed);
  WriteSyncedFile(files_, paths_.PendingManifest(commit_), sealed);
  files_.SyncFolder(paths_.folder());
  files_.SyncFolder(paths_.Parent());  // The folder's own name must outlive a crash too.
  try {
    files_.Rename(paths_.PendingManifest(commit_), paths_.manifest());
  } catch (const Error&) {
    // A network file system can report a failure for a rename that it carried out.
    committed_ = true;
    committed_ = !files_.Exists(paths_.PendingManifest(commit_));
    throw;
  }
  committed_ = true;
  files_.SyncFolder(paths_.Parent());
  try {
    CollectGarbage(manifest);
  } catch (const Error&) {
    // Without the whole list of files in use, none is safe to remove.
  }
}

void Transaction::RemoveOwnFiles() {
  for (const std::string& name : files_.ListFolder(paths_.folder())) {
    if (paths_.CommitOf(name) == commit_) files_.Remove(paths_.Inside(name));
  }
  if (!made_folder_) return;
  files_.Remove(paths_.WriterLock());
  files_.Remove(paths_.folder());
}

void Transaction::CollectGarbage(const Manifest& current) {
  StoreFiles store(files_, paths_);
  std::set<std::string> needed;
  AddFilesOf(current, store, needed);

  std::vector<std::string> ours;
  for (const std::string& name : files_.ListFolder(paths_.folder())) {
    const auto commit = paths_.CommitOf(name);
    if (!commit) continue;
    const std::string path = paths_.Inside(name);
    if (path != paths_.Snapshot(*commit) || *commit == commit_) {
      ours.push_back(path);
    } else if (const auto unread = files_.TryLock(path, LockKind::kExclusive)) {
      files_.Remove(path);
    } else {
      const Bytes sealed = ReadSealedFile(paths_.kind().manifest, files_, path);
      AddFilesOf(DecodeManifest(paths_.kind(), sealed, path), store, needed);
    }
  }
  for (const std::string& path : ours) {
    if (!needed.contains(path)) files_.Remove(path);
  }
}

}  // namespace sluice
