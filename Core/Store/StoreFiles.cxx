#include "Core/Store/StoreFiles.h"

namespace sluice {

Bytes StoreFiles::Cached(const FileId& file, uint64_t part, const std::function<Bytes()>& load) {
  if (!cache_) return load();
  return cache_->GetOrLoad(BlobId::Of({file.commit, file.rank, file.serial, part}), load);
}

std::shared_ptr<const StepContents> StoreFiles::Step(uint32_t step, const StepRef& ref) {
  return indexes_.Get<StepContents>({ref.file, 0}, [&] {
    const std::string path = paths_.Step(ref.file);
    const Bytes whole = Cached(ref.file, ref.checksum, [&] {
      Bytes sealed = ReadSealedFile(kStepFormat, files_, path);
      Count(sealed.size());
      Unseal(kStepFormat, sealed, path);
      if (SealChecksum(sealed) == ref.checksum) return sealed;
      throw CorruptData(path, "it is not the file that the manifest lists");
    });
    return std::make_shared<StepContents>(DecodeStep(step, whole, path));
  });
}

std::shared_ptr<const StoreFiles::OpenTable> StoreFiles::Open(const TableInfo& table) {
  if (auto opened = open_.Find<OpenTable>(table.file)) return opened;
  return Open(table.file, paths_.Table(table.file), table.file_bytes);
}

std::shared_ptr<const StoreFiles::OpenTable> StoreFiles::Open(const FileId& id,
                                                              const std::string& path,
                                                              uint64_t bytes) {
  return open_.Get<OpenTable>(id, [&] {
    auto opened = std::make_shared<OpenTable>();
    opened->file = files_.OpenSized(path, bytes);
    return opened;
  });
}

void StoreFiles::Read(const TableInfo& table, uint64_t offset, ByteSpan out) {
  Open(table)->file->Read(offset, out);
  Count(out.size());
}

void StoreFiles::Count(size_t bytes) {
  ++reads_;
  bytes_ += static_cast<int64_t>(bytes);
}

}  // namespace sluice
