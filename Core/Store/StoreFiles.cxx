#include "Core/Store/StoreFiles.h"

namespace sluice {

std::shared_ptr<const StepContents> StoreFiles::Step(uint32_t step, const StepRef& ref) {
  return indexes_.Get<StepContents>({ref.file, 0}, [&] {
    const std::string path = paths_.Step(ref.file);
    const Bytes sealed = ReadSealedFile(kStepFormat, files_, path);
    Count(sealed.size());
    auto contents = std::make_shared<StepContents>(DecodeStep(step, sealed, path));
    if (SealChecksum(sealed) != ref.checksum) {
      throw CorruptData(path, "it is not the file that the manifest lists");
    }
    return contents;
  });
}

std::shared_ptr<const StoreFiles::OpenTable> StoreFiles::Open(const TableInfo& table) {
  return open_.Get<OpenTable>(table.file, [&] {
    const std::string path = paths_.Table(table.file);
    auto opened = std::make_shared<OpenTable>();
    opened->file = files_.Open(path);
    const uint64_t size = opened->file->Size();
    if (size != table.file_bytes) {
      throw CorruptData(path, Text(size < table.file_bytes ? "it is truncated, with " : "it has ",
                                   size, " bytes instead of ", table.file_bytes));
    }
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
