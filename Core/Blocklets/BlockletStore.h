// A .blocklets data set, opened for reading.
#pragma once

#include "Core/Blocklets/Schema.h"
#include "Core/Paging/ReadBox.h"
#include "Core/Remote/Origin.h"
#include "Core/Store/StoreReader.h"

namespace sluice {

// Shows one commit for as long as it lives.
class BlockletStore final : public PagedField {
 public:
  // Collective. Reads only the manifest.
  BlockletStore(Job& job, Origin origin);
  BlockletStore(Job& job, FileSystem& files, std::string path)
      : BlockletStore(job, {{std::shared_ptr<void>(), &files}, std::move(path)}) {}

  [[nodiscard]] const Schema& schema() const { return schema_; }
  // The whole preview of an array. Only for a zone whose preview is smaller than its grid.
  [[nodiscard]] Bytes ReadPreview(const ArrayAt& which, const Box& samples) const;

  [[nodiscard]] const std::string& name() const override { return path_; }
  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override {
    return SchemaAt(step);
  }
  [[nodiscard]] std::vector<FieldValue> FieldDataAt(uint32_t step) const override;
  [[nodiscard]] uint64_t VersionOf(uint32_t step) const override;
  [[nodiscard]] std::string HintFolder() const override;
  [[nodiscard]] int64_t PreviewBytes(uint32_t array) const override;
  int64_t LimitIndexes(int64_t bytes) override;
  void CacheIndexesIn(std::shared_ptr<BlobCache> cache) override {
    store_.files().CacheIn(std::move(cache));
  }

  [[nodiscard]] const Catalog& catalog() const override { return schema_.catalog; }
  [[nodiscard]] SourceCounts counts() const override;
  void Read(std::span<const Key> keys, const Deliver& deliver) override;
  [[nodiscard]] int UsefulReaders() const override { return 8; }
  [[nodiscard]] bool IsRemote() const override { return files_->IsRemote(); }
  void Interrupt() override { files_->Interrupt(); }
  int64_t TakePeakBytes() override { return store_.files().indexes().TakePeak(); }

 private:
  [[nodiscard]] std::shared_ptr<const StepSchema> SchemaAt(uint32_t step) const;
  [[nodiscard]] Bytes Require(const Key& key) const;
  ByteView Decode(ByteView value, const PageShape& shape, Bytes& scratch) const;

  std::shared_ptr<FileSystem> files_;
  std::string path_;
  StoreReader store_;
  Schema schema_;
  mutable LruCache<uint32_t> step_schemas_{8};
};

}  // namespace sluice
