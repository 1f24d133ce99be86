// Where pages come from: a store, data sets in memory, or anything else that is cut into pages.
#pragma once

#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string>

#include "Core/Grid/Catalog.h"
#include "Core/Paging/PageLayout.h"
#include "Core/Paging/SourceCounts.h"
#include "Core/Paging/StepFacts.h"
#include "Core/Store/Key.h"

namespace sluice {

struct MeshIndex;
class RangeIndex;

// A page is one array in one small part of a zone, at one time step.
// Thread-safe. Failures throw Error.
class PageSource {
 public:
  using Deliver = std::function<void(size_t position, ByteView page)>;

  virtual ~PageSource() = default;

  [[nodiscard]] virtual const Catalog& catalog() const = 0;
  [[nodiscard]] virtual const PageLayout& layout() const = 0;
  [[nodiscard]] virtual SourceCounts counts() const = 0;
  // By default a time step has all the arrays, and any of them may have missing values.
  [[nodiscard]] virtual std::shared_ptr<const StepFacts> FactsAt(uint32_t /*step*/) const {
    auto facts = std::make_shared<StepFacts>();
    facts->arrays.resize(catalog().arrays.size());
    std::iota(facts->arrays.begin(), facts->arrays.end(), 0);
    return facts;
  }

  // For a catalog that is a mesh. It may have to read.
  [[nodiscard]] virtual std::shared_ptr<const MeshIndex> MeshAt(uint32_t /*step*/,
                                                                uint32_t /*zone*/) const {
    return nullptr;
  }

  // Null if it keeps no ranges of the array's pages. The source must outlive the result.
  [[nodiscard]] virtual std::shared_ptr<const RangeIndex> RangesOfPages(const ArrayAt& /*which*/,
                                                                        int /*component*/) const {
    return nullptr;
  }
  // Whether two pages may have other values for a point that they share, as lossy ones do.
  [[nodiscard]] virtual bool MayDisagree(uint32_t /*step*/, uint32_t /*array*/) const {
    return false;
  }

  // Delivers each key's page once, in no set order, on the calling thread. It may block.
  virtual void Read(std::span<const Key> keys, const Deliver& deliver) = 0;
  // As Read, for pages that are prefetched. `keys` is in the order in which they may be needed.
  virtual void ReadAhead(std::span<const Key> keys, const Deliver& deliver) { Read(keys, deliver); }
  // Makes reads that are waiting for a network throw Aborted now.
  virtual void Interrupt() {}

  // How many threads can usefully be in Read at once, when the source answers quickly.
  [[nodiscard]] virtual int UsefulReaders() const = 0;
  [[nodiscard]] virtual bool IsRemote() const { return false; }

  // The most memory that it has used within the budget since the last call.
  virtual int64_t TakePeakBytes() { return 0; }
};

// A source that wraps another, and forwards every call that it does not override.
class SourceLayer : public PageSource {
 public:
  explicit SourceLayer(std::shared_ptr<PageSource> below) : below_(std::move(below)) {}

  [[nodiscard]] const Catalog& catalog() const override { return below_->catalog(); }
  [[nodiscard]] const PageLayout& layout() const override { return below_->layout(); }
  [[nodiscard]] SourceCounts counts() const override { return below_->counts(); }
  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override {
    return below_->FactsAt(step);
  }
  [[nodiscard]] std::shared_ptr<const MeshIndex> MeshAt(uint32_t step,
                                                        uint32_t zone) const override {
    return below_->MeshAt(step, zone);
  }
  [[nodiscard]] std::shared_ptr<const RangeIndex> RangesOfPages(const ArrayAt& which,
                                                                int component) const override {
    return below_->RangesOfPages(which, component);
  }
  [[nodiscard]] bool MayDisagree(uint32_t step, uint32_t array) const override {
    return below_->MayDisagree(step, array);
  }
  void Interrupt() override { below_->Interrupt(); }
  [[nodiscard]] int UsefulReaders() const override { return below_->UsefulReaders(); }
  [[nodiscard]] bool IsRemote() const override { return below_->IsRemote(); }
  int64_t TakePeakBytes() override { return below_->TakePeakBytes(); }

 private:
  std::shared_ptr<PageSource> below_;
};

}  // namespace sluice
