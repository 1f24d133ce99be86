// A paged field with more arrays, which are computed as their pages are asked for.
#pragma once

#include "Core/Base/LruCache.h"
#include "Core/Paging/PagedField.h"
#include "Core/Sources/BoxLayout.h"
#include "Core/Sources/Derived/ArrayTransform.h"

namespace sluice {

// One computed array. It replaces any array of the same name, and exists in the zones and time
// steps that have all its inputs.
struct DerivedArray {
  std::shared_ptr<const ArrayTransform> transform;  // Of the input's pages.
  std::vector<uint32_t> inputs;
  bool is_pointwise = false;  // A tuple depends only on the tuples at its own place.
  bool is_finite = false;     // Where its inputs have values.
};

// Everything that is not computed is passed on from the input.
class DerivedField final : public InBoxes<PagedField> {
 public:
  // `pages` has the pages of `input`, perhaps behind cache tiers.
  DerivedField(std::shared_ptr<PagedField> input, std::shared_ptr<PageSource> pages,
               std::vector<DerivedArray> arrays);

  [[nodiscard]] const std::string& name() const override { return input_->name(); }
  [[nodiscard]] std::string Format() const override { return input_->Format(); }
  [[nodiscard]] std::vector<FieldValue> FieldDataAt(uint32_t step) const override {
    return input_->FieldDataAt(step);
  }
  [[nodiscard]] ArrayRanges RangesAt(uint32_t step, uint32_t array) const override {
    return IsComputed(array) ? ArrayRanges() : input_->RangesAt(step, array);
  }
  [[nodiscard]] uint64_t VersionOf(uint32_t step) const override {
    return Mix(input_->VersionOf(step) + version_);
  }
  [[nodiscard]] std::string HintFolder() const override { return {}; }
  [[nodiscard]] int64_t PreviewBytes(uint32_t /*array*/) const override { return 0; }
  [[nodiscard]] std::string WhyUntraceable() const override { return input_->WhyUntraceable(); }
  [[nodiscard]] bool HasChanged() const override { return input_->HasChanged(); }
  void PrepareToSearch(Job& job) override { input_->PrepareToSearch(job); }
  void CloseFiles() override { input_->CloseFiles(); }
  int64_t ReserveMemory(int64_t index_bytes, int64_t budget_bytes) override;
  void CacheIndexesIn(std::shared_ptr<BlobCache> /*cache*/) override {}

  [[nodiscard]] const Catalog& catalog() const override { return catalog_; }
  [[nodiscard]] const PageLayout& layout() const override {
    return catalog_.IsMesh() ? mesh_layout_ : InBoxes::layout();
  }
  [[nodiscard]] SourceCounts counts() const override { return pages_->counts(); }
  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override;
  [[nodiscard]] std::shared_ptr<const MeshIndex> MeshAt(uint32_t step,
                                                        uint32_t zone) const override {
    return pages_->MeshAt(step, zone);
  }
  [[nodiscard]] std::shared_ptr<const RangeIndex> RangesOfPages(const ArrayAt& which,
                                                                int component) const override {
    return IsComputed(which.array) ? nullptr : pages_->RangesOfPages(which, component);
  }
  [[nodiscard]] bool MayDisagree(uint32_t step, uint32_t array) const override;
  void Read(std::span<const Key> keys, const Deliver& deliver) override;
  void Interrupt() override { pages_->Interrupt(); }
  [[nodiscard]] int UsefulReaders() const override { return pages_->UsefulReaders(); }
  [[nodiscard]] bool IsRemote() const override { return pages_->IsRemote(); }
  int64_t TakePeakBytes() override { return pages_->TakePeakBytes() + margins_.TakePeak(); }

 private:
  struct Computed {
    DerivedArray array;
    // For a mesh, these make the array's continuous form and its pages on the surface. They read
    // this field's pages, and not the input's.
    std::unique_ptr<ArrayTransform> continuous{};
    std::unique_ptr<ArrayTransform> surface{};
  };
  struct Margin;

  [[nodiscard]] bool IsComputed(uint32_t array) const {
    return computed_.contains(SourceOf(array));
  }
  void Add(DerivedArray array);
  void AddFacts(const StepFacts& input, uint32_t number, StepFacts& facts) const;
  // `keys` are of one array in one zone.
  void Compute(std::span<const Key> keys, const Deliver& deliver);

  std::shared_ptr<PagedField> input_;
  std::shared_ptr<PageSource> pages_;
  Catalog catalog_;
  MeshLayout mesh_layout_{*this};
  std::map<uint32_t, Computed> computed_;
  uint64_t version_ = 0;
  mutable LruCache<std::pair<uint32_t, uintptr_t>> facts_{64};
  // Pages that neighbours or later steps need again, and whether each is this field's own.
  LruCache<std::pair<bool, Key>> margins_{0};
};

}  // namespace sluice
