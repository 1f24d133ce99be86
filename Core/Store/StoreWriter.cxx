#include "Core/Store/StoreWriter.h"

namespace sluice {

StoreWriter::StoreWriter(Job& job, FileSystem& files, const StorePaths& named, WriteMode mode,
                         int64_t memtable_bytes)
    : files_(files), memtable_bytes_(memtable_bytes) {
  const std::string& path = named.manifest();
  Bytes shared;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    transaction_ = std::make_unique<Transaction>(files, named.At(files.Resolve(path)));
    AppendSequence(shared, transaction_->paths().manifest());
    AppendValue(shared, transaction_->commit());
    AppendValue(shared, mode == WriteMode::kUpdate && files.Exists(path));
  });
  shared = job.ranks().Broadcast(std::move(shared));
  ByteReader reader(shared);
  paths_ = named.At(reader.String());
  next_id_ = {reader.Value<uint64_t>(), static_cast<uint32_t>(job.ranks().rank()), 0};
  if (reader.Value<bool>()) base_ = std::make_unique<StoreReader>(job, files, named);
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

void StoreWriter::Commit(Job& job, const std::string& metadata) {
  job.Together([&] {
    FlushMemTable();
    FinishTable();
    SyncAllBut(0);
    // Only the client that made a name can be relied on to make it durable.
    if (!transaction_ && (has_bulk_files_ || !tables_.empty())) files_.SyncFolder(paths_->folder());
  });
  Bytes mine;
  Append(mine, std::as_bytes(std::span(tables_)));
  const std::vector<Bytes> tables_by_rank = Gather(job.ranks(), std::move(mine));
  job.Together([&] {
    if (!transaction_) return;
    Manifest manifest = WriteStepFiles(tables_by_rank);
    manifest.metadata = metadata;
    base_.reset();  // Its lease would keep the replaced files.
    transaction_->Commit(manifest);
    transaction_.reset();
  });
}

void StoreWriter::Change(const Key& key, MemTable::Change change) {
  memtable_.Set(key, std::move(change));
  if (memtable_.bytes() > memtable_bytes_) FlushMemTable();
}

void StoreWriter::FlushMemTable() {
  // A table of its own keeps scattered changes from widening the partition of bulk data.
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

Manifest StoreWriter::WriteStepFiles(const std::vector<Bytes>& tables_by_rank) {
  std::map<uint32_t, std::vector<TableInfo>> added;
  for (const auto& [step, metadata] : step_metadata_) added.try_emplace(step);
  for (const Bytes& tables : tables_by_rank) {
    for (const auto& table : ToVector<TableInfo>(tables)) {
      added[table.first_key.step].push_back(table);
    }
  }

  Manifest manifest = base_ ? base_->manifest() : Manifest();
  manifest.commit = next_id_.commit;
  for (const uint32_t step : dropped_) manifest.steps.erase(step);
  for (const auto& [step, tables] : added) {
    StepContents contents = BaseStep(step);
    contents.tables.insert(contents.tables.end(), tables.begin(), tables.end());
    if (step_metadata_.contains(step)) {
      std::tie(contents.metadata, contents.bulk_files) = step_metadata_[step];
      if (contents.bulk_files > 0) contents.bulk_commit = next_id_.commit;
    }
    const Bytes sealed = EncodeStep(contents);
    const FileId id = NextFileId();
    WriteSyncedFile(files_, paths_->Step(id), sealed);
    manifest.steps[step] = {id, SealChecksum(sealed)};
  }
  return manifest;
}

}  // namespace sluice
