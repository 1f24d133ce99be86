// A .blocklets data set, opened for reading.
#pragma once

#include "Core/Sources/Blocklets/StoredField.h"
#include "Core/Sources/MeshLayout.h"

namespace sluice {

class BlockletStore final : public StoredField {
 public:
  // Collective. Reads only the manifest.
  BlockletStore(Job& job, Origin origin) : StoredField(job, std::move(origin), kBlockletKind) {}
  BlockletStore(Job& job, FileSystem& files, std::string path)
      : BlockletStore(job, {{std::shared_ptr<void>(), &files}, std::move(path)}) {}

  [[nodiscard]] int64_t PreviewBytes(uint32_t array) const override;
  [[nodiscard]] const PageLayout& layout() const override {
    return catalog().IsMesh() ? mesh_layout_ : StoredField::layout();
  }
  [[nodiscard]] std::shared_ptr<const MeshIndex> MeshAt(uint32_t step,
                                                        uint32_t zone) const override;
  [[nodiscard]] bool MayDisagree(uint32_t step, uint32_t array) const override;
  void Read(std::span<const Key> keys, const Deliver& deliver) override;

 private:
  void ReadMesh(std::span<const Key> keys, const Deliver& deliver);
  [[nodiscard]] std::shared_ptr<const MeshIndex> ReadIndex(const ZoneOutline& outline,
                                                           uint32_t zone) const;

  MeshLayout mesh_layout_{*this};
  mutable LruCache<std::array<uint32_t, 3>> indexes_{12};  // By points_step, cells_step and zone.
};

}  // namespace sluice
