#include "Core/Sources/Blocklets/StepPreviews.h"

namespace sluice {

PreviewBuilder* StepPreviews::BuilderFor(const Chunk& chunk, uint32_t array) {
  if (schema_.preview_points[chunk.zone] == schema_.catalog.grid(chunk.zone).points) return nullptr;
  Part& part = PartOf(chunk.zone, array);
  part.chunks.push_back(chunk.blocklets);
  return &part.builder;
}

StepPreviews::Part& StepPreviews::PartOf(uint32_t zone, uint32_t array) {
  if (const auto found = parts_.find({zone, array}); found != parts_.end()) return found->second;
  const Catalog& catalog = schema_.catalog;
  const Preview& preview =
      previews_.try_emplace(zone, catalog, zone, schema_.preview_points[zone]).first->second;
  return parts_.try_emplace({zone, array}, Part{{preview, catalog.arrays[array]}, {}})
      .first->second;
}

void StepPreviews::Collect(
    Job& job,
    const std::function<void(uint32_t zone, uint32_t array, const PreviewBuilder&)>& take) {
  const bool is_root = job.ranks().rank() == 0;
  Bytes mine;
  job.Together([&] {
    if (is_root) return;
    for (const auto& [id, part] : parts_) {
      AppendValue(mine, std::array{id.first, id.second});
      part.builder.Export(part.chunks, mine);
    }
  });
  const std::vector<Bytes> all = Gather(job.ranks(), std::move(mine));
  job.Together([&] {
    if (!is_root) return;
    for (const Bytes& theirs : all) {
      for (ByteReader exported(theirs); !exported.rest().empty();) {
        const auto [zone, array] = exported.Value<std::array<uint32_t, 2>>();
        PartOf(zone, array).builder.Merge(exported);
      }
    }
    for (const auto& [id, part] : parts_) take(id.first, id.second, part.builder);
  });
}

}  // namespace sluice
