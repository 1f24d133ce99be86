// Small data sets of all three formats, whose every value says which write it came from.
#pragma once

#include "Core/Store/StoreWriter.h"

namespace sluice {

inline constexpr std::array kStoreKinds{&kBlockletKind, &kParticleKind, &kPatchKind};

struct SampleKind {
  std::string_view name;
  const StoreKind* store = nullptr;
  bool is_mesh = false;  // For one rank alone.
};
inline constexpr std::array kSampleKinds{
    SampleKind{"blocklets", &kBlockletKind}, SampleKind{"lodparticles", &kParticleKind},
    SampleKind{"patches", &kPatchKind}, SampleKind{"mesh", &kBlockletKind, true}};

// The version that each time has.
using Versions = std::map<double, int>;
// Of a step with any value that no write has given it.
inline constexpr int kNoVersion = -1;

// All calls are collective, and throw Error as the writers and readers do.
class SampleData {
 public:
  // Along x, a grid has `width` points.
  SampleData(Job& job, FileSystem& files, const std::string& folder, const StoreKind& kind,
             int64_t width = 6)
      : job_(job),
        files_(files),
        paths_(Text(folder, "/run.", kind.extension), kind),
        width_(width) {}
  SampleData(Job& job, FileSystem& files, const std::string& folder, const SampleKind& kind,
             int64_t width = 6)
      : SampleData(job, files, folder, *kind.store, width) {
    is_mesh_ = kind.is_mesh;
  }

  [[nodiscard]] const StorePaths& paths() const { return paths_; }

  // The version, from 0 to 1000, also chooses the codec.
  void Write(WriteMode mode, const std::vector<double>& times, int version) const;
  // Empty if there is no manifest.
  [[nodiscard]] Versions Read() const;

 private:
  void WriteBlocklets(WriteMode mode, const std::vector<double>& times, int version) const;
  void WritePatches(WriteMode mode, const std::vector<double>& times, int version) const;
  void WriteParticles(WriteMode mode, const std::vector<double>& times, int version) const;
  [[nodiscard]] Versions ReadParticles() const;

  Job& job_;
  FileSystem& files_;
  StorePaths paths_;
  int64_t width_;
  bool is_mesh_ = false;
};

}  // namespace sluice
