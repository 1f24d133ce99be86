#include "Core/Sources/Patches/PatchSchema.h"

#include <numeric>

#include "Core/Sources/Blocklets/Messages.h"
#include "Core/Sources/Patches/Patches.pb.h"

namespace sluice {

std::string CompressionReport::Describe(const Pyramids& pyramids, const ArrayInfo& array) const {
  const std::string start = Text(array.name, ": ratio ", Rounded(Ratio(pyramids, array)));
  if (largest_error == 0) return start + ", exact";
  return Text(start, ", largest error ", Rounded(largest_error), ", PSNR ", Rounded(psnr), " dB");
}

std::string EncodePatchLayout(const PatchLayout& layout) {
  proto::PatchLayout message;
  message.mutable_patch_size()->Add(layout.patch_size.begin(), layout.patch_size.end());
  message.set_levels(layout.levels);
  return message.SerializeAsString();
}

Pyramids DecodePyramids(std::string_view encoded, const Catalog& catalog, const std::string& path) {
  return Decode<proto::PatchLayout>(encoded, path, [&](const proto::PatchLayout& message) {
    Require(message.patch_size_size() == 3, "patch size");
    PatchLayout layout{{}, static_cast<int>(message.levels())};
    std::ranges::copy(message.patch_size(), layout.patch_size.begin());
    return Pyramids(catalog.zones, catalog.arrays, layout);
  });
}

std::string EncodePatchStep(const PatchStep& step) {
  proto::PatchStep message;
  for (const PatchFile& file : step.files) {
    proto::PatchStep::File& out = *message.add_files();
    out.set_first_patch(file.first_patch);
    out.set_last_patch(file.last_patch);
    out.set_patches(file.patches);
    out.set_bytes(file.bytes);
    out.mutable_bounds()->Add(file.bounds.begin.begin(), file.bounds.begin.end());
    out.mutable_bounds()->Add(file.bounds.end.begin(), file.bounds.end.end());
  }
  for (const CompressionReport& report : step.reports) {
    proto::PatchStep::Report& out = *message.add_reports();
    out.set_tolerance(report.tolerance);
    out.set_stored_bytes(report.stored_bytes);
    out.set_largest_error(report.largest_error);
    out.set_psnr(report.psnr);
  }
  return message.SerializeAsString();
}

PatchStep DecodePatchStep(std::string_view encoded, const Pyramids& pyramids, size_t arrays,
                          const std::string& path) {
  return Decode<proto::PatchStep>(encoded, path, [&](const proto::PatchStep& message) {
    PatchStep step;
    int64_t unlisted = pyramids.PatchCount();
    const auto sections = static_cast<int64_t>(arrays) * pyramids.layout().levels;
    for (const proto::PatchStep::File& file : message.files()) {
      Require(file.patches() >= 1 && std::cmp_less_equal(file.patches(), unlisted) &&
                  file.bounds_size() == 6 && file.bytes() <= INT64_MAX &&
                  (step.files.empty() || step.files.back().last_patch < file.first_patch()),
              "list of files");
      PatchFile& added = step.files.emplace_back(PatchFile{file.first_patch(), file.last_patch(),
                                                           static_cast<int64_t>(file.patches()),
                                                           static_cast<int64_t>(file.bytes())});
      Require(added.bytes >= PatchIndex::EncodedBytes(added.patches, sections), "size of a file");
      std::copy_n(file.bounds().begin(), 3, added.bounds.begin.begin());
      std::copy_n(file.bounds().begin() + 3, 3, added.bounds.end.begin());
      unlisted -= added.patches;
    }
    for (const proto::PatchStep::Report& report : message.reports()) {
      step.reports.push_back({report.tolerance(), static_cast<int64_t>(report.stored_bytes()),
                              report.largest_error(), report.psnr()});
    }
    Require(unlisted == 0 && step.reports.size() == arrays, "list of files");
    return step;
  });
}

Bytes EncodePatchIndex(const PatchIndex& index) {
  Bytes payload;
  AppendValue(payload, index.file);
  Append(payload, std::as_bytes(std::span(index.patches)));
  Append(payload, std::as_bytes(std::span(index.chunk_bytes)));
  return Seal(kPatchFileFormat, AsText(payload));
}

PatchIndex DecodePatchIndex(ByteView sealed, const FileId& id, const PatchFile& file,
                            const std::string& path) {
  ByteReader reader(Unseal(kPatchFileFormat, sealed, path));
  PatchIndex index{reader.Value<FileId>(), ToVector<uint64_t>(reader.Take(file.patches, 8)),
                   ToVector<uint32_t>(reader.rest())};
  const int64_t bytes =
      std::accumulate(index.chunk_bytes.begin(), index.chunk_bytes.end(), std::ssize(sealed));
  if (index.file == id && bytes == file.bytes && std::ranges::is_sorted(index.patches))
    return index;
  throw CorruptData(path, "it is not the file that the manifest lists");
}

}  // namespace sluice
