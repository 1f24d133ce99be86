#include "Core/Store/StoreWriter.h"

namespace sluice {

StoreWriter::StoreWriter(Job& job, FileSystem& files, const StorePaths& named,
                         const WriteIntent& intent, int64_t memtable_bytes)
    : files_(files), checkpoint_key_(intent.checkpoint_key), memtable_bytes_(memtable_bytes) {
  Bytes shared;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    transaction_ = std::make_unique<Transaction>(files, named.At(files.Resolve(named.manifest())));
    AppendSequence(shared, transaction_->paths().manifest());
    AppendValue(shared, transaction_->commit());
    Append(shared, ChooseBase(intent, named.manifest()));
  });
  shared = job.ranks().Broadcast(std::move(shared));
  ByteReader reader(shared);
  paths_ = named.At(reader.String());
  next_id_ = {reader.Value<uint64_t>(), static_cast<uint32_t>(job.ranks().rank()), 0};
  if (!reader.rest().empty()) {
    manifest_ = DecodeManifest(named.kind(), reader.rest(), named.manifest());
    base_ = std::make_unique<StoreReader>(files, *paths_, manifest_);
  }
  // A draft that held only the base would claim steps that this write has not made.
  if (!checkpoint_key_.empty() && !base_) Checkpoint(job, manifest_.metadata);
}

// Returns the sealed manifest that this write starts from, or no bytes to start empty.
Bytes StoreWriter::ChooseBase(const WriteIntent& intent, const std::string& path) {
  const StorePaths& paths = transaction_->paths();
  const bool has_draft = files_.Exists(transaction_->draft());
  if (has_draft && intent.resumes) {
    Bytes sealed = ReadSealedFile(paths.kind().manifest, files_, transaction_->draft());
    const Manifest draft = DecodeManifest(paths.kind(), sealed, transaction_->draft());
    if (draft.checkpoint_key == intent.checkpoint_key)
      return draft.steps.empty() ? Bytes() : sealed;
    throw Error("Cannot resume ", Quoted(path),
                ": it was begun with other input or options. Start again instead. To add another "
                "run, use Append with TimeOffset or ReplaceSteps.");
  }
  if (intent.mode == WriteMode::kReplace || !files_.Exists(paths.manifest())) return {};
  if (intent.mode == WriteMode::kCreate && !intent.resumes) {
    throw Error(Quoted(path),
                " exists already. Turn Append on to add to it, or choose another name.");
  }
  only_adds_steps_ = !has_draft;
  return ReadSealedFile(paths.kind().manifest, files_, paths.manifest());
}

void StoreWriter::Put(const Key& key, ByteView value) {
  Change(key, Bytes(value.begin(), value.end()));
}

void StoreWriter::Delete(const Key& key) { Change(key, std::nullopt); }

std::optional<Bytes> StoreWriter::Get(const Key& key) {
  if (const MemTable::Change* change = memtable_.Find(key)) return *change;
  FinishTable();
  std::vector<TableInfo> tables = BaseStep(key.step).tables;
  tables.insert(tables.end(), tables_.begin(), tables_.end());
  StoreFiles store(files_, *paths_);
  Lookup lookup(store);
  lookup.Add(0, key, tables);
  std::optional<Bytes> result;
  lookup.Read([&](size_t, ByteView value) { result.emplace(value.begin(), value.end()); });
  return result;
}

void StoreWriter::PutInOrder(const Key& key, ByteView value) {
  if (memtable_.Find(key) != nullptr) FlushMemTable();
  AddToTable(key, value);
}

WritableFile& StoreWriter::CreateBulkFile(uint32_t step, uint32_t file) {
  has_bulk_files_ = true;
  SyncAllBut(kMaxUnsyncedFiles);
  return *unsynced_.emplace_back(files_.Create(paths_->Bulk(next_id_.commit, step, file)));
}

void StoreWriter::SetStepMetadata(uint32_t step, std::string metadata, uint32_t bulk_files) {
  step_metadata_[step] = {std::move(metadata), bulk_files};
}

