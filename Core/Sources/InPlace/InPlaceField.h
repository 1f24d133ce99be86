// Users' own files as a paged source.
#pragma once

#include "Core/Paging/PagedField.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/BoxLayout.h"
#include "Core/Sources/InPlace/Interpretation.h"
#include "Core/Sources/InPlace/Ugrid/MeshPages.h"

namespace sluice {

// A share of the budget keeps the chunks that pages are cut from, for formats that have them.
class InPlaceField final : public InBoxes<PagedField> {
 public:
  // Collective. Rank 0 reads the files' headers and sends them to the others; a rank that has its
  // own copy of the files reads that. Warns of what had to be assumed. If the files cannot be
  // interpreted, it throws Error on all ranks.
  InPlaceField(Job& job, const InPlaceOptions& options);

  // The size of each zone's preview. It is smaller than usual where reading it would mean
  // decompressing over a GiB.
  [[nodiscard]] std::vector<Index3> PreviewPoints() const;
  [[nodiscard]] bool HasCheapPreview() const override;

  // The whole preview of one array, from the nearest samples.
  [[nodiscard]] Bytes ReadPreview(const ArrayAt& which, const Preview& preview) const;

  [[nodiscard]] const std::string& name() const override { return files_->path(0); }
  [[nodiscard]] std::string Format() const override { return found_.format; }
  [[nodiscard]] std::vector<std::string> Notes() const override;
  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override;
  [[nodiscard]] std::vector<FieldValue> FieldDataAt(uint32_t step) const override;
  [[nodiscard]] uint64_t VersionOf(uint32_t step) const override { return Mix(version_ + step); }
  [[nodiscard]] std::string HintFolder() const override { return {}; }
  [[nodiscard]] int64_t PreviewBytes(uint32_t /*array*/) const override { return 0; }
  [[nodiscard]] bool HasChanged() const override { return files_->HasChanged(); }
  void PrepareToSearch(Job& job) override;
  [[nodiscard]] std::string WhyUntraceable() const override { return found_.refusal; }
  void CloseFiles() override { files_->CloseAll(); }
  int64_t ReserveMemory(int64_t index_bytes, int64_t budget_bytes) override;
  void CacheIndexesIn(std::shared_ptr<BlobCache> /*cache*/) override {}

  [[nodiscard]] const Catalog& catalog() const override { return catalog_; }
  [[nodiscard]] const PageLayout& layout() const override {
    return mesh_ ? mesh_layout_ : InBoxes::layout();
  }
  [[nodiscard]] std::shared_ptr<const MeshIndex> MeshAt(uint32_t /*step*/,
                                                        uint32_t zone) const override {
    return mesh_ ? mesh_->source().MeshAt(0, zone) : nullptr;
  }
  [[nodiscard]] SourceCounts counts() const override { return files_->counts(); }
  void Read(std::span<const Key> keys, const Deliver& deliver) override;
  [[nodiscard]] int UsefulReaders() const override { return HasChunks() && !IsRemote() ? 2 : 8; }
  [[nodiscard]] bool IsRemote() const override { return files_->IsRemote(); }
  void Interrupt() override { files_->Interrupt(); }
  int64_t TakePeakBytes() override { return files_->chunks().TakePeak(); }

 private:
  [[nodiscard]] bool HasChunks() const {
    return found_.format != "BOV" && found_.format != "PLOT3D";
  }
  [[nodiscard]] Index3 ChooseBlocklets() const;
  void Open(const InPlaceOptions& options, HeaderLog* log);
  void CutMesh();
  void MakeFacts(const std::vector<ZoneOutline>& outlines);
  void ReadMeshPages(std::span<const Key> keys, const Deliver& deliver);

  std::unique_ptr<SourceFiles> files_ = std::make_unique<SourceFiles>();
  Interpretation found_;
  Catalog catalog_;
  uint64_t version_ = 0;
  std::vector<std::shared_ptr<const StepFacts>> facts_;
  std::map<uint32_t, BoundsTree> trees_;
  std::unique_ptr<MeshPages> mesh_;
  MeshLayout mesh_layout_{*this};
};

}  // namespace sluice
