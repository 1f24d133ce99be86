// A .blocklets data set, opened for reading.
#pragma once

#include "Core/Sources/Blocklets/StoredField.h"

namespace sluice {

class BlockletStore final : public StoredField {
 public:
  // Collective. Reads only the manifest.
  BlockletStore(Job& job, Origin origin) : StoredField(job, std::move(origin), kBlockletKind) {}
  BlockletStore(Job& job, FileSystem& files, std::string path)
      : BlockletStore(job, {{std::shared_ptr<void>(), &files}, std::move(path)}) {}

  [[nodiscard]] int64_t PreviewBytes(uint32_t array) const override;
  void Read(std::span<const Key> keys, const Deliver& deliver) override;
};

}  // namespace sluice
