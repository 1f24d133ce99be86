// The previews of all the zones and arrays of the step that is being written.
#pragma once

#include <map>

#include "Core/Parallel/Job.h"
#include "Core/Sources/Blocklets/PreviewBuilder.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {

// The schema must outlive it.
class StepPreviews {
 public:
  explicit StepPreviews(const Schema& schema) : schema_(schema) {}

  // The caller must give the builder all the chunk's pages. Null for a zone that is its own
  // preview.
  PreviewBuilder* BuilderFor(const Chunk& chunk, uint32_t array);

  // Collective. Rank 0 is given each whole preview, inside Job::Together.
  void Collect(
      Job& job,
      const std::function<void(uint32_t zone, uint32_t array, const PreviewBuilder&)>& take);

 private:
  struct Part {
    PreviewBuilder builder;
    std::vector<Box> chunks;
  };

  Part& PartOf(uint32_t zone, uint32_t array);

  const Schema& schema_;
  std::map<uint32_t, Preview> previews_;
  std::map<std::pair<uint32_t, uint32_t>, Part> parts_;  // By zone and array.
};

}  // namespace sluice