void StoreWriter::Checkpoint(Job& job, const std::string& metadata) {
  WriteStepFiles(job, metadata);
  job.Together([&] {
    manifest_.checkpoint_key = checkpoint_key_;
    if (transaction_) transaction_->Checkpoint(manifest_);
  });
}

void StoreWriter::Commit(Job& job, const std::string& metadata) {
  WriteStepFiles(job, metadata);
  job.Together([&] {
    if (!transaction_) return;
    manifest_.checkpoint_key.clear();
    const bool has_more_steps = base_ && manifest_.steps.size() > base_->manifest().steps.size();
    transaction_->Commit(manifest_,
                         only_adds_steps_ && has_more_steps ? &base_->manifest() : nullptr);
    transaction_.reset();
  });
}

void StoreWriter::Change(const Key& key, MemTable::Change change) {
  memtable_.Set(key, std::move(change));
  if (memtable_.bytes() > memtable_bytes_) FlushMemTable();
}

void StoreWriter::FlushMemTable() {
  // The memtable gets a table of its own, so that scattered changes do not widen the range of pages
  // in a table of bulk data.
  if (memtable_.bytes() > 0) FinishTable();
  for (const auto& [key, change] : memtable_.Take()) {
    AddToTable(key, change ? std::optional<ByteView>(*change) : std::nullopt);
  }
}

void StoreWriter::AddToTable(const Key& key, std::optional<ByteView> value) {
  if (table_ && !table_->Accepts(key)) FinishTable();
  if (!table_) {
    const FileId id = NextFileId();
    table_.emplace(files_.Create(paths_->Table(id)), id);
  }
  table_->Add(key, value);
}

void StoreWriter::FinishTable() {
  if (!table_) return;
  TableWriter::Finished finished = std::move(*table_).Finish();
  table_.reset();
  tables_.push_back(finished.info);
  unsynced_.push_back(std::move(finished.file));
  SyncAllBut(kMaxUnsyncedFiles);
}

void StoreWriter::SyncAllBut(size_t count) {
  for (; unsynced_.size() > count; unsynced_.pop_front()) unsynced_.front()->SyncAndClose();
}

StepContents StoreWriter::BaseStep(uint32_t step) const {
  return base_ && !dropped_.contains(step) ? *base_->Step(step) : StepContents();
}

void StoreWriter::WriteStepFiles(Job& job, const std::string& metadata) {
  job.Together([&] {
    FlushMemTable();
    FinishTable();
    SyncAllBut(0);
    // On a network file system, only the client that created a file can be relied on to make its
    // name durable.
    if (!transaction_ && (has_bulk_files_ || !tables_.empty())) files_.SyncFolder(paths_->folder());
  });
  Bytes mine;
  Append(mine, std::as_bytes(std::span(tables_)));
  const std::vector<Bytes> tables_by_rank = Gather(job.ranks(), std::move(mine));
  job.Together([&] {
    if (!transaction_) return;
    std::map<uint32_t, std::vector<TableInfo>> added;
    for (const auto& [step, unused] : step_metadata_) added.try_emplace(step);
    for (const Bytes& tables : tables_by_rank) {
      for (const auto& table : ToVector<TableInfo>(tables))
        added[table.first_key.step].push_back(table);
    }
    std::erase_if(manifest_.steps, [&](const auto& step) {
      return dropped_.contains(step.first) && step.second.file.commit != commit();
    });
    for (const auto& [step, tables] : added) WriteStepFile(step, tables);
    manifest_.commit = commit();
    manifest_.metadata = metadata;
  });
  tables_.clear();
  step_metadata_.clear();
}

void StoreWriter::WriteStepFile(uint32_t step, std::span<const TableInfo> added) {
  StepContents contents = BaseStep(step);
  contents.tables.insert(contents.tables.end(), added.begin(), added.end());
  if (step_metadata_.contains(step)) {
    std::tie(contents.metadata, contents.bulk_files) = step_metadata_[step];
    if (contents.bulk_files > 0) contents.bulk_commit = commit();
  }
  const Bytes sealed = EncodeStep(contents);
  const FileId id = NextFileId();
  WriteSyncedFile(files_, paths_->Step(id), sealed);
  manifest_.steps[step] = {id, SealChecksum(sealed)};
}

}  // namespace sluice
