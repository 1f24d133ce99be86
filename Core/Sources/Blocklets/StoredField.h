// What reading blocklets and reading patches share: the store, the schema and each step's facts.
#pragma once

#include "Core/Remote/Origin.h"
#include "Core/Sources/Blocklets/Schema.h"
#include "Core/Sources/BoxLayout.h"
#include "Core/Sources/ReadBox.h"
#include "Core/Store/StoreReader.h"

namespace sluice {

// Shows one commit for as long as it lives.
class StoredField : public InBoxes<PagedField> {
 public:
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] const StoreReader& store() const { return store_; }

  // The whole of an array's stored preview, which spans `samples`.
  [[nodiscard]] Bytes ReadPreview(const ArrayAt& which, const Box& samples) const;

  [[nodiscard]] ArrayRanges RangesAt(uint32_t step, uint32_t array) const override;
  [[nodiscard]] ArrayRanges RangesOverTime(uint32_t array) const override {
    return array < schema_.ranges.size() ? schema_.ranges[array] : ArrayRanges();
  }
  [[nodiscard]] std::shared_ptr<const RangeIndex> RangesOfPages(const ArrayAt& which,
                                                                int component) const override;

  [[nodiscard]] const std::string& name() const override { return origin_.path; }
  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override {
    return SchemaAt(step);
  }
  [[nodiscard]] std::vector<FieldValue> FieldDataAt(uint32_t step) const override;
  [[nodiscard]] uint64_t VersionOf(uint32_t step) const override;
  [[nodiscard]] std::string HintFolder() const override;
  [[nodiscard]] std::string Format() const override {
    return std::string(store_.files().paths().kind().extension);
  }
  int64_t ReserveMemory(int64_t index_bytes, int64_t budget_bytes) override;
  void CacheIndexesIn(std::shared_ptr<BlobCache> cache) override {
    store_.files().CacheIn(std::move(cache));
  }

  [[nodiscard]] const Catalog& catalog() const override { return schema_.catalog; }
  [[nodiscard]] SourceCounts counts() const override;
  [[nodiscard]] int UsefulReaders() const override { return 8; }
  [[nodiscard]] bool IsRemote() const override { return origin_.files->IsRemote(); }
  void Interrupt() override { origin_.files->Interrupt(); }
  int64_t TakePeakBytes() override { return store_.files().indexes().TakePeak(); }

 protected:
  // Collective. Reads only the manifest.
  StoredField(Job& job, Origin origin, const StoreKind& kind);

  // Reads a value that is not a page, such as a preview, through the cache tiers. Throws
  // CorruptData if it is absent.
  [[nodiscard]] Bytes RequireValue(const Key& key) const;
  // As DecodePage, but throws CorruptData.
  ByteView DecodeValue(ByteView value, const PageShape& shape, Bytes& scratch) const;
  // As Read, for boxes that the store's tables hold.
  void ReadFromTables(std::span<const Key> keys, const Deliver& deliver) const;
  [[nodiscard]] std::shared_ptr<const StepSchema> SchemaAt(uint32_t step) const;

 private:
  Origin origin_;
  StoreReader store_;
  Schema schema_;
  mutable LruCache<uint32_t> step_schemas_{32};
};

}  // namespace sluice
